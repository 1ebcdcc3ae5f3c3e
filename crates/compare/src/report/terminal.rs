//! The summary that is printed.

use super::page::Page;
use super::ranking::Ranking;
use super::reason::Reason;
use crate::against::Against;
use crate::results::{Line, Results};
use crate::words::time_with_noise;

/// It gives the reasons for so many workloads, and so many lines of each list.
const MOST_REASONS: usize = 3;
const MOST_ITEMS: usize = 10;
const COLUMNS: usize = 96;

pub(super) fn summary(page: &Page, results: &Results) -> Vec<String> {
    let mut paragraphs = vec![vec![page.headline.clone()]];
    paragraphs.extend(page.rankings.iter().map(|ranking| table(ranking, page)));
    // Without a ranking, the times are all that there is to say.
    if page.rankings.is_empty() {
        paragraphs.push(shortened(results.lines.iter().flat_map(times).collect()));
    }
    if results.lines.len() <= MOST_REASONS {
        paragraphs.extend(results.lines.iter().map(|line| reason(line, page)));
    }
    paragraphs.push(page.omissions.for_terminal());
    paragraphs.extend(page.against.map(outcome));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join(&String::new())
}

fn table(ranking: &Ranking, page: &Page) -> Vec<String> {
    let width = page.solvers.iter().map(|solver| solver.name.chars().count()).max().unwrap_or(0);
    let mut lines =
        vec![format!("{} ({}), speed against {}", ranking.title, ranking.scope, page.baseline)];
    for bar in &ranking.bars {
        let (rank, name, ratio, remark) = (&bar.rank, bar.solver.name, &bar.ratio, &bar.remark);
        lines.push(format!("  {rank:>3} {name:width$} {ratio:>8}  {remark}").trim_end().into());
    }
    lines.extend(shortened(ranking.losses()));
    lines
}

fn times(line: &Line) -> impl Iterator<Item = String> {
    line.entries.iter().filter_map(|entry| {
        let time = time_with_noise(entry.time()?);
        Some(format!("{} on {}: {time}", entry.contender, line.info.label()))
    })
}

fn reason(line: &Line, page: &Page) -> Vec<String> {
    if !line.info.job.compares_solvers() {
        return Vec::new();
    }
    let reason = Reason::new(line, page.baseline).long(page.favourite);
    if reason.is_empty() {
        return Vec::new();
    }
    let text = format!("On {}, {reason}", line.info.label());
    textwrap::wrap(&text, COLUMNS).into_iter().map(String::from).collect()
}

fn outcome(against: &Against) -> Vec<String> {
    let mut lines = vec![against.sentence()];
    lines.extend(shortened(against.gaps()));
    for alike in against.findings().chunk_by(|a, b| a.0 == b.0) {
        lines.extend(shortened(alike.iter().map(|(_, finding)| finding.clone()).collect()));
    }
    lines
}

/// The first items of a list, indented.
fn shortened(items: Vec<String>) -> Vec<String> {
    let more = items.len().saturating_sub(MOST_ITEMS);
    let rest = (more > 0).then(|| format!("and {more} more, which the page lists"));
    items.into_iter().take(MOST_ITEMS).chain(rest).map(|item| format!("  {item}")).collect()
}
