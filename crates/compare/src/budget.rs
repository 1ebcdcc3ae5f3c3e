//! The time and the memory that a run has left.

use std::time::{Duration, Instant};

use crate::clock::Usage;
use crate::rounds::{ENOUGH_ROUNDS, LEAST_ROUNDS};

/// A run takes no more memory than this, however much the machine has.
const MOST_BYTES: u64 = 4 << 30;
/// Leaving out a turn this short would save nothing worth having.
const NEGLIGIBLE_TURN: Duration = Duration::from_millis(1);
/// However short the run, it chooses its files and solvers as if it had this long.
pub(crate) const GRACE: Duration = Duration::from_secs(1);
/// Stands for no limit, and can still be multiplied.
const NO_LIMIT: Duration = Duration::from_secs(1 << 24);
/// A solver that only just fitted the earlier run must not miss this one by chance.
const LEEWAY_FOR_GATE: f64 = 1.25;

/// How long a run may take, and how much of that is spoken for.
#[derive(Debug)]
pub struct Budget {
    time: Duration,
    /// Without it, the time is for the rounds alone and no contender is too slow.
    start: Option<Instant>,
    least_rounds: u32,
    /// The turns of all contenders that were admitted so far.
    round: Duration,
    usage: Usage,
    bytes_at_start: Option<u64>,
}

impl Budget {
    /// Everything is to be over `time` after `start`, so slow contenders are left out.
    pub(crate) fn for_whole_run(start: Instant, time: Duration) -> Self {
        Self { start: Some(start), ..Self::for_rounds(time, LEAST_ROUNDS) }
    }

    /// The rounds take `time`, or as long as `least_rounds` of them need.
    pub fn for_rounds(time: Duration, least_rounds: u32) -> Self {
        Self {
            time,
            start: None,
            least_rounds,
            round: Duration::ZERO,
            usage: Usage::start(),
            bytes_at_start: jailbreak_memory::bytes_left(),
        }
    }

    pub(crate) fn time(&self) -> Duration {
        self.time
    }

    pub(crate) fn least_rounds(&self) -> u32 {
        self.least_rounds
    }

    pub(crate) fn time_for_rounds(&self) -> Duration {
        self.time.saturating_sub(self.start.map_or(Duration::ZERO, |start| start.elapsed()))
    }

    /// The longest turn that one more contender may have, in processor time. Before the rounds it
    /// needs `fixed` time, and so many `turns`.
    pub(crate) fn longest_turn(&self, fixed: Duration, turns: u32, is_gated: bool) -> Duration {
        let Some(start) = self.start else { return NO_LIMIT };
        let time = self.time.max(GRACE);
        let (time, rounds) = match is_gated {
            true => (time.mul_f64(LEEWAY_FOR_GATE), LEAST_ROUNDS),
            false => (time, ENOUGH_ROUNDS),
        };
        // On a busy machine the run gets only a part of the time that passes.
        let left = time.saturating_sub(start.elapsed()).mul_f64(self.usage.share().unwrap_or(1.0));
        let spare = left.saturating_sub(fixed + self.round * rounds);
        (spare / (turns + rounds)).max(NEGLIGIBLE_TURN)
    }

    pub(crate) fn add_turn(&mut self, turn: Duration) {
        self.round += turn;
    }

    pub(crate) fn bytes_left(&self) -> u64 {
        let (Some(at_start), Some(now)) = (self.bytes_at_start, jailbreak_memory::bytes_left())
        else {
            return MOST_BYTES;
        };
        MOST_BYTES.saturating_sub(at_start.saturating_sub(now)).min(now)
    }
}
