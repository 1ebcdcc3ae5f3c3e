//! A folder that a command writes to again and again, and that may hold other people's files.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use jailbreak_core::words::shown;

use crate::file::{NewFile, cannot_write};
use crate::record::{self, Owner, Written};
use crate::swap::{Swap, clear_leftovers, swap_all};

/// After a dot, the names of files that wait to be put in place start with this.
const STAGED: &str = "jailbreak-staged-";

/// Hears that the run has to wait. Any [`Progress`](crate::Progress) will do.
type Waiting<'a> = &'a dyn Fn(&str, usize, usize);

/// An output folder, for one run at a time.
///
/// A file in it is ours only while it has the content that we wrote. No other file is replaced or
/// removed. Names are relative, with forward slashes.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    command: &'static str,
    record: Option<PathBuf>,
    ours: BTreeSet<Written>,
    _turn: File,
}

/// What lies at a name.
enum Found {
    Nothing,
    Ours(Vec<u8>),
    /// With its content, if it is a plain file.
    Foreign(Option<Vec<u8>>),
}

impl Folder {
    /// Makes the folder, and waits until no other run has it open.
    pub fn open(path: &Path, owner: Owner, progress: Waiting) -> Result<Self> {
        let folder = Self::without_record(path, owner.name(), progress)?;
        let record = owner.record_in(path);
        let ours = record::read(&record)?.unwrap_or_default();
        NewFile::create(&record)
            .map_err(|error| anyhow!("{}", error.root_cause()).context(cannot_write_to(path)))?;
        Ok(Self { record: Some(record), ours, ..folder })
    }

    /// The same for a command whose output lists its own files, which it must [`adopt`](Self::adopt).
    pub fn without_record(path: &Path, command: &'static str, progress: Waiting) -> Result<Self> {
        let turn = take_turn(path, progress).with_context(|| cannot_write_to(path))?;
        let ours = BTreeSet::new();
        Ok(Self { path: path.to_owned(), command, record: None, ours, _turn: turn })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Takes these files as ours too.
    pub fn adopt(&mut self, files: impl IntoIterator<Item = Written>) {
        self.ours.extend(files);
    }

    /// The content of a plain file that was never ours, to see whether it can be adopted.
    pub fn unlisted(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(match self.find(name)? {
            Found::Foreign(content) if self.ours.iter().all(|file| file.path != name) => content,
            _ => None,
        })
    }

    /// The content of our file, or `None` if there is nothing. Anything else is in the way.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match self.find(name)? {
            Found::Nothing => Ok(None),
            Found::Ours(content) => Ok(Some(content)),
            Found::Foreign(_) => Err(self.in_the_way(name)),
        }
    }

    /// Fails if anything is in the way of these files. Call it before the work.
    pub fn check(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        names.into_iter().try_for_each(|name| self.read(name.as_ref()).map(drop))
    }

    /// Which of `files` are not there yet as they should be. Fails if anything is in their way.
    fn outdated<'a>(
        &self,
        files: &'a [(impl AsRef<str>, impl AsRef<[u8]>)],
    ) -> Result<Vec<(&'a str, &'a [u8])>> {
        let mut outdated = Vec::new();
        for (name, new) in files.iter().map(|(name, new)| (name.as_ref(), new.as_ref())) {
            match self.find(name)? {
                Found::Ours(old) | Found::Foreign(Some(old)) if old == new => {}
                Found::Foreign(_) => return Err(self.in_the_way(name)),
                Found::Nothing | Found::Ours(_) => outdated.push((name, new)),
            }
        }
        Ok(outdated)
    }

    /// Writes all of `files` together, or none. Other files stay ours.
    pub fn write(&mut self, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<()> {
        self.replace(files, |_| false)
    }

    /// Writes `files`, and in the same step removes those of our other files that are stale. One that
    /// has been changed stays.
    ///
    /// A failure changes nothing. A kill never leaves old files beside new ones, and never loses the
    /// first of `files`. In a folder [`without_record`](Self::without_record), that one is the list.
    pub fn replace(
        &mut self,
        files: &[(impl AsRef<str>, impl AsRef<[u8]>)],
        is_stale: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let new: BTreeSet<Written> =
            files.iter().map(|(name, new)| Written::new(name.as_ref(), new.as_ref())).collect();
        new.iter().try_for_each(Written::ensure_inside)?;
        let names: BTreeSet<&str> = new.iter().map(|file| file.path.as_str()).collect();
        let old_names = self.ours.iter().map(|file| file.path.clone());
        let stale: BTreeSet<String> =
            old_names.filter(|name| !names.contains(name.as_str()) && is_stale(name)).collect();
        let outdated = self.outdated(files)?;

        let paths = self.ours.iter().chain(&new).map(|file| self.path.join(&file.path));
        let folders: BTreeSet<PathBuf> = paths.filter_map(|it| Some(it.parent()?.into())).collect();
        folders.iter().for_each(|folder| clear_leftovers(folder, STAGED));

        let swaps = self.stage(&outdated, &stale)?;
        // The record goes first, so that old and new files are both ours after a kill.
        self.ours.extend(new.iter().cloned());
        self.save_record()?;
        swap_all(&swaps)?;
        drop(swaps);
        for name in &stale {
            // This fails, as it should, for a subfolder that is not empty.
            for parent in self.path.join(name).ancestors().skip(1).take(name.matches('/').count()) {
                _ = fs::remove_dir(parent);
            }
        }
        self.ours.retain(|file| {
            new.contains(file)
                || !(names.contains(file.path.as_str()) || stale.contains(&file.path))
        });
        self.save_record()
    }

    /// Writes the new files under temporary names, which is the part that may well fail.
    fn stage(&self, files: &[(&str, &[u8])], stale: &BTreeSet<String>) -> Result<Vec<Swap>> {
        let mut swaps = Vec::new();
        let beside = |target: &Path, nth: usize| target.with_file_name(format!(".{STAGED}{nth}"));
        for (name, content) in files {
            let target = self.path.join(name);
            let staged = beside(&target, swaps.len());
            swaps.push(Swap::replace(target.clone(), staged.clone()));
            write_in_place_of(&target, &staged, content).with_context(|| cannot_write(&target))?;
        }
        for name in stale {
            if let Found::Ours(_) = self.find(name)? {
                let target = self.path.join(name);
                let aside = beside(&target, swaps.len());
                swaps.push(Swap::remove(target, aside));
            }
        }
        Ok(swaps)
    }

    fn find(&self, name: &str) -> Result<Found> {
        let path = self.path.join(name);
        let content = match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Found::Nothing),
            Ok(metadata) if !metadata.is_file() => return Ok(Found::Foreign(None)),
            metadata => metadata.and_then(|_| fs::read(&path)),
        };
        let content = content.with_context(|| format!("cannot read {}", shown(&path)))?;
        Ok(match self.ours.contains(&Written::new(name, &content)) {
            true => Found::Ours(content),
            false => Found::Foreign(Some(content)),
        })
    }

    fn save_record(&self) -> Result<()> {
        self.record.as_ref().map_or(Ok(()), |path| record::write(path, &self.ours))
    }

    fn in_the_way(&self, name: &str) -> anyhow::Error {
        anyhow!(
            "{} was not written by {}, or has been changed since; move it, or choose another --out",
            shown(&self.path.join(name)),
            self.command
        )
    }
}

