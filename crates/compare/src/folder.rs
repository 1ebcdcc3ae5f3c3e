//! The folder of a run. A file in it is replaced only if a run wrote it.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use jailbreak_words::shown;

pub(crate) const RESULTS: &str = "results.csv";
pub(crate) const SAMPLES: &str = "samples.csv";
pub(crate) const MACHINE: &str = "machine.json";
pub(crate) const PAGE: &str = "index.html";
pub(crate) const CHART: &str = "ranking.svg";

/// Each file, and a text that it has held in every release.
const MARKS: [(&str, &str); 5] = [
    (RESULTS, "schema_version,job,family,realistic,side_cells,pool_maps,"),
    (SAMPLES, "schema_version,job,family,side_cells,contender,ns_per_map"),
    (MACHINE, "\"benchmarks_in_all\":"),
    (PAGE, "<title>jailbreak: which solver wins where</title>"),
    (CHART, r##"font-size="13" color="#1d2127" fill="currentColor">"##),
];

/// Fails if a run could not be saved in `folder`, or only by replacing somebody else's file.
pub fn prepare(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
    MARKS.iter().try_for_each(|(name, _)| check_ours(folder, name))?;
    // It is dropped before it takes the place of the file.
    AtomicWriteFile::open(folder.join(PAGE)).map(drop).with_context(|| cannot_write(folder))
}

/// Writes all the files, or none if one of them is in the way.
pub(crate) fn write(
    folder: &Path,
    files: impl IntoIterator<Item = (&'static str, String)> + Clone,
) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
    files.clone().into_iter().try_for_each(|(name, _)| check_ours(folder, name))?;
    files.into_iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        let written = AtomicWriteFile::open(&path)
            .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.commit()));
        written.with_context(|| cannot_write(&path))
    })
}

fn check_ours(folder: &Path, name: &str) -> Result<()> {
    let path = folder.join(name);
    let is_ours = match fs::symlink_metadata(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => true,
        Err(error) => return Err(error).with_context(|| cannot_write(&path)),
        Ok(metadata) => {
            // A run in which all were skipped has no samples, and so not even their header.
            let is_marked = |text: String| {
                (name == SAMPLES && text.is_empty())
                    || MARKS.iter().any(|&(file, mark)| file == name && text.contains(mark))
            };
            metadata.is_file() && fs::read_to_string(&path).is_ok_and(is_marked)
        }
    };
    ensure!(
        is_ours,
        "{} is not from an earlier comparison, so it stays; move it or choose another folder",
        shown(&path)
    );
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write to {}", shown(path))
}
