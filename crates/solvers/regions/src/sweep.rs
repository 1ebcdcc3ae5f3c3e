//! One pass down the strips that gives each run a label, and lists the edges between the labels.
//!
//! A run's label is kept in the *slot* of the column where the run starts. So a stacked run finds
//! its label in place, and only the events take any work.
//!
//! ```text
//! the map              the slots in use
//! * . . . * . . *      - 0 - - - 1 - -      two fresh labels
//! * . . . * . . *      - 0 - - - 1 - -      nothing to do
//! * . . . . . . *      - 0 - - - - - -      0 and 1 are merged
//! * * * . . . . *      - - - 0 - - - -      0 is copied
//! * * * * # * * *      - - - - 0 - - -      0 is copied
//! * . . . . * * *      - 2 - - - - - -      a fresh label, and an edge from 0 to 2
//! ```
//!
//! The loop over the events only moves labels, and writes down what it saw. Merges and edges are
//! read from those notes afterwards, so no loop has to ask what kind of event it has.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use jailbreak_core::Counter;
use jailbreak_core::unstable::Spent;
use jailbreak_core::unstable::strips::{BLOCK, Cells, Spot};

use crate::batch::{BATCH, CellList, CellSet};
use crate::edges::{Detail, Edges, Gap};
use crate::events::{Roles, roles};
use crate::labels::Labels;
use crate::map::Map;
use crate::moves::{FRESH, Move, MoveList};
use crate::union_find::unite;

/// The labels that an event saw: that of its own run, and that of the run above.
#[derive(Clone, Copy, Zeroable)]
struct Note {
    own: u32,
    above: u32,
}

/// The notes of a batch.
#[derive(Zeroable)]
struct Notes {
    by_event: [Note; 64 * BATCH],
    /// For each word, the events that come before it.
    events_before: [u32; BATCH],
}

impl Notes {
    /// The number of the first of `events` at or after `spot`.
    #[inline(always)]
    fn next_event(&self, events: &CellSet, spot: Spot) -> u32 {
        self.events_before[spot.word] + spot.rank_in(events.0[spot.word])
    }

    #[inline(always)]
    fn of(&self, event: u32) -> Note {
        // The remainder changes nothing, but spares a check of the bounds.
        self.by_event[event as usize % (64 * BATCH)]
    }
}

/// The memory that a sweep works in. It holds one batch at a time.
///
/// Most maps use little of it. With a wider alignment, all of it would be written to at the start.
#[derive(Zeroable)]
pub(crate) struct Sweep {
    /// The number of the batch's first word in the strips. Its spots count from there.
    first: usize,
    roles: Roles<CellSet>,
    list: CellList,
    moves: MoveList,
    /// Only those up to [`FRESH`] are used. With 256, a byte needs no check of its bounds.
    slots: [u32; 256],
    notes: Notes,
}

