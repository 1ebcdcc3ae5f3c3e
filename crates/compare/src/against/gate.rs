//! Pairs the entries of two runs, and decides whether the later one passes.

use std::path::Path;

use anyhow::{Result, ensure};

use super::verdict::{Change, Judge, Verdict};
use crate::machine::Machine;
use crate::results::{Entry, Line, Results, Subject};

/// The percentage by which time and work may grow, unless the user says otherwise.
pub const DEFAULT_THRESHOLD: f64 = 15.0;

/// What can fail a run that is set against an earlier one. [`Comparison::gate`] has an example.
///
/// [`Comparison::gate`]: crate::Comparison::gate
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gate {
    /// Only the counts of steps, which are the same on any machine under any load.
    Work,
    /// Only the times.
    Time,
    /// Either of them.
    #[default]
    Both,
}

impl std::str::FromStr for Gate {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "work" => Ok(Self::Work),
            "time" => Ok(Self::Time),
            "both" => Ok(Self::Both),
            _ => Err("expected work, time or both"),
        }
    }
}

/// A saved run to compare with.
#[doc(hidden)]
#[derive(Debug)]
pub struct Earlier {
    pub(super) name: String,
    pub(super) results: Results,
    pub(super) threshold_percent: f64,
    pub(super) gate: Gate,
}

impl Earlier {
    pub fn load(folder: &Path, threshold_percent: f64, gate: Gate) -> Result<Self> {
        ensure!(
            threshold_percent >= 0.0 && threshold_percent.is_finite(),
            "the threshold must be a percentage of 0 or more, such as {DEFAULT_THRESHOLD}"
        );
        let (name, results) = (folder.display().to_string(), Results::load(folder)?);
        Ok(Self { name, results, threshold_percent, gate })
    }

    /// Whether the gate will want to know the solver's work on that workload.
    pub(crate) fn wants_count(&self, subject: &Subject, solver: &str) -> bool {
        let line = self.results.lines.iter().find(|line| line.subject == *subject);
        let entry = line.and_then(|line| line.entry(solver));
        self.gate != Gate::Time && entry.is_some_and(|entry| entry.steps_per_cell.is_some())
    }
}

/// One solver on one workload, in both runs.
#[derive(Debug)]
pub(crate) struct Pair {
    pub(super) subject: Subject,
    pub(super) solver: String,
    pub(crate) time: Option<Change>,
    /// What it found when it was timed again.
    pub(crate) retimes: Vec<Change>,
    pub(crate) work: Option<Change>,
    /// Why the time or the work of the earlier run has nothing to be compared with.
    pub(super) gap: Option<&'static str>,
    is_timed: bool,
}

impl Pair {
    /// A slowdown stands only if it showed every time, and was past the noise at least twice.
    pub(crate) fn time_verdict(&self) -> Option<Verdict> {
        let first = self.time.as_ref()?.verdict;
        let verdicts = || self.retimes.iter().map(|change| change.verdict).chain([first]);
        Some(if self.retimes.is_empty() {
            first
        } else if !verdicts().all(is_suspect) {
            Verdict::Same
        } else if verdicts().filter(|&verdict| verdict == Verdict::Worse).count() >= 2 {
            Verdict::Worse
        } else {
            Verdict::Unclear
        })
    }

    pub(super) fn work_verdict(&self) -> Option<Verdict> {
        Some(self.work.as_ref()?.verdict)
    }

    fn is_suspect(&self) -> bool {
        self.is_timed && self.time_verdict().is_some_and(is_suspect)
    }
}

fn is_suspect(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Worse | Verdict::Unclear)
}

/// A run, set against an earlier one.
#[doc(hidden)]
#[derive(Debug)]
pub struct Against<'a> {
    pub(super) earlier: &'a Earlier,
    pub(super) later: &'a Machine,
    pub(super) pairs: Vec<Pair>,
    /// Workloads whose maps have changed.
    pub(super) changed: Vec<String>,
    /// Each workload of the earlier run that has lost some solvers or all, with their names.
    pub(super) gone: Vec<(String, Vec<&'a str>)>,
}

