//! The tables of workloads by solvers: times, changes, work and memory.

use super::label::Label;
use super::section::{self, Section};
use crate::against::{Pair, Verdict};
use crate::results::{Entry, Line};
use crate::words::{change, count, duration, number, speed_and_interval, time_with_noise};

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
    pub(super) details: Vec<String>,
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
                    Cell { details: vec![detail], ..Cell::default() }
                })
            });
            let name = section::name(&line.info);
            TableRow { name, anchor: anchor(line), sentence: String::new(), cells: cells.collect() }
        });
        let title = format!("{}, {}", section.title(), section::sizes(&section.lines));
        Self { title, question: "", rows: rows.collect() }
    }

    /// Adds what a newcomer needs: the question, and for each workload what it is and who wins why.
    pub(super) fn explained(mut self, section: &Section, reason: impl Fn(&Line) -> String) -> Self {
        for (row, line) in self.rows.iter_mut().zip(&section.lines) {
            let sentences = [section::description(&line.info), reason(line)];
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
    let label = line.info.label();
    let id = if line.info.is_file() {
        jailbreak_output::sha256(label.as_bytes())[..8].to_owned()
    } else {
        label
    };
    line.searches.as_ref().map(|_| format!("search-{id}"))
}

impl Cell {
    /// The speed against the baseline with its interval, and the time.
    pub(super) fn of_time(line: &Line, entry: &Entry, baseline: &str) -> Option<Self> {
        let time = entry.time()?;
        let clock = entry.is_wall_time.then(|| "wall time".to_owned());
        let times = [time_with_noise(time)].into_iter().chain(clock);
        let Some(speed) = line.speed(entry, baseline) else {
            let has_rival = line.entries.iter().any(|it| line.speed(it, baseline).is_some());
            let text = if has_rival { "1×" } else { "" }.to_owned();
            return Some(Self { text, details: times.collect(), ..Self::default() });
        };
        let [text, interval] = speed_and_interval(speed);
        let shade = if time.ties(line.time(baseline)?) { "" } else { shade(speed.mid) };
        let details = [interval].into_iter().chain(times).collect();
        Some(Self { text, details, shade, ..Self::default() })
    }

    /// The steps for a map in their `unit`, the time of a step, and the cells reached.
    pub(super) fn of_work(line: &Line, entry: &Entry, unit: &str) -> Option<Self> {
        let steps = line.steps(entry)?;
        let details = [
            Some(unit.to_owned()),
            entry.time().map(|time| format!("{} each", duration(time.mid / steps))),
            entry.cells_reached.map(|cells| format!("{} cells", count(cells))),
        ];
        let details = details.into_iter().flatten().collect();
        Some(Self { text: count(steps), details, ..Self::default() })
    }

    pub(super) fn of_memory(line: &Line, entry: &Entry) -> Option<Self> {
        let text = number(entry.peak_heap_bytes? as f64 / line.info.area() as f64);
        Some(Self { text, ..Self::default() })
    }

    pub(super) fn of_time_change(pair: &Pair) -> Option<Self> {
        let Some((time, verdict)) = pair.time.as_ref().zip(pair.time_verdict()) else {
            return Self::of_gap(pair);
        };
        let mut details = vec![
            format!("{} → {}", duration(time.before), duration(time.after)),
            format!("noise {}", time.noise?.map(change).join(" to ")),
        ];
        details.extend(pair.when_timed_again().map(|again| format!("again {again}")));
        Some(Self { details, ..Self::judged(time.factor(), verdict, ["slower", "faster"]) })
    }

    pub(super) fn of_work_change(pair: &Pair, unit: &str) -> Option<Self> {
        let Some(work) = &pair.work else { return Self::of_gap(pair) };
        let details = vec![format!("{} → {}", count(work.before), count(work.after)), unit.into()];
        Some(Self { details, ..Self::judged(work.factor(), work.verdict, ["more", "less"]) })
    }

    fn of_gap(pair: &Pair) -> Option<Self> {
        let details = vec!["not compared".to_owned()];
        pair.has_gap().then(|| Self { details, shade: "down3", ..Self::default() })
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
