//! Counts what makes a map cheap or dear for `regions` and `corridors`.
//!
//! It looks at every cell, 512 at a time, so no map can hide anything from it.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use jailbreak_core::Grid;
use jailbreak_core::internal::{Vectors, Word};

use super::costs::{DOOR_IN_CORRIDOR, STOP};

const LANES: usize = 8;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Census {
    /// Floor and doors.
    pub(super) open: u64,
    /// Open cells that are not the inside of a straight corridor.
    pub(super) stops: u64,
    /// Stretches of floor within a row, but for those in a corridor that runs down.
    pub(super) runs: u64,
    /// Doors inside straight corridors.
    pub(super) gates: u64,
    /// All other doors.
    pub(super) hubs: u64,
    /// The nanoseconds that sliding would save over flooding, in the words where it saves any.
    pub(super) saved_by_sliding: u64,
}

/// A set of cells in each of eight words, and the same set seen from each neighbour.
#[derive(Clone, Copy)]
struct Around<T> {
    left: T,
    right: T,
    up: T,
    down: T,
}

impl<S: Simd> Around<u64x8<S>> {
    /// Cells that are open to the left and the right, and only there.
    ///
    /// ```text
    /// * * *
    /// . x .
    /// * * *
    /// ```
    #[inline(always)]
    fn in_row_corridor(self) -> u64x8<S> {
        self.left & self.right & !(self.up | self.down)
    }

    /// Cells that are open above and below, and only there.
    ///
    /// ```text
    /// * . *
    /// * x *
    /// * . *
    /// ```
    #[inline(always)]
    fn in_column_corridor(self) -> u64x8<S> {
        self.up & self.down & !(self.left | self.right)
    }
}

impl Census {
    /// `open` is only memory to work in.
    pub(super) fn of(vectors: Vectors, grid: &Grid, open: &mut Vec<u64>) -> Self {
        dispatch!(vectors.level(), simd => Self::count(simd, grid, open))
    }

    #[inline(always)]
    fn count<S: Simd>(simd: S, grid: &Grid, open: &mut Vec<u64>) -> Self {
        // The open cells, with a row of walls before them and more than that after them.
        let (words, per_row) = (grid.words(), grid.words_per_row());
        open.resize(words.len() + 2 * per_row + LANES, 0);
        let (before, rest) = open.split_at_mut(per_row);
        let (inside, after) = rest.split_at_mut(words.len());
        before.fill(0);
        inside.iter_mut().zip(words).for_each(|(open, word)| *open = word.open());
        after.fill(0);

        let (whole, rest) = words.as_chunks::<LANES>();
        let mut last = [Word::default(); LANES];
        last[..rest.len()].copy_from_slice(rest);
        let mut totals = [u64x8::splat(simd, 0); 6];
        for block in 0..words.len().div_ceil(LANES) {
            let (eight, first) = (whole.get(block).unwrap_or(&last), per_row + block * LANES);
            let open_at = |first: usize| u64x8::from_slice(simd, &open[first..first + LANES]);
            let door = u64x8::from_fn(simd, |lane| eight[lane].door);
            let floor = open_at(first) & !door;
            // A row's last word sees the next row's first. That miscounts a border cell at most.
            let around = Around {
                left: open_at(first) << 1 | open_at(first - 1) >> 63,
                right: open_at(first) >> 1 | open_at(first + 1) << 63,
                up: open_at(first - per_row),
                down: open_at(first + per_row),
            };
            let straight = around.in_row_corridor() | around.in_column_corridor();
            let stops = ((floor | door) & !straight).count_ones();
            let runs = (floor & !(floor << 1) & !around.in_column_corridor()).count_ones();
            let (gates, hubs) = ((door & straight).count_ones(), (door & !straight).count_ones());
            let flooding = (floor & straight).count_ones() + gates * DOOR_IN_CORRIDOR;
            let saved = flooding.saturating_sub(stops * STOP);
            for (total, count) in totals.iter_mut().zip([
                (floor | door).count_ones(),
                stops,
                runs,
                gates,
                hubs,
                saved,
            ]) {
                *total += count;
            }
        }
        let [open, stops, runs, gates, hubs, saved_by_sliding] =
            totals.map(|total| total.reduce_sum());
        Self { open, stops, runs, gates, hubs, saved_by_sliding }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Problem};

    /// The census in plain words, for a map whose rows do not fill their last word.
    fn cell_by_cell(grid: &Grid) -> Census {
        let mut census = Census::default();
        for (row, first) in grid.points().filter(|at| at.1 % 64 == 0) {
            let (mut flooding, mut sliding) = (0, 0);
            for column in (first..first + 64).filter(|&column| grid.is_open((row, column))) {
                let around: Vec<_> = grid.neighbours((row, column)).collect();
                let in_row = around.len() == 2 && around.iter().all(|at| at.0 == row);
                let in_column = around.len() == 2 && around.iter().all(|at| at.1 == column);
                let (is_door, is_straight) = (grid.is_door((row, column)), in_row || in_column);
                let follows_floor =
                    column > first && grid.get((row, column - 1)) == Some(Cell::Floor);
                census.open += 1;
                census.stops += u64::from(!is_straight);
                census.runs += u64::from(!is_door && !follows_floor && !in_column);
                census.gates += u64::from(is_door && is_straight);
                census.hubs += u64::from(is_door && !is_straight);
                match (is_straight, is_door) {
                    (true, true) => flooding += DOOR_IN_CORRIDOR,
                    (true, false) => flooding += 1,
                    (false, _) => sliding += STOP,
                }
            }
            census.saved_by_sliding += flooding.saturating_sub(sliding);
        }
        census
    }

    #[test]
    fn the_counts_are_those_of_the_cells_at_every_vector_level() {
        let mut memory = Vec::new();
        for family in jailbreak_families::families_for(Problem::Jailbreak) {
            for size in [(9, 12), (33, 63), (20, 65), (41, 700)] {
                let case = family.generate(Problem::Jailbreak, size, 1, 0).unwrap();
                for vectors in Vectors::available() {
                    let census = Census::of(vectors, case.grid(), &mut memory);
                    assert_eq!(census, cell_by_cell(case.grid()), "{} {size:?}", family.name);
                }
            }
        }
    }
}
