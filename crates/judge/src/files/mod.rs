//! Finds files in folders, and pairs each test's input with its answers.

mod pairs;

use std::path::{Path, PathBuf};

pub use pairs::{answer_file, is_input};
use walkdir::{DirEntry, WalkDir};

/// The files under `folder` by name, without hidden ones, such as those that macOS adds to a zip.
pub fn under(folder: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    walk(folder, |_| false)
}

/// The same without the folders that are ignored. What cannot be entered or followed is listed as
/// a file, so that it is not lost in silence.
pub(crate) fn listed(folder: &Path, is_ignored: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let path_of = |error: walkdir::Error| error.path().map(Path::to_owned);
    walk(folder, is_ignored).filter_map(|file| file.map_or_else(path_of, Some)).collect()
}

fn walk(
    folder: &Path,
    is_ignored: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let is_wanted = move |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || entry.file_type().is_dir() && is_ignored(entry.path()))
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    entries
        .filter_entry(is_wanted)
        .filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()))
        .map(|entry| entry.map(DirEntry::into_path))
}
