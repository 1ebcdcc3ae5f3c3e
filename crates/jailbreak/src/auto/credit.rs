//! Remembers whether trying `bitset` first has paid on the maps so far.
//!
//! In a long run of mazes the try fails again and again, and wastes up to half of the time. So tries
//! are booked like money: one that gets through earns the time that it saved, and one that fails
//! costs its budget. In debt, tries are left out, and each that is left out pays a little back.

use super::costs::Estimate;

/// About one try in this many is still made while they all fail.
const PATIENCE: i64 = 24;
/// A try is left out only if the rival costs at most this many times what any solver must pay.
/// That bounds the loss on a map where `bitset` would have won.
const MAX_STAKE: u64 = 10;

#[derive(Default)]
pub(super) struct Credit {
    /// In nanoseconds, like an [`Estimate`].
    balance: i64,
    /// Whether `bitset` got through the last counted map cheaply, and far ahead of its rival.
    pub(super) last_was_easy: bool,
}

impl Credit {
    /// Whether to leave out the try on this map. One failure is forgiven.
    pub(super) fn skips(&mut self, estimate: &Estimate) -> bool {
        let cost = estimate.cost as i64;
        let skips = self.balance < -cost && estimate.cost <= MAX_STAKE * estimate.unavoidable;
        if skips {
            self.book(estimate, cost / PATIENCE);
        }
        skips
    }

    /// The balance stays small, so that it soon follows a change of map.
    pub(super) fn book(&mut self, estimate: &Estimate, gain: i64) {
        self.balance = (self.balance + gain).clamp(-4 * estimate.cost as i64, 0);
    }
}
