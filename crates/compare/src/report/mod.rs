//! The page, the README's chart and the summary for the terminal, all computed from saved results.

mod gallery;
mod label;
mod omissions;
mod page;
mod ranking;
mod reason;
mod scaling;
mod section;
mod table;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use askama::Template;
use jailbreak_core::words::printable;
use jailbreak_output::Folder;

use self::gallery::{Gallery, ReadmeGallery};
use self::page::{Page, ReadmeChart};
use self::reason::reason;
use crate::against::Against;
use crate::folder::{CHART, PAGE};
use crate::results::{Line, Results};

/// The terminal gives the reasons for so many workloads, and so many findings of each kind.
const MOST_REASONS: usize = 3;
const MOST_FINDINGS: usize = 10;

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
    /// Whether a solver is slower or does more work than in the run given to
    /// [`against`](crate::Comparison::against). A change that stays unclear is none.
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
pub fn write_report(
    results: &Results,
    against: Option<&Against>,
    folder: &mut Folder,
) -> Result<Report> {
    let sections = section::sections(&results.lines);
    let page = Page::new(results, &sections, against, folder.path());
    folder.write(&[(PAGE, page.render()?), (CHART, ReadmeChart::new(&page).render()?)])?;
    if let Some(against) = against {
        ensure!(!against.has_nothing_in_common(), "{}", printable(against.sentence()));
    }
    Ok(Report {
        lines: summary(&page, results),
        warnings: page.warnings.iter().map(printable).collect(),
        has_regression: against.is_some_and(Against::has_regression),
        page: folder.path().join(PAGE),
    })
}

/// The pictures of one workload, as an SVG for a README.
pub fn readme_gallery(line: &Line) -> Result<String> {
    let gallery = Gallery::new(line).context("this run has no pictures")?;
    Ok(ReadmeGallery::new(gallery).render()?)
}

fn summary(page: &Page, results: &Results) -> Vec<String> {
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
    let reasons = results.lines.iter().filter(|_| results.lines.len() <= MOST_REASONS);
    let reasons = reasons.filter(|line| line.searches.is_some()).filter_map(|line| {
        let reason = reason(line, &results.machine, page.baseline);
        (!reason.is_empty()).then(|| format!("On {}, {reason}", line.subject.label()))
    });
    let wrapped =
        reasons.map(|reason| textwrap::wrap(&reason, 96).into_iter().map(String::from).collect());
    let outcome = page.against.map(outcome);
    for paragraph in wrapped.chain([page.omissions.for_terminal()]).chain(outcome) {
        if !paragraph.is_empty() {
            lines.push(String::new());
            lines.extend(paragraph);
        }
    }
    lines
}

fn outcome(against: &Against) -> Vec<String> {
    let mut lines = vec![against.sentence()];
    for alike in against.findings().chunk_by(|a, b| a.0 == b.0) {
        lines.extend(alike.iter().take(MOST_FINDINGS).map(|(_, finding)| format!("  {finding}")));
        if alike.len() > MOST_FINDINGS {
            lines.push(format!(
                "  and {} more like it, which the page lists",
                alike.len() - MOST_FINDINGS
            ));
        }
    }
    lines
}
