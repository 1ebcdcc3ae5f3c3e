//! Output files. Each appears whole or not at all, and none is ever the input.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::input::{STDIN, name};

/// The path that stands for standard output.
pub(crate) const STDOUT: &str = "-";

/// A place to write to. It is made before the work starts, so that a bad path wastes none.
pub(crate) enum Output {
    Stdout,
    /// A device or a named pipe, which cannot be replaced.
    Stream(File, String),
    File(AtomicWriteFile, String),
}

impl Output {
    pub(crate) fn prepare(path: &Path, input: &Path) -> Result<Self> {
        if path == STDOUT {
            return Ok(Self::Stdout);
        }
        let (name, existing) = (name(path), fs::metadata(path).ok());
        let cannot = || format!("cannot write {name}");
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Self::Stream(File::create(path).with_context(cannot)?, name));
        }
        if let Ok(file) = Handle::from_path(path) {
            ensure!(
                regular_file(input).is_none_or(|input| input != file),
                "{name} is the input file, which would be lost"
            );
            if Handle::stdout().is_ok_and(|stdout| stdout == file) {
                return Ok(Self::Stdout);
            }
            // Replacing a file needs no right to write to it, so that is tried first.
            File::options().write(true).open(path).with_context(cannot)?;
        }
        // A link stays, and its target is replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        Ok(Self::File(AtomicWriteFile::open(target).with_context(cannot)?, name))
    }

    pub(crate) fn write(self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let (result, name) = match self {
            Self::Stdout => {
                let mut out = io::stdout().lock();
                return Ok(fill(&mut out).and_then(|()| out.flush())?);
            }
            Self::Stream(mut file, name) => (fill(&mut file), name),
            Self::File(mut file, name) => (fill(&mut file).and_then(|()| file.commit()), name),
        };
        result.with_context(|| format!("cannot write {name}"))
    }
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

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
