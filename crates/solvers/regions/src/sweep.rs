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
//! * . . . . . * *      - 2 - - - - - -      a fresh label, and an edge from 0 to 2
//! ```
//!
//! The loop over the events only moves labels, and writes down what it saw. Merges and edges are
//! read from those notes afterwards, so no loop has to ask what kind of event it has.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use jailbreak_core::Counter;
use jailbreak_core::unstable::Spent;

use crate::batch::{BATCH, CellList, CellSet};
use crate::edges::{Edges, Gap};
use crate::events::{Roles, roles};
use crate::formulas::slot;
use crate::labels::Labels;
use crate::map::Map;
use crate::union_find::unite;
use jailbreak_core::unstable::strips::Cells;
use jailbreak_core::unstable::strips::{BLOCK, Spot};

/// What an event saw.
#[derive(Clone, Copy, Zeroable)]
struct Note {
    own: u32,
    above: u32,
}

/// The memory that a sweep works in. It holds one batch at a time.
#[derive(Zeroable)]
pub(crate) struct Sweep {
    /// The number of the batch's first word in the strips. Its spots count from there.
    first: usize,
    len: usize,
    roles: Roles<CellSet>,
    list: CellList,
    /// By the number of cells after the run's start. The last is read where there is no run.
    slots: [u32; 65],
    /// For each word, the events of the batch that come before it.
    events_before: [u32; BATCH],
    notes: [Note; 64 * BATCH],
}

impl Sweep {
    /// Each event is one of the `steps`.
    pub(crate) fn run(
        &mut self,
        level: Level,
        map: &Map,
        labels: &mut Labels,
        edges: &mut Edges,
        steps: &dyn Counter,
    ) -> Result<(), Spent> {
        labels.reset(map);
        edges.reset(map.door_count + 3 * map.hub_count);
        for first in (0..map.strips.word_count()).step_by(BATCH) {
            self.first = first;
            self.len = BATCH.min(map.strips.word_count() - first);
            // Each step is a function of its own, so that its loop has all registers for itself.
            dispatch!(level, simd => self.find_roles(simd, map));
            steps.count(dispatch!(level, simd => self.label_runs(simd, labels)));
            steps.check()?;
            dispatch!(level, simd => self.merge_regions(simd, labels));
            dispatch!(level, simd => self.add_edges(simd, labels, edges));
            dispatch!(level, simd => self.list_hubs_and_exits(simd, map, labels));
        }
        Ok(())
    }

    #[inline(always)]
    fn find_roles<S: Simd>(&mut self, simd: S, map: &Map) {
        // No stack goes on from the last batch, so the top of any stack is quick to find.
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
            self.roles.merges.set(nth, found.merges);
            self.roles.edges_up.set(nth, found.edges_up);
            self.roles.edges_left.set(nth, found.edges_left);
            self.roles.edges_across.set(nth, found.edges_across);
            self.roles.joins.set(nth, found.joins);
            self.roles.hubs.set(nth, found.hubs);
            self.roles.exits.set(nth, found.exits);
        }
    }

    /// Returns the number of events.
    #[inline(always)]
    fn label_runs<S: Simd>(&mut self, simd: S, labels: &mut Labels) -> usize {
        let Self { roles, list, slots, events_before, notes, .. } = self;
        let note_before = |word: usize, count: usize| events_before[word] = count as u32;
        let events = list.of(simd, &roles.events, self.len, note_before);
        let notes = &mut notes[..events.len()];
        let mut fresh_label = labels.count();
        for (event, note) in events.zip(&mut *notes) {
            let above = slots[slot(roles.starts_above.0[event.word], event.cell)];
            let own = &mut slots[slot(roles.starts.0[event.word], event.cell)];
            let known = select_unpredictable(roles.copies.contains(event), above, *own);
            let is_fresh = roles.fresh.contains(event);
            *own = select_unpredictable(is_fresh, fresh_label, known);
            fresh_label += u32::from(is_fresh);
            *note = Note { own: *own, above };
        }
        let events = &roles.events.0[..self.len];
        labels.take_in(
            self.first,
            events,
            &self.events_before,
            notes.iter().map(|note| note.own),
            fresh_label,
        );
        notes.len()
    }

    #[inline(always)]
    fn merge_regions<S: Simd>(&mut self, simd: S, labels: &mut Labels) {
        let Self { roles, list, events_before, notes, .. } = self;
        let parents = &mut labels.parents[..];
        for merge in list.of(simd, &roles.merges, self.len, |_, _| {}) {
            let note = notes[next_event(&roles.events, events_before, merge)];
            unite(parents, [note.above, note.own]);
        }
        roles.joins.each_of_few(
            simd,
            self.len,
            #[inline(always)]
            |join| {
                let sides = labels.on_both_sides(join.further(self.first));
                unite(&mut labels.parents, sides);
            },
        );
    }

    #[inline(always)]
    fn add_edges<S: Simd>(&mut self, simd: S, labels: &Labels, edges: &mut Edges) {
        let Self { roles, list, events_before, notes, first, len, .. } = self;
        let spots = list.of(simd, &roles.edges_up, *len, |_, _| {});
        edges.extend(spots.map(
            #[inline(always)]
            |spot| {
                let note = notes[next_event(&roles.events, events_before, spot)];
                [note.above, note.own]
            },
        ));
        let spots = list.of(simd, &roles.edges_left, *len, |_, _| {});
        edges.extend(spots.map(
            #[inline(always)]
            |spot| {
                let event = next_event(&roles.events, events_before, spot);
                [notes[event.wrapping_sub(1) % notes.len()].own, notes[event].own]
            },
        ));
        if edges.keeps_gaps {
            let spots = list.of(simd, &roles.edges_up, *len, |_, _| {});
            edges.gaps.extend(spots.map(|spot| Gap::above(spot.further(*first))));
            let spots = list.of(simd, &roles.edges_left, *len, |_, _| {});
            edges.gaps.extend(spots.map(|spot| Gap::left_of(spot.further(*first))));
        }
        roles.edges_across.each_of_few(
            simd,
            *len,
            #[inline(always)]
            |spot| {
                let spot = spot.further(*first);
                edges.push(labels.on_both_sides(spot), Gap::left_of(spot));
            },
        );
    }

    #[inline(always)]
    fn list_hubs_and_exits<S: Simd>(&mut self, simd: S, map: &Map, labels: &mut Labels) {
        let Self { roles, events_before, notes, .. } = self;
        roles.hubs.each_of_few(
            simd,
            self.len,
            #[inline(always)]
            |hub| {
                labels.hubs.push(notes[next_event(&roles.events, events_before, hub)].own);
            },
        );
        roles.exits.each_of_few(
            simd,
            self.len,
            #[inline(always)]
            |exit| {
                labels.border.push(labels.at(map, exit.further(self.first)));
            },
        );
    }
}

/// The number in its batch of the first event at or after `spot`.
#[inline(always)]
fn next_event(events: &CellSet, events_before: &[u32; BATCH], spot: Spot) -> usize {
    (events_before[spot.word] + (events.0[spot.word] & (spot.cell - 1)).count_ones()) as usize
        % (64 * BATCH)
}
