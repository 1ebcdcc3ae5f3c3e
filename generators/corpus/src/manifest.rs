//! `manifest.json`: what a corpus holds, and which files `gen` wrote. See docs/corpora.md.

use std::path::{Component, Path};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const FORMAT: &str = "jailbreak-corpus";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: String,
    version: u32,
    generator: String,
    pub(crate) tests: Vec<Entry>,
    /// Only while a run is under way: the earlier files that it is about to replace or remove.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) replacing: Vec<File>,
}

/// What the manifest says of one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub(crate) name: String,
    pub(crate) command: String,
    pub(crate) cases: usize,
    pub(crate) input: File,
    pub(crate) answers: File,
    /// The names of the known mistakes that get it wrong.
    pub catches: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct File {
    /// From the corpus's folder, with forward slashes.
    pub(crate) path: String,
    sha256: String,
}

impl File {
    pub(crate) fn new(path: String, content: &[u8]) -> Self {
        Self { path, sha256: sha256(content) }
    }
}

pub(crate) fn sha256(content: &[u8]) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Entry {
    pub(crate) fn files(&self) -> [&File; 2] {
        [&self.input, &self.answers]
    }
}

impl Manifest {
    pub(crate) fn new(tests: Vec<Entry>) -> Self {
        let generator = concat!("gen ", env!("CARGO_PKG_VERSION")).to_owned();
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            generator,
            tests,
            replacing: Vec::new(),
        }
    }

    pub(crate) fn parse(text: &[u8]) -> Result<Self> {
        let value: serde_json::Value = serde_json::from_str(&encoding_rs::UTF_8.decode(text).0)?;
        ensure!(value["format"] == FORMAT, "its format is not {FORMAT:?}");
        ensure!(
            value["version"] == VERSION,
            "it has version {}, and this gen reads {VERSION}",
            value["version"]
        );
        let manifest: Self = serde_json::from_value(value)?;
        for File { path, .. } in manifest.files() {
            let inside =
                Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            ensure!(inside, "it names {path:?}, which is outside the corpus");
        }
        Ok(manifest)
    }

    /// Every file that `gen` may have left in the corpus.
    pub(crate) fn files(&self) -> impl Iterator<Item = &File> {
        self.tests.iter().flat_map(Entry::files).chain(&self.replacing)
    }

    pub(crate) fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }
}
