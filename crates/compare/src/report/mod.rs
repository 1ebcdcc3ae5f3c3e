//! The page, the README's chart and the summary for the terminal, all computed from saved results.

mod page;
mod ranking;
mod scaling;
mod section;
mod table;
pub(crate) mod words;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use askama::Template;
use jailbreak_words::printable;

use self::page::{Page, ReadmeChart};
use crate::against::{Against, Earlier};
use crate::folder::{self, CHART, PAGE};
use crate::results::{Results, Row};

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
struct Label<'a> {
    name: &'a str,
    colour: &'static str,
    dashes: &'static str,
    method: &'a str,
    work_unit: &'a str,
}

/// What came of a [`Comparison`](crate::Comparison), which has an example.
///
/// Printed, it gives the rankings, what was skipped, what became slower and the path of the page.
#[derive(Clone, Debug)]
pub struct Report {
    lines: Vec<String>,
    warnings: Vec<String>,
    has_regression: bool,
    page: PathBuf,
}

impl Report {
    /// Whether a solver is slower than in the run given to [`against`](crate::Comparison::against).
    pub fn has_regression(&self) -> bool {
        self.has_regression
    }

    /// Reasons to doubt the figures, such as an earlier run from another machine.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The path of the page. The result files lie beside it.
    pub fn page(&self) -> &Path {
        &self.page
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{}", printable(line)))?;
        write!(f, "\nReport: {}", printable(self.page.display()))
    }
}

/// Writes the page and the chart into `folder`.
pub fn write_report(results: &Results, earlier: Option<&Earlier>, folder: &Path) -> Result<Report> {
    let against = earlier.map(|earlier| Against::new(earlier, results));
    let sections = section::sections(&results.rows);
    let page = Page::new(results, &sections, against.as_ref(), folder);
    folder::write(folder, [(PAGE, page.render()?), (CHART, ReadmeChart::new(&page).render()?)])?;
    if let Some(against) = &against {
        ensure!(
            !against.changes.is_empty(),
            "nothing can be compared with {}: no solver was timed on the same maps in both runs",
            printable(&against.name)
        );
    }
    Ok(Report {
        lines: summary(&page),
        warnings: page.warnings.iter().map(printable).collect(),
        has_regression: against.as_ref().is_some_and(Against::has_regression),
        page: folder.join(PAGE),
    })
}

fn summary(page: &Page) -> Vec<String> {
    let mut lines = vec![page.headline.clone()];
    let width = page.solvers.iter().map(|solver| solver.name.chars().count()).max().unwrap_or(0);
    for ranking in &page.rankings {
        lines.push(String::new());
        lines.push(format!(
            "{} ({}), speed against {}",
            ranking.title, ranking.scope, page.baseline
        ));
        for bar in &ranking.bars {
            let (rank, name, ratio, remark) = (&bar.rank, bar.solver.name, &bar.ratio, &bar.remark);
            lines.push(format!("  {rank:>3} {name:width$} {ratio:>7}  {remark}").trim_end().into());
        }
    }
    if !page.skipped.is_empty() {
        lines.push(String::new());
        lines.extend(page.skipped.iter().map(|reason| format!("Skipped {reason}")));
    }
    if let Some(against) = page.against {
        lines.extend([String::new(), against.sentence()]);
        lines.extend(against.findings().into_iter().map(|finding| format!("  {finding}")));
    }
    lines
}

/// Who was skipped where, and why.
fn skipped(row: &Row) -> Option<String> {
    let reason = Some(&row.skipped).filter(|reason| !reason.is_empty())?;
    Some(format!("{} on {}: {reason}.", row.contender, row.label()))
}
