//! Opens input files.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jailbreak::{Case, Problem, ReadError, Reader};
use jailbreak_words::{counted, shown};
use same_file::Handle;

use crate::{complaint, note};

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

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

/// A path as it is safe to print. Every message names a file through this.
pub(crate) fn name(path: &Path) -> String {
    if path == STDIN { "<stdin>".to_owned() } else { shown(path) }
}

/// The cases of a file, with a note if a title was skipped.
pub(crate) fn cases(
    path: &Path,
    problem: Option<Problem>,
) -> Result<impl Iterator<Item = Result<Case>> + Send> {
    Ok(cases_in(open(path)?, path, problem))
}

/// The same for a file that is open already.
pub(crate) fn cases_in<'a>(
    source: impl Read + Send + 'a,
    path: &'a Path,
    problem: Option<Problem>,
) -> impl Iterator<Item = Result<Case>> + Send {
    let mut reader = Reader::new(source);
    if let Some(problem) = problem {
        reader = reader.expecting(problem);
    }
    let first = reader.next();
    note_title(path, reader.title_lines());
    first.into_iter().chain(reader).map(|case| case.map_err(|error| located(path, &error)))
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

/// Refuses `jailbreak solve map >> map` and its like.
pub(crate) fn ensure_stdout_is_not(input: &Path) -> Result<()> {
    let is_same =
        regular_file(input).is_some_and(|input| Handle::stdout().is_ok_and(|out| out == input));
    ensure!(!is_same, "standard output is redirected into the input file, {}", name(input));
    Ok(())
}

/// What `input` is under any name. Only a regular file counts: a terminal may well be both ends.
pub(crate) fn regular_file(input: &Path) -> Option<Handle> {
    let handle = if input == STDIN {
        Handle::stdin().ok()?
    } else {
        // Opening a named pipe would wait for its writer.
        Handle::from_path(Some(input).filter(|path| path.is_file())?).ok()?
    };
    handle.as_file().metadata().ok()?.is_file().then_some(handle)
}
