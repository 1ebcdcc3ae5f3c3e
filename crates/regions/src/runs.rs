//! Numbers the runs of a map in reading order, so that a cell's run is one bit count away.
//!
//! Doors come in two kinds. A *gate* has a wall on either hand, and floor or another gate on its
//! near side (left or above). It can only be walked straight through, so it counts as *ground*,
//! like floor, with a toll on the near side. Any other door is a *hub*, a node of its own.
//! A run is one hub, or a stretch of ground within a row up to the next toll.
//!
//! ```text
//! . . # . . * # .      the row: a gate, then a hub
//! 1 0 1 0 0 0 1 1      where runs start
//! 1 1 2 2 2 - 3 4      the starts up to and including each cell
//! ```
//!
//! A corridor that runs down would be a run in every row. So floor between two walls and below
//! ground is a *shaft*, which has no number and belongs to the run at its top.

use jailbreak_core::internal::Marks;
use jailbreak_core::{Grid, Point};

use crate::formulas::{chains_from, left_of, right_of};

/// The runs among 64 cells of a row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) starts: u64,
    pub(crate) ground: u64,
    /// Gates that are passed from left to right.
    pub(crate) row_gates: u64,
    /// Gates that are passed from top to bottom.
    pub(crate) column_gates: u64,
    pub(crate) shafts: u64,
    pub(crate) runs_before: u32,
}

impl Span {
    /// The last run that starts at or before `bit`. Runs count from 1.
    #[inline(always)]
    pub(crate) fn run_at(&self, bit: u32) -> u32 {
        self.runs_before + (self.starts << (63 - bit)).count_ones()
    }

    /// Every door starts a run, and those that are not ground are hubs.
    #[inline(always)]
    pub(crate) fn hubs(&self) -> u64 {
        self.starts & !self.ground
    }

    #[inline(always)]
    pub(crate) fn open(&self) -> u64 {
        self.starts | self.ground
    }
}

#[derive(Default)]
pub(crate) struct Runs {
    /// One for each word of the grid.
    pub(crate) spans: Vec<Span>,
    pub(crate) count: u32,
    pub(crate) words_per_row: usize,
}

impl Runs {
    /// The doors among `pinned` become hubs in any case, since a search starts and ends on nodes.
    #[inline(always)]
    pub(crate) fn load(&mut self, grid: &Grid, pinned: Option<&Marks>) {
        let (words, per_row) = (grid.words(), grid.words_per_row());
        let last_cell = 1 << ((grid.width() - 1) % 64);
        self.spans.resize(words.len(), Span::default());
        let spans = &mut self.spans[..words.len()];

        // Off the map there is no wall and no ground, so no gate or shaft lies on the border.
        let open_at = |index: usize| words.get(index).map_or(!0, |word| word.open());
        let (mut count, mut column, mut ground_before, mut open_before) = (0, 0, 0, !0);
        for (index, &word) in words.iter().enumerate() {
            let (above, below) = (index.wrapping_sub(per_row), index + per_row);
            let is_last = column == per_row - 1;
            let (edge, open_after) = if is_last { (last_cell, 0) } else { (0, open_at(index + 1)) };
            let open_beside = right_of(word.open(), open_before) | left_of(word.open(), open_after);
            let walled_at_sides = !(open_beside | edge);
            let walled_above_and_below = !(open_at(above) | open_at(below) | edge);
            let doors = word.door & !pinned.map_or(0, |pinned| pinned.word(index));

            let below_ground = spans.get(above).filter(|_| below < words.len());
            let in_column = walled_at_sides & below_ground.map_or(0, |span| span.ground);
            let (column_gates, shafts) = (doors & in_column, word.floor & in_column);
            let row_gates =
                chains_from(right_of(word.floor, ground_before), doors & walled_above_and_below);

            let ground = word.floor | row_gates | column_gates;
            let starts = word.door | word.floor & !(right_of(ground, ground_before) | shafts);
            spans[index] =
                Span { starts, ground, row_gates, column_gates, shafts, runs_before: count };
            count += starts.count_ones();
            (column, ground_before, open_before) =
                if is_last { (0, 0, !0) } else { (column + 1, ground, word.open()) };
        }
        (self.count, self.words_per_row) = (count, per_row);
    }

    /// The run of an open cell.
    pub(crate) fn at(&self, (row, column): Point) -> u32 {
        let (mut index, bit) = (row * self.words_per_row + column / 64, column as u32 % 64);
        while self.spans[index].shafts >> bit & 1 != 0 {
            index -= self.words_per_row;
        }
        self.spans[index].run_at(bit)
    }
}
