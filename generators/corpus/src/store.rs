//! Puts a corpus on disk without harming anything else there.
//!
//! A file is `gen`'s own only while it has the hash that the manifest records. The manifest goes
//! first and lists old and new files alike, so after an interruption both are still recognised.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use jailbreak_words::shown;

use crate::manifest::{Entry, File, Manifest};
use crate::{Progress, folder};

const MANIFEST: &str = "manifest.json";

/// The two files of a test.
pub(crate) struct Pair {
    pub(crate) entry: Entry,
    /// The input's text, then the answers'.
    pub(crate) texts: [Vec<u8>; 2],
}

/// The manifest of the corpus in `out`, or an empty one.
pub(crate) fn read_manifest(out: &Path) -> Result<Manifest> {
    let path = out.join(MANIFEST);
    let Some(text) = folder::read(&path)? else { return Ok(Manifest::new(Vec::new())) };
    Manifest::parse(&text).with_context(|| {
        let path = shown(&path);
        format!("{path} is not a manifest that gen can use; move it, or choose another --out")
    })
}

/// Writes `pairs`. They replace the old tests of the same names, or all if they are `whole`.
pub(crate) fn save(out: &Path, pairs: &[Pair], whole: bool, progress: Progress) -> Result<()> {
    let _turn = folder::lock(out, progress)?;
    let old = read_manifest(out)?;
    let found_at = |path: &str| -> Result<Option<File>> {
        Ok(folder::read(&out.join(path))?.map(|content| File::new(path.to_owned(), &content)))
    };

    let is_kept = |old: &&Entry| !whole && pairs.iter().all(|pair| pair.entry.name != old.name);
    let kept = old.tests.iter().filter(is_kept);
    let mut entries: Vec<Entry> =
        kept.chain(pairs.iter().map(|pair| &pair.entry)).cloned().collect();
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    let mut manifest = Manifest::new(entries);

    let mut missing = Vec::new();
    for (file, text) in
        pairs.iter().flat_map(|pair| pair.entry.files().into_iter().zip(&pair.texts))
    {
        let (path, found) = (out.join(&file.path), found_at(&file.path)?);
        let is_own = found.as_ref().is_none_or(|found| old.files().any(|own| own == found));
        ensure!(is_own, folder::in_the_way(&path));
        if found.as_ref() != Some(file) {
            missing.push((path, text));
        }
    }
    let mut outdated = Vec::new();
    for file in old.files().filter(|&old| manifest.files().all(|new| new != old)) {
        if found_at(&file.path)?.as_ref() == Some(file) && !outdated.contains(file) {
            outdated.push(file.clone());
        }
    }

    manifest.replacing = outdated;
    folder::write(&out.join(MANIFEST), manifest.to_json()?.as_bytes())?;
    // Old files go first, so that a new input never lies beside an old answer.
    for file in std::mem::take(&mut manifest.replacing) {
        folder::remove(&out.join(file.path))?;
    }
    missing.into_iter().try_for_each(|(path, text)| folder::write(&path, text))?;
    folder::write(&out.join(MANIFEST), manifest.to_json()?.as_bytes())
}
