//! The hidden file that holds a folder's grades, from which its sheets are written again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::marks::Mark;
use crate::Student;

pub(super) const NAME: &str = ".jailbreak-grades.json";
const FORMAT: &str = "jailbreak-grades";
const VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    /// The folders that were judged by student.
    pub(super) classes: Vec<Place>,
    pub(super) students: Vec<Student>,
    pub(super) rows: Vec<Row>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Row {
    pub(super) source: Place,
    /// The fingerprint of the tests that it was judged on.
    pub(super) suite: String,
    pub(super) mark: Mark,
}

/// A path in two forms, so that it is found again if the results are moved, with it or without it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Place {
    absolute: Spelling,
    from_results: Spelling,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    Bytes(OsString),
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: String,
    version: u32,
    #[serde(flatten)]
    content: T,
}

impl Record {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let Versioned { format, version, content } = serde_json::from_slice(bytes)?;
        ensure!(format == FORMAT, "its format is not {FORMAT:?}");
        ensure!(version == VERSION, "it has version {version}, and this program reads {VERSION}");
        Ok(serde_json::from_value(content)?)
    }

    pub(super) fn to_json(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec_pretty(&Versioned {
            format: FORMAT.into(),
            version: VERSION,
            content: self,
        })
    }
}

impl Place {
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
