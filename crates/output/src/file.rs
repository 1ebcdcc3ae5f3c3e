//! The one writer of output files. Each appears whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use jailbreak_core::words::shown;
use same_file::Handle;

use crate::swap::{Swap, clear_leftovers, swap_all};

/// After a dot, the names of temporary files start with this.
const TEMPORARY: &str = "jailbreak-temporary-";

/// A file that is about to be written. Make it before the work, so that a bad path wastes none.
///
/// It gets the mode of the file that it replaces, or else that of the umask. A link stays, and its
/// target is written.
#[derive(Debug)]
pub struct NewFile {
    path: PathBuf,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    /// A device or a named pipe, which cannot be replaced.
    Stream(File),
    /// It is committed as `stand_in`, and then renamed to `target`. Neither path holds a link.
    Whole { file: AtomicWriteFile, stand_in: PathBuf, target: PathBuf },
}

impl NewFile {
    /// Nothing changes on disk until it is finished.
    pub fn create(path: &Path) -> Result<Self> {
        let sink = Sink::open(path).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), sink })
    }

    /// Whether the two would replace the same file, even one that is not there yet.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.target().is_some() && self.target() == other.target()
    }

    /// Lets `fill` write to it, and names the file in any error.
    pub fn fill(&mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        fill(self.sink.file()).with_context(|| cannot_write(&self.path))
    }

    /// Fills and finishes it. If `fill` fails, the old file stays.
    pub fn write(mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.fill(fill)?;
        self.finish()
    }

    /// Puts what was written in the place of the old file.
    pub fn finish(self) -> Result<()> {
        finish_together(vec![self])
    }

    fn target(&self) -> Option<&Path> {
        match &self.sink {
            Sink::Stream(_) => None,
            Sink::Whole { target, .. } => Some(target),
        }
    }
}

/// Finishes files that belong together. A failure changes none of them, and neither a kill nor a
/// second run leaves one of them beside another run's.
pub fn finish_together(files: Vec<NewFile>) -> Result<()> {
    // All runs lock in the same order, so none waits for one that waits for it.
    let folders: BTreeSet<&Path> = files.iter().filter_map(|it| it.target()?.parent()).collect();
    let mut locks = Vec::new();
    for folder in folders {
        locks.push(FolderLock::take(folder).with_context(|| cannot_write(folder))?);
        clear_leftovers(folder, TEMPORARY);
    }
    let mut swaps = Vec::new();
    for NewFile { path, sink } in files {
        if let Sink::Whole { file, stand_in, target } = sink {
            swaps.push(Swap::replace(target, stand_in));
            file.commit().with_context(|| cannot_write(&path))?;
        }
    }
    swap_all(&swaps)
}

/// The right to rename files in a folder. It is a file of its own, since a long run may hold the
/// lock of the folder itself.
struct FolderLock {
    path: PathBuf,
    _held: Handle,
}

impl FolderLock {
    fn take(folder: &Path) -> io::Result<Self> {
        let path = folder.join(".jailbreak-lock");
        loop {
            // Reading is enough to lock it, so the file may be another user's.
            let file = match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => match File::open(&path) {
                    Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
                        continue;
                    }
                    opened => opened?,
                },
                made => made?,
            };
            // A file system that has no locks must still take the files.
            _ = file.lock();
            let held = Handle::from_file(file)?;
            // The run that held it before has removed it, and a third may have made a new one.
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.sink.file().write(bytes);
        written
            .map_err(|it| io::Error::new(it.kind(), format!("{}: {it}", cannot_write(&self.path))))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.file().flush()
    }
}

/// Writes a [`NewFile`] whose content is at hand.
pub(crate) fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    NewFile::create(path)?.write(|out| out.write_all(content.as_ref()))
}