/// Writes `staged` with the mode of `target`. A target that is read-only is refused.
fn write_in_place_of(target: &Path, staged: &Path, content: &[u8]) -> io::Result<()> {
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::create_new(staged)?;
    if target.exists() {
        file.set_permissions(File::options().write(true).open(target)?.metadata()?.permissions())?;
    }
    file.write_all(content)?;
    file.sync_all()
}

/// Makes the first of `stem-1`, `stem-2` and so on that is free.
pub fn numbered_folder(stem: &str) -> Result<PathBuf> {
    let mut number = 1;
    loop {
        let path = PathBuf::from(format!("{stem}-{number}"));
        match fs::create_dir(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return made.with_context(|| cannot_write_to(&path)).map(|()| path),
        }
    }
}

/// The step that is reported while it is another run's turn.
pub const WAITING: &str = "waiting for another run that writes to this folder";

/// The turn lasts until the result is dropped.
fn take_turn(folder: &Path, progress: Waiting) -> io::Result<File> {
    if folder.is_file() {
        return Err(io::Error::other("it is a file, not a folder"));
    }
    fs::create_dir_all(folder)?;
    // Windows can lock only a file.
    let turn = if cfg!(windows) { File::create(folder.join(".lock")) } else { File::open(folder) }?;
    match turn.try_lock() {
        Err(TryLockError::WouldBlock) => {
            progress(WAITING, 0, 1);
            turn.lock()?;
        }
        locked => locked?,
    }
    Ok(turn)
}

