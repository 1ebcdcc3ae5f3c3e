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
/// 0.1.2, or in a copy of the visible files. A table is known by its columns.
const MARKS: [(&str, &str); 6] = [
    (
        RESULTS,
        "schema_version,job,family,realistic,side_cells,pool_maps,contender,\
         mean_ns_per_map,ci95_low_ns_per_map,ci95_high_ns_per_map,\
         recheck_ns_per_map,peak_heap_bytes,work_steps_per_cell,skipped,criterion_page,\
         from_file,height_cells,width_cells,pool_cells,pool_hash,trial_ns_per_map,own_spread",
    ),
    (SAMPLES, "schema_version,job,family,side_cells,contender,ns_per_map,round"),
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
        let text = String::from_utf8_lossy(&content);
        let is_ours = match text.lines().next() {
            // A run in which all were skipped has no samples, and so not even their header.
            None => name == SAMPLES,
            // An earlier schema has fewer columns. One more is somebody's work.
            Some(header) if name.ends_with(".csv") => {
                header.contains(",contender,") && mark.starts_with(header)
            }
            Some(_) => text.contains(mark),
        };
        if is_ours {
            folder.adopt([Written::new(name, &content)]);
        }
    }
    folder.check(MARKS.map(|(name, _)| name))?;
    Ok(folder)
}
