//! The page, the README's chart and the short ranking, all computed from saved results.

mod ranking;
mod scaling;
mod table;

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;
use askama::Template;

use self::ranking::Ranking;
use self::scaling::Chart;
use self::table::{Measure, Table};
use crate::results::{FILES, Machine, Results, Row};
use crate::workload::Job;

const PAGE: &str = "index.html";
const CHART: &str = "ranking.svg";
/// A smaller difference is always a tie.
const LEAST_DRIFT: f64 = 1.05;

/// Okabe and Ito's colours, which stay apart for colour-blind readers, and two of Paul Tol's.
const COLOURS: [&str; 10] = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#aa3377",
    "currentColor",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#999999",
    "#999933",
];

/// A solver as it appears throughout the page.
#[derive(Clone, Copy)]
struct Label<'a> {
    name: &'a str,
    colour: &'static str,
    method: &'a str,
    work_unit: &'a str,
}

/// A value with its 95% confidence interval.
#[derive(Clone, Copy)]
struct Estimate {
    low: f64,
    mid: f64,
    high: f64,
    /// The factor by which a measurement at another moment may differ.
    drift: f64,
}

impl Estimate {
    fn of(row: &Row, drift: f64) -> Option<Self> {
        let time = Self {
            low: row.ci95_low_ns_per_map?,
            mid: row.mean_ns_per_map?,
            high: row.ci95_high_ns_per_map?,
            drift,
        };
        [time.low, time.mid, time.high]
            .iter()
            .all(|value| value.is_normal() && *value > 0.0)
            .then_some(time)
    }

    fn ties(self, other: Self) -> bool {
        (self.low <= other.high && other.low <= self.high)
            || self.mid.max(other.mid) < self.drift.max(LEAST_DRIFT) * self.mid.min(other.mid)
    }
}

/// The rows of one workload, and the drift of the run.
#[derive(Clone, Copy)]
struct Line<'a>(&'a [Row], f64);

impl<'a> Line<'a> {
    fn head(self) -> &'a Row {
        &self.0[0]
    }

    fn row(self, contender: &str) -> Option<&'a Row> {
        self.0.iter().find(|row| row.contender == contender)
    }

    fn time(self, contender: &str) -> Option<Estimate> {
        Estimate::of(self.row(contender)?, self.1)
    }

    /// The fastest contender, and those that tie with it.
    fn winners(self) -> Vec<&'a str> {
        let times =
            self.0.iter().filter_map(|row| Some((&*row.contender, Estimate::of(row, self.1)?)));
        let best = times.clone().map(|(_, time)| time).min_by(|a, b| a.mid.total_cmp(&b.mid));
        times
            .filter(|(_, time)| best.is_some_and(|best| best.ties(*time)))
            .map(|(name, _)| name)
            .collect()
    }
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    machine: &'a Machine,
    solvers: Vec<Label<'a>>,
    baseline: &'a str,
    drift_percent: f64,
    sentence: String,
    rankings: Vec<Ranking<'a>>,
    times: Table,
    work: Table,
    memory: Table,
    charts: Vec<Chart<'a>>,
    /// Job, contender, time a map, and link.
    apart: Vec<(&'static str, &'a str, String, String)>,
    skipped: Vec<&'a Row>,
}

#[derive(Template)]
#[template(path = "ranking.svg", escape = "html")]
struct ReadmeChart<'a> {
    page: &'a Page<'a>,
    /// The height of one ranking with its title.
    step: usize,
}

