//! Finds the few cells at which the sweep has work to do.
//!
//! A *run* is a stretch of ground within one word of a row, up to the next gate. Floor with ground
//! above it is a *contact*. A run that starts with a contact, right below the start of another run,
//! is *stacked*: it belongs to the same region, and needs no work. The other runs are *tops*.
//!
//! A *corner* is where a top first has a contact, or its last cell if it has none. Any further
//! stretch of contacts begins with a corner too, since two regions may join there.
//!
//! ```text
//! the map              starts: T top, s stacked     corners
//! * . . . * . . *      * T . . * T . *              * . . c * . c *
//! * . . . * . . *      * s . . * s . *              * . . . * . . *
//! * . . . . . . *      * s . . . . . *              * . . . . c . *
//! * * * . . . . *      * * * T . . . *              * * * c . . . *
//! ```

use fearless_simd::prelude::*;
use jailbreak_core::Grid;
use jailbreak_core::unstable::{Block, Plane};

use crate::formulas::{Cells, all_next_stops, stretch_heads};
use crate::ground::Ground;

/// Stacks are cut after about so many rows, so that the top of any run is quick to find.
const STACK_HEIGHT: usize = 128;

#[derive(Default)]
pub(crate) struct Runs {
    pub(crate) ground: Ground,
    pub(crate) starts: Plane,
    /// The starts of the runs that are not stacked.
    pub(crate) tops: Plane,
    /// A gate in a column is a top, but has no corner. The sweep takes those gates by themselves.
    pub(crate) corners: Plane,
    /// For each block, a bit for each word in which the sweep must look beyond corners and gates.
    irregular: Vec<u8>,
    pub(crate) counts: Counts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counts {
    pub(crate) corners: usize,
    pub(crate) gates: usize,
    pub(crate) hubs: usize,
}

impl Runs {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&mut self, simd: S, grid: &Grid) {
        self.ground.load(simd, grid);
        for plane in [&mut self.starts, &mut self.tops, &mut self.corners] {
            plane.shape_like(grid);
        }
        self.irregular.resize(grid.words().len().div_ceil(8), 0);
        let per_row = grid.words_per_row();
        let cut_every = (STACK_HEIGHT * per_row).next_power_of_two();
        let mut totals = [Cells::splat(simd, 0); 3];
        for block in Block::all(simd, grid) {
            let may_stack = block.first & (cut_every - 1) >= per_row;
            let corners = self.find_corners(block, may_stack);
            self.irregular[block.first / 8] =
                self.irregular_cells(block).simd_ne(0).to_bitmask() as u8;
            let ground = &self.ground;
            let doors = ground.open.at(block) & !ground.floor.at(block);
            totals[0] += corners.count_ones();
            totals[1] += (doors & ground.cells.at(block)).count_ones();
            totals[2] += (doors & !ground.cells.at(block)).count_ones();
        }
        let [corners, gates, hubs] = totals.map(|total| total.reduce_sum() as usize);
        self.counts = Counts { corners, gates, hubs };
    }

    #[inline(always)]
    fn find_corners<S: Simd>(&mut self, block: Block<S>, may_stack: bool) -> Cells<S> {
        let Ground { floor, cells, .. } = &self.ground;
        let ground = cells.at(block);
        let ground_above = cells.above(block);
        let continued = floor.at(block) & ground << 1;
        let starts = ground & !continued;
        let ends = ground & !(continued >> 1);
        let starts_above = ground_above & !(floor.above(block) & ground_above << 1);

        let contacts = floor.at(block) & ground_above;
        let stacked = starts & contacts & starts_above & u64::from(may_stack).wrapping_neg();
        let tops = starts & !stacked;
        let gates_in_columns = ground & ground_above & !contacts;
        let first_corners = all_next_stops(tops & !gates_in_columns, contacts | ends);
        let corners = first_corners | stretch_heads(contacts) & !stacked;

        self.starts.set(block, starts);
        self.tops.set(block, tops);
        self.corners.set(block, corners);
        corners
    }

    #[inline(always)]
    pub(crate) fn is_irregular(&self, word: usize) -> bool {
        self.irregular[word / 8] >> (word % 8) & 1 != 0
    }

