//! How each solver appears throughout the page.

use crate::results::Results;

/// Okabe and Ito's colours, which stay apart for colour-blind readers, and two of Paul Tol's.
/// Each has its own pattern of dashes, for those who see no colour at all.
const STYLES: [(&str, &str); 10] = [
    ("#0072b2", "none"),
    ("#e69f00", "7 3"),
    ("#009e73", "2 2"),
    ("#aa3377", "10 3 2 3"),
    ("currentColor", "14 3"),
    ("#cc79a7", "4 4"),
    ("#d55e00", "1.5 5"),
    ("#56b4e9", "8 2 2 2 2 2"),
    ("#999999", "12 7"),
    ("#999933", "5 2 5 7"),
];

/// A solver as it appears throughout the page.
#[derive(Clone, Copy)]
pub(super) struct Label<'a> {
    pub(super) name: &'a str,
    pub(super) colour: &'static str,
    pub(super) dashes: &'static str,
    pub(super) method: &'a str,
    pub(super) work_unit: &'a str,
}

/// The solvers that took part. Each keeps its colour when a filter leaves others out.
pub(super) fn labels(results: &Results) -> Vec<Label<'_>> {
    let notes = results.machine.solvers.iter().zip(STYLES.into_iter().cycle());
    notes
        .filter(|(note, _)| results.lines.iter().any(|line| line.entry(&note.name).is_some()))
        .map(|(note, (colour, dashes))| {
            let (name, method, work_unit) = (&note.name, &note.method, &note.work_unit);
            Label { name, colour, dashes, method, work_unit }
        })
        .collect()
}
