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

use jailbreak_core::{Grid, Place, Point};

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
    runs_before: u32,
}

impl Span {
    /// The last run that starts at or before `bit`. Runs count from 1.
    #[inline(always)]
    pub(crate) fn run_at(&self, bit: u32) -> u32 {
        self.runs_before + (self.starts << (63 - bit)).count_ones()
    }
}

#[derive(Default)]
pub(crate) struct Runs {
    /// One for each word of the grid.
    pub(crate) spans: Vec<Span>,
    pub(crate) count: u32,
    words_per_row: usize,
}

impl Runs {
    /// A door at `source` becomes a hub in any case, since a search has to start from a node.
    #[inline(always)]
    pub(crate) fn load(&mut self, grid: &Grid, source: Place) {
        let (words, per_row) = (grid.words(), grid.words_per_row());
        let (source_index, source_bit) = match source {
            Place::At((row, column)) => (row * per_row + column / 64, 1 << (column % 64)),
            _ => (0, 0),
        };
        let last_bit = 1 << ((grid.width() - 1) % 64);

        self.spans.resize(words.len(), Span::default());
        let spans = &mut self.spans[..words.len()];
        // Off the map there is no wall and no ground, so no gate or shaft lies on the border.
        let (mut count, mut column, mut ground_before, mut open_before) = (0, 0, 0, 1);
        for (index, &word) in words.iter().enumerate() {
            let open_at = |index: usize| words.get(index).map_or(!0, |word| word.open());
            let (above, last) = (index.wrapping_sub(per_row), column == per_row - 1);
            let (edge, open_after) = if last { (last_bit, 0) } else { (0, open_at(index + 1)) };
            let beside =
                word.open() << 1 | open_before | word.open() >> 1 | open_after << 63 | edge;
            let ground_above = spans.get(above).map_or(0, |span| span.ground);
            let in_column = if index + per_row < words.len() { ground_above & !beside } else { 0 };

            let doors = word.door & !if index == source_index { source_bit } else { 0 };
            let (column_gates, shafts) = (doors & in_column, word.floor & in_column);
            let in_row = doors & !(open_at(above) | open_at(index + per_row) | edge);
            // The carry runs along each chain of such doors that begins next to ground.
            let chain_starts = in_row & (word.floor << 1 | ground_before);
            let row_gates = in_row & !in_row.wrapping_add(chain_starts);

            let ground = word.floor | row_gates | column_gates;
            let starts = word.floor & !(ground << 1 | ground_before | shafts) | word.door;
            spans[index] =
                Span { starts, ground, row_gates, column_gates, shafts, runs_before: count };
            count += starts.count_ones();
            (column, ground_before, open_before) =
                if last { (0, 0, 1) } else { (column + 1, ground >> 63, word.open() >> 63) };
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
