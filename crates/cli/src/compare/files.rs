//! Finds the files to compare on, and gives each a name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use jailbreak_core::words::shown;
use jailbreak_judge::files;
use jailbreak_output::recorded_files;

use crate::paths::{self, extension};

const EXTENSIONS: [&str; 15] = [
    "in", "map", "txt", "csv", "tsv", "json", "png", "npy", "tif", "tiff", "asc", "pbm", "pgm",
    "ppm", "pnm",
];

pub(super) struct File {
    pub(super) path: PathBuf,
    /// Its own name, so that a run from another folder matches. Namesakes keep their paths.
    pub(super) name: String,
    /// The user named only its folder, which may well hold other things than maps.
    pub(super) is_from_folder: bool,
}

/// Each file once, however often it is named.
pub(super) fn find(paths: &[PathBuf]) -> Result<Vec<File>> {
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            found.extend(maps_under(path)?.into_iter().map(|file| (true, file)));
        } else {
            // It may not be among those that are read, but a mistyped name must not pass.
            ensure!(path == paths::STDIN || path.exists(), "there is no file {}", shown(path));
            found.push((false, path.clone()));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|(_, path)| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));

    let mut namesakes: HashMap<_, usize> = HashMap::new();
    found.iter().for_each(|(_, path)| *namesakes.entry(path.file_name()).or_default() += 1);
    let files = found.iter().map(|(is_from_folder, path)| {
        let own = path.file_name().filter(|_| namesakes[&path.file_name()] == 1);
        let name = paths::name(own.map_or(path, Path::new));
        File { path: path.clone(), name, is_from_folder: *is_from_folder }
    });
    Ok(files.collect())
}

fn maps_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_map = |file: &PathBuf| file.is_file() && EXTENSIONS.contains(&extension(file).as_str());
    // What cannot be entered or followed is listed too, so that it gets its note.
    let found = files::under(folder).filter_map(|found| match found {
        Ok(file) => Some(file).filter(is_map),
        Err(error) => error.path().map(Path::to_owned),
    });
    let mut maps: Vec<PathBuf> = found.collect();
    // A column of answers such as 0 and 1 would pass for a map, and our own results are none.
    let folders: HashSet<&Path> = maps.iter().filter_map(|file| file.parent()).collect();
    let mut others: HashSet<PathBuf> = folders.into_iter().flat_map(recorded_files).collect();
    others.extend(maps.iter().filter_map(|file| files::answer_file(file)));
    maps.retain(|file| !others.contains(file));
    ensure!(!maps.is_empty(), "there is no map under {}", shown(folder));
    Ok(maps)
}
