//! One pass down the map that gives each run a label, and lists the edges between the labels.
//!
//! A run's label is kept in the column where the run starts. So a stacked run finds its label in
//! place, and only corners and doors take any work. A top takes the label above its first corner,
//! or a new one if it has no contact. At any other corner, two labels are united.
//!
//! ```text
//! the map              the labels in their columns
//! * . . . * . . *      - 0 - - - 1 - -      two new labels
//! * . . . * . . *      - 0 - - - 1 - -      nothing to do
//! * . . . . . . *      - 0 - - - - - -      0 and 1 are united
//! * * * . . . . *      - - - 0 - - - -      0 is copied
//! * * * * # * * *      - - - - 2 - - -      a gate: a new label, and an edge from 0 to 2
//! ```
//!
//! Hubs are never united, so they need no column. They take the first labels, in reading order.

use std::hint::select_unpredictable;

use fearless_simd::Simd;
use jailbreak_core::Grid;
use jailbreak_core::unstable::refill;

use crate::edges::{Edges, Gap};
use crate::formulas::{each_cell, next_stops, up_to_first};
use crate::labels::{Batch, Labels};
use crate::runs::Runs;

/// The labels of the runs of one word. A run's slot is the number of cells after its start.
///
/// The last slot is spare. It is read, and then not used, where there is no run.
type Slots = [u32; 65];

/// The slot of the last run that starts among the cells `up_to`.
#[inline(always)]
fn slot(starts: u64, up_to: u64) -> usize {
    (starts & up_to).leading_zeros() as usize
}

/// The memory that a sweep works in.
#[derive(Default)]
pub(crate) struct Sweep {
    /// For each word of a row.
    slots: Vec<Slots>,
    batch: Option<Box<Batch>>,
}

impl Sweep {
    #[inline(always)]
    pub(crate) fn run<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        runs: &Runs,
        labels: &mut Labels,
        all_edges: &mut Edges,
    ) {
        let words = grid.words();
        let per_row = grid.words_per_row();
        labels.reset(words.len(), runs.counts);
        all_edges.reset(runs.counts.gates + 4 * runs.counts.hubs);
        refill(&mut self.slots, per_row, [0; 65]);
        let all_slots = &mut self.slots[..per_row];
        let batch = &mut **self.batch.get_or_insert_with(Batch::new);
        let [all_ground, all_starts, all_tops, all_corners] =
            [&runs.ground.cells, &runs.starts, &runs.tops, &runs.corners]
                .map(|plane| &plane.words()[..words.len()]);

        let mut new_label = runs.counts.hubs as u32;
        let mut records = 0;
        let mut edges = 0;
        let mut column = 0;
        for index in 0..words.len() {
            let slots = &mut all_slots[column];
            let starts = all_starts[index];
            let gates = words[index].door & all_ground[index];
            let above = index.wrapping_sub(per_row);
            let [ground_above, starts_above] =
                if above < words.len() { [all_ground[above], all_starts[above]] } else { [0; 2] };
            labels.begin_word(index, records);

            let mut corners = all_corners[index];
            let firsts = next_stops(all_tops[index] & !(gates & ground_above), corners);
            while corners != 0 {
                let up_to = up_to_first(corners);
                let cell = corners & up_to;
                let own_slot = slot(starts, up_to);
                let is_new = cell & ground_above == 0;
                let other =
                    select_unpredictable(is_new, new_label, slots[slot(starts_above, up_to)]);
                let own = select_unpredictable(cell & firsts != 0, other, slots[own_slot]);
                new_label += u32::from(is_new);
                slots[own_slot] = own;
                batch.record(&mut records, own, other);
                corners &= corners - 1;
            }

            // The near side of a word's first cell is in another word, which makes it irregular.
            for cell in each_cell(gates & !ground_above & !1) {
                let ends = [slots[slot(starts, cell - 1)], slots[slot(cell, !0)]];
                batch.add_edge(&mut edges, ends, Gap::left_of(index, cell));
            }
            if runs.is_irregular(index) {
                let word = Irregular { grid, runs, all_slots, index, column };
                edges = word.link_on(simd, labels, batch, edges);
            }

            // Such a gate may take the slot of the run above it. So these come last, and from the right.
            let slots = &mut all_slots[column];
            let mut gates_in_columns = gates & ground_above;
            while gates_in_columns != 0 {
                let own_slot = gates_in_columns.leading_zeros();
                let cell = 1 << 63 >> own_slot;
                let near = slots[slot(starts_above, !0 >> own_slot)];
                batch.add_edge(&mut edges, [near, new_label], Gap::above(index, cell));
                slots[own_slot as usize] = new_label;
                batch.record(&mut records, new_label, new_label);
                new_label += 1;
                gates_in_columns ^= cell;
            }

            if Batch::is_full(records, edges) {
                labels.take_in(simd, batch, records, new_label);
                batch.hand_over_edges(edges, all_edges);
                [records, edges] = [0; 2];
            }
            column = if column + 1 == per_row { 0 } else { column + 1 };
        }
        labels.take_in(simd, batch, records, new_label);
        batch.hand_over_edges(edges, all_edges);
    }
}

