//! The teacher's page: a class at a glance.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;
use jailbreak_core::words::{counted, printable};

use super::marks::Standing;

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    title: &'a str,
    /// Says which tests were used.
    tests: &'a str,
    notes: &'a [String],
    standings: &'a [Standing<'a>],
    accepted: usize,
    verdicts: Vec<(&'a str, usize)>,
    mistakes: Vec<(&'a str, usize)>,
}

pub(super) fn page(
    title: &str,
    tests: &str,
    notes: &[String],
    standings: &[Standing],
) -> askama::Result<String> {
    let mistakes = standings.iter().filter_map(|standing| Some(&*standing.best()?.mistake));
    let page = Page {
        title,
        tests,
        notes,
        standings,
        accepted: standings.iter().filter(|standing| standing.is_accepted()).count(),
        verdicts: tally(standings.iter().map(|standing| standing.verdict())),
        mistakes: tally(mistakes.filter(|name| !name.is_empty())),
    };
    page.render()
}

/// How often each name occurs: `accepted` first, and then the most common.
fn tally<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(name, count)| (name != "accepted", Reverse(count)));
    counts
}

fn file_name(path: &str) -> String {
    printable(path.rsplit(std::path::is_separator).next().unwrap_or(path))
}
