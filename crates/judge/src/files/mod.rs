//! Finds files in folders, and pairs each test's input with its answers.

mod pairs;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use jailbreak_output::recorded_files;
pub use pairs::{answer_file, is_input};
use walkdir::{DirEntry, WalkDir};

/// The name of the files that `stress` saves, without their extensions.
pub(crate) const COUNTEREXAMPLE: &str = "counterexample";

/// The files under `folder` by name, without hidden ones, such as those that macOS adds to a zip.
pub fn under(folder: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    walk(folder, true)
}

/// The same without what our commands wrote. What cannot be entered or followed is listed as a
/// file, so that it is not lost in silence.
pub(crate) fn others_under(folder: &Path, follows_links: bool) -> Vec<PathBuf> {
    let path_of = |error: walkdir::Error| error.path().map(Path::to_owned);
    let files = walk(folder, follows_links).filter_map(|file| file.map_or_else(path_of, Some));
    let mut records: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
    let mut is_ours = |file: &PathBuf| {
        let parent = file.parent().unwrap_or(folder);
        records.entry(parent.to_owned()).or_insert_with(|| recorded_files(parent)).contains(file)
    };
    files.filter(|file| !is_ours(file)).collect()
}

/// The files that may be tests. What `stress` saved counts only where the user can mean nothing else.
pub(crate) fn tests_under(folder: &Path) -> Vec<PathBuf> {
    let others = others_under(folder, true);
    if others.iter().any(|file| is_input(file)) {
        return others;
    }
    let is_counterexample =
        |file: &PathBuf| file.file_stem().is_some_and(|it| it == COUNTEREXAMPLE);
    recorded_files(folder).into_iter().filter(is_counterexample).collect()
}

fn walk(folder: &Path, follows_links: bool) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.file_name());
    // The folder itself may be a link.
    let is_folder = |entry: &DirEntry| {
        entry.file_type().is_dir() || entry.depth() == 0 && entry.path().is_dir()
    };
    let entries = WalkDir::new(folder).follow_links(follows_links).sort_by_file_name().into_iter();
    entries
        .filter_entry(is_wanted)
        .filter(move |entry| !entry.as_ref().is_ok_and(is_folder))
        .map(|entry| entry.map(DirEntry::into_path))
}

pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX"
}

/// The one name of a file however its path is spelled. If the file is a link, that is the link's.
pub(crate) fn place_of(file: &Path) -> PathBuf {
    let whole = std::path::absolute(file).unwrap_or(file.to_owned());
    let real = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    real().or(whole.canonicalize().ok()).unwrap_or(whole)
}
