//! Pairs the entries of two runs, and decides whether the later one passes.

use std::path::Path;

use anyhow::{Result, ensure};

use super::verdict::{Change, Tolerance, Verdict};
use crate::machine::Machine;
use crate::results::{Entry, Line, Results, WorkloadInfo};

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

    /// Whether it has a workload for the file of that name.
    pub fn has_file(&self, name: &str) -> bool {
        self.results.lines.iter().any(|line| line.info.is_file() && line.info.name == name)
    }

    /// Whether `results` are a copy of it, against which nothing could fail.
    pub fn is_same_run_as(&self, results: &Results) -> bool {
        let samples = |results: &Results| -> Vec<f64> {
            let entries = results.lines.iter().flat_map(|line| &line.entries);
            entries.flat_map(|entry| entry.samples.clone()).collect()
        };
        self.results.machine == results.machine && samples(&self.results) == samples(results)
    }

    /// What the gate will want to know of the solver on that workload.
    pub(crate) fn gated(&self, info: &WorkloadInfo, solver: &str) -> Gated {
        let line = self.results.lines.iter().find(|line| line.info == *info);
        line.and_then(|line| line.entry(solver)).map_or_else(Gated::default, |it| self.gated_of(it))
    }

    fn gated_of(&self, entry: &Entry) -> Gated {
        Gated {
            time: self.gate != Gate::Work && entry.time().is_some(),
            work: self.gate != Gate::Time && entry.counted_steps_per_cell().is_some(),
        }
    }

    /// Whether the gate has nothing at all to look at for a solver that ran, or that the user added.
    fn is_blind_to(&self, entry: &Entry) -> bool {
        let entries = self.results.lines.iter().filter_map(|it| it.entry(&entry.contender));
        let is_expected = entry.time().is_some() || is_added_solver(&entry.contender);
        is_expected && entries.map(|it| self.gated_of(it)).all(|gated| !gated.time && !gated.work)
    }
}

/// Whether it comes from outside the library, and so is what its author's gate is about.
pub(crate) fn is_added_solver(name: &str) -> bool {
    jailbreak::algorithm(name).is_none()
}

/// Which figures of the earlier run a gate looks at.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gated {
    pub(crate) time: bool,
    pub(crate) work: bool,
}

/// Why a figure of the earlier run has nothing to be compared with. Each one fails the run.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Gap {
    /// The file was left out of this run, for this reason.
    LeftOut(String),
    OtherJob,
    OtherMaps,
    OtherClock,
    /// The earlier unit, and today's.
    OtherUnit(String, String),
    /// The solver was skipped in this run, for this reason.
    NotTimed(String),
    NotCounted,
    NeverMeasured,
}

/// One solver on one workload, in both runs.
#[derive(Debug)]
pub(crate) struct Pair {
    pub(super) info: WorkloadInfo,
    pub(super) solver: String,
    pub(crate) time: Option<Change>,
    /// What it found when it was timed again.
    pub(crate) retimes: Vec<Change>,
    pub(crate) work: Option<Change>,
    pub(super) gaps: Vec<Gap>,
}

impl Pair {
    fn new(info: &WorkloadInfo, solver: &str) -> Self {
        Self {
            info: info.clone(),
            solver: solver.to_owned(),
            time: None,
            retimes: Vec::new(),
            work: None,
            gaps: Vec::new(),
        }
    }

    pub(crate) fn has_gap(&self) -> bool {
        !self.gaps.is_empty()
    }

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
        self.time_verdict().is_some_and(is_suspect)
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
    /// Each workload of the earlier run with the solvers that this run was not asked to time there.
    pub(super) not_asked: Vec<(String, Vec<&'a str>)>,
}

impl<'a> Against<'a> {
    pub fn new(earlier: &'a Earlier, later: &'a Results) -> Self {
        let mut against =
            Self { earlier, later: &later.machine, pairs: Vec::new(), not_asked: Vec::new() };
        for before in &earlier.results.lines {
            let after = later.lines.iter().find(|it| it.info.is_namesake_of(&before.info));
            against.add(before, after);
        }
        against
    }

