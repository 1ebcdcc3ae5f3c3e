//! The tables of workloads by solvers: times, changes, work and memory.

use super::label::Label;
use super::section::{self, Section};
use crate::against::{Pair, Verdict};
use crate::results::{Entry, Line};
use crate::words::{change, count, duration, number, time_and_interval};

/// One section, as a table.
pub(super) struct Table {
    pub(super) title: String,
    pub(super) question: &'static str,
    pub(super) rows: Vec<TableRow>,
}

pub(super) struct TableRow {
    pub(super) name: String,
    /// The address of its pictures on the page, if it has some.
    pub(super) anchor: Option<String>,
    pub(super) sentence: String,
    pub(super) cells: Vec<Cell>,
}

#[derive(Default)]
pub(super) struct Cell {
    pub(super) text: String,
    /// Smaller lines below the text.
    pub(super) detail: String,
    pub(super) interval: String,
    pub(super) link: Option<String>,
    /// The class for its colour.
    pub(super) shade: &'static str,
    pub(super) is_framed: bool,
}

impl Table {
    /// `cell` is asked for each solver that has an entry, and may have nothing to say.
    pub(super) fn new(
        section: &Section,
        solvers: &[Label],
        cell: impl Fn(&Line, &Entry) -> Option<Cell>,
    ) -> Self {
        let rows = section.lines.iter().map(|line| {
            let cells = solvers.iter().map(|solver| {
                let entry = line.entry(solver.name);
                entry.and_then(|entry| cell(line, entry)).unwrap_or_else(|| {
                    let is_skipped = entry.is_some_and(|entry| entry.skip.is_some());
                    let detail = if is_skipped { "skipped" } else { "–" }.to_owned();
                    Cell { detail, ..Cell::default() }
                })
            });
            let name = section::name(&line.subject);
            TableRow { name, anchor: anchor(line), sentence: String::new(), cells: cells.collect() }
        });
        let title = format!("{}, {}", section.title(), section::sizes(&section.lines));
        Self { title, question: "", rows: rows.collect() }
    }

    /// Adds what a newcomer needs: the question, and for each workload what it is and who wins why.
    pub(super) fn explained(mut self, section: &Section, reason: impl Fn(&Line) -> String) -> Self {
        for (row, line) in self.rows.iter_mut().zip(&section.lines) {
            let sentences = [section::description(&line.subject), reason(line)];
            row.sentence = sentences.join(" ").trim().to_owned();
        }
        Self { question: section.job.question(), ..self }
    }

    pub(super) fn has_figures(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.cells).any(|cell| !cell.text.is_empty())
    }
}

/// The `id` of a workload's pictures, if it has some. A file's name may hold any character.
pub(super) fn anchor(line: &Line) -> Option<String> {
    let label = line.subject.label();
    let id = if line.subject.is_file() {
        jailbreak_output::sha256(label.as_bytes())[..8].to_owned()
    } else {
        label
    };
    line.searches.as_ref().map(|_| format!("search-{id}"))
}

impl Cell {
    /// The speed against the baseline, the time and its interval.
    pub(super) fn of_time(line: &Line, entry: &Entry, baseline: &str) -> Option<Self> {
        let time = entry.time()?;
        let [detail, interval] = time_and_interval(time);
        let cell = Self { detail, interval, ..Self::default() };
        let Some(baseline) = line.time(baseline) else { return Some(cell) };
        let ratio = baseline.mid / time.mid;
        let shade = if time.ties(baseline) { "" } else { shade(ratio) };
        Some(Self { text: format!("{}×", number(ratio)), shade, ..cell })
    }

    /// The steps for a map, times the time of a step.
    pub(super) fn of_work(line: &Line, entry: &Entry) -> Option<Self> {
        let steps = line.steps(entry)?;
        let time = entry.time().filter(|_| steps > 0.0);
        Some(Self {
            text: format!("{} steps", count(steps)),
            detail: time.map_or(String::new(), |time| format!("× {}", duration(time.mid / steps))),
            interval: format!("{} for a cell", number(entry.steps_per_cell?)),
            ..Self::default()
        })
    }

    pub(super) fn of_memory(line: &Line, entry: &Entry) -> Option<Self> {
        let text = number(entry.peak_heap_bytes? as f64 / line.subject.area() as f64);
        Some(Self { text, ..Self::default() })
    }

    pub(super) fn of_time_change(pair: &Pair) -> Option<Self> {
        let (time, verdict) = (pair.time.as_ref()?, pair.time_verdict()?);
        let interval = match pair.when_timed_again() {
            Some(again) => format!("again {again}"),
            None => format!("noise {}", time.noise?.map(change).join(" to ")),
        };
        let detail = format!("{} → {}", duration(time.before), duration(time.after));
        Some(Self {
            detail,
            interval,
            ..Self::judged(time.factor(), verdict, ["slower", "faster"])
        })
    }

    pub(super) fn of_work_change(pair: &Pair) -> Option<Self> {
        let work = pair.work.as_ref()?;
        let detail = format!("{} → {}", count(work.before), count(work.after));
        Some(Self { detail, ..Self::judged(work.factor(), work.verdict, ["more", "less"]) })
    }

    fn judged(factor: f64, verdict: Verdict, [worse, better]: [&str; 2]) -> Self {
        let (word, shade) = match verdict {
            Verdict::Worse => (worse, "down3"),
            Verdict::Unclear => ("unclear", "down1"),
            Verdict::Same => ("", ""),
            Verdict::Better => (better, "up2"),
        };
        Self {
            text: format!("{} {word}", change(factor)).trim_end().to_owned(),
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
