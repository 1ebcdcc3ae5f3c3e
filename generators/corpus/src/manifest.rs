//! `manifest.json`: what a corpus holds, and which files `gen` wrote. See docs/corpora.md.

use anyhow::Result;
use jailbreak_output::{Versioned, Written};
use serde::{Deserialize, Serialize};

const KIND: Versioned = Versioned { format: "jailbreak-corpus", version: 1 };

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    generator: String,
    pub(crate) tests: Vec<Entry>,
}

/// What the manifest says of one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Such as `jailbreak/01-smallest`.
    pub name: String,
    pub(crate) command: String,
    pub(crate) cases: usize,
    /// The file of its input.
    pub input: Written,
    /// The file of its answers.
    pub answers: Written,
    /// The names of the known mistakes that get it wrong.
    pub catches: Vec<String>,
}

/// The tests that the text of a manifest lists.
pub fn listed_tests(manifest: &[u8]) -> Result<Vec<Entry>> {
    Ok(Manifest::parse(manifest)?.tests)
}

impl Entry {
    pub(crate) fn files(&self) -> [&Written; 2] {
        [&self.input, &self.answers]
    }
}

impl Manifest {
    pub(crate) fn new(tests: Vec<Entry>) -> Self {
        let generator = concat!("gen ", env!("CARGO_PKG_VERSION")).to_owned();
        Self { generator, tests }
    }

    pub(crate) fn parse(text: &[u8]) -> Result<Self> {
        let manifest: Self = KIND.parse(encoding_rs::UTF_8.decode(text).0.as_bytes())?;
        manifest.files().try_for_each(Written::ensure_inside)?;
        Ok(manifest)
    }

    /// The files of every test.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Written> {
        self.tests.iter().flat_map(Entry::files)
    }

    pub(crate) fn to_json(&self) -> Result<String> {
        KIND.to_json(self)
    }
}
