//! Gathers what the templates show.

use std::path::Path;

use askama::Template;

use super::gallery::{Gallery, legend};
use super::label::{Label, labels};
use super::omissions::Omissions;
use super::ranking::{self, Ranking};
use super::reason::Reason;
use super::scaling::{self, Chart};
use super::section::{Kind, Section};
use super::table::{Cell, Table, anchor};
use crate::against::Against;
use crate::check::BASELINE;
use crate::machine::Machine;
use crate::results::{Entry, Line, Results};
use crate::statistics::WIDEST_TIE;
use crate::words::time_with_noise;

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct Page<'a> {
    machine: &'a Machine,
    pub(super) warnings: Vec<String>,
    pub(super) solvers: Vec<Label<'a>>,
    pub(super) baseline: &'a str,
    /// The single method that leads the first ranking.
    pub(super) favourite: Option<&'a str>,
    has_families: bool,
    pub(super) headline: String,
    pub(super) rankings: Vec<Ranking<'a>>,
    pub(super) against: Option<&'a Against<'a>>,
    time_changes: Vec<Table>,
    work_changes: Vec<Table>,
    times: Vec<Table>,
    /// Each with its `id`.
    galleries: Vec<(String, Gallery<'a>)>,
    work: Vec<Table>,
    memory: Vec<Table>,
    charts: Vec<Chart<'a>>,
    /// The workloads that compare no solvers, with each contender's time.
    others: Vec<(&'a Line, Vec<(&'a str, Cell)>)>,
    pub(super) omissions: Omissions<'a>,
    /// What the earlier run had, and this one was not asked to repeat.
    not_asked: Vec<String>,
}

impl<'a> Page<'a> {
    pub(super) fn new(
        results: &'a Results,
        sections: &'a [Section<'a>],
        against: Option<&'a Against<'a>>,
        folder: &Path,
    ) -> Self {
        let (machine, solvers) = (&results.machine, labels(results));
        let names: Vec<&str> = solvers.iter().map(|solver| solver.name).collect();
        let baseline = results.baseline();
        let rankings = rankings(sections, &solvers, baseline);
        let favourite = rankings.first().and_then(Ranking::best_method);
        let tables = |cell: &dyn Fn(&Line, &Entry) -> Option<Cell>| {
            let tables = sections.iter().map(|section| Table::new(section, &solvers, cell));
            tables.filter(Table::has_figures).collect()
        };
        let pair = |line: &Line, entry: &Entry| against?.pair_of(&line.info, &entry.contender);
        let unit = |entry: &Entry| machine.work_unit(&entry.contender);
        let time = |line: &Line, entry: &Entry| {
            let is_framed = names.len() > 1 && line.winners(&names).contains(&&*entry.contender);
            Some(Cell {
                is_framed,
                link: link(entry, folder),
                ..Cell::of_time(line, entry, baseline)?
            })
        };
        let times = sections.iter().map(|section| {
            Table::new(section, &solvers, time)
                .explained(section, |it| Reason::new(it, baseline).long(favourite))
        });
        let lines = sections.iter().flat_map(|section| &section.lines);
        let others = results.lines.iter().filter(|line| !line.info.job.compares_solvers());
        let no_winner = || "No two solvers were timed on the same maps, so there is no ranking.";
        let gallery = |line| anchor(line).zip(Gallery::new(line, baseline));
        Self {
            machine,
            warnings: warnings(machine, against),
            has_families: results.lines.iter().any(|line| !line.info.is_file()),
            headline: rankings
                .first()
                .map_or_else(|| no_winner().into(), |first| first.headline(baseline)),
            time_changes: tables(&|line, entry| Cell::of_time_change(pair(line, entry)?)),
            work_changes: tables(&|line, entry| {
                Cell::of_work_change(pair(line, entry)?, unit(entry))
            }),
            times: times.collect(),
            galleries: lines.copied().filter_map(gallery).collect(),
            work: tables(&|line, entry| Cell::of_work(line, entry, unit(entry))),
            memory: tables(&Cell::of_memory),
            charts: scaling::charts(sections, &solvers),
            others: others.map(|line| (line, plain_times(line, folder))).collect(),
            omissions: Omissions::new(results, sections, baseline),
            not_asked: against.map_or_else(Vec::new, Against::not_asked),
            against,
            baseline,
            favourite,
            rankings,
            solvers,
        }
    }

    fn has_default(&self) -> bool {
        self.solvers.iter().any(|solver| solver.name == jailbreak::DEFAULT.name())
    }

    fn has_omissions(&self) -> bool {
        !self.omissions.sentences().is_empty() || !self.not_asked.is_empty()
    }

    fn widest_tie_percent(&self) -> f64 {
        (100.0 * (WIDEST_TIE - 1.0)).round()
    }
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
    let mut warnings = Vec::new();
    if machine.debug_build {
        warnings.push(
            "This is a debug build. Build with --release for times that mean something.".into(),
        );
    }
    if let Some(share) = machine.processor_share.filter(|_| machine.was_busy()) {
        warnings.push(format!(
            "The machine was busy: this run had a processor for {:.0}% of the time. The rest is \
             left out of the times, but they are less certain.",
            100.0 * share
        ));
    }
    warnings.extend(against.into_iter().flat_map(Against::warnings));
    warnings
}

fn plain_times<'a>(line: &'a Line, folder: &Path) -> Vec<(&'a str, Cell)> {
    let timed = line.entries.iter().filter_map(|entry| {
        let text = time_with_noise(entry.time()?);
        Some((&*entry.contender, Cell { text, link: link(entry, folder), ..Cell::default() }))
    });
    timed.collect()
}

/// The address of an entry's page in criterion's report, if it is there.
fn link(entry: &Entry, folder: &Path) -> Option<String> {
    entry.criterion_page.clone().filter(|page| folder.join(page).is_file())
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
