//! The folder of a run. A file in it is replaced only if a run wrote it.

use std::path::Path;

use anyhow::Result;
use jailbreak_output::{Folder, Owner, Written};

pub(crate) const RESULTS: &str = "results.csv";
pub(crate) const SAMPLES: &str = "samples.csv";
pub(crate) const MACHINE: &str = "machine.json";
pub(crate) const SEARCHES: &str = "searches.json";
pub(crate) const PAGE: &str = "index.html";
pub(crate) const CHART: &str = "ranking.svg";

/// Each file, and a text by which it is known where there is no record: in a folder from before
/// 0.1.2, or in a copy of the visible files.
const MARKS: [(&str, &str); 6] = [
    (RESULTS, "schema_version,job,family,realistic,side_cells,pool_maps,"),
    (SAMPLES, "schema_version,job,family,side_cells,contender,ns_per_map"),
    (MACHINE, "\"benchmarks_in_all\":"),
    (SEARCHES, "\"map_png\":"),
    (PAGE, "<title>jailbreak: which solver wins where</title>"),
    (CHART, r##"font-size="13" color="#1d2127" fill="currentColor">"##),
];

/// Waits for its turn, and fails if a run could be saved only by replacing somebody else's file.
pub fn open_folder(path: &Path, waiting: &dyn Fn(&str)) -> Result<Folder> {
    let mut folder = Folder::open(path, Owner::Compare, &|step, _, _| waiting(step))?;
    for (name, mark) in MARKS {
        let Some(content) = folder.unlisted(name)? else { continue };
        // A run in which all were skipped has no samples, and so not even their header.
        let has_no_samples = name == SAMPLES && content.is_empty();
        if has_no_samples || String::from_utf8_lossy(&content).contains(mark) {
            folder.adopt([Written::new(name, &content)]);
        }
    }
    folder.check(MARKS.map(|(name, _)| name))?;
    Ok(folder)
}
