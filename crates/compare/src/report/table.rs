//! The tables of workloads by solvers: times, changes, work and memory.

use jailbreak_draw::Scene;

use super::Label;
use super::section::{Line, Section};
use super::words::{change, number, time_and_interval};
use crate::against::{Change, Verdict};
use crate::results::Row;
use crate::workload::SEED;

const THUMBNAIL_SIDE: usize = 21;

/// One section, as a table.
pub(super) struct Table {
    pub(super) title: String,
    pub(super) question: String,
    pub(super) rows: Vec<TableRow>,
}

pub(super) struct TableRow {
    pub(super) name: String,
    pub(super) sentence: String,
    pub(super) thumbnail: Option<String>,
    pub(super) cells: Vec<Cell>,
}

#[derive(Default)]
pub(super) struct Cell {
    pub(super) text: String,
    /// Smaller lines below the text.
    pub(super) detail: String,
    pub(super) interval: String,
    pub(super) link: String,
    /// The class for its colour.
    pub(super) shade: &'static str,
    pub(super) is_framed: bool,
}

impl Table {
    /// `cell` is asked for each solver that has a row of results, and may have nothing to say.
    pub(super) fn new(
        section: &Section,
        solvers: &[Label],
        cell: impl Fn(&Line, &Row) -> Option<Cell>,
    ) -> Self {
        let rows = section.lines.iter().map(|line| {
            let cells = solvers.iter().map(|solver| {
                let row = line.row(solver.name);
                row.and_then(|row| cell(line, row)).unwrap_or_else(|| {
                    let is_skipped = row.is_some_and(|row| !row.skipped.is_empty());
                    let detail = if is_skipped { "skipped" } else { "–" }.to_owned();
                    Cell { detail, ..Cell::default() }
                })
            });
            let (sentence, thumbnail) = (String::new(), None);
            TableRow { name: line.name(), sentence, thumbnail, cells: cells.collect() }
        });
        let title = format!("{}, {}", section.title(), section.sizes());
        Self { title, question: String::new(), rows: rows.collect() }
    }

    /// Adds what a newcomer needs: the question, and each workload's sentence and picture.
    pub(super) fn explained(mut self, section: &Section) -> Self {
        for (row, line) in self.rows.iter_mut().zip(&section.lines) {
            (row.sentence, row.thumbnail) = (line.sentence(), thumbnail(line.head));
        }
        Self { question: section.question(), ..self }
    }

    pub(super) fn has_figures(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.cells).any(|cell| !cell.text.is_empty())
    }
}

impl Cell {
    pub(super) fn of_number(value: f64) -> Self {
        Self { text: number(value), ..Self::default() }
    }

    /// The speed against the baseline, the time and its interval.
    pub(super) fn of_time(line: &Line, row: &Row, baseline: &str) -> Option<Self> {
        let time = row.time()?;
        let [detail, interval] = time_and_interval(time);
        let cell = Self { detail, interval, ..Self::default() };
        let Some(baseline) = line.time(baseline) else { return Some(cell) };
        let ratio = baseline.mid / time.mid;
        let shade = if time.ties(baseline) { "" } else { shade(ratio) };
        Some(Self { text: format!("{}×", number(ratio)), shade, ..cell })
    }

    pub(super) fn of_change(measured: &Change) -> Self {
        let (word, shade) = match measured.verdict {
            Verdict::Slower => (" slower", "down3"),
            Verdict::Faster => (" faster", "up2"),
            Verdict::Same => ("", ""),
        };
        Self {
            text: format!("{}{word}", change(measured.factor)),
            detail: measured.times(),
            interval: format!("noise {}", measured.noise.map(change).join(" to ")),
            shade,
            ..Self::default()
        }
    }
}

fn shade(ratio: f64) -> &'static str {
    let step = [2.0, 5.0, 15.0].iter().filter(|&&bound| ratio.max(1.0 / ratio) >= bound).count();
    if ratio > 1.0 {
        ["up1", "up2", "up3", "up4"][step]
    } else {
        ["down1", "down2", "down3", "down4"][step]
    }
}

fn thumbnail(row: &Row) -> Option<String> {
    let family = jailbreak_families::family(&row.family).filter(|_| !row.from_file)?;
    let case = family.generate(row.job.problem(), (THUMBNAIL_SIDE, THUMBNAIL_SIDE), SEED, 0);
    Some(Scene::plan(&case.ok()?, None).thumbnail())
}