    fn add(&mut self, before: &'a Line, after: Option<&Line>) {
        let left_out = self.later.left_out.iter().find(|file| file.name == before.info.name);
        let mut not_asked = Vec::new();
        for earlier in &before.entries {
            let solver = earlier.contender.as_str();
            let gated = self.earlier.gated_of(earlier);
            let is_blind = before.info.job.compares_solvers() && self.earlier.is_blind_to(earlier);
            if !gated.time && !gated.work && !is_blind {
                continue;
            }
            let with_gap = |info, gap| Pair { gaps: vec![gap], ..Pair::new(info, solver) };
            match (after.and_then(|after| Some((after, after.entry(solver)?))), left_out) {
                (Some((after, _)), _) if is_blind => {
                    self.pairs.push(with_gap(&after.info, Gap::NeverMeasured));
                }
                (Some((after, later)), _) => {
                    self.pairs.push(self.pair([before, after], [earlier, later], gated));
                }
                (None, Some(file)) if self.later.solver(solver).is_some() => {
                    self.pairs.push(with_gap(&before.info, Gap::LeftOut(file.reason.clone())));
                }
                (None, _) => not_asked.push(solver),
            }
        }
        if !not_asked.is_empty() {
            self.not_asked.push((before.info.label(), not_asked));
        }
    }

    fn pair(&self, lines: [&Line; 2], entries: [&Entry; 2], gated: Gated) -> Pair {
        let [before, after] = lines.map(|line| &line.info);
        let [_, later] = entries;
        let mut pair = Pair::new(after, &later.contender);
        if before.job != after.job || before.hash != after.hash {
            pair.gaps.push(if before.job != after.job { Gap::OtherJob } else { Gap::OtherMaps });
            return pair;
        }
        let tolerance = self.tolerance();
        if gated.time {
            let [clock_before, clock_after] = self.machines().map(|machine| &machine.clock);
            if clock_before != clock_after {
                pair.gaps.push(Gap::OtherClock);
            } else if let Some(change) = tolerance.time(lines, entries) {
                pair.time = Some(change);
            } else {
                let reason = later.skip.as_ref().map_or("it has no time", |skip| &skip.reason);
                pair.gaps.push(Gap::NotTimed(reason.to_owned()));
            }
        }
        if gated.work {
            let [unit_before, unit_after] = self.machines().map(|it| it.work_unit(&pair.solver));
            if unit_before != unit_after {
                pair.gaps.push(Gap::OtherUnit(unit_before.to_owned(), unit_after.to_owned()));
            } else if let Some(change) = tolerance.work(lines, entries) {
                pair.work = Some(change);
            } else {
                pair.gaps.push(Gap::NotCounted);
            }
        }
        pair
    }

    pub(super) fn machines(&self) -> [&Machine; 2] {
        [&self.earlier.results.machine, self.later]
    }

    pub(super) fn tolerance(&self) -> Tolerance {
        Tolerance::new(self.machines(), self.earlier.threshold_percent)
    }

    pub(crate) fn has_suspects(&self) -> bool {
        self.pairs.iter().any(Pair::is_suspect)
    }

    /// Whether a solver seems to have become slower on that workload.
    pub(crate) fn suspects(&self, info: &WorkloadInfo) -> bool {
        self.pairs.iter().any(|pair| pair.info == *info && pair.is_suspect())
    }

    /// Takes in another run of the workloads that it suspects.
    pub(crate) fn add_retimes(&mut self, again: &Results) {
        let again = Against::new(self.earlier, again);
        for pair in self.pairs.iter_mut().filter(|pair| pair.is_suspect()) {
            let found = again.pair_of(&pair.info, &pair.solver).and_then(|it| it.time.clone());
            pair.retimes.extend(found);
        }
    }

    pub(crate) fn pair_of(&self, info: &WorkloadInfo, solver: &str) -> Option<&Pair> {
        self.pairs.iter().find(|pair| pair.solver == solver && pair.info == *info)
    }

    pub(crate) fn has_nothing_in_common(&self) -> bool {
        self.pairs.is_empty()
    }

    pub(crate) fn has_regression(&self) -> bool {
        self.pairs.iter().any(|pair| {
            pair.has_gap()
                || [pair.time_verdict(), pair.work_verdict()].contains(&Some(Verdict::Worse))
        })
    }
}