/// A word that touches a hub or the border, or whose first cell needs the word to its left.
///
/// Its runs have their labels, and the runs above it still have theirs.
struct Irregular<'a> {
    grid: &'a Grid,
    runs: &'a Runs,
    all_slots: &'a [Slots],
    index: usize,
    column: usize,
}

/// The cells of a word, by their kind. Off the map, all are empty.
#[derive(Clone, Copy, Default)]
struct Kinds {
    floor: u64,
    ground: u64,
    starts: u64,
    hubs: u64,
}

impl Irregular<'_> {
    /// Kept apart from the sweep, which needs all registers for itself.
    #[inline(never)]
    fn link_on<S: Simd>(
        self,
        simd: S,
        labels: &mut Labels,
        batch: &mut Batch,
        edges: usize,
    ) -> usize {
        simd.vectorize(
            #[inline(always)]
            || self.link(labels, batch, edges),
        )
    }

    /// Adds what the sweep leaves out to a batch of so many `edges`, and returns their new number.
    #[inline(always)]
    fn link(&self, labels: &mut Labels, batch: &mut Batch, mut edges: usize) -> usize {
        let Self { grid, index, column, .. } = *self;
        let per_row = self.all_slots.len();
        let up = index.checked_sub(per_row);
        let here = self.kinds(Some(index));
        let above = self.kinds(up);
        let left = self.kinds((column > 0).then(|| index - 1));
        let above_left = self.kinds(up.filter(|_| column > 0).map(|up| up - 1));

        let hubs_before = labels.number_hubs(index, here.hubs);
        let slots = &self.all_slots[column];
        // The label of the last cell among `up_to`.
        let label = |word: Kinds, hubs_before: u32, up_to: u64, is_hub: bool| {
            let hub = (hubs_before + (word.hubs & up_to).count_ones()).wrapping_sub(1);
            select_unpredictable(is_hub, hub, slots[slot(word.starts, up_to)])
        };
        let own = |cell: u64| label(here, hubs_before, up_to_first(cell), cell & here.hubs != 0);

        let open = here.ground | here.hubs;
        if open & left.ground >> 63 != 0 {
            let ends = [self.all_slots[column - 1][slot(left.starts, !0)], own(1)];
            if here.floor & 1 == 0 {
                batch.add_edge(&mut edges, ends, Gap::left_of(index, 1));
            } else if above.floor & above_left.ground >> 63 == 0 {
                labels.unite_later(ends);
            }
        }
        let hubs_left = here.hubs << 1 | left.hubs >> 63;
        for cell in each_cell(open & hubs_left | here.hubs & here.ground << 1) {
            let near = label(here, hubs_before, cell - 1, cell & hubs_left != 0);
            batch.add_edge(&mut edges, [near, own(cell)], Gap::left_of(index, cell));
        }
        let hubs_before_above = up.map_or(0, |up| labels.hubs_before(up));
        for cell in each_cell(open & above.hubs | here.hubs & above.ground) {
            let near = label(above, hubs_before_above, up_to_first(cell), cell & above.hubs != 0);
            batch.add_edge(&mut edges, [near, own(cell)], Gap::above(index, cell));
        }

        let last_cell = u64::from(column + 1 == per_row) << ((grid.width() - 1) % 64);
        let on_border = match up.is_none() || index + per_row >= grid.words().len() {
            true => here.starts | here.hubs,
            false => open & (u64::from(column == 0) | last_cell),
        };
        each_cell(on_border).for_each(|cell| labels.border.push(own(cell)));
        edges
    }

    #[inline(always)]
    fn kinds(&self, index: Option<usize>) -> Kinds {
        let Some(index) = index else { return Kinds::default() };
        let word = self.grid.words()[index];
        let ground = self.runs.ground.cells.words()[index];
        let starts = self.runs.starts.words()[index];
        Kinds { floor: word.floor, ground, starts, hubs: word.door & !ground }
    }
}
