//! What a run left out: files that it did not take, solvers that it skipped, and what is not ranked.

use jailbreak_core::words::counted;

use super::section::Section;
use crate::results::Results;
use crate::words::{grouped, listed, listed_or_counted};

/// The terminal lists so many, and sums up more.
const MOST_LINES: usize = 7;

pub(super) struct Omissions<'a> {
    /// Each reason, with the files that it kept out.
    pub(super) files: Vec<(&'a str, Vec<&'a str>)>,
    /// Each skipped solver, with a line that says where and why.
    pub(super) skips: Vec<(&'a str, String)>,
    /// Workloads on which the baseline was skipped.
    pub(super) unranked: Vec<String>,
    baseline: &'a str,
    workloads: usize,
}

impl<'a> Omissions<'a> {
    pub(super) fn new(results: &'a Results, sections: &[Section], baseline: &'a str) -> Self {
        let files = grouped(results.machine.left_out.iter().map(|it| (&*it.reason, &*it.name)));
        let skips = results.lines.iter().flat_map(|line| {
            line.entries.iter().filter_map(|entry| {
                let (solver, reason) = (&*entry.contender, &entry.skip.as_ref()?.reason);
                Some((solver, format!("Skipped {solver} on {}: {reason}.", line.info.label())))
            })
        });
        let lines = sections.iter().flat_map(|section| &section.lines);
        let unranked = lines.filter(|line| line.time(baseline).is_none());
        let unranked = unranked.map(|line| line.info.label()).collect();
        Self { files, skips: skips.collect(), unranked, baseline, workloads: results.lines.len() }
    }

    /// One sentence for each kind of omission.
    pub(super) fn sentences(&self) -> Vec<String> {
        self.of_files().into_iter().chain(self.of_skips()).chain(self.of_ranks()).collect()
    }

    /// The same, but a few skips are given in full.
    pub(super) fn for_terminal(&self) -> Vec<String> {
        let skips: Vec<String> = match self.skips.len() {
            ..=MOST_LINES => self.skips.iter().map(|(_, line)| line.clone()).collect(),
            _ => self.of_skips().map(|sum| sum + " The page says why.").into_iter().collect(),
        };
        self.of_files().into_iter().chain(skips).chain(self.of_ranks()).collect()
    }

    fn of_files(&self) -> Option<String> {
        let count: usize = self.files.iter().map(|(_, names)| names.len()).sum();
        let because = |(reason, names): &(&str, Vec<&str>)| {
            format!("{}, because {reason}", listed_or_counted(names, "files"))
        };
        let clauses: Vec<String> = self.files.iter().map(because).collect();
        let all = count + self.workloads;
        (count > 0).then(|| format!("Left out {count} of {all} files: {}.", clauses.join("; ")))
    }

    fn of_skips(&self) -> Option<String> {
        let clause = |(solver, skips): &(&str, Vec<_>)| format!("{solver} on {}", skips.len());
        let solvers = grouped(self.skips.iter().map(|(solver, line)| (*solver, line)));
        let clauses: Vec<String> = solvers.iter().map(clause).collect();
        let workloads = counted(self.workloads, "workload");
        (!clauses.is_empty()).then(|| format!("Skipped {} of {workloads}.", listed(&clauses)))
    }

    fn of_ranks(&self) -> Option<String> {
        let (names, baseline) = (listed_or_counted(&self.unranked, "workloads"), self.baseline);
        (!names.is_empty()).then(|| format!("Not ranked: {names}, where {baseline} was not timed."))
    }
}