fn cannot_write_to(folder: &Path) -> String {
    format!("cannot write to {}", shown(folder))
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use tempfile::tempdir;

    use super::*;
    use crate::recorded_files;

    fn open(path: &Path) -> Folder {
        Folder::open(path, Owner::Judge, &|_, _, _| {}).unwrap()
    }

    #[test]
    fn a_run_renews_some_files_and_keeps_the_others() {
        let root = tempdir().unwrap();
        let root = root.path();
        open(root).write(&[("table", "1"), ("ann/page", "a"), ("bob/page", "b")]).unwrap();
        open(root).write(&[("table", "2")]).unwrap();
        let mut folder = open(root);
        assert_eq!(folder.read("table").unwrap().unwrap(), b"2");
        assert_eq!(recorded_files(root).len(), 4);

        fs::write(root.join("bob/page"), "edited").unwrap();
        folder.replace(&[("table", "2")], |name| name.ends_with("page")).unwrap();
        assert!(!root.join("ann").exists() && root.join("bob/page").exists());
        assert_eq!(
            recorded_files(root),
            ["table", ".jailbreak-judge.json"].map(|it| root.join(it))
        );
    }

    #[test]
    fn anything_else_in_the_way_stops_all_writing() {
        let root = tempdir().unwrap();
        let root = root.path();
        open(root).write(&[("edited", "1"), ("fine", "1")]).unwrap();
        let mut other = Folder::open(root, Owner::Compare, &|_, _, _| {}).unwrap();
        other.write(&[("another command's", "1")]).unwrap();
        drop(other);
        fs::write(root.join("edited"), "marks").unwrap();
        fs::write(root.join("foreign"), "marks").unwrap();
        fs::create_dir(root.join("folder")).unwrap();
        let mut folder = open(root);
        for name in ["edited", "foreign", "folder", "another command's"] {
            assert!(folder.check([name]).unwrap_err().to_string().contains("not written by judge"));
            folder.write(&[("fine", "2"), (name, "2")]).unwrap_err();
        }
        folder.write(&[("fine", "2"), ("../outside", "2")]).unwrap_err();
        assert_eq!(fs::read(root.join("fine")).unwrap(), b"1");
    }

    #[test]
    fn a_failed_write_leaves_the_earlier_run_whole() {
        let root = tempdir().unwrap();
        open(root.path()).write(&[("a", "1"), ("b", "1"), ("stale", "1")]).unwrap();
        // `c` fails, because by then it is a folder.
        let files = [("a", "2"), ("b", "2"), ("c/d", ""), ("c", "")];
        open(root.path()).replace(&files, |_| true).unwrap_err();
        let read = |name| open(root.path()).read(name).unwrap().unwrap();
        assert_eq!([read("a"), read("b"), read("stale")], [b"1"; 3]);
    }

    #[test]
    fn after_a_kill_old_and_new_files_are_both_ours_and_the_leftovers_go() {
        let root = tempdir().unwrap();
        let mut killed = open(root.path());
        killed.write(&[("a", "1"), ("sub/b", "1")]).unwrap();
        let swaps = killed.stage(&[("a", b"2"), ("sub/b", b"2")], &BTreeSet::new()).unwrap();
        killed.adopt([Written::new("a", b"2"), Written::new("sub/b", b"2")]);
        killed.save_record().unwrap();
        fs::write(root.path().join("a"), "2").unwrap();
        std::mem::forget(swaps);
        drop(killed);

        open(root.path()).write(&[("a", "3"), ("sub/b", "3")]).unwrap();
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 3);
        assert_eq!(fs::read_dir(root.path().join("sub")).unwrap().count(), 1);
    }

    #[test]
    fn a_record_of_version_1_opens_and_a_later_one_is_refused() {
        let root = tempdir().unwrap();
        let empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
        fs::write(root.path().join("a"), "").unwrap();
        for (version, path, opens) in [(1, "a", true), (2, "a", false), (1, "../a", false)] {
            let record = format!(
                r#"{{"format": "jailbreak-output", "version": {version},
                    "files": [{{"path": "{path}", "sha256": "{empty}"}}]}}"#
            );
            fs::write(root.path().join(".jailbreak-stress.json"), record).unwrap();
            let folder = Folder::open(root.path(), Owner::Stress, &|_, _, _| {});
            assert_eq!(folder.is_ok_and(|folder| folder.check(["a"]).is_ok()), opens);
        }
    }

    #[test]
    fn a_second_run_waits_and_then_knows_the_files_of_the_first() {
        let root = tempdir().unwrap();
        let (mut first, (is_waiting, waits)) = (open(root.path()), mpsc::channel());
        std::thread::scope(|scope| {
            let progress = move |_: &str, _, _| is_waiting.send(()).unwrap();
            let path = root.path();
            let second = scope.spawn(move || Folder::open(path, Owner::Judge, &progress));
            waits.recv().unwrap();
            first.write(&[("a", "1")]).unwrap();
            drop(first);
            assert_eq!(second.join().unwrap().unwrap().read("a").unwrap().unwrap(), b"1");
        });
    }
}
