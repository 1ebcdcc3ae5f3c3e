//! Counts what makes a map cheap or dear for `regions` and `corridors`.
//!
//! It looks at every cell, 512 at a time, so no map can hide anything from it.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use jailbreak_core::Grid;
use jailbreak_core::unstable::strips::{BLOCK, Cells};
use jailbreak_core::unstable::{Vectors, refill};

/// A large map is counted in parts of so many words, since touching fresh memory is slow.
const PART: usize = 1 << 12;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Census {
    /// How many were counted.
    pub(crate) words: u64,
    /// Floor and doors.
    pub(crate) open: u64,
    /// Open cells that are not the inside of a straight corridor.
    pub(crate) stops: u64,
    /// Stretches of floor within a row that do not start where an open stretch above starts.
    /// `regions` has about as many corners.
    pub(crate) corners: u64,
    /// Doors inside straight corridors, with floor before and behind them.
    pub(crate) gates: u64,
    /// All other doors.
    pub(crate) hubs: u64,
    /// The nanoseconds that sliding would save over flooding, in the words where it saves any.
    pub(crate) saved_by_sliding: u64,
}

/// A part of a map in the order of its words, between a row before it and a row and a block after it.
#[derive(Default)]
pub(crate) struct Planes {
    open: Vec<u64>,
    doors: Vec<u64>,
    per_row: usize,
}

impl Planes {
    #[inline(always)]
    fn load(&mut self, grid: &Grid, part: Range<usize>) {
        self.per_row = grid.words_per_row();
        let above = self.per_row.min(part.start);
        let end = grid.words().len().min(part.end + self.per_row);
        let words = &grid.words()[part.start - above..end];
        for plane in [&mut self.open, &mut self.doors] {
            refill(plane, part.len() + 2 * self.per_row + BLOCK, 0);
        }
        let planes = self.open.iter_mut().zip(&mut self.doors).skip(self.per_row - above);
        for ((open, doors), word) in planes.zip(words) {
            *open = word.open();
            *doors = word.door;
        }
    }

    /// The cells of a block that are in `plane`, and those whose neighbours are: to the left, to the
    /// right, above and below. Where a row fills its last word, its ends touch the next rows.
    #[inline(always)]
    fn around<S: Simd>(&self, simd: S, plane: &[u64], first: usize) -> [Cells<S>; 5] {
        let read = |offset: usize| Cells::from_slice(simd, &plane[first + offset..][..BLOCK]);
        let here = read(self.per_row);
        let left = here << 1 | read(self.per_row - 1) >> 63;
        let right = here >> 1 | read(self.per_row + 1) << 63;
        [here, left, right, read(0), read(2 * self.per_row)]
    }

    /// The figures of a [`Census`] from `open` on, for each word of the block from `first` on.
    #[inline(always)]
    fn counts<S: Simd>(&self, simd: S, first: usize) -> [Cells<S>; 6] {
        let [open, left, right, above, below] = self.around(simd, &self.open, first);
        let [door, door_left, door_right, door_above, door_below] =
            self.around(simd, &self.doors, first);
        let in_row = left & right & !(above | below);
        let in_column = above & below & !(left | right);
        let floor = open & !door;
        let straight = in_row | in_column;
        let stops = (open & !straight).count_ones();
        let corners = (floor & !(floor << 1) & !(above & !(above << 1))).count_ones();
        let gates = door & straight & !(door_left | door_right | door_above | door_below);
        // A slide gains nothing on the cell just below a stop, which is in another word.
        let slid = in_row | (in_column & !(above << 1 | above >> 1));
        let flooding =
            (floor & slid).count_ones() + (door & slid).count_ones() * Census::DOOR_IN_CORRIDOR;
        [
            open.count_ones(),
            stops,
            corners,
            gates.count_ones(),
            (door & !gates).count_ones(),
            flooding.saturating_sub(stops * Census::STOP),
        ]
    }
}

impl Census {
    /// The nanoseconds of `bitset` for a door in a corridor, where each is a level of its own.
    /// Floor there costs 1.
    const DOOR_IN_CORRIDOR: u64 = 16;
    /// Those of `corridors` for a stop. Most are searched once or twice.
    pub(crate) const STOP: u64 = 48;