impl<'a> Page<'a> {
    fn new(results: &'a Results, folder: &Path) -> Self {
        let same =
            |a: &Row, b: &Row| (a.job, &a.family, a.side_cells) == (b.job, &b.family, b.side_cells);
        let drift = drift(&results.rows);
        let lines: Vec<Line> = results
            .rows
            .chunk_by(same)
            .map(|rows| Line(rows, drift))
            .filter(|line| line.head().job.compares_solvers())
            .collect();
        let notes = results.machine.solvers.iter().zip(COLOURS.into_iter().cycle());
        let solvers: Vec<Label> = notes
            .map(|(note, colour)| Label {
                name: &note.name,
                colour,
                method: &note.method,
                work_unit: &note.work_unit,
            })
            .filter(|solver| lines.iter().any(|line| line.row(solver.name).is_some()))
            .collect();
        // A filter may have left deque out.
        let baseline = solvers
            .iter()
            .find(|solver| solver.name == "deque")
            .or(solvers.last())
            .map_or("", |solver| solver.name);

        let rankings = ranking::all(&lines, &solvers, baseline);
        let table = |measure| Table::new(measure, &lines, &solvers, baseline, folder);
        let apart = results.rows.iter().filter(|row| !row.job.compares_solvers());
        let apart = apart.filter_map(|row| {
            Some((
                row.job.title(),
                &*row.contender,
                duration(row.mean_ns_per_map?),
                link(row, folder),
            ))
        });
        Self {
            machine: &results.machine,
            drift_percent: (100.0 * (drift - 1.0)).round(),
            sentence: ranking::sentence(&rankings, baseline),
            times: table(Measure::Time),
            work: table(Measure::Work),
            memory: table(Measure::Memory),
            charts: scaling::charts(&lines, &solvers),
            apart: apart.collect(),
            skipped: results.rows.iter().filter(|row| !row.skipped.is_empty()).collect(),
            solvers,
            baseline,
            rankings,
        }
    }
}

/// The factor within which three in four later passes stayed of their benchmark's mean.
fn drift(rows: &[Row]) -> f64 {
    let ratios = rows.iter().filter_map(|row| Some(row.recheck_ns_per_map? / row.mean_ns_per_map?));
    let mut factors: Vec<f64> = ratios.map(|ratio| ratio.max(1.0 / ratio)).collect();
    factors.sort_by(f64::total_cmp);
    factors.get(factors.len() * 3 / 4).map_or(LEAST_DRIFT, |factor| factor.max(LEAST_DRIFT))
}

/// Writes the page and the chart into `folder`, and returns a summary for the terminal.
pub fn write(results: &Results, folder: &Path) -> Result<String> {
    let page = Page::new(results, folder);
    fs::write(folder.join(PAGE), page.render()?)?;
    fs::write(
        folder.join(CHART),
        ReadmeChart { page: &page, step: 56 + ranking::BAR * page.solvers.len() }.render()?,
    )?;

    let mut summary = format!("{}\n", page.sentence);
    for ranking in &page.rankings {
        let places: Vec<String> = ranking
            .bars
            .iter()
            .map(|bar| format!("{} {} {}", bar.rank, bar.solver.name, bar.ratio))
            .collect();
        summary += &format!("\n{}, {}\n  {}\n", ranking.title, ranking.scope, places.join("\n  "));
    }
    Ok(format!("{summary}\nReport: {}", folder.join(PAGE).display()))
}

/// Removes what a run wrote to `folder`, and nothing else.
pub fn remove(folder: &Path) -> Result<()> {
    let removals =
        [PAGE, CHART].into_iter().chain(FILES).map(|name| fs::remove_file(folder.join(name)));
    Ok(removals
        .filter(|result| !matches!(result, Err(error) if error.kind() == ErrorKind::NotFound))
        .collect::<Result<(), _>>()?)
}

/// The address of a row's page in criterion's report, or nothing if there is none.
fn link(row: &Row, folder: &Path) -> String {
    if folder.join(&row.criterion_page).is_file() {
        row.criterion_page.clone()
    } else {
        String::new()
    }
}

/// Two significant digits, and whole numbers from 10 up.
fn number(value: f64) -> String {
    let decimals = if value > 0.0 { (1.0 - (value * 1.005).log10().floor()).max(0.0) } else { 0.0 };
    format!("{value:.*}", decimals as usize)
}

fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) =
        units.into_iter().find(|&(scale, _)| nanoseconds >= scale).unwrap_or((1.0, "ns"));
    format!("{} {unit}", number(nanoseconds / scale))
}

/// "a", "a and b", "a, b and c".
fn listed(names: &[&str]) -> String {
    match names {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
