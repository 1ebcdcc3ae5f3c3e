//! Puts finished files in the place of old ones, so that old and new never lie side by side.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::file::cannot_write;

/// One change to a file. Dropping it removes its temporary files.
#[derive(Debug)]
pub(crate) struct Swap {
    target: PathBuf,
    /// Holds the new content. There is none if the target is only removed.
    new: Option<PathBuf>,
    /// Holds the old content until all changes are made.
    old: PathBuf,
}

impl Swap {
    /// Replaces `target` by the file `new`, which lies beside it.
    pub(crate) fn replace(target: PathBuf, new: PathBuf) -> Self {
        Self { target, old: new.with_added_extension("old"), new: Some(new) }
    }

    /// Removes `target`, by way of the free name `old` beside it.
    pub(crate) fn remove(target: PathBuf, old: PathBuf) -> Self {
        Self { target, new: None, old }
    }

    fn set_aside(&self) -> io::Result<()> {
        match fs::rename(&self.target, &self.old) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            moved => moved,
        }
    }

    fn put_in_place(&self) -> io::Result<()> {
        self.new.as_ref().map_or(Ok(()), |new| fs::rename(new, &self.target))
    }
}

impl Drop for Swap {
    fn drop(&mut self) {
        self.new.iter().chain([&self.old]).for_each(|path| _ = fs::remove_file(path));
    }
}

/// Makes all of the changes, or none if one fails.
///
/// No system renames two files at once. So the old files leave before the first new one comes, and
/// a kill in that instant leaves some files missing, but never a new input beside an old answer.
/// The first file is replaced in one step, and so is never missing.
pub(crate) fn swap_all(swaps: &[Swap]) -> Result<()> {
    let Some((first, others)) = swaps.split_first() else { return Ok(()) };
    if !others.is_empty() && first.target.exists() {
        let kept = fs::hard_link(&first.target, &first.old);
        kept.or_else(|_| fs::copy(&first.target, &first.old).map(drop))
            .with_context(|| cannot_write(&first.target))?;
    }
    let mut placed = 0;
    let mut swap = || {
        for swap in swaps.iter().skip(usize::from(first.new.is_some())) {
            swap.set_aside().with_context(|| cannot_write(&swap.target))?;
        }
        for swap in swaps {
            swap.put_in_place().with_context(|| cannot_write(&swap.target))?;
            placed += 1;
        }
        anyhow::Ok(())
    };
    swap().inspect_err(|_| {
        swaps[..placed].iter().rev().for_each(|swap| _ = fs::remove_file(&swap.target));
        swaps.iter().for_each(|swap| _ = fs::rename(&swap.old, &swap.target));
    })
}

/// Removes what a killed run left in `folder`: the hidden files whose names start with `prefix`,
/// unless a live run holds their lock.
pub(crate) fn clear_leftovers(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with('.')
            && name.trim_start_matches('.').starts_with(prefix)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_at_any_file_brings_all_the_old_ones_back() {
        for failing in ["a", "b", "c"] {
            let folder = tempfile::tempdir().unwrap();
            let at = |name: &str| folder.path().join(name);
            ["a", "c", "stale"].iter().for_each(|name| fs::write(at(name), "old").unwrap());
            let replace = |name| {
                let new = at(&format!("new-{name}"));
                if name != failing {
                    fs::write(&new, "new").unwrap();
                }
                Swap::replace(at(name), new)
            };
            let stale = Swap::remove(at("stale"), at("aside"));
            swap_all(&[replace("a"), stale, replace("b"), replace("c")]).unwrap_err();
            assert_eq!(["a", "c", "stale"].map(|name| fs::read(at(name)).unwrap()), [b"old"; 3]);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
        }
    }
}
