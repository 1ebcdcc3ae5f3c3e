//! Finds the submissions among files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jailbreak_words::shown;

use crate::program::Language;
use crate::{Error, files};

/// The files that some paths stand for.
#[derive(Debug, Default)]
pub struct Submissions {
    /// The sources to judge, each once.
    pub files: Vec<PathBuf>,
    /// The files in folders that are in no known language.
    pub others: Vec<PathBuf>,
}

impl Submissions {
    /// A file stands for itself, and a folder for every source under it, except under `ignored`.
    pub fn under(paths: &[PathBuf], ignored: &[&Path]) -> Result<Self, Error> {
        let ignored: Vec<PathBuf> = ignored.iter().flat_map(|path| path.canonicalize()).collect();
        let mut found = Self::default();
        for path in paths {
            let kind = path
                .metadata()
                .map_err(|error| Error::Setup(format!("cannot read {}: {error}", shown(path))))?;
            if !kind.is_dir() {
                found.files.push(path.clone());
                continue;
            }
            let is_ignored =
                |folder: &Path| folder.canonicalize().is_ok_and(|path| ignored.contains(&path));
            for file in files::listed(path, is_ignored) {
                let is_source = Language::of(&file).is_some();
                if is_source { &mut found.files } else { &mut found.others }.push(file);
            }
        }
        let mut seen = HashSet::new();
        found.files.retain(|file| seen.insert(std::path::absolute(file).unwrap_or(file.clone())));
        if found.files.iter().all(|file| Language::of(file).is_none()) {
            return Err(Error::Setup(format!(
                "there is no source file to judge; the known extensions are {}",
                Language::known_extensions()
            )));
        }
        Ok(found)
    }
}
