//! Copies the distances of one search from the nodes back to the cells.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u8x32, u32x8};
use jailbreak_core::unstable::bits;
use jailbreak_core::{Field, Grid, UNREACHED};

use crate::graph::Graph;
use crate::runs::Runs;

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

/// Copies the distances of some runs to eight cells, which have these `starts`.
#[inline(always)]
fn spread<S: Simd>(simd: S, runs: &[u32; 8], starts: u8) -> u32x8<S> {
    let bytes = &SPREAD[usize::from(starts)];
    // Narrow vectors have no shuffle of this width, and would move each byte by itself.
    if size_of::<S::u8s>() < size_of_val(runs) {
        u32x8::from_fn(simd, |cell| runs[usize::from(bytes[4 * cell]) / 4 % 8])
    } else {
        u32x8::load_array_ref(simd, runs).swizzle_dyn(u8x32::load_array_ref(simd, bytes))
    }
}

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
    let (origin, stride, per_row) = (field.index((0, 0)), field.stride(), grid.words_per_row());
    let (Runs { spans, shafts, ground, .. }, labels) = (&graph.runs, field.labels_mut());
    let (words, shafts, ground) = (grid.words(), shafts.words(), ground.words());

    for row in 0..grid.height() {
        for column in 0..per_row {
            let (index, first) = (row * per_row + column, origin + row * stride + 64 * column);
            let (span, shafts, open) = (spans[index], shafts[index], words[index].open());
            for bit in (0..(grid.width() - 64 * column).min(64) as u32).step_by(8) {
                let is = |cells: u64| mask32x8::from_bitmask(simd, cells >> bit & 0xff);
                let (at, starts) = (first + bit as usize, (span.starts >> bit) as u8);
                let runs = by_run[span.run_at(bit) as usize..].first_chunk().expect("it is padded");
                let above = u32x8::from_slice(simd, &labels[at - stride..][..8]);
                // Cells past the end of the row are walls, and the next row writes over them.
                let distances = is(shafts).select(above, spread(simd, runs, starts));
                is(open)
                    .select(distances, u32x8::splat(simd, UNREACHED))
                    .store_slice(&mut labels[at..][..8]);
            }
        }
    }
    // So far a gate has the distance of its far side. It is entered from the nearer of its two.
    for row in 0..grid.height() {
        for column in 0..per_row {
            let (index, first) = (row * per_row + column, origin + row * stride + 64 * column);
            for at in bits(words[index].door & ground[index]).map(|bit| first + bit as usize) {
                // Of the cells to the left and above, one is the near side and the other a wall.
                let nearer = labels[at].min(labels[at - 1]).min(labels[at - stride]);
                labels[at] = if labels[at] < UNREACHED { nearer + 1 } else { UNREACHED };
            }
        }
    }
}
