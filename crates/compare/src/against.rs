//! Sets a run against an earlier one, and decides which solvers became slower.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use jailbreak_words::counted;

use crate::machine::Machine;
use crate::report::words::{change, duration, listed_or_counted};
use crate::results::{Results, Row};
use crate::statistics::median;

/// The percentage by which a solver may become slower, unless the user says otherwise.
pub const DEFAULT_THRESHOLD: f64 = 15.0;
/// A skipped solver was timed only once, and cold. That can be off by this factor.
const NOISE_OF_ONE_PASS: f64 = 3.0;
/// A slow phase can hit one solver harder than the others by this factor.
const UNEVEN_PHASES: f64 = 1.15;

/// A saved run to compare with.
#[derive(Debug)]
pub struct Earlier {
    name: String,
    results: Results,
    threshold_percent: f64,
}

impl Earlier {
    pub fn load(folder: &Path, threshold_percent: f64) -> Result<Self> {
        ensure!(
            threshold_percent >= 0.0 && threshold_percent.is_finite(),
            "the threshold must be a percentage of 0 or more, such as {DEFAULT_THRESHOLD}"
        );
        let (name, results) = (folder.display().to_string(), Results::load(folder)?);
        Ok(Self { name, results, threshold_percent })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Slower,
    Faster,
    Same,
}

/// One solver on one workload, in both runs.
pub(crate) struct Change<'a> {
    row: &'a Row,
    /// Nanoseconds a map, before and after.
    times: [f64; 2],
    /// The later time divided by the earlier.
    pub(crate) factor: f64,
    /// The least and the greatest factor that noise alone could explain.
    pub(crate) noise: [f64; 2],
    pub(crate) verdict: Verdict,
}

impl Change<'_> {
    /// "13 µs → 17 µs".
    pub(crate) fn times(&self) -> String {
        self.times.map(duration).join(" → ")
    }
}

pub(crate) struct Against<'a> {
    pub(crate) name: String,
    pub(crate) threshold_percent: f64,
    pub(crate) changes: Vec<Change<'a>>,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Against<'a> {
    pub(crate) fn new(earlier: &Earlier, later: &'a Results) -> Self {
        let key = |row: &'_ Row| (row.job, row.label(), row.contender.clone());
        let timed = earlier.results.rows.iter().filter(|row| row.time().is_some());
        let timed: HashMap<_, &Row> = timed.map(|row| (key(row), row)).collect();
        let rows = later.rows.iter().filter(|row| row.job.compares_solvers());
        let (pairs, other_maps): (Vec<_>, Vec<_>) = rows
            .filter_map(|after| Some((*timed.get(&key(after))?, after)))
            .partition(|(before, after)| {
                before.pool_hash == after.pool_hash
                    || before.pool_hash.is_empty()
                    || after.pool_hash.is_empty()
            });

        let machines = [&earlier.results.machine, &later.machine];
        let judge = Judge {
            threshold: 1.0 + earlier.threshold_percent / 100.0,
            machine_factor: machine_factor(machines),
        };
        let changes = pairs.iter().filter_map(|&(before, after)| {
            judge.change(before, after, factor_of_the_others(&pairs, after))
        });

        let mut warnings = differences(machines);
        if judge.machine_factor.max(1.0 / judge.machine_factor) > 1.1 {
            warnings.push(format!(
                "The time of fixed work changed by {}, so the machine itself ran at another speed. \
                 That counts as noise, and can hide a real change.",
                change(judge.machine_factor)
            ));
        }
        let mut changed: Vec<String> = other_maps.iter().map(|(_, row)| row.label()).collect();
        changed.dedup();
        if !changed.is_empty() {
            let names: Vec<&str> = changed.iter().map(String::as_str).collect();
            let names = listed_or_counted(&names, "workloads");
            warnings.push(format!("The maps of {names} have changed, so they are not compared."));
        }
        let skipped = pairs.iter().filter(|(_, after)| after.time().is_none()).count();
        if skipped > 0 {
            warnings.push(format!(
                "This run skipped {} that the earlier one timed. Only a gross slowdown shows there.",
                counted(skipped, "benchmark")
            ));
        }
        let (name, threshold_percent) = (earlier.name.clone(), earlier.threshold_percent);
        Self { name, threshold_percent, changes: changes.collect(), warnings }
    }

    pub(crate) fn change(&self, row: &Row) -> Option<&Change<'a>> {
        self.changes.iter().find(|change| std::ptr::eq(change.row, row))
    }

    fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &Change<'a>> {
        self.changes.iter().filter(move |change| change.verdict == verdict)
    }

    pub(crate) fn has_regression(&self) -> bool {
        self.with_verdict(Verdict::Slower).next().is_some()
    }

    pub(crate) fn sentence(&self) -> String {
        let [slower, faster, same] = [Verdict::Slower, Verdict::Faster, Verdict::Same]
            .map(|verdict| self.with_verdict(verdict).count());
        format!(
            "Against {}: {slower} slower, {faster} faster, and {same} within {}% or the noise.",
            self.name, self.threshold_percent
        )
    }

    /// A line for each solver that is slower or faster on a workload.
    pub(crate) fn findings(&self) -> Vec<String> {
        let findings =
            [(Verdict::Slower, "slower"), (Verdict::Faster, "faster")].map(|(verdict, word)| {
                self.with_verdict(verdict).map(move |found| {
                    let (solver, workload) = (&found.row.contender, found.row.label());
                    format!(
                        "{solver} is {word} on {workload}: {}, {}",
                        found.times(),
                        change(found.factor)
                    )
                })
            });
        findings.into_iter().flatten().collect()
    }
}

