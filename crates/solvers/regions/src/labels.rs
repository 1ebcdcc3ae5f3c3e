//! Keeps what the sweep finds: which labels make one region, and which label each cell has.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use jailbreak_core::unstable::{bits, reserve};
use jailbreak_core::{Grid, Point};

use crate::edges::{Edges, Gap};
use crate::formulas::up_to_first;
use crate::runs::{Counts, Runs};
use crate::union_find::unite;

const BATCH: usize = 1024;

/// The latest finds of the sweep, which only writes them down and keeps their number.
///
/// Sorting them out in loops of their own takes no branch that the processor would mispredict.
pub(crate) struct Batch {
    /// A *record* is the label at a corner, or that of a gate in a column.
    records: [u32; BATCH],
    /// For each record, a label of the same region. Most often it is the very same.
    partners: [u32; BATCH],
    ends: [[u32; 2]; BATCH],
    gaps: [Gap; BATCH],
}

impl Batch {
    pub(crate) fn new() -> Box<Self> {
        Box::new(Self {
            records: [0; BATCH],
            partners: [0; BATCH],
            ends: [[0; 2]; BATCH],
            gaps: [Gap::default(); BATCH],
        })
    }

    /// Whether it might not hold another word, which has at most two edges for each cell.
    #[inline(always)]
    pub(crate) fn is_full(records: usize, edges: usize) -> bool {
        records + edges > BATCH - 2 * 64
    }

    #[inline(always)]
    pub(crate) fn record(&mut self, count: &mut usize, label: u32, partner: u32) {
        self.records[*count] = label;
        self.partners[*count] = partner;
        *count += 1;
    }

    /// The near end comes first.
    #[inline(always)]
    pub(crate) fn add_edge(&mut self, count: &mut usize, ends: [u32; 2], gap: Gap) {
        self.ends[*count] = ends;
        self.gaps[*count] = gap;
        *count += 1;
    }

    pub(crate) fn hand_over_edges(&self, count: usize, graph_edges: &mut Edges) {
        graph_edges.extend(&self.ends[..count], &self.gaps[..count]);
    }
}

/// How many of each kind come before a word. The hubs are noted only for words that have some.
#[derive(Clone, Copy, Default)]
struct Before {
    records: u32,
    hubs: u32,
}

#[derive(Default)]
pub(crate) struct Labels {
    /// For each label, its parent in the union-find, and in the end its node.
    pub(crate) parents: Vec<u32>,
    /// The labels that touch the outside, some more than once. In the end, their nodes.
    pub(crate) border: Vec<u32>,
    /// Word by word: those of the corners from the left, and then those of the gates from the right.
    records: Vec<u32>,
    before: Vec<Before>,
    hubs: u32,
    waiting_unions: Vec<[u32; 2]>,
}

impl Labels {
    pub(crate) fn reset(&mut self, words: usize, counts: Counts) {
        // Rounding up spares a slightly larger map a second block of memory.
        reserve(&mut self.records, (counts.corners + counts.gates).next_power_of_two());
        reserve(
            &mut self.parents,
            (counts.hubs + counts.corners + counts.gates).next_power_of_two(),
        );
        self.before.resize(words, Before::default());
        self.border.clear();
        self.hubs = 0;
    }

    #[inline(always)]
    pub(crate) fn begin_word(&mut self, index: usize, records_in_batch: usize) {
        self.before[index].records = (self.records.len() + records_in_batch) as u32;
    }

    /// Gives the next labels to the `hubs` of a word, and returns the first of them.
    #[inline(always)]
    pub(crate) fn number_hubs(&mut self, index: usize, hubs: u64) -> u32 {
        self.before[index].hubs = self.hubs;
        self.hubs += hubs.count_ones();
        self.before[index].hubs
    }

    #[inline(always)]
    pub(crate) fn hubs_before(&self, index: usize) -> u32 {
        self.before[index].hubs
    }

    #[inline(always)]
    pub(crate) fn unite_later(&mut self, pair: [u32; 2]) {
        self.waiting_unions.push(pair);
    }

    /// Takes in so many records of `batch`. All their labels are below `label_count`.
    #[inline(never)]
    pub(crate) fn take_in<S: Simd>(
        &mut self,
        simd: S,
        batch: &Batch,
        records: usize,
        label_count: u32,
    ) {
        self.records.extend_from_slice(&batch.records[..records]);
        self.parents.extend(self.parents.len() as u32..label_count);
        let parents = &mut self.parents[..];
        self.waiting_unions.drain(..).for_each(|pair| unite(parents, pair));
        simd.vectorize(
            #[inline(always)]
            || {
                for first in (0..records).step_by(64) {
                    let labels = &batch.records[first..][..64];
                    let partners = &batch.partners[first..][..64];
                    let mut differing = 0;
                    for nth in [0, 16, 32, 48] {
                        let labels = u32x16::from_slice(simd, &labels[nth..][..16]);
                        let partners = u32x16::from_slice(simd, &partners[nth..][..16]);
                        differing |= labels.simd_ne(partners).to_bitmask() << nth;
                    }
                    let stale = 64_usize.saturating_sub(records - first);
                    for nth in bits(differing << stale >> stale).map(|nth| nth as usize) {
                        unite(parents, [labels[nth], partners[nth]]);
                    }
                }
            },
        );
    }

    /// The label of the one `cell` of a word, which is among its `hubs`.
    #[inline(always)]
    pub(crate) fn of_hub(&self, index: usize, hubs: u64, cell: u64) -> u32 {
        self.before[index].hubs + (hubs & (cell - 1)).count_ones()
    }

    /// The label of the top that starts at the one `cell` of a word with these `gates` in columns.
    #[inline(always)]
    pub(crate) fn of_top(&self, index: usize, corners: u64, gates: u64, cell: u64) -> u32 {
        let as_gate = corners.count_ones() + (gates & !up_to_first(cell)).count_ones();
        let as_run = (corners & (cell - 1)).count_ones();
        let nth = select_unpredictable(gates & cell != 0, as_gate, as_run);
        self.records[(self.before[index].records + nth) as usize]
    }

    /// The label of an open cell.
    pub(crate) fn at(&self, grid: &Grid, runs: &Runs, (row, column): Point) -> u32 {
        let per_row = grid.words_per_row();
        let ground = runs.ground.cells.words();
        let mut index = row * per_row + column / 64;
        let cell = 1 << (column % 64);
        if ground[index] & cell == 0 {
            return self.of_hub(index, grid.words()[index].door & !ground[index], cell);
        }
        let start = 1 << (runs.starts.words()[index] & up_to_first(cell)).ilog2();
        while runs.tops.words()[index] & start == 0 {
            index -= per_row;
        }
        let above = index.checked_sub(per_row).map_or(0, |above| ground[above]);
        let gates_in_columns = grid.words()[index].door & ground[index] & above;
        self.of_top(index, runs.corners.words()[index], gates_in_columns, start)
    }
}
