//! Keeps what the sweep finds: which labels make one region, and which label each cell has.

use std::hint::select_unpredictable;

use jailbreak_core::unstable::reserve;
use jailbreak_core::unstable::strips::{Spot, Strips};

use crate::formulas::stretch_around;
use crate::map::Map;
use crate::union_find::number_sets;

#[derive(Default)]
pub(crate) struct Labels {
    /// For each label, its parent in the union-find. In the end, these become the [`nodes`](Self::nodes).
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

    /// Makes each set of merged labels a node, and returns how many there are.
    pub(crate) fn number_nodes(&mut self) -> usize {
        let count = number_sets(&mut self.parents);
        self.border.iter_mut().for_each(|label| *label = self.parents[*label as usize]);
        count
    }

    /// For each label its node, once those are numbered.
    #[inline(always)]
    pub(crate) fn nodes(&self) -> &[u32] {
        &self.parents
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> u32 {
        self.parents.len() as u32
    }

    /// Takes the next words: their `events`, the number of those before each word, and the label of
    /// each event. All labels are below `label_count`.
    #[inline(always)]
    pub(crate) fn add_batch(
        &mut self,
        events: &[u64],
        events_before: &[u32],
        labels: impl ExactSizeIterator<Item = u32>,
        label_count: u32,
    ) {
        let earlier = self.events_before.pop().unwrap_or(0);
        let event_count = self.by_event.len() + labels.len();
        self.events.extend_from_slice(events);
        self.events_before
            .extend(events_before[..events.len()].iter().map(|count| earlier + count));
        self.events_before.push(event_count as u32);

        let share_done = self.events.len() as f64 / self.strips.word_count() as f64;
        make_room(&mut self.by_event, event_count, share_done);
        make_room(&mut self.parents, label_count as usize, share_done);
        self.by_event.extend(labels);
        self.parents.extend(self.count()..label_count);
    }

    /// The number of the first event at or after `spot`.
    #[inline(always)]
    pub(crate) fn next_event(&self, spot: Spot) -> usize {
        (self.events_before[spot.word] + spot.rank_in(self.events[spot.word])) as usize
    }

    /// The labels of the last event before `spot`, which may lie in the strip to the left, and of
    /// the next event.
    #[inline(always)]
    pub(crate) fn on_both_sides(&self, spot: Spot) -> [u32; 2] {
        let next = self.next_event(spot);
        let after_left_word = (spot.word + 1).saturating_sub(self.strips.stride);
        let is_first = next == self.events_before[spot.word] as usize;
        let after_last =
            select_unpredictable(is_first, self.events_before[after_left_word] as usize, next);
        [self.by_event[after_last - 1], self.by_event[next]]
    }

    /// The label of floor or of a hub. A stretch without an event is stacked on the floor above.
    #[inline(always)]
    pub(crate) fn at(&self, map: &Map, Spot { mut word, mut cell }: Spot) -> u32 {
        loop {
            let stretch = stretch_around(cell, map.floor.words()[word]) | cell;
            cell = stretch & stretch.wrapping_neg();
            if self.events[word] & stretch != 0 {
                return self.by_event[self.next_event(Spot { word, cell })];
            }
            word -= 1;
        }
    }
}

/// Gives `list` room for the `count` items so far, and for those that the rest of the map will bring.
///
/// A large list is slow to move, so this guesses high. But the rest may be empty, so not too high.
fn make_room(list: &mut Vec<u32>, count: usize, share_done: f64) {
    if count > list.capacity() {
        let items = std::mem::take(list);
        let growth = (1.25 / share_done).min(4.0);
        reserve(list, (count as f64 * growth) as usize);
        list.extend_from_slice(&items);
    }
}