    pub(crate) fn of(vectors: Vectors, grid: &Grid, planes: &mut Planes) -> Self {
        Self::of_words(vectors, grid, 0..grid.words().len(), planes)
    }

    /// Counts only one part, from the middle of the map.
    pub(crate) fn of_sample(vectors: Vectors, grid: &Grid, planes: &mut Planes) -> Self {
        let first = grid.words().len().saturating_sub(PART) / 2;
        Self::of_words(vectors, grid, first..grid.words().len().min(first + PART), planes)
    }

    /// `words` must be whole blocks, or else end with the map.
    fn of_words(vectors: Vectors, grid: &Grid, words: Range<usize>, planes: &mut Planes) -> Self {
        dispatch!(vectors.level(), simd => Self::count(simd, grid, words, planes))
    }

    #[inline(always)]
    fn count<S: Simd>(simd: S, grid: &Grid, words: Range<usize>, planes: &mut Planes) -> Self {
        let mut totals = [Cells::splat(simd, 0); 6];
        for part in words.clone().step_by(PART).map(|first| first..words.end.min(first + PART)) {
            planes.load(grid, part.clone());
            for first in (0..part.len()).step_by(BLOCK) {
                for (total, count) in totals.iter_mut().zip(planes.counts(simd, first)) {
                    *total += count;
                }
            }
        }
        let [open, stops, corners, gates, hubs, saved_by_sliding] =
            totals.map(|total| total.reduce_sum());
        Self { words: words.len() as u64, open, stops, corners, gates, hubs, saved_by_sliding }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use jailbreak_core::{Cell, Problem};

    /// The census in plain words, for a map whose rows do not fill their last word.
    fn cell_by_cell(grid: &Grid) -> Census {
        let mut census = Census { words: grid.words().len() as u64, ..Census::default() };
        for (row, first) in grid.points().filter(|at| at.1 % 64 == 0) {
            let mut flooding = 0;
            let mut sliding = 0;
            for column in (first..first + 64).filter(|&column| grid.is_open((row, column))) {
                let around: Vec<_> = grid.neighbours((row, column)).collect();
                let in_row = around.len() == 2 && around.iter().all(|at| at.0 == row);
                let in_column = around.len() == 2 && around.iter().all(|at| at.1 == column);
                let is_door = grid.is_door((row, column));
                let is_straight = in_row || in_column;
                let follows_floor =
                    column > first && grid.get((row, column - 1)) == Some(Cell::Floor);
                census.open += 1;
                census.stops += u64::from(!is_straight);
                let is_open_above = |column| grid.is_open((row.wrapping_sub(1), column));
                let starts_above =
                    is_open_above(column) && !(column > first && is_open_above(column - 1));
                census.corners += u64::from(!is_door && !follows_floor && !starts_above);
                let is_gate = is_straight && !around.iter().any(|&at| grid.is_door(at));
                census.gates += u64::from(is_door && is_gate);
                census.hubs += u64::from(is_door && !is_gate);
                let is_below_a_stop = in_column
                    && grid
                        .neighbours((row - 1, column))
                        .any(|at| at.0 == row - 1 && at.1 / 64 == column / 64);
                match (is_straight, is_door) {
                    _ if is_below_a_stop => {}
                    (true, true) => flooding += Census::DOOR_IN_CORRIDOR,
                    (true, false) => flooding += 1,
                    (false, _) => sliding += Census::STOP,
                }
            }
            census.saved_by_sliding += flooding.saturating_sub(sliding);
        }
        census
    }

    #[test]
    fn the_counts_are_those_of_the_cells_at_every_vector_level() {
        let mut memory = Planes::default();
        for family in jailbreak_families::families_for(Problem::Jailbreak) {
            for size in [(9, 12), (33, 63), (20, 65), (41, 700), (PART + 9, 70)] {
                let case = family.generate(Problem::Jailbreak, size, 1, 0).unwrap();
                for vectors in Vectors::available() {
                    let census = Census::of(vectors, case.grid(), &mut memory);
                    assert_eq!(census, cell_by_cell(case.grid()), "{} {size:?}", family.name);
                }
            }
        }
    }
}
