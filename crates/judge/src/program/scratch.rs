//! A temporary folder, whose failures are told as ours.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jailbreak_core::words::shown;
use tempfile::TempDir;

use crate::Error;
use crate::run::{Run, free_bytes};

/// It holds sources and tests, so no other user may enter it. Dropping it removes it.
#[derive(Debug)]
pub(super) struct Scratch(TempDir);

impl Scratch {
    pub(super) fn new() -> Result<Self, Error> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder.prefix("jailbreak-judge-").tempdir().map(Self).map_err(unusable)
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn make_folder(&self, name: impl AsRef<Path>) -> Result<PathBuf, Error> {
        let path = self.path().join(name);
        fs::create_dir_all(&path).map(|()| path).map_err(unusable)
    }

    pub(super) fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<PathBuf, Error> {
        let path = self.path().join(name);
        fs::create_dir_all(path.with_file_name("")).map_err(unusable)?;
        fs::write(&path, bytes).map(|()| path).map_err(unusable)
    }

    /// Any program can say that the disk is full, so it must also have less room than `allowed`.
    pub(super) fn ensure_disk_was_not_full(&self, failed: &Run, allowed: u64) -> Result<(), Error> {
        let output = format!("{}{}", failed.stderr, failed.stdout).to_lowercase();
        let is_short = || free_bytes(self.path()).is_none_or(|free| free < allowed);
        if output.contains("no space left on device") && is_short() {
            return Err(unusable(io::ErrorKind::StorageFull.into()));
        }
        Ok(())
    }
}

fn unusable(error: io::Error) -> Error {
    let folder = shown(&std::env::temp_dir());
    Error::Setup(format!("cannot write to the temporary folder {folder}: {error}"))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn no_other_user_may_enter() {
        let scratch = Scratch::new().unwrap();
        assert_eq!(scratch.path().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}