impl Sweep {
    /// Each event that is no hub is one of the `steps`.
    pub(crate) fn run(
        &mut self,
        level: Level,
        map: &Map,
        labels: &mut Labels,
        edges: &mut Edges,
        steps: &dyn Counter,
    ) -> Result<(), Spent> {
        let mut counted = 0;
        for first in (0..map.strips.word_count()).step_by(BATCH) {
            self.first = first;
            self.list.word_count = BATCH.min(map.strips.word_count() - first);
            // Each stage is a function of its own, so that its loop has all registers for itself.
            dispatch!(level, simd => self.find_roles(simd, map));
            dispatch!(level, simd => self.label_runs(simd, labels));
            dispatch!(level, simd => self.merge_regions(simd, labels));
            dispatch!(level, simd => self.add_edges(simd, labels, edges));
            dispatch!(level, simd => self.list_hubs_and_exits(simd, map, labels));
            let so_far = labels.by_event.len() - labels.hubs.len();
            steps.count(so_far - std::mem::replace(&mut counted, so_far));
            steps.check()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn find_roles<S: Simd>(&mut self, simd: S, map: &Map) {
        // No run in a batch's first word is stacked. So `Labels::at` never climbs more than one batch.
        let mut may_stack = Cells::from_fn(simd, |word| if word == 0 { 0 } else { !0 });
        let blocks = map.strips.blocks_from(simd, self.first);
        for (nth, block) in (0..BATCH / BLOCK).zip(blocks) {
            let found = roles(map, block, may_stack);
            may_stack = Cells::splat(simd, !0);
            self.roles.starts.set(nth, found.starts);
            self.roles.starts_above.set(nth, found.starts_above);
            self.roles.events.set(nth, found.events);
            self.roles.fresh.set(nth, found.fresh);
            self.roles.copies.set(nth, found.copies);
            self.roles.merges_up.set(nth, found.merges_up);
            self.roles.edges_up.set(nth, found.edges_up);
            self.roles.edges_left.set(nth, found.edges_left);
            self.roles.edges_across.set(nth, found.edges_across);
            self.roles.merges_left.set(nth, found.merges_left);
            self.roles.hubs.set(nth, found.hubs);
            self.roles.exits.set(nth, found.exits);
        }
    }

    #[inline(always)]
    fn label_runs<S: Simd>(&mut self, simd: S, labels: &mut Labels) {
        let Self { roles, list, moves, slots, notes, .. } = self;
        let word_count = list.word_count;
        let has_byte_compress = S::u8s::LEN == 64;
        let label_count = if has_byte_compress {
            move_labels(moves.pack(simd, roles, word_count), slots, labels.count(), notes)
        } else {
            let moves = list.of(simd, &roles.events).map(|event| Move::of(roles, event));
            move_labels(moves, slots, labels.count(), notes)
        };

        let events = &roles.events.0[..word_count];
        let mut count = 0;
        for (before, events) in notes.events_before.iter_mut().zip(events) {
            *before = count;
            count += events.count_ones();
        }
        let own_labels = notes.by_event[..count as usize].iter().map(|note| note.own);
        labels.add_batch(events, &notes.events_before, own_labels, label_count);
    }

    #[inline(always)]
    fn merge_regions<S: Simd>(&mut self, simd: S, labels: &mut Labels) {
        let Self { first, roles, list, notes, .. } = self;
        for merge in list.of(simd, &roles.merges_up) {
            let Note { own, above } = notes.of(notes.next_event(&roles.events, merge));
            unite(&mut labels.parents, [above, own]);
        }
        for merge in list.of(simd, &roles.merges_left) {
            let sides = labels.on_both_sides(merge.further(*first));
            unite(&mut labels.parents, sides);
        }
    }

    #[inline(always)]
    fn add_edges<S: Simd>(&mut self, simd: S, labels: &Labels, edges: &mut Edges) {
        let Self { first, roles, list, notes, .. } = self;
        let event_at = |spot: Spot| notes.next_event(&roles.events, spot);
        let up = |event: u32| [notes.of(event).above, notes.of(event).own];
        let left = |event: u32| [notes.of(event - 1).own, notes.of(event).own];
        let across = |spot: Spot| labels.on_both_sides(spot.further(*first));
        edges.extend(list.of(simd, &roles.edges_up).map(event_at).map(up));
        edges.extend(list.of(simd, &roles.edges_left).map(event_at).map(left));
        edges.extend(list.of(simd, &roles.edges_across).map(across));
        if edges.detail == Detail::Gaps {
            for (set, is_above) in
                [(&roles.edges_up, true), (&roles.edges_left, false), (&roles.edges_across, false)]
            {
                let gaps = list.of(simd, set).map(|spot| Gap::new(spot.further(*first), is_above));
                edges.gaps.extend(gaps);
            }
        }
    }

    #[inline(always)]
    fn list_hubs_and_exits<S: Simd>(&mut self, simd: S, map: &Map, labels: &mut Labels) {
        let Self { first, roles, list, notes, .. } = self;
        let hubs = list.of(simd, &roles.hubs);
        labels.hubs.extend(hubs.map(|hub| notes.of(notes.next_event(&roles.events, hub)).own));
        for exit in list.of(simd, &roles.exits) {
            labels.border.push(labels.at(map, exit.further(*first)));
        }
    }
}

/// Hands out labels from `fresh_label` on, and returns the first that is still free.
#[inline(always)]
fn move_labels(
    moves: impl ExactSizeIterator<Item = Move<u8>>,
    slots: &mut [u32; 256],
    mut fresh_label: u32,
    notes: &mut Notes,
) -> u32 {
    let notes = &mut notes.by_event[..moves.len()];
    for (Move { own, above, source }, note) in moves.zip(notes) {
        slots[usize::from(FRESH)] = fresh_label;
        fresh_label += u32::from(source == FRESH);
        let label = slots[usize::from(source)];
        *note = Note { own: label, above: slots[usize::from(above)] };
        slots[usize::from(own)] = label;
    }
    fresh_label
}
