//! JSON files that name their format and its version.

use anyhow::{Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A kind of file: an object with the keys `format` and `version`, beside those of its content.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Versioned {
    /// The name of the kind.
    pub format: &'static str,
    /// The version that this release reads and writes.
    pub version: u32,
}

impl Versioned {
    /// The content of a file of this kind.
    pub fn parse<T: DeserializeOwned>(self, json: &[u8]) -> Result<T> {
        let Self { format, version } = self;
        let file: Value = serde_json::from_slice(json)?;
        ensure!(file["format"] == format, "its format is not {format:?}");
        let its = &file["version"];
        ensure!(*its == version, "it has version {its}, and this program reads {version}");
        Ok(serde_json::from_value(file)?)
    }

    /// A file of this kind, with `content`.
    pub fn to_json(self, content: impl Serialize) -> Result<String> {
        #[derive(Serialize)]
        struct File<T> {
            #[serde(flatten)]
            kind: Versioned,
            #[serde(flatten)]
            content: T,
        }
        Ok(serde_json::to_string_pretty(&File { kind: self, content })? + "\n")
    }
}
