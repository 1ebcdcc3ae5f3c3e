//! What a path on the command line is called, and which file it stands for.

use std::path::Path;

use anyhow::{Result, ensure};
use jailbreak_core::words::shown;
use same_file::Handle;

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";
/// The path that stands for standard output.
pub(crate) const STDOUT: &str = "-";

/// A path as it is safe to print. Every message names a file through this.
pub(crate) fn name(path: &Path) -> String {
    if path == STDIN { "<stdin>".to_owned() } else { shown(path) }
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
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
