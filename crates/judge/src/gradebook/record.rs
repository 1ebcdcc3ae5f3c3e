//! The hidden file that holds a folder's grades, from which its sheets are written again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use jailbreak_output::Versioned;
use serde::{Deserialize, Serialize};

use super::marks::Mark;
use crate::class::{Layout, Student};

pub(super) const NAME: &str = ".jailbreak-grades.json";
pub(super) const KIND: Versioned = Versioned { format: "jailbreak-grades", version: 2 };
/// It lacks `conditions`, `layouts` and the number of skipped tests.
const VERSION_1: Versioned = Versioned { version: 1, ..KIND };

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The name of the problem that the grades are for.
    pub(super) problem: String,
    /// What the latest run judged by.
    pub(super) conditions: Option<Conditions>,
    /// The folders that were judged by student.
    pub(super) classes: Vec<StoredPath>,
    /// The folders whose layout the user has settled.
    #[serde(default)]
    pub(super) layouts: Vec<(StoredPath, Layout)>,
    pub(super) students: Vec<Student>,
    pub(super) rows: Vec<Row>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Conditions {
    pub(super) tests: StoredTests,
    /// `None` gives each language its own.
    pub(super) time_limit: Option<Duration>,
    /// `None` is the problem's own.
    pub(super) memory_mib: Option<u64>,
}

/// A [`TestSource`](crate::class::TestSource).
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum StoredTests {
    Generated { seed: Option<u64> },
    Folder { path: StoredPath, may_be_partial: bool },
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
    absolute: StoredName,
    from_results: StoredName,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredName {
    Text(String),
    Bytes(OsString),
}

impl Record {
    pub(super) fn parse(json: &[u8]) -> Result<Self> {
        VERSION_1.parse(json).or_else(|_| KIND.parse(json))
    }
}

impl StoredPath {
    /// Both paths must be absolute and without links.
    pub(super) fn new(path: &Path, results: &Path) -> Self {
        let relative = pathdiff::diff_paths(path, results).unwrap_or(path.to_owned());
        Self { absolute: StoredName::of(path), from_results: StoredName::of(&relative) }
    }

    /// Where it is now.
    pub(super) fn path(&self, results: &Path) -> PathBuf {
        let beside = crate::files::place_of(&results.join(self.from_results.path()));
        if beside.symlink_metadata().is_ok() { beside } else { self.absolute.path().to_owned() }
    }
}

impl StoredName {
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
