//! Decides whether one solver's time or work on one workload has changed.

use crate::machine::Machine;
use crate::results::{Entry, Line};
use crate::statistics::median;

/// A slow phase can hit one solver harder than the others by this factor.
const UNEVEN_PHASES: f64 = 1.15;
/// Programs that take turns with ours on a core can slow one solver by this factor more.
const BUSY_NEIGHBOURS: f64 = 1.3;
/// Result files before schema 3 round the steps for a cell to this.
const ROUNDING_OF_STEPS: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Worse,
    /// Past the threshold, but within the noise.
    Unclear,
    /// Within the threshold.
    Same,
    Better,
}

/// A figure in both runs.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    /// Nanoseconds or steps for a map.
    pub(crate) before: f64,
    pub(crate) after: f64,
    /// For a time, the least and the greatest factor that noise alone could explain.
    pub(crate) noise: Option<[f64; 2]>,
    pub(crate) verdict: Verdict,
}

impl Change {
    pub(crate) fn factor(&self) -> f64 {
        self.after / self.before
    }
}

/// How much a figure may change.
pub(super) struct Tolerance {
    /// 0.15 for 15%.
    threshold: f64,
    /// How much longer fixed work takes in the later run.
    pub(super) machine_factor: f64,
    /// What other programs can add to the noise, as a factor.
    neighbours: f64,
    /// The least share of the time in which a run had a processor.
    processor_share: f64,
}

impl Tolerance {
    pub(super) fn new(machines: [&Machine; 2], threshold_percent: f64) -> Self {
        let [before, after] = machines.map(|machine| machine.control_ns);
        let factor = after.zip(before).map(|(after, before)| after / before);
        Self {
            threshold: threshold_percent / 100.0,
            machine_factor: factor.filter(|factor| (1e-3..1e3).contains(factor)).unwrap_or(1.0),
            neighbours: if machines.into_iter().any(Machine::was_busy) {
                BUSY_NEIGHBOURS
            } else {
                1.0
            },
            processor_share: (machines.iter().filter_map(|machine| machine.processor_share))
                .fold(1.0, f64::min)
                .max(0.01),
        }
    }

    /// Counts repeat exactly, so they have no noise.
    pub(super) fn work(&self, lines: [&Line; 2], [earlier, later]: [&Entry; 2]) -> Option<Change> {
        let is_equal = (later.steps_per_cell? - earlier.steps_per_cell?).abs() <= ROUNDING_OF_STEPS;
        let (before, after) = (lines[0].steps(earlier)?, lines[1].steps(later)?);
        let verdict =
            if is_equal { Verdict::Same } else { self.verdict(after / before, [1.0, 1.0]) };
        Some(Change { before, after, noise: None, verdict })
    }

    pub(super) fn time(&self, lines: [&Line; 2], [earlier, later]: [&Entry; 2]) -> Option<Change> {
        let (before, after) = (earlier.time()?.mid, later.time()?.mid);
        let noise = self.noise([earlier, later], factor_of_the_others(lines, &later.contender));
        Some(Change {
            before,
            after,
            noise: Some(noise),
            verdict: self.verdict(after / before, noise),
        })
    }

    fn verdict(&self, factor: f64, [least, most]: [f64; 2]) -> Verdict {
        if factor > 1.0 + self.threshold {
            if factor > most { Verdict::Worse } else { Verdict::Unclear }
        } else if factor < least.min(1.0 - self.threshold) {
            Verdict::Better
        } else {
            Verdict::Same
        }
    }

    fn noise(&self, entries: [&Entry; 2], others: Option<f64>) -> [f64; 2] {
        // The wall clock also runs while other programs have the processor.
        let is_wall_time = entries.iter().any(|entry| entry.is_wall_time);
        let neighbours = self.neighbours / if is_wall_time { self.processor_share } else { 1.0 };
        let spreads = entries.map(|entry| entry.time().map_or(0.0, |time| time.spread()));
        let own = spreads[0].max(spreads[1]).exp() * neighbours;
        // Fixed work feels a phase otherwise than a solver does, so its change only widens the noise.
        let least = self.machine_factor.min(1.0) / own;
        let most = self.machine_factor.max(1.0) * own;

        // The other solvers met the same phases, so the machine cannot explain what sets one apart.
        let own_spreads = entries.map(|entry| entry.timing?.own_spread);
        let (Some(others), [Some(earlier), Some(later)]) = (others, own_spreads) else {
            return [least, most];
        };
        let apart = (earlier + later).exp().max(UNEVEN_PHASES) * neighbours;
        [least.max(others / apart).min(1.0), most.min(others * apart).max(1.0)]
    }
}

/// The typical change of the other solvers on a workload, if there are at least two.
fn factor_of_the_others([before, after]: [&Line; 2], solver: &str) -> Option<f64> {
    let others = after.entries.iter().filter(|entry| entry.contender != solver);
    let factor = |entry: &Entry| Some(entry.time()?.mid / before.time(&entry.contender)?.mid);
    let factors: Vec<f64> = others.filter_map(factor).collect();
    median(factors.iter().copied()).filter(|_| factors.len() >= 2)
}
