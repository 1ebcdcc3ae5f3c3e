//! Copies the distances of one search from the nodes back to the cells.
//!
//! As in the sweep, the distance of a stretch of floor is kept in the slot of its first column, and
//! only the events change it. Vectors spread it from there along the row.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask32x8, u8x32, u32x8};
use jailbreak_core::unstable::strips::{BLOCK, Plane};
use jailbreak_core::unstable::{Waves, prefetch, reserve};
use jailbreak_core::{Field, Grid, Query, UNREACHED};

use crate::formulas::{each_cell, slot};
use crate::graph::Graph;
use crate::map::Map;

/// The field is fetched so many cells before they are painted.
const AHEAD: usize = 128;

/// Entry `n` lets each of eight cells take the slot of the last cell up to it whose bit is set in `n`,
/// or else that of the first. It holds the numbers of the bytes to take. Slots count from the right.
///
/// ```text
/// n         - 0 1 0 0 1 1 0
/// slot      7 7 5 5 5 2 1 1
/// ```
static SPREAD: [[u8; 32]; 256] = {
    let mut table = [[0; 32]; 256];
    let mut index = 0;
    while index < 256 * 32 {
        let starts: usize = index / 32;
        let byte = index % 32;
        let slot = 7 - (starts & ((2 << (byte / 4)) - 1) | 1).ilog2() as usize;
        table[starts][byte] = (4 * slot + byte % 4) as u8;
        index += 1;
    }
    table
};

/// Spreads the distances in eight `slots` from these `starts` to the right.
#[inline(always)]
fn spread<S: Simd>(simd: S, slots: &[u32; 8], starts: u8) -> u32x8<S> {
    let bytes = &SPREAD[usize::from(starts)];
    // Narrow vectors have no shuffle of this width, and would move each byte by itself.
    if size_of::<S::u8s>() < size_of_val(slots) {
        u32x8::from_fn(simd, |cell| slots[usize::from(bytes[4 * cell]) / 4 % 8])
    } else {
        u32x8::load_array_ref(simd, slots).swizzle_dyn(u8x32::load_array_ref(simd, bytes))
    }
}

#[derive(Default)]
pub(crate) struct Painter {
    /// For each label, its distance.
    by_label: Vec<u32>,
    /// For each strip.
    slots: Vec<[u32; 65]>,
}

impl Painter {
    /// `by_node` holds the distances that a search for `query` has found.
    pub(crate) fn paint(
        &mut self,
        graph: &Graph,
        by_node: &[u32],
        grid: &Grid,
        query: &Query,
        field: &mut Field,
    ) {
        let nodes = graph.labels.nodes();
        reserve(&mut self.by_label, nodes.len());
        self.by_label.extend(nodes.iter().map(|&node| by_node[node as usize].min(UNREACHED)));
        self.slots.resize(grid.words_per_row(), [UNREACHED; 65]);
        field.reshape(grid);

        // A few rows at a time go right across the map, since the field lies in memory by rows.
        let level = graph.vectors.level();
        for top in (0..grid.height()).step_by(BLOCK) {
            dispatch!(level, simd => self.paint_runs(simd, top, graph, field));
            // A gate needs the row below it.
            for row in top.saturating_sub(1)..grid.height().min(top + BLOCK - 1) {
                dispatch!(level, _ => paint_gates(row, &graph.map, field));
            }
        }

        // A start is not charged for its own cell.
        for (start, distance) in Waves::apart_from_outside(grid, query).starts() {
            if graph.map.is_gate(start) && field.get(start).is_some_and(|found| distance < found) {
                field.set(start, distance);
            }
        }
    }

    /// Paints the floor and the hubs in the block of rows from `top` on.
    #[inline(always)]
    fn paint_runs<S: Simd>(&mut self, simd: S, top: usize, graph: &Graph, field: &mut Field) {
        let Graph { map, labels, .. } = graph;
        let by_label = &self.by_label[..];
        let rows = (map.strips.height - top).min(BLOCK);
        // The last strip goes first. It may write past the end of its rows, into the first strip.
        for strip in [self.slots.len() - 1].into_iter().chain(0..self.slots.len() - 1) {
            let slots = &mut self.slots[strip];
            let first = map.strips.spot((top, 64 * strip));
            let block =
                |words: &[u64]| *words[first.word..].first_chunk::<BLOCK>().expect("whole blocks");
            let [floor, doors, hubs] =
                [&map.floor, &map.doors, &map.hubs].map(Plane::words).map(block);
            let events = block(&labels.events);
            let mut event_labels = labels.by_event[labels.next_event(first)..].iter();
            let width = (map.strips.width - 64 * strip).min(64).next_multiple_of(8);
            for row in 0..rows {
                let starts = floor[row] & !(floor[row] << 1) | doors[row];
                for (event, &label) in each_cell(events[row]).zip(&mut event_labels) {
                    slots[slot(starts, event)] = by_label[label as usize];
                }
                // A run that goes on into the next eight cells needs its distance there too.
                for column in (8..64).step_by(8) {
                    slots[63 - column] = slots[slot(starts, 1 << column)];
                }
                let first_cell = field.index((top + row, 64 * strip));
                for later in (AHEAD..AHEAD + 64).step_by(16) {
                    prefetch(field.labels(), first_cell + later);
                }
                let cells = &mut field.labels_mut()[first_cell..][..width];
                paint_word(simd, slots, starts, floor[row] | hubs[row], cells);
            }
        }
    }
}

/// Gives each of `cells` that is among `runs` the distance of its run, and the others none.
#[inline(always)]
fn paint_word<S: Simd>(simd: S, slots: &[u32; 65], starts: u64, runs: u64, cells: &mut [u32]) {
    let eights = cells.as_chunks_mut().0;
    for nth in 0..8 {
        let Some(cells) = eights.get_mut(nth) else { break };
        let distances = spread(simd, &slots.as_chunks().0[7 - nth], (starts >> (8 * nth)) as u8);
        let is_in_run = mask32x8::from_bitmask(simd, runs >> (8 * nth) & 0xff);
        is_in_run.select(distances, u32x8::splat(simd, UNREACHED)).store_array(cells);
    }
}

/// A gate is entered from the nearer of its two sides.
#[inline(always)]
fn paint_gates(row: usize, map: &Map, field: &mut Field) {
    let first = field.index((row, 0));
    let stride = field.stride();
    let cells = field.labels_mut();
    let [floor, doors, hubs] = [&map.floor, &map.doors, &map.hubs].map(Plane::words);
    for (word, first) in map.strips.words_of(row).zip((first..).step_by(64)) {
        let floor_below = floor[word + 1];
        for gate in each_cell(doors[word] & !hubs[word]) {
            let at = first + gate.trailing_zeros() as usize;
            let step = select_unpredictable(floor_below & gate != 0, stride, 1);
            cells[at] = (cells[at - step].min(cells[at + step]) + 1).min(UNREACHED);
        }
    }
}
