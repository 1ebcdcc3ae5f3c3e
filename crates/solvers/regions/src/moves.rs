//! Turns each event into a *move* of one label from slot to slot.
//!
//! AVX-512 works out the moves of a word's 64 cells at once, and packs those of its events with one
//! instruction, `compress`. Narrower vectors need dozens for that, so there each event is taken by
//! itself.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};
use jailbreak_core::unstable::strips::Spot;

use crate::batch::{BATCH, CellSet};
use crate::events::Roles;
use crate::formulas::slot;

/// The slot that holds the next fresh label. Those that [`slot`] gives are below it.
pub(crate) const FRESH: u8 = 65;

/// The slots that an event works on.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
pub(crate) struct Move<Slot> {
    /// That of its run.
    pub(crate) own: Slot,
    /// That of the run above. Where there is none, it may be any slot.
    pub(crate) above: Slot,
    /// Where its label comes from: one of those two, or [`FRESH`].
    pub(crate) source: Slot,
}

impl Move<u8> {
    #[inline(always)]
    pub(crate) fn of(roles: &Roles<CellSet>, event: Spot) -> Self {
        let own = slot(roles.starts.0[event.word], event.cell) as u8;
        let above = slot(roles.starts_above.0[event.word], event.cell) as u8;
        let known = select_unpredictable(roles.copies.contains(event), above, own);
        Self { own, above, source: select_unpredictable(roles.fresh.contains(event), FRESH, known) }
    }
}

/// The moves of a batch. There is room for one word too many.
pub(crate) type MoveList = Move<[u8; 64 * (BATCH + 1)]>;

impl MoveList {
    /// The moves of all events in so many words, in order.
    ///
    /// The lanes that `compress` leaves over are never read. They are merged and not zeroed, because
    /// the zeroing form waits for the last use of its register on AMD processors.
    #[inline(always)]
    pub(crate) fn pack<S: Simd>(
        &mut self,
        simd: S,
        roles: &Roles<CellSet>,
        word_count: usize,
    ) -> impl ExactSizeIterator<Item = Move<u8>> {
        let mut len = 0;
        let mut above = slots_of_cells(simd, roles.starts_above.0[0]);
        for word in 0..word_count.min(BATCH) {
            let cells = |set: &CellSet| mask8x64::from_bitmask(simd, set.0[word]);
            let own = slots_of_cells(simd, roles.starts.0[word]);
            let known = cells(&roles.copies).select(above, own);
            let source = cells(&roles.fresh).select(u8x64::splat(simd, FRESH), known);
            for (list, slots) in
                [(&mut self.own, own), (&mut self.above, above), (&mut self.source, source)]
            {
                let room = &mut list[len % (64 * BATCH)..][..64];
                slots.compress_merge(cells(&roles.events), slots).store_slice(room);
            }
            len += roles.events.0[word].count_ones() as usize;
            above = own;
        }
        let moves = self.own[..len].iter().zip(&self.above).zip(&self.source);
        moves.map(|((&own, &above), &source)| Move { own, above, source })
    }
}

/// The [`slot`] of each cell of a word, from the first of `starts` on.
///
/// A cell that is no start knows its run by how many starts lie before it.
///
/// ```text
/// columns         0 1 2 3 4 5 6 7
/// starts          x . . x . x . .
/// others_before   - 0 1 - 2 - 3 4
/// last_start      - 0 0 - 1 - 2 2
/// ```
#[inline(always)]
fn slots_of_cells<S: Simd>(simd: S, starts: u64) -> u8x64<S> {
    let starts = mask8x64::from_bitmask(simd, starts);
    let columns = u8x64::from_fn(simd, |column| column as u8);
    let slots = u8x64::splat(simd, 63) - columns;
    let others_before = columns.expand_merge(!starts, columns);
    let last_start = columns - others_before - 1;
    starts.select(slots, slots.compress_merge(starts, slots).swizzle_dyn(last_start))
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use jailbreak_core::unstable::Vectors;

    use super::*;

    /// Words from nearly empty to full, in which every cell has a run above it.
    fn random_roles() -> Box<Roles<CellSet>> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut set = || {
            let word = |nth| (0..nth % 7).fold(!0, |cells, _| cells & random.u64(..));
            CellSet(std::array::from_fn(word))
        };
        let mut roles = bytemuck::zeroed_box::<Roles<CellSet>>();
        roles.events = set();
        roles.copies = set();
        roles.fresh = set();
        roles.starts = CellSet(set().0.map(|starts| starts | 1));
        roles.starts_above = roles.starts;
        roles.starts_above.0.rotate_right(1);
        roles
    }

    #[test]
    fn packed_moves_are_those_of_each_event_by_itself() {
        let mut roles = random_roles();
        let mut list = bytemuck::zeroed_box::<MoveList>();
        let [some, all, none] = [roles.events, CellSet([!0; BATCH]), CellSet([0; BATCH])];
        for (events, word_count) in [(some, BATCH), (all, BATCH), (some, 8), (none, 8)] {
            roles.events = events;
            let cells = (0..64 * word_count as u32).map(Spot::numbered);
            let events = cells.filter(|&cell| events.contains(cell));
            let expected: Vec<_> = events.map(|event| Move::of(&roles, event)).collect();
            for vectors in Vectors::available() {
                let packed: Vec<_> = dispatch!(vectors.level(), simd => {
                    list.pack(simd, &roles, word_count).collect()
                });
                assert_eq!(packed, expected);
            }
        }
    }
}
