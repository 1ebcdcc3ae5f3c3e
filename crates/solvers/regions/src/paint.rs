//! Copies the distances of one search from the nodes back to the cells.
//!
//! As in the sweep, a run's distance is kept in the column where the run starts, and only the tops
//! change it. Vectors spread it from there along the row.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask32x8, u8x32, u32x8};
use jailbreak_core::unstable::Waves;
use jailbreak_core::{Field, Grid, Query, UNREACHED};

use crate::formulas::{each_cell, up_to};
use crate::graph::Graph;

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

/// `field` must have the shape of the map.
pub(crate) fn paint(graph: &Graph, by_node: &[u32], field: &mut Field) {
    dispatch!(graph.vectors.level(), simd => paint_strips(simd, graph, by_node, field));
}

#[inline(always)]
fn paint_strips<S: Simd>(simd: S, graph: &Graph, by_node: &[u32], field: &mut Field) {
    let Graph { map, labels, .. } = graph;
    let strips = map.strips;
    let distance_of = |label: u32| by_node[graph.node_of(label) as usize].min(UNREACHED);
    let origin = field.index((0, 0));
    let stride = field.stride();
    let cells = field.labels_mut();
    let mut columns = [UNREACHED; 64];
    for strip in (0..strips.width.div_ceil(64)).rev() {
        let count = (strips.width - 64 * strip).min(64).next_multiple_of(8);
        let mut records = labels.by_event[labels.next_event(strips.spot((0, 64 * strip)))..].iter();
        for row in 0..strips.height {
            let word = strip * strips.stride + row;
            let floor = map.floor.words()[word];
            let events = labels.events[word];
            let starts = floor & !(floor << 1) | map.doors.words()[word];
            let floor = floor | map.hubs.words()[word];
            for (event, &label) in each_cell(events).zip(records.by_ref()) {
                columns[(starts & up_to(event) | 1).ilog2() as usize] = distance_of(label);
            }
            for column in (8..64).step_by(8) {
                columns[column] = columns[(starts & !0 >> (63 - column) | 1).ilog2() as usize];
            }
            let first = origin + row * stride + 64 * strip;
            let eights = cells[first..first + count].as_chunks_mut().0.iter_mut();
            for ((cells, distances), bit) in eights.zip(columns.as_chunks().0).zip((0..).step_by(8))
            {
                mask32x8::from_bitmask(simd, floor >> bit & 0xff)
                    .select(spread(simd, distances, (starts >> bit) as u8), u32x8::splat(simd, UNREACHED))
                    .store_array(cells);
            }
        }
    }
    for strip in 0..strips.width.div_ceil(64) {
        for row in 0..strips.height {
            let word = strip * strips.stride + row;
            let at = |cell: u64| origin + row * stride + 64 * strip + cell.trailing_zeros() as usize;
            let hubs = map.hubs.words()[word];
            for at in each_cell(map.doors.words()[word] & !hubs).map(at) {
                let nearer = cells[at - 1].min(cells[at + 1]).min(cells[at - stride]).min(cells[at + stride]);
                cells[at] = (nearer + 1).min(UNREACHED);
            }
        }
    }
}

/// A start is not charged for its own cell.
pub(crate) fn starts_on_gates(graph: &Graph, grid: &Grid, query: &Query, field: &mut Field) {
    for (start, distance) in Waves::apart_from_outside(grid, query).starts() {
        if graph.map.is_gate(start) && field.get(start).is_some_and(|painted| distance < painted) {
            field.set(start, distance);
        }
    }
}
