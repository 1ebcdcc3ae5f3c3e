//! The folder of a run. A file in it is replaced only if a run wrote it.

use std::path::Path;

use anyhow::Result;
use jailbreak_output::{Folder, Owner};

pub(crate) const RESULTS: &str = "results.csv";
pub(crate) const SAMPLES: &str = "samples.csv";
pub(crate) const MACHINE: &str = "machine.json";
pub(crate) const SEARCHES: &str = "searches.json";
pub(crate) const PAGE: &str = "index.html";
pub(crate) const CHART: &str = "ranking.svg";

/// Waits for its turn, and fails if a run could be saved only by replacing somebody else's file.
pub fn open_folder(path: &Path, waiting: &dyn Fn(&str)) -> Result<Folder> {
    let folder = open(path, waiting)?;
    folder.check([RESULTS, SAMPLES, MACHINE, SEARCHES, PAGE, CHART])?;
    Ok(folder)
}

/// The same for a new page beside old tables. There is none if somebody's page is in the way.
pub fn open_folder_for_page(path: &Path, waiting: &dyn Fn(&str)) -> Result<Option<Folder>> {
    let folder = open(path, waiting)?;
    Ok(folder.check([PAGE, CHART]).is_ok().then_some(folder))
}

fn open(path: &Path, waiting: &dyn Fn(&str)) -> Result<Folder> {
    Folder::open(path, Owner::Compare, &|step, _, _| waiting(step))
}
