//! Gathers what the templates show.

use std::path::Path;

use askama::Template;

use super::ranking::{self, Ranking};
use super::scaling::{self, Chart};
use super::section::{Kind, Line, Section};
use super::table::{Cell, Table};
use super::words::time_and_interval;
use super::{Label, STYLES, skipped};
use crate::against::Against;
use crate::check::BASELINE;
use crate::machine::Machine;
use crate::results::{Results, Row};
use crate::statistics::WIDEST_TIE;

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct Page<'a> {
    machine: &'a Machine,
    pub(super) warnings: Vec<String>,
    pub(super) solvers: Vec<Label<'a>>,
    pub(super) baseline: &'a str,
    has_families: bool,
    pub(super) headline: String,
    winners: Option<String>,
    pub(super) rankings: Vec<Ranking<'a>>,
    pub(super) against: Option<&'a Against<'a>>,
    changes: Vec<Table>,
    times: Vec<Table>,
    work: Vec<Table>,
    memory: Vec<Table>,
    charts: Vec<Chart<'a>>,
    /// The benchmarks of parsing and threads.
    others: Vec<(&'a Row, Cell)>,
    pub(super) skipped: Vec<String>,
}

impl<'a> Page<'a> {
    pub(super) fn new(
        results: &'a Results,
        sections: &'a [Section<'a>],
        against: Option<&'a Against<'a>>,
        folder: &Path,
    ) -> Self {
        let solvers = labels(results);
        let names: Vec<&str> = solvers.iter().map(|solver| solver.name).collect();
        let baseline = baseline(&results.rows, &names);
        let rankings = rankings(sections, &solvers, baseline);
        let tables = |cell: &dyn Fn(&Line, &Row) -> Option<Cell>| {
            let tables = sections.iter().map(|section| Table::new(section, &solvers, cell));
            tables.filter(Table::has_figures).collect()
        };
        let time = |line: &Line, row: &Row| {
            let is_framed = names.len() > 1 && line.winners(&names).contains(&&*row.contender);
            Some(Cell { is_framed, link: link(row, folder), ..Cell::of_time(line, row, baseline)? })
        };
        let times = sections.iter().map(|it| Table::new(it, &solvers, time).explained(it));
        let others = results.rows.iter().filter(|row| !row.job.compares_solvers());
        let others = others.filter_map(|row| {
            let [text, interval] = time_and_interval(row.time()?);
            Some((row, Cell { text, interval, link: link(row, folder), ..Cell::default() }))
        });
        let no_winner = || "No solver was timed in this run, so there is no ranking.".to_owned();
        Self {
            machine: &results.machine,
            warnings: warnings(&results.machine, against),
            has_families: results.rows.iter().any(|row| !row.from_file),
            headline: rankings.first().map_or_else(no_winner, |first| first.headline(baseline)),
            winners: rankings.first().and_then(Ranking::winners),
            changes: tables(&|_, row| Some(Cell::of_change(against?.change(row)?))),
            times: times.collect(),
            work: tables(&|_, row| row.work_steps_per_cell.map(Cell::of_number)),
            memory: tables(&|_, row| {
                let [height, width] = row.size().map(|side| side as f64);
                Some(Cell::of_number(row.peak_heap_bytes? as f64 / (height * width)))
            }),
            charts: scaling::charts(sections, &solvers),
            others: others.collect(),
            skipped: results.rows.iter().filter_map(skipped).collect(),
            against,
            baseline,
            rankings,
            solvers,
        }
    }

    fn has_default(&self) -> bool {
        self.solvers.iter().any(|solver| solver.name == jailbreak::DEFAULT.name())
    }

    fn widest_tie_percent(&self) -> f64 {
        (100.0 * (WIDEST_TIE - 1.0)).round()
    }
}

/// The solvers that took part. Each keeps its colour when a filter leaves others out.
fn labels(results: &Results) -> Vec<Label<'_>> {
    let notes = results.machine.solvers.iter().zip(STYLES.into_iter().cycle());
    notes
        .filter(|(note, _)| results.rows.iter().any(|row| row.contender == note.name))
        .map(|(note, (colour, dashes))| {
            let (name, method, work_unit) = (&note.name, &note.method, &note.work_unit);
            Label { name, colour, dashes, method, work_unit }
        })
        .collect()
}

/// The usual baseline, or if it was never timed, the last solver of those that were timed most.
fn baseline<'a>(rows: &[Row], names: &[&'a str]) -> &'a str {
    let merit = |&name: &&str| {
        let timed = rows.iter().filter(|row| row.contender == name && row.time().is_some()).count();
        (name == BASELINE && timed > 0, timed)
    };
    names.iter().copied().max_by_key(merit).unwrap_or(BASELINE)
}

/// The charts show the other sizes, so those are ranked only if there is nothing else.
fn rankings<'a>(
    sections: &'a [Section],
    solvers: &[Label<'a>],
    baseline: &str,
) -> Vec<Ranking<'a>> {
    let ranked = sections.iter().filter(|it| it.kind != Kind::OtherSizes || sections.len() == 1);
    ranked.filter_map(|section| Ranking::new(section, solvers, baseline)).collect()
}

fn warnings(machine: &Machine, against: Option<&Against>) -> Vec<String> {
    let debug = "This is a debug build. Build with --release for times that mean something.";
    let own = machine.debug_build.then(|| debug.to_owned());
    own.into_iter().chain(against.into_iter().flat_map(|it| it.warnings.clone())).collect()
}

/// The address of a row's page in criterion's report, or nothing if there is none.
fn link(row: &Row, folder: &Path) -> String {
    let exists = folder.join(&row.criterion_page).is_file();
    if exists { row.criterion_page.clone() } else { String::new() }
}

/// The rankings alone, two abreast, as a picture for a README.
#[derive(Template)]
#[template(path = "ranking.svg", escape = "html")]
pub(super) struct ReadmeChart<'a> {
    page: &'a Page<'a>,
    /// The height of one ranking with its title.
    step: usize,
}

impl<'a> ReadmeChart<'a> {
    pub(super) fn new(page: &'a Page<'a>) -> Self {
        Self { page, step: 56 + ranking::BAR * page.solvers.len() }
    }
}
