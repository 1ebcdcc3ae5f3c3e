//! Tells a slow program from a stuck one.
//!
//! Past the smallest maps, a run may go over the time limit, and spends spare time on that. A program
//! that ends in the spare time is slow, and testing goes on, since a wrong answer matters more. One
//! that spends all of it in a single run, never having been late before, is stuck.

use std::time::Duration;

use super::inputs::Stage;
use crate::run::Timeouts;
use crate::{Fault, Limits, Trial};

const LEAST_SPARE: Duration = Duration::from_secs(10);

pub(super) struct TimeBudget {
    limits: Limits,
    spare: Duration,
    /// The slowest of the runs over the limit. One with a family goes first, as that says why.
    slowest: Option<Trial>,
}

impl TimeBudget {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, spare: LEAST_SPARE.max(3 * limits.time), slowest: None }
    }

    pub(super) fn timeouts(&self, stage: Stage) -> Timeouts {
        let usual = self.limits.timeouts();
        let spare = if stage == Stage::Small { Duration::ZERO } else { self.spare };
        Timeouts { cpu: usual.cpu.max(self.limits.time + spare), ..usual }
    }

    /// A full load only repeats maps, so it has nothing to add once the program has been late.
    pub(super) fn may_go_on_to(&self, stage: Stage) -> bool {
        self.slowest.is_none() || (stage != Stage::FullLoad && !self.spare.is_zero())
    }

    pub(super) fn is_merely_slow(&self, trial: &Trial, stage: Stage) -> bool {
        match trial.fault {
            Some(Fault::TooSlow) => true,
            // Each map of a full load has been answered rightly by itself.
            Some(Fault::TimeOut | Fault::Hang) if stage == Stage::FullLoad => true,
            Some(Fault::TimeOut) => self.slowest.is_some(),
            _ => false,
        }
    }

    pub(super) fn charge(&mut self, late: &Trial) {
        self.spare = self.spare.saturating_sub(late.usage.cpu);
        let rank = |trial: &Trial| (trial.input.family.is_some(), trial.usage.cpu);
        if self.slowest.as_ref().is_none_or(|slowest| rank(slowest) < rank(late)) {
            self.slowest = Some(late.clone());
        }
    }

    pub(super) fn slowest(self) -> Option<Trial> {
        self.slowest
    }
}
