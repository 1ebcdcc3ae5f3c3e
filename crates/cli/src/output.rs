//! Where a command sends its result: a file or standard output, and never the input.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use jailbreak_output::NewFile;
use same_file::Handle;

use crate::paths::{STDOUT, name, regular_file};

/// A place to write to. It is made before the work starts, so that a bad path wastes none.
pub(crate) enum Output {
    Stdout,
    File(NewFile),
}

impl Output {
    pub(crate) fn prepare(path: &Path, input: &Path) -> Result<Self> {
        if path == STDOUT {
            return Ok(Self::Stdout);
        }
        if let Some(file) = regular_file(path) {
            ensure!(
                regular_file(input).is_none_or(|input| input != file),
                "{} is the input file, which would be lost",
                name(path)
            );
            if Handle::stdout().is_ok_and(|stdout| stdout == file) {
                return Ok(Self::Stdout);
            }
        }
        NewFile::create(path).map(Self::File)
    }

    pub(crate) fn write(self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match self {
            Self::Stdout => {
                let mut out = io::stdout().lock();
                Ok(fill(&mut out).and_then(|()| out.flush())?)
            }
            Self::File(file) => file.write(fill),
        }
    }
}
