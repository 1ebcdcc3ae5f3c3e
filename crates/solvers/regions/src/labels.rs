//! Keeps what the sweep finds: which labels make one region, and which label each cell has.

use std::hint::select_unpredictable;

use jailbreak_core::unstable::reserve;
use jailbreak_core::unstable::strips::{Spot, Strips};

use crate::formulas::stretch_around;
use crate::map::Map;

#[derive(Default)]
pub(crate) struct Labels {
    /// For each label, its parent in the union-find, and in the end its node.
    pub(crate) parents: Vec<u32>,
    /// The labels of the hubs.
    pub(crate) hubs: Vec<u32>,
    /// The labels that touch the outside, some more than once. In the end, their nodes.
    pub(crate) border: Vec<u32>,
    /// For each word of the strips, its events.
    pub(crate) events: Vec<u64>,
    /// For each word and for the end, the number of earlier events.
    events_before: Vec<u32>,
    /// For each event, the label of its run.
    pub(crate) by_event: Vec<u32>,
    strips: Strips,
}

impl Labels {
    pub(crate) fn reset(&mut self, map: &Map) {
        self.strips = map.strips;
        reserve(&mut self.events, map.strips.word_count());
        reserve(&mut self.events_before, map.strips.word_count() + 1);
        reserve(&mut self.hubs, map.hub_count);
        self.by_event.clear();
        self.parents.clear();
        self.border.clear();
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> u32 {
        self.parents.len() as u32
    }

    /// Takes the `events` of the words from `first` on, and the number of those before each word.
    #[inline(always)]
    pub(crate) fn add_words(&mut self, first: usize, events: &[u64], events_before: &[u32]) {
        let earlier = self.by_event.len() as u32;
        self.events.extend_from_slice(events);
        self.events_before.truncate(first);
        self.events_before
            .extend(events_before[..events.len()].iter().map(|count| earlier + count));
    }

    /// Takes the label of each of those events. All labels are below `label_count`.
    #[inline(always)]
    pub(crate) fn add_events(
        &mut self,
        labels: impl ExactSizeIterator<Item = u32>,
        label_count: u32,
    ) {
        let event_count = self.by_event.len() + labels.len();
        let parts = self.strips.word_count().div_ceil(self.events.len());
        make_room(&mut self.by_event, event_count, parts);
        make_room(&mut self.parents, label_count as usize, parts);
        self.by_event.extend(labels);
        self.parents.extend(self.count()..label_count);
        self.events_before.push(event_count as u32);
    }

    /// The number of the first event at or after `spot`.
    #[inline(always)]
    pub(crate) fn next_event(&self, Spot { word, cell }: Spot) -> usize {
        (self.events_before[word] + (self.events[word] & (cell - 1)).count_ones()) as usize
    }

    /// The labels of the last event before `spot` in its row of the map, and of the next event.
    #[inline(always)]
    pub(crate) fn on_both_sides(&self, spot: Spot) -> [u32; 2] {
        let next = self.next_event(spot);
        let after_left_word = (spot.word + 1).saturating_sub(self.strips.stride);
        let is_first = next == self.events_before[spot.word] as usize;
        let after_last =
            select_unpredictable(is_first, self.events_before[after_left_word] as usize, next);
        [self.by_event[after_last - 1], self.by_event[next]]
    }

    /// The label of floor or of a hub. Floor without an event is stacked on the floor above.
    #[inline(always)]
    pub(crate) fn at(&self, map: &Map, Spot { mut word, mut cell }: Spot) -> u32 {
        loop {
            let run = stretch_around(cell, map.floor.words()[word]) | cell;
            cell = run & run.wrapping_neg();
            if self.events[word] & run != 0 {
                return self.by_event[self.next_event(Spot { word, cell })];
            }
            word -= 1;
        }
    }
}

/// Gives `list` room for the `count` items of one of so many `parts` of the map, and for all the others.
///
/// So a large list is seldom moved, and the room that stays unused takes no memory.
fn make_room(list: &mut Vec<u32>, count: usize, parts: usize) {
    if count > list.capacity() {
        let items = std::mem::take(list);
        reserve(list, 2 * count * parts);
        list.extend_from_slice(&items);
    }
}