    /// Finds the cells that are on the border, or are hubs, or lie below one. It also finds the first
    /// cell of a word if the cell to its left is open, unless the row above joins the two as well.
    #[inline(always)]
    fn irregular_cells<S: Simd>(&self, block: Block<S>) -> Cells<S> {
        let Ground { open, floor, cells, inner, .. } = &self.ground;
        // No word lies before the first block, and it does no harm to take too many.
        let Some(first) = block.first.checked_sub(1) else {
            return open.at(block);
        };
        let before = Block { first, ..block };
        let hubs_above = open.above(block) & !cells.above(block);
        let joined_above = floor.above(block) & cells.above(before) >> 63;
        let suspects = !(cells.at(block) & inner.at(block))
            | hubs_above
            | open.at(before) >> 63 & !(joined_above & cells.at(before) >> 63);
        open.at(block) & suspects
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use jailbreak_core::Cell::{Door, Floor, Wall};
    use jailbreak_core::Point;
    use jailbreak_core::unstable::Vectors;

    use super::*;

    fn load(vectors: Vectors, grid: &Grid, runs: &mut Runs) {
        runs.ground.pin(grid, std::iter::empty());
        dispatch!(vectors.level(), simd => runs.load(simd, grid));
    }

    fn check_cell_by_cell(grid: &Grid, runs: &Runs) {
        let is = |cell, points: &[Point]| points.iter().all(|&at| grid.get(at) == Some(cell));
        let has = |plane: &Plane, at @ (row, column): Point| {
            let word = || plane.words()[row * grid.words_per_row() + column / 64];
            grid.get(at).is_some() && word() >> (column % 64) & 1 == 1
        };
        let is_ground = |at| has(&runs.ground.cells, at);
        let is_contact = |at @ (row, column): Point| {
            is(Floor, &[at]) && is_ground((row.wrapping_sub(1), column))
        };
        let continues = |at @ (row, column): Point| {
            column % 64 > 0 && is(Floor, &[at]) && is_ground((row, column - 1))
        };
        let mut counts = Counts::default();
        let mut lacks_corner = false;
        let mut irregular = vec![false; grid.words().len()];
        for at @ (row, column) in grid.points() {
            let [up, down] = [(row.wrapping_sub(1), column), (row + 1, column)];
            let [left, right] = [(row, column.wrapping_sub(1)), (row, column + 1)];
            let may_be_gate = is(Door, &[at]) && !grid.on_border(at);
            let is_chained = is(Floor, &[left]) || column % 64 > 0 && is_ground(left);
            let is_gate_in_row = may_be_gate && is(Wall, &[up, down]) && is_chained;
            let is_gate_in_column = may_be_gate && is(Wall, &[left, right]) && is_ground(up);
            let is_gate = is_gate_in_row || is_gate_in_column;
            assert_eq!(is_ground(at), is(Floor, &[at]) || is_gate, "{at:?}");

            let is_start = is_ground(at) && !continues(at);
            assert_eq!(has(&runs.starts, at), is_start, "{at:?}");
            let is_in_first_block = row * grid.words_per_row() + column / 64 < 8;
            let is_stacked = is_start && is_contact(at) && !continues(up) && !is_in_first_block;
            assert_eq!(has(&runs.tops, at), is_start && !is_stacked, "{at:?}");

            lacks_corner |= is_start && !is_stacked && !is_gate_in_column;
            let is_first = lacks_corner && (is_contact(at) || !continues(right));
            lacks_corner &= !is_first;
            let begins_contacts = is_contact(at) && !(continues(at) && is_contact(left));
            let is_corner = is_first || begins_contacts && !is_stacked;
            assert_eq!(has(&runs.corners, at), is_corner, "{at:?}");

            let is_hub = |at| is(Door, &[at]) && !is_ground(at);
            let above_left = (up.0, left.1);
            let is_square = is(Floor, &[up]) && is_ground(above_left) && is_ground(left);
            let needs_left_word = column % 64 == 0 && grid.is_open(left) && !is_square;
            let is_irregular = grid.on_border(at) || is_hub(at) || is_hub(up) || needs_left_word;
            irregular[row * grid.words_per_row() + column / 64] |=
                grid.is_open(at) && (is_irregular || is_in_first_block);

            counts.corners += usize::from(is_corner);
            counts.gates += usize::from(is_gate);
            counts.hubs += usize::from(is(Door, &[at]) && !is_gate);
        }
        assert_eq!(runs.counts, counts);
        assert!((0..irregular.len()).map(|word| runs.is_irregular(word)).eq(irregular));
    }

    #[test]
    fn gates_tops_and_corners_are_what_they_are_called_cell_by_cell() {
        let mut runs = Runs::default();
        let sizes = [(1, 9), (19, 1), (40, 63), (40, 64), (30, 65), (19, 128), (60, 400)];
        for (height, width) in sizes {
            // The widest map has few doors, so that most of its words have no hub.
            let doors = if width < 400 { 200 } else { 10 };
            let jumble = |(row, column): Point| match (row * 131 + column).pow(3) % 1009 {
                600.. => Wall,
                number if number < doors => Door,
                _ => Floor,
            };
            let grid = Grid::from_fn(height, width, jumble).unwrap();
            for vectors in Vectors::available() {
                load(vectors, &grid, &mut runs);
                check_cell_by_cell(&grid, &runs);
            }
        }
    }

    #[test]
    fn open_floor_has_few_corners_but_no_stack_without_end() {
        for width in [1, 64, 130, 700] {
            let grid = Grid::from_fn(5 * STACK_HEIGHT, width, |_| Floor).unwrap();
            let mut runs = Runs::default();
            load(Vectors::detect(), &grid, &mut runs);
            assert!(runs.counts.corners < grid.words().len() / 10);
            for column in 0..grid.words_per_row() {
                let tops: Vec<_> =
                    runs.tops.words()[column..].iter().step_by(grid.words_per_row()).collect();
                assert!(tops.split(|&&tops| tops != 0).all(|stack| stack.len() < 2 * STACK_HEIGHT));
            }
        }
    }
}
