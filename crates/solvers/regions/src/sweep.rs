//! One pass down the map that unites the runs that touch, and lists those that a door divides.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use jailbreak_core::Grid;
use jailbreak_core::unstable::{Block, bits};

use crate::edges::{Edges, Gap};
use crate::formulas::{edge_ends, first_after, stretch_heads};
use crate::runs::Runs;

/// Merging in batches lets the processor overlap their walks to the root.
const MERGE_BATCH: usize = 256;

/// The cells of one block at which there is something to do.
struct Events {
    shaft_heads: [u64; 8],
    /// Where a run first touches ground above it, and where it does so again.
    first_contacts: [u64; 8],
    later_contacts: [u64; 8],
    edges_in_row: [u64; 8],
    edges_in_column: [u64; 8],
    shafts_above: [u64; 8],
}

impl Events {
    #[inline(always)]
    fn new<S: Simd>(runs: &Runs, block: Block<S>) -> Self {
        let Runs { open, floor, ground, shafts, .. } = runs;
        let contacts = stretch_heads(floor.at(block) & !shafts.at(block) & ground.above(block));
        // The floor of a run that starts on a gate begins one cell later.
        let heads = runs.starts(block) | (runs.doors(block) & ground.at(block)) << 1;
        let first = first_after(heads, floor.at(block), contacts);
        let here = [open.at(block), runs.doors(block)];
        Self {
            shaft_heads: (shafts.at(block) & !shafts.above(block)).to_array(),
            first_contacts: first.to_array(),
            later_contacts: (contacts & !first).to_array(),
            edges_in_row: edge_ends(here, [runs.left_in(open, block), ground.left(block)])
                .to_array(),
            edges_in_column: edge_ends(here, [open.above(block), ground.above(block)]).to_array(),
            shafts_above: shafts.above(block).to_array(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Sweep {
    /// For each column, the run at the top of its latest shaft.
    shaft_tops: Vec<[u32; 64]>,
    merges: Vec<[u32; 2]>,
}

impl Sweep {
    /// Gives each run a union-find parent, and fills `edges`.
    #[inline(always)]
    pub(crate) fn run<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        runs: &Runs,
        parents: &mut Vec<u32>,
        edges: &mut Edges,
    ) {
        let Self { shaft_tops, merges } = self;
        let (spans, per_row) = (&runs.spans[..], runs.words_per_row);
        parents.clear();
        parents.extend(0..runs.count + 1);
        edges.clear();
        shaft_tops.resize(per_row, [0; 64]);

        let (parents, mut column) = (&mut parents[..], 0);
        for block in Block::all(simd, grid) {
            let events = Events::new(runs, block);
            for (lane, span) in spans[block.first..][..8].iter().enumerate() {
                // In the first row, no event looks up.
                let index = block.first + lane;
                let (above, tops) = (spans[index.saturating_sub(per_row)], &mut shaft_tops[column]);
                column = if column + 1 == per_row { 0 } else { column + 1 };
                for bit in bits(events.shaft_heads[lane]) {
                    tops[bit as usize] = above.run_at(bit);
                }
                let run_above = |bit: u32| {
                    let is_shaft = events.shafts_above[lane] >> bit & 1 != 0;
                    select_unpredictable(is_shaft, tops[bit as usize], above.run_at(bit))
                };

                // A run has no relatives before its first contact, so that one needs no union.
                for bit in bits(events.first_contacts[lane]) {
                    parents[span.run_at(bit) as usize] = parents[run_above(bit) as usize];
                }
                for bit in bits(events.later_contacts[lane]) {
                    merges.push([span.run_at(bit), run_above(bit)]);
                }
                for bit in bits(events.edges_in_row[lane]) {
                    let (run, gap) = (span.run_at(bit), Gap::new(index, bit, false));
                    edges.push(run, run - 1, gap);
                }
                for bit in bits(events.edges_in_column[lane]) {
                    let (run, gap) = (span.run_at(bit), Gap::new(index, bit, true));
                    edges.push(run, run_above(bit), gap);
                }
            }
            if merges.len() > MERGE_BATCH {
                merge(parents, merges);
            }
        }
        merge(parents, merges);
    }
}

/// Unites sets under the earlier root.
#[inline(always)]
fn merge(parents: &mut [u32], pairs: &mut Vec<[u32; 2]>) {
    for pair in pairs.drain(..) {
        let (a, b) = (root(parents, pair[0]), root(parents, pair[1]));
        parents[a.max(b) as usize] = a.min(b);
    }
}

/// It halves the path on its way up.
#[inline(always)]
fn root(parents: &mut [u32], mut run: u32) -> u32 {
    loop {
        let grandparent = parents[parents[run as usize] as usize];
        parents[run as usize] = grandparent;
        if parents[grandparent as usize] == grandparent {
            return grandparent;
        }
        run = grandparent;
    }
}
