//! Reads and writes the files of an output folder, one run at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use jailbreak_words::shown;

use crate::Progress;

/// Makes `folder`, and waits until no other run is writing to it. Dropping the result ends the turn.
pub(crate) fn lock(folder: &Path, progress: Progress) -> Result<File> {
    let lock = || -> io::Result<File> {
        fs::create_dir_all(folder)?;
        // Windows can lock only a file.
        let handle =
            if cfg!(windows) { File::create(folder.join(".lock")) } else { File::open(folder) }?;
        match handle.try_lock() {
            Err(TryLockError::WouldBlock) => {
                progress("waiting for another gen that writes to this folder", 0, 1);
                handle.lock()?;
            }
            result => result?,
        }
        Ok(handle)
    };
    lock().with_context(|| format!("cannot write to {}", shown(folder)))
}

/// The file's content, or `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    ensure!(!path.is_symlink(), "{} is a link, which gen did not make", shown(path));
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).with_context(|| format!("cannot read {}", shown(path))),
    }
}

/// The file appears whole or not at all.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(content)?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", shown(path)))
}

pub(crate) fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).with_context(|| format!("cannot remove {}", shown(path)))
}

/// Why `gen` stops at a file that it may not replace.
pub(crate) fn in_the_way(path: &Path) -> String {
    let path = shown(path);
    format!(
        "{path} was not written by gen, or has been changed since; move it, or choose another --out"
    )
}
