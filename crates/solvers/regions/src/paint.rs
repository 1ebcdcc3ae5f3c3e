//! Copies the distances of one search from the nodes back to the cells.
//!
//! As in the sweep, a run's distance is kept in the column where the run starts, and only the events
//! change it. Vectors spread it from there along the row.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask32x8, u8x32, u32x8};
use jailbreak_core::unstable::strips::Spot;
use jailbreak_core::unstable::{Waves, reserve};
use jailbreak_core::{Field, Grid, Query, UNREACHED};

use crate::formulas::{each_cell, up_to};
use crate::graph::Graph;
use crate::map::Map;

/// Entry `n` lets each of eight cells take the distance of the last cell up to it whose bit is set
/// in `n`, or else that of the first. It holds the numbers of the bytes to take.
///
/// ```text
/// n         - 0 1 0 0 1 1 0
/// cell      0 0 2 2 2 5 6 6
/// ```
static SPREAD: [[u8; 32]; 256] = {
    let mut table = [[0; 32]; 256];
    let mut index = 0;
    while index < 256 * 32 {
        let starts: usize = index / 32;
        let byte = index % 32;
        let source = (starts & ((2 << (byte / 4)) - 1) | 1).ilog2() as usize;
        table[starts][byte] = (4 * source + byte % 4) as u8;
        index += 1;
    }
    table
};

/// Spreads the `distances` of eight columns from these `starts` to the right.
#[inline(always)]
fn spread<S: Simd>(simd: S, distances: &[u32; 8], starts: u8) -> u32x8<S> {
    let bytes = &SPREAD[usize::from(starts)];
    // Narrow vectors have no shuffle of this width, and would move each byte by itself.
    if size_of::<S::u8s>() < size_of_val(distances) {
        u32x8::from_fn(simd, |cell| distances[usize::from(bytes[4 * cell]) / 4 % 8])
    } else {
        u32x8::load_array_ref(simd, distances).swizzle_dyn(u8x32::load_array_ref(simd, bytes))
    }
}

#[derive(Default)]
pub(crate) struct Painter {
    /// For each label, its distance.
    by_label: Vec<u32>,
    /// For each strip, the distance of the run that last started in each column.
    columns: Vec<[u32; 64]>,
}

impl Painter {
    /// `by_node` holds the distances that a search for `query` has found.
    pub(crate) fn paint(&mut self, graph: &Graph, by_node: &[u32], grid: &Grid, query: &Query, field: &mut Field) {
        let nodes = &graph.labels.parents;
        reserve(&mut self.by_label, nodes.len());
        self.by_label.extend(nodes.iter().map(|&node| by_node[node as usize].min(UNREACHED)));
        self.columns.resize(grid.words_per_row(), [UNREACHED; 64]);
        field.reshape(grid);
        let level = graph.vectors.level();
        for row in 0..grid.height() {
            dispatch!(level, _ => self.move_down_to(row, graph));
            dispatch!(level, simd => self.paint_runs(simd, row, &graph.map, field));
            if let Some(above) = row.checked_sub(1) {
                dispatch!(level, _ => paint_gates(above, &graph.map, field));
            }
        }

        // A start is not charged for its own cell.
        for (start, distance) in Waves::apart_from_outside(grid, query).starts() {
            if graph.map.is_gate(start) && field.get(start).is_some_and(|found| distance < found) {
                field.set(start, distance);
            }
        }
    }

    #[inline(always)]
    fn move_down_to(&mut self, row: usize, graph: &Graph) {
        let Graph { map, labels, .. } = graph;
        let by_label = &self.by_label[..];
        for (columns, word) in self.columns.iter_mut().zip(map.strips.words_of(row)) {
            let starts = map.starts(word);
            let event_labels = &labels.by_event[labels.next_event(Spot { word, cell: 1 })..];
            for (event, &label) in each_cell(labels.events[word]).zip(event_labels) {
                columns[(starts & up_to(event) | 1).ilog2() as usize] = by_label[label as usize];
            }
            // A run that goes on into the next eight cells needs its distance there too.
            for column in (8..64).step_by(8) {
                columns[column] = columns[(starts & up_to(1 << column) | 1).ilog2() as usize];
            }
        }
    }

    #[inline(always)]
    fn paint_runs<S: Simd>(&self, simd: S, row: usize, map: &Map, field: &mut Field) {
        let first = field.index((row, 0));
        // Cells past the end of the row are walls, and the next row writes over them.
        let cells = &mut field.labels_mut()[first..][..map.strips.width.next_multiple_of(8)];
        let strips = cells.as_chunks_mut().0.chunks_mut(8).zip(&self.columns);
        for ((eights, columns), word) in strips.zip(map.strips.words_of(row)) {
            let starts = map.starts(word).to_le_bytes();
            let painted = (map.floor.words()[word] | map.hubs.words()[word]).to_le_bytes();
            for (nth, cells) in eights.iter_mut().enumerate().take(8) {
                let distances = spread(simd, &columns.as_chunks().0[nth], starts[nth]);
                mask32x8::from_bitmask(simd, painted[nth].into())
                    .select(distances, u32x8::splat(simd, UNREACHED))
                    .store_array(cells);
            }
        }
    }
}

/// A gate is entered from the nearer of its two sides, so the next row must be painted.
#[inline(always)]
fn paint_gates(row: usize, map: &Map, field: &mut Field) {
    let first = field.index((row, 0));
    let stride = field.stride();
    let cells = field.labels_mut();
    for (word, first) in map.strips.words_of(row).zip((first..).step_by(64)) {
        for gate in each_cell(map.doors.words()[word] & !map.hubs.words()[word]) {
            let at = first + gate.trailing_zeros() as usize;
            let step = select_unpredictable(map.floor.words()[word + 1] & gate != 0, stride, 1);
            cells[at] = (cells[at - step].min(cells[at + step]) + 1).min(UNREACHED);
        }
    }
}
