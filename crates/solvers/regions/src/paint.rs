//! Copies the distances of one search from the nodes back to the cells.
//!
//! As in the sweep, a run's distance is kept in the column where the run starts, and only the tops
//! change it. Vectors spread it from there along the row.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask32x8, u8x32, u32x8};
use jailbreak_core::{Field, Grid, UNREACHED};

use crate::formulas::each_cell;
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

/// `field` must have the shape of `grid`.
pub(crate) fn paint(graph: &Graph, by_node: &[u32], grid: &Grid, field: &mut Field) {
    dispatch!(graph.vectors.level(), simd => paint_rows(simd, graph, by_node, grid, field));
}

#[inline(always)]
fn paint_rows<S: Simd>(simd: S, graph: &Graph, by_node: &[u32], grid: &Grid, field: &mut Field) {
    let Graph { runs, labels, .. } = graph;
    let distance_of = |label: u32| by_node[graph.node_of(label) as usize].min(UNREACHED);
    let per_row = grid.words_per_row();
    let words = grid.words();
    let ground = graph.runs.ground.cells.words();
    let starts = runs.starts.words();
    let origin = field.index((0, 0));
    let stride = field.stride();
    let cells = field.labels_mut();
    let mut strips = vec![[UNREACHED; 64]; per_row];

    for row in 0..grid.height() {
        for (index, columns) in (row * per_row..).zip(&mut strips) {
            let above = if row > 0 { ground[index - per_row] } else { 0 };
            let gates = words[index].door & ground[index] & above;
            let corners = runs.corners.words()[index];
            for top in each_cell(runs.tops.words()[index]) {
                let label = labels.of_top(index, corners, gates, top);
                columns[top.trailing_zeros() as usize % 64] = distance_of(label);
            }
            // A run that goes on into the next eight cells needs its distance there too.
            for column in (8..64).step_by(8) {
                columns[column] =
                    columns[(starts[index] & !0 >> (63 - column) | 1).ilog2() as usize];
            }
        }

        for (nth, columns) in strips.iter().enumerate() {
            let index = row * per_row + nth;
            let first = origin + row * stride + 64 * nth;
            let count = (grid.width() - 64 * nth).min(64).next_multiple_of(8);
            let eights = cells[first..first + count].as_chunks_mut().0.iter_mut();
            for ((cells, distances), bit) in eights.zip(columns.as_chunks().0).zip((0..).step_by(8))
            {
                // Cells past the end of the row are walls, and the next row writes over them.
                mask32x8::from_bitmask(simd, ground[index] >> bit & 0xff)
                    .select(
                        spread(simd, distances, (starts[index] >> bit) as u8),
                        u32x8::splat(simd, UNREACHED),
                    )
                    .store_array(cells);
            }
        }

        for nth in 0..per_row {
            let index = row * per_row + nth;
            let at = |cell: u64| origin + row * stride + 64 * nth + cell.trailing_zeros() as usize;
            // So far a gate has the distance of its far side. It is entered from the nearer of its two.
            for at in each_cell(words[index].door & ground[index]).map(at) {
                // Of the cells to the left and above, one is the near side and the other a wall.
                let nearer = cells[at].min(cells[at - 1]).min(cells[at - stride]);
                cells[at] = if cells[at] < UNREACHED { nearer + 1 } else { UNREACHED };
            }
            let hubs = words[index].door & !ground[index];
            for hub in each_cell(hubs) {
                cells[at(hub)] = distance_of(labels.of_hub(index, hubs, hub));
            }
        }
    }
}
