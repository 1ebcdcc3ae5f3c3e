//! Puts a corpus on disk. Its manifest is the record of which files there are `gen`'s own.

use std::path::Path;

use anyhow::{Context, Result};
use jailbreak_core::words::shown;
use jailbreak_output::{Folder, Progress, Written};

use crate::manifest::{Entry, Manifest};

const MANIFEST: &str = "manifest.json";

/// The two files of a test.
pub(crate) struct Pair {
    pub(crate) entry: Entry,
    /// The input's text, then the answers'.
    pub(crate) texts: [Vec<u8>; 2],
}

/// The folder `out`, and the tests that it holds.
pub(crate) fn open(out: &Path, progress: Progress) -> Result<(Folder, Vec<Entry>)> {
    let mut folder = Folder::without_record(out, "gen", progress)?;
    let Some(text) = folder.unlisted(MANIFEST)? else { return Ok((folder, Vec::new())) };
    let manifest = Manifest::parse(&text).with_context(|| {
        let path = shown(&out.join(MANIFEST));
        format!("{path} is not a manifest that gen can use; move it, or choose another --out")
    })?;
    folder.adopt(manifest.files().cloned().chain([Written::new(MANIFEST, &text)]));
    Ok((folder, manifest.tests))
}

/// Writes `pairs`. They replace the old tests of the same names, and those that `is_replaced` names.
pub(crate) fn save(
    out: &Path,
    pairs: &[Pair],
    is_replaced: impl Fn(&str) -> bool,
    progress: Progress,
) -> Result<()> {
    let (mut folder, mut entries) = open(out, progress)?;
    entries.retain(|old| {
        !is_replaced(&old.name) && pairs.iter().all(|pair| pair.entry.name != old.name)
    });
    entries.extend(pairs.iter().map(|pair| pair.entry.clone()));
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    let manifest = Manifest::new(entries);

    let json = manifest.to_json()?.into_bytes();
    let mut files = vec![(MANIFEST, &json)];
    for Pair { entry, texts } in pairs {
        files.extend(entry.files().map(|file| file.path.as_str()).into_iter().zip(texts));
    }
    folder.replace(&files, |name| manifest.files().all(|file| file.path != name))
}
