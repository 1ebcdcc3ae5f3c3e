//! Numbers the runs of a map in reading order, so that a cell's run is one bit count away.
//!
//! A run is a stretch of floor within a row, or one *hub*. A hub is any door but the plainest
//! kind, the *gate*, which stands between two floor cells with a wall on either hand. A gate can
//! only be walked straight through, so it needs no node of its own and becomes an edge.
//!
//! ```text
//! . . # . . * # .      the row: a gate, then a hub
//! 1 0 0 1 0 0 1 1      where runs start
//! 1 1 - 2 2 - 3 4      the starts up to and including each cell
//! ```

use jailbreak_core::internal::Word;
use jailbreak_core::{Grid, Place, Point};

/// The runs and doors among 64 cells of a row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) starts: u64,
    /// Gates that are passed from left to right.
    pub(crate) row_gates: u64,
    /// Gates that are passed from top to bottom.
    pub(crate) column_gates: u64,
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
        // Off the map there is no wall and no floor, so doors on the border are hubs.
        let off_map = Word { floor: 0, door: !0 };

        self.spans.resize(words.len(), Span::default());
        let (mut count, mut column) = (0, 0);
        for (index, (span, &word)) in self.spans.iter_mut().zip(words).enumerate() {
            let (first, last) = (column == 0, column == per_row - 1);
            column = if last { 0 } else { column + 1 };
            let at = |index: usize| words.get(index).copied().unwrap_or(off_map);
            let (up, down) = (at(index.wrapping_sub(per_row)), at(index + per_row));
            let before = if first { off_map } else { at(index - 1) };
            let after = if last { Word::default() } else { at(index + 1) };
            let left_floor = word.floor << 1 | before.floor >> 63;
            let right_floor = word.floor >> 1 | after.floor << 63;
            let side_doors = word.door << 1 | before.door >> 63 | word.door >> 1 | after.door << 63;
            let side_open = left_floor | right_floor | side_doors | if last { last_bit } else { 0 };

            let doors = word.door & !if index == source_index { source_bit } else { 0 };
            let row_gates = doors & left_floor & right_floor & !(up.open() | down.open());
            let column_gates = doors & up.floor & down.floor & !side_open;
            let starts = word.floor & !left_floor | word.door & !(row_gates | column_gates);
            *span = Span { starts, row_gates, column_gates, runs_before: count };
            count += starts.count_ones();
        }
        (self.count, self.words_per_row) = (count, per_row);
    }

    /// The run of a floor cell or a hub.
    #[inline(always)]
    pub(crate) fn at(&self, (row, column): Point) -> u32 {
        self.spans[row * self.words_per_row + column / 64].run_at(column as u32 % 64)
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}