struct Judge {
    /// As a factor.
    threshold: f64,
    /// How much longer fixed work takes in the later run.
    machine_factor: f64,
}

impl Judge {
    fn change<'a>(&self, before: &Row, after: &'a Row, others: Option<f64>) -> Option<Change<'a>> {
        let times = [before.mean_ns_per_map?, after.mean_ns_per_map.or(after.trial_ns_per_map)?];
        let factor = times[1] / times[0];
        let own_noise = match after.time() {
            Some(_) => spread(before).max(spread(after)).exp(),
            None => NOISE_OF_ONE_PASS,
        };
        // Fixed work feels a phase otherwise than a solver does, so its change only widens the noise.
        let mut least = self.machine_factor.min(1.0) / own_noise;
        let mut most = self.machine_factor.max(1.0) * own_noise;
        // The other solvers met the same phases, so the machine cannot explain what sets one apart.
        if let (Some(others), Some(earlier), Some(later)) =
            (others, before.own_spread, after.own_spread)
        {
            let apart = (earlier + later).exp().max(UNEVEN_PHASES);
            (least, most) = (least.max(others / apart).min(1.0), most.min(others * apart).max(1.0));
        }
        let verdict = if factor > most.max(self.threshold) {
            Verdict::Slower
        } else if factor < least.min(1.0 / self.threshold) {
            Verdict::Faster
        } else {
            Verdict::Same
        };
        Some(Change { row: after, times, factor, noise: [least, most], verdict })
    }
}

/// The typical change of the other solvers on the workload of `row`, if there are at least two.
fn factor_of_the_others(pairs: &[(&Row, &Row)], row: &Row) -> Option<f64> {
    let others = pairs.iter().filter(|(_, after)| {
        after.workload() == row.workload() && after.contender != row.contender
    });
    let factors: Vec<f64> = others
        .filter_map(|(before, after)| Some(after.mean_ns_per_map? / before.mean_ns_per_map?))
        .collect();
    median(factors.iter().copied()).filter(|_| factors.len() >= 2)
}

/// Half the width of a row's interval, as a logarithm.
fn spread(row: &Row) -> f64 {
    let Some(time) = row.time() else { return 0.0 };
    // Intervals of schema 1 leave out the slow phases. Its later pass is the only sign of them.
    let recheck =
        row.recheck_ns_per_map.filter(|&recheck| row.schema_version == 1 && recheck > 0.0);
    time.spread().max(recheck.map_or(0.0, |recheck| (recheck / time.mid).ln().abs()))
}

fn machine_factor([before, after]: [&Machine; 2]) -> f64 {
    let factor = after.control_ns.zip(before.control_ns).map(|(after, before)| after / before);
    factor.filter(|factor| factor.is_normal() && *factor > 0.0).unwrap_or(1.0)
}

/// Warnings about what differs between the runs, other than the solvers.
fn differences(machines: [&Machine; 2]) -> Vec<String> {
    let build =
        |machine: &Machine| if machine.debug_build { "debug" } else { "release" }.to_owned();
    let facts = [
        ("machine", machines.map(Machine::hardware)),
        ("vector level", machines.map(|machine| machine.vector_level.clone())),
        ("kind of build", machines.map(build)),
        ("method of timing", machines.map(|machine| format!("schema {}", machine.schema_version))),
    ];
    let different = facts.into_iter().filter(|(_, [before, after])| before != after);
    let warnings = different.map(|(what, [before, after])| {
        format!("The earlier run had another {what}: {before}, and now {after}. That alone can change the times.")
    });
    warnings.collect()
}
