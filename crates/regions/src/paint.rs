//! Copies the distances of one search from the nodes back to the cells.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u8x32, u32x8};
use jailbreak_core::internal::{UNREACHED, bits};
use jailbreak_core::{Field, Grid};

use crate::graph::Graph;

/// Entry `n` copies one of eight distances to each of eight cells, moving on to the next distance
/// at each cell but the first whose bit is set in `n`. It holds the numbers of the bytes to take.
///
/// ```text
/// n         - 0 1 0 0 1 1 0
/// distance  0 0 1 1 1 2 3 3
/// ```
static SPREAD: [[u8; 32]; 256] = {
    let mut table = [[0; 32]; 256];
    let mut index = 0;
    while index < 256 * 32 {
        let (starts, byte) = (index / 32, index % 32);
        let passed = (starts & !1 & ((2 << (byte / 4)) - 1_usize)).count_ones() as usize;
        table[starts][byte] = (4 * passed + byte % 4) as u8;
        index += 1;
    }
    table
};

/// `field` must be reset to the shape of `grid`. `by_run` is only memory to work in.
#[inline(always)]
pub(crate) fn paint<S: Simd>(
    simd: S,
    graph: &Graph,
    by_node: &[u32],
    by_run: &mut Vec<u32>,
    grid: &Grid,
    field: &mut Field,
) {
    by_run.clear();
    by_run.extend(graph.owners.iter().map(|&node| by_node[node as usize].min(UNREACHED)));
    by_run.extend([UNREACHED; 8]);
    let (origin, stride, width) = (field.index((0, 0)), field.stride(), grid.width());
    let (rows, labels) = (graph.runs.spans.chunks_exact(grid.words_per_row()), field.labels_mut());

    for (spans, first) in rows.clone().zip((origin..).step_by(stride)) {
        for column in (0..width).step_by(8) {
            let (span, bit, at) = (&spans[column / 64], column as u32 % 64, first + column);
            let is = |cells: u64| mask32x8::from_bitmask(simd, cells >> bit & 0xff);
            let spread =
                u8x32::load_array_ref(simd, &SPREAD[usize::from((span.starts >> bit) as u8)]);
            let runs = u32x8::from_slice(simd, &by_run[span.run_at(bit) as usize..][..8]);
            let above = u32x8::from_slice(simd, &labels[at - stride..][..8]);
            // Cells past the end of the row are walls, and the next row writes over them.
            let distances = is(span.shafts).select(above, runs.swizzle_dyn(spread));
            is(span.open())
                .select(distances, u32x8::splat(simd, UNREACHED))
                .store_slice(&mut labels[at..][..8]);
        }
    }
    // So far a gate has the distance of its far side. It is entered from the nearer of its two.
    for (spans, first) in rows.zip((origin..).step_by(stride)) {
        for (span, first) in spans.iter().zip((first..).step_by(64)) {
            for bit in bits(span.row_gates | span.column_gates) {
                let (at, step) =
                    (first + bit as usize, if span.row_gates >> bit & 1 != 0 { 1 } else { stride });
                let (far, near) = (labels[at], labels[at - step]);
                labels[at] = if far < UNREACHED { far.min(near) + 1 } else { UNREACHED };
            }
        }
    }
}
