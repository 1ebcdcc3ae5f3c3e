//! Puts a corpus on disk without harming anything else there.
//!
//! A file is `gen`'s own only while it has the hash that the manifest records. The manifest goes
//! first and lists old and new files alike, so after an interruption both are still recognised.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

use crate::corpus::Test;
use crate::manifest::{Entry, File, Manifest};

const MANIFEST: &str = "manifest.json";

pub(crate) struct Store {
    folder: PathBuf,
    old: Manifest,
}

impl Store {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let old = match read(&path)? {
            None => Manifest::new(Vec::new()),
            Some(text) => Manifest::parse(&text).with_context(|| {
                format!(
                    "{} is not a manifest that gen can use; move it, or choose another --out",
                    path.display()
                )
            })?,
        };
        Ok(Self { folder: folder.to_owned(), old })
    }

    /// Writes `tests`. They replace the old tests of the same names, or all if they are `whole`.
    pub(crate) fn save(self, tests: &[Test], whole: bool) -> Result<()> {
        let is_kept = |old: &&Entry| !whole && tests.iter().all(|test| test.entry.name != old.name);
        let kept = self.old.tests.iter().filter(is_kept);
        let mut entries: Vec<Entry> =
            kept.chain(tests.iter().map(|test| &test.entry)).cloned().collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let mut manifest = Manifest::new(entries);

        let mut missing = Vec::new();
        for (file, text) in
            tests.iter().flat_map(|test| test.entry.files().into_iter().zip(&test.texts))
        {
            let found = self.found_at(&file.path)?;
            ensure!(
                found.as_ref().is_none_or(|found| self.old.files().any(|own| own == found)),
                "{} was not written by gen, or has been changed since; move it, or choose another --out",
                self.folder.join(&file.path).display()
            );
            if found.as_ref() != Some(file) {
                missing.push((&file.path, text));
            }
        }
        let mut outdated = Vec::new();
        for file in self.old.files().filter(|&old| manifest.files().all(|new| new != old)) {
            if self.found_at(&file.path)?.as_ref() == Some(file) && !outdated.contains(file) {
                outdated.push(file.clone());
            }
        }

        manifest.replacing = outdated;
        self.write(MANIFEST, manifest.to_json()?.as_bytes())?;
        // Old files go first, so that a new input never lies beside an old answer.
        for file in std::mem::take(&mut manifest.replacing) {
            let path = self.folder.join(file.path);
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        missing.into_iter().try_for_each(|(path, text)| self.write(path, text))?;
        self.write(MANIFEST, manifest.to_json()?.as_bytes())
    }

    fn found_at(&self, path: &str) -> Result<Option<File>> {
        Ok(read(&self.folder.join(path))?.map(|content| File::new(path.to_owned(), &content)))
    }

    /// The file appears whole or not at all.
    fn write(&self, path: &str, content: &[u8]) -> Result<()> {
        let path = self.folder.join(path);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
            let mut file = AtomicWriteFile::open(&path)?;
            file.write_all(content)?;
            file.commit()
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    ensure!(!path.is_symlink(), "{} is a link, which gen did not make", path.display());
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}