impl<'a> Against<'a> {
    pub fn new(earlier: &'a Earlier, later: &'a Results) -> Self {
        let (pairs, changed, gone) = Default::default();
        let mut against = Self { earlier, later: &later.machine, pairs, changed, gone };
        for before in earlier.results.lines.iter().filter(|it| it.subject.job.compares_solvers()) {
            let after = later.lines.iter().find(|it| it.subject.is_namesake_of(&before.subject));
            against.add(before, after);
        }
        against
    }

    fn add(&mut self, before: &'a Line, after: Option<&Line>) {
        let hashes =
            before.subject.hash.as_ref().zip(after.and_then(|it| it.subject.hash.as_ref()));
        if hashes.is_some_and(|(before, after)| before != after) {
            return self.changed.push(before.subject.label());
        }
        let mut gone = Vec::new();
        for earlier in &before.entries {
            match after.and_then(|after| Some((after, after.entry(&earlier.contender)?))) {
                Some((after, later)) => {
                    let pair = self.pair([before, after], [earlier, later], hashes.is_some());
                    self.pairs.extend(pair);
                }
                None => gone.push(earlier.contender.as_str()),
            }
        }
        if !gone.is_empty() {
            self.gone.push((before.subject.label(), gone));
        }
    }

    /// There is none if the earlier run measured nothing that the gate looks at.
    fn pair(&self, lines: [&Line; 2], entries: [&Entry; 2], has_same_maps: bool) -> Option<Pair> {
        let ([earlier, later], gate) = (entries, self.earlier.gate);
        let wants_time = gate != Gate::Work && earlier.time().is_some();
        let wants_work = gate != Gate::Time && earlier.steps_per_cell.is_some() && has_same_maps;
        let [unit_before, unit_after] = self.machines().map(|it| it.work_unit(&later.contender));
        let has_same_unit = unit_before == unit_after;

        let judge = self.judge();
        let time = wants_time.then(|| judge.time(lines, entries)).flatten();
        let work = (wants_work && has_same_unit).then(|| judge.work(lines, entries)).flatten();
        let gap = if wants_time && time.is_none() {
            Some("it was skipped in this run")
        } else if wants_work && has_same_unit && work.is_none() {
            Some("its work was not counted in this run")
        } else if wants_work && !has_same_unit && !wants_time {
            Some("its work is counted in another unit now")
        } else {
            None
        };
        (wants_time || wants_work).then(|| Pair {
            subject: lines[1].subject.clone(),
            solver: later.contender.clone(),
            time,
            retimes: Vec::new(),
            work,
            gap,
            is_timed: later.time().is_some(),
        })
    }

    pub(super) fn machines(&self) -> [&Machine; 2] {
        [&self.earlier.results.machine, self.later]
    }

    pub(super) fn judge(&self) -> Judge {
        Judge::new(self.machines(), self.earlier.threshold_percent)
    }

    pub(crate) fn has_suspects(&self) -> bool {
        self.pairs.iter().any(Pair::is_suspect)
    }

    /// Whether a solver seems to have become slower on that workload.
    pub(crate) fn suspects(&self, subject: &Subject) -> bool {
        self.pairs.iter().any(|pair| pair.subject == *subject && pair.is_suspect())
    }

    /// Takes in another run of the workloads that it suspects.
    pub(crate) fn add_retimes(&mut self, again: &Results) {
        let again = Against::new(self.earlier, again);
        for pair in self.pairs.iter_mut().filter(|pair| pair.is_suspect()) {
            let found = again.pair_of(&pair.subject, &pair.solver).and_then(|it| it.time.clone());
            pair.retimes.extend(found);
        }
    }

    pub(crate) fn pair_of(&self, subject: &Subject, solver: &str) -> Option<&Pair> {
        self.pairs.iter().find(|pair| pair.solver == solver && pair.subject == *subject)
    }

    pub(crate) fn has_nothing_in_common(&self) -> bool {
        self.pairs.is_empty()
    }

    pub(crate) fn has_regression(&self) -> bool {
        let mut verdicts = self.pairs.iter().flat_map(|it| [it.time_verdict(), it.work_verdict()]);
        verdicts.any(|verdict| verdict == Some(Verdict::Worse))
    }
}
