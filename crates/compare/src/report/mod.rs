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
mod terminal;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use askama::Template;
use jailbreak_core::words::printable;
use jailbreak_output::Folder;

use self::gallery::{Gallery, ReadmeGallery};
use self::page::{Page, ReadmeChart};
use crate::against::Against;
use crate::folder::{CHART, PAGE};
use crate::results::Results;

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
    /// [`against`](crate::Comparison::against), or a figure of that run could not be compared.
    /// A change that stays within the noise is no regression.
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

/// Writes `files`, the page and the chart into `folder`. They all change together.
pub fn write_report(
    results: &Results,
    against: Option<&Against>,
    folder: &mut Folder,
    mut files: Vec<(&str, String)>,
) -> Result<Report> {
    let sections = section::sections(&results.lines);
    let page = Page::new(results, &sections, against, folder.path());
    files.extend([(PAGE, page.render()?), (CHART, ReadmeChart::new(&page).render()?)]);
    folder.write(&files)?;
    if let Some(against) = against {
        ensure!(!against.has_nothing_in_common(), "{}", printable(against.sentence()));
    }
    Ok(Report {
        lines: terminal::summary(&page, results),
        warnings: page.warnings.iter().map(printable).collect(),
        has_regression: against.is_some_and(Against::has_regression),
        page: folder.path().join(PAGE),
    })
}

/// The pictures of some solvers on the workload with that label, as an SVG for a README.
pub fn readme_gallery(results: &Results, label: &str, solvers: &[&str]) -> Result<String> {
    let line = results.lines.iter().find(|line| line.info.label() == label);
    let gallery = line.and_then(|line| Gallery::new(line, results.baseline()));
    let gallery = gallery.with_context(|| format!("this run has no pictures of {label}"))?;
    Ok(ReadmeGallery::new(gallery, &results.machine, solvers).render()?)
}
