//! The hidden file in which a command lists what it wrote to a folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jailbreak_core::words::shown;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::file::write_file;
use crate::versioned::Versioned;

const KIND: Versioned = Versioned { format: "jailbreak-output", version: 1 };

/// A command that keeps a record. Each has its own, so none replaces the files of another.
#[derive(Clone, Copy, Debug)]
pub enum Owner {
    /// `jailbreak compare` and `cargo bench`.
    Compare,
    /// `jailbreak judge`.
    Judge,
    /// `jailbreak stress`.
    Stress,
}

/// A file as it was written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Written {
    /// From the folder, with forward slashes.
    pub path: String,
    sha256: String,
}

impl Written {
    /// The file `path`, while it has this content.
    pub fn new(path: &str, content: &[u8]) -> Self {
        Self { path: path.to_owned(), sha256: sha256(content) }
    }

    /// Fails if its path leads out of the folder.
    pub fn ensure_inside(&self) -> Result<()> {
        let mut parts = Path::new(&self.path).components();
        let is_inside = parts.all(|part| matches!(part, Component::Normal(_)));
        ensure!(is_inside, "it names {:?}, which is outside the folder", self.path);
        Ok(())
    }
}

/// In hexadecimal.
pub fn sha256(content: &[u8]) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// While a run is under way, a path is here twice: with its old and its new content.
    files: BTreeSet<Written>,
}

impl Owner {
    const ALL: [Self; 3] = [Self::Compare, Self::Judge, Self::Stress];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Compare => "compare",
            Self::Judge => "judge",
            Self::Stress => "stress",
        }
    }

    pub(crate) fn record_in(self, folder: &Path) -> PathBuf {
        folder.join(format!(".jailbreak-{}.json", self.name()))
    }
}

/// `None` if there is no record.
pub(crate) fn read(path: &Path) -> Result<Option<BTreeSet<Written>>> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(None) };
    let parse = || {
        ensure!(metadata.is_file(), "it is not a plain file");
        let Record { files } = KIND.parse(&fs::read(path)?)?;
        files.iter().try_for_each(Written::ensure_inside)?;
        Ok(Some(files))
    };
    parse().with_context(|| format!("cannot use {}; move it, or choose another --out", shown(path)))
}

pub(crate) fn write(path: &Path, files: &BTreeSet<Written>) -> Result<()> {
    write_file(path, KIND.to_json(Record { files: files.clone() })?)
}

/// What any [`Owner`] wrote to `folder`, its record included, so that none of it is taken as input.
pub fn recorded_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for record in Owner::ALL.map(|owner| owner.record_in(folder)) {
        if let Ok(Some(files)) = read(&record) {
            paths.extend(files.iter().map(|file| folder.join(&file.path)));
            paths.push(record);
        }
    }
    paths
}