impl Sink {
    fn file(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(file) => file,
            Self::Whole { file, .. } => file,
        }
    }

    fn open(path: &Path) -> io::Result<Self> {
        // Replacing a file needs no right to write to it, so that is tried first.
        let mode = match File::options().write(true).open(path) {
            Ok(old) if !old.metadata()?.is_file() => return Ok(Self::Stream(old)),
            Ok(old) => Some(old.metadata()?.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let target = std::path::absolute(behind_links(path))?;
        let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let (Some(folder), Some(name), false) =
            (target.parent(), target.file_name(), names_a_folder)
        else {
            return Err(ErrorKind::IsADirectory.into());
        };
        let folder = folder.canonicalize()?;
        let target = folder.join(name);
        let nth = COUNT.fetch_add(1, Ordering::Relaxed);
        let stand_in = folder.join(format!(".{TEMPORARY}{}-{nth}", std::process::id()));
        let file = AtomicWriteFile::open(&stand_in)?;
        // Where the file has a name meanwhile, the lock tells other runs that it is no leftover.
        _ = file.try_lock();
        if let Some(mode) = mode {
            file.set_permissions(mode)?;
        }
        Ok(Self::Whole { file, stand_in, target })
    }
}

/// Unlike `canonicalize`, it also follows a link to a file that is not there yet. A circle of links
/// has failed to open by now.
fn behind_links(path: &Path) -> PathBuf {
    match fs::read_link(path) {
        Ok(next) => behind_links(&path.with_file_name(next)),
        Err(_) => path.to_owned(),
    }
}

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", shown(path))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn the_mode_is_the_umasks_or_the_old_files_under_any_name_and_behind_any_link() {
        for name in ["a".to_owned(), "b".repeat(255), "탈".repeat(85)] {
            let folder = tempfile::tempdir().unwrap();
            let [plain, link, target] = ["plain", "link", &name].map(|it| folder.path().join(it));
            fs::write(&plain, "").unwrap();
            symlink(&name, &link).unwrap();
            write_file(&link, "first").unwrap();
            assert_eq!(mode(&target), mode(&plain));

            fs::set_permissions(&target, PermissionsExt::from_mode(0o604)).unwrap();
            for path in [&link, &target] {
                write_file(path, "second").unwrap();
                assert_eq!((mode(&target), fs::read(&target).unwrap()), (0o604, b"second".into()));
            }
            assert!(link.is_symlink());
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
        }
    }

    #[test]
    fn a_failure_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let [path, circle] = ["a", "circle"].map(|name| folder.path().join(name));
        fs::write(&path, "old").unwrap();
        let half = |out: &mut dyn Write| out.write_all(b"ne").and(Err(ErrorKind::Other.into()));
        NewFile::create(&path).unwrap().write(half).unwrap_err();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

        symlink("circle", &circle).unwrap();
        NewFile::create(&circle).unwrap_err();
    }

    #[test]
    fn runs_at_the_same_time_never_mix_their_files() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a.in", "a.ans"].map(|name| folder.path().join(name));
        let start = std::sync::Barrier::new(4);
        for _ in 0..8 {
            std::thread::scope(|scope| {
                for run in 0..4 {
                    let (paths, start) = (&paths, &start);
                    scope.spawn(move || {
                        let mut files = paths.each_ref().map(|it| NewFile::create(it).unwrap());
                        files.iter_mut().for_each(|file| file.write_all(&[run]).unwrap());
                        start.wait();
                        finish_together(files.into()).unwrap();
                    });
                }
            });
            assert_eq!(fs::read(&paths[0]).unwrap(), fs::read(&paths[1]).unwrap());
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn a_rerun_clears_what_a_killed_run_left() {
        let folder = tempfile::tempdir().unwrap();
        let left =
            [".jailbreak-lock", ".jailbreak-temporary-7-0", "..jailbreak-temporary-7-1.aB3xYz"];
        for name in left.into_iter().chain([".a.backup"]) {
            fs::write(folder.path().join(name), "").unwrap();
        }
        write_file(&folder.path().join("a"), "").unwrap();
        assert!(folder.path().join(".a.backup").exists());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn two_names_meet_through_a_dangling_link_and_a_linked_folder() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        symlink("a", at("link")).unwrap();
        symlink(".", at("here")).unwrap();
        let new = |name| NewFile::create(&at(name)).unwrap();
        assert!(new("a").is_same_as(&new("link")) && new("a").is_same_as(&new("here/link")));
        assert!(!new("a").is_same_as(&new("b")));
    }
}
