//! The tables of workloads by solvers: the heat map of times, and those of work and memory.

use std::path::Path;

use jailbreak::Problem;
use jailbreak_draw::Scene;

use super::{Estimate, Job, Label, Line, duration, link, number};
use crate::workload::{RANKED_SIDE, SEED};

const THUMBNAIL_SIDE: usize = 21;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Time,
    Work,
    Memory,
}

pub(super) struct Table {
    pub(super) rows: Vec<TableRow>,
}

pub(super) struct TableRow {
    /// Set on the first row of each section.
    pub(super) heading: Option<&'static str>,
    pub(super) name: String,
    pub(super) thumbnail: Option<String>,
    pub(super) cells: Vec<Cell>,
}

#[derive(Default)]
pub(super) struct Cell {
    pub(super) text: String,
    pub(super) detail: String,
    pub(super) tooltip: String,
    pub(super) link: String,
    /// The classes for its shade, and for being the best of its row.
    pub(super) shade: &'static str,
    pub(super) best: bool,
}

impl Table {
    pub(super) fn new(
        measure: Measure,
        lines: &[Line],
        solvers: &[Label],
        baseline: &str,
        folder: &Path,
    ) -> Self {
        let mut previous = "";
        let rows = lines.iter().map(|&line| {
            let (head, winners) = (line.head(), line.winners());
            let is_sweep = head.side_cells != RANKED_SIDE;
            let section = match (is_sweep, head.realistic) {
                (true, _) => "Jailbreak at other sizes",
                (_, false) => "Jailbreak, worst cases",
                _ => head.job.title(),
            };
            let cell = |solver: &Label| {
                let Some(row) = line.row(solver.name) else {
                    return Cell {
                        text: "–".to_owned(),
                        tooltip: "not run".to_owned(),
                        ..Cell::default()
                    };
                };
                let plain = |text: Option<String>| Cell {
                    text: text.unwrap_or_default(),
                    ..Cell::default()
                };
                match (measure, line.time(solver.name)) {
                    (_, None) => Cell {
                        detail: "skipped".to_owned(),
                        tooltip: row.skipped.clone(),
                        ..Cell::default()
                    },
                    (Measure::Work, _) => plain(row.work_steps_per_cell.map(number)),
                    (Measure::Memory, _) => plain(
                        row.peak_heap_bytes
                            .map(|bytes| number(bytes as f64 / (row.side_cells as f64).powi(2))),
                    ),
                    (Measure::Time, Some(time)) => Cell {
                        link: link(row, folder),
                        best: winners.contains(&solver.name),
                        ..heat(time, line.time(baseline), solver.name == baseline)
                    },
                }
            };
            TableRow {
                heading: (std::mem::replace(&mut previous, section) != section).then_some(section),
                name: if is_sweep {
                    format!("{} {}²", head.family, head.side_cells)
                } else {
                    head.family.clone()
                },
                thumbnail: (measure == Measure::Time)
                    .then(|| thumbnail(&head.family, head.job))
                    .flatten(),
                cells: solvers.iter().map(cell).collect(),
            }
        });
        Self { rows: rows.collect() }
    }
}

fn heat(time: Estimate, baseline: Option<Estimate>, is_baseline: bool) -> Cell {
    let tooltip = format!("95% interval: {:.0} to {:.0} ns a map", time.low, time.high);
    let cell = Cell { detail: duration(time.mid), tooltip, ..Cell::default() };
    let Some(baseline) = baseline else { return cell };
    let ratio = baseline.mid / time.mid;
    if time.ties(baseline) {
        return Cell { text: if is_baseline { "1×" } else { "tie" }.to_owned(), ..cell };
    }
    let shades = if ratio > 1.0 {
        ["up1", "up2", "up3", "up4"]
    } else {
        ["down1", "down2", "down3", "down4"]
    };
    let step = [2.0, 5.0, 15.0].iter().filter(|&&bound| ratio.max(1.0 / ratio) >= bound).count();
    Cell { text: format!("{}×", number(ratio)), shade: shades[step], ..cell }
}

fn thumbnail(family: &str, job: Job) -> Option<String> {
    let problem = if job == Job::Algospot { Problem::Algospot } else { Problem::Jailbreak };
    let case = jailbreak_families::family(family)?.generate(
        problem,
        (THUMBNAIL_SIDE, THUMBNAIL_SIDE),
        SEED,
        0,
    );
    Some(Scene::new(&case.ok()?, None).thumbnail())
}
