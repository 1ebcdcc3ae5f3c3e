//! Opens an input file, and says what was wrong with it.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jailbreak::ReadError;
use jailbreak_core::words::counted;

use crate::paths::{STDIN, ensure_stdout_is_not, name};
use crate::{complaint, note};

pub(crate) enum Source {
    Stdin(io::Stdin),
    File(File),
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Stdin(stdin) => stdin.read(buffer),
            Self::File(file) => file.read(buffer),
        }
    }
}

pub(crate) fn open(path: &Path) -> Result<Source> {
    ensure_stdout_is_not(path)?;
    if path == STDIN {
        if io::stdin().is_terminal() {
            note("note: reading standard input; end it with Ctrl-D (Ctrl-Z on Windows)");
        }
        return Ok(Source::Stdin(io::stdin()));
    }
    ensure!(!path.is_dir(), "{} is a folder, not a file", name(path));
    File::open(path).map(Source::File).with_context(|| format!("cannot open {}", name(path)))
}

pub(crate) fn note_title(path: &Path, lines: usize) {
    if lines > 0 {
        note(format_args!("note: {}: skipped {} as a title", name(path), counted(lines, "line")));
    }
}

/// An error that shows the file, the line and the cause.
pub(crate) fn located(path: &Path, error: &ReadError) -> anyhow::Error {
    complaint::quoting(&name(path), error)
}
