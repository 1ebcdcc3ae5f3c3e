//! The hidden file that holds a folder's grades, from which its sheets are written again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use jailbreak_output::Versioned;
use serde::{Deserialize, Serialize};

use super::marks::Mark;
use crate::Student;

pub(super) const NAME: &str = ".jailbreak-grades.json";
pub(super) const KIND: Versioned = Versioned { format: "jailbreak-grades", version: 1 };

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The name of the problem that the grades are for.
    pub(super) problem: String,
    /// The folders that were judged by student.
    pub(super) classes: Vec<StoredPath>,
    pub(super) students: Vec<Student>,
    pub(super) rows: Vec<Row>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Row {
    pub(super) source: StoredPath,
    /// The fingerprint of the tests that it was judged on.
    pub(super) suite: String,
    pub(super) mark: Mark,
}

/// A path in two forms, so that it is found again if the results are moved, with it or without it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct StoredPath {
    absolute: Spelling,
    from_results: Spelling,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    Bytes(OsString),
}

impl StoredPath {
    /// Both paths must be absolute and without links.
    pub(super) fn new(path: &Path, results: &Path) -> Self {
        let relative = pathdiff::diff_paths(path, results).unwrap_or(path.to_owned());
        Self { absolute: Spelling::of(path), from_results: Spelling::of(&relative) }
    }

    /// Where it is now.
    pub(super) fn path(&self, results: &Path) -> PathBuf {
        let beside = crate::files::place_of(&results.join(self.from_results.path()));
        if beside.symlink_metadata().is_ok() { beside } else { self.absolute.path().to_owned() }
    }
}

impl Spelling {
    fn of(path: &Path) -> Self {
        path.to_str().map_or_else(|| Self::Bytes(path.into()), |text| Self::Text(text.into()))
    }

    fn path(&self) -> &Path {
        match self {
            Self::Text(text) => text.as_ref(),
            Self::Bytes(bytes) => bytes.as_ref(),
        }
    }
}
