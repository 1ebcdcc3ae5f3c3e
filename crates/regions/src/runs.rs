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

use jailbreak_core::internal::Word;
use jailbreak_core::{Grid, Place, Point};

/// The runs and doors among 64 cells of a row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) starts: u64,
    pub(crate) ground: u64,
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
        // Off the map there is no wall and no ground, so doors on the border are hubs.
        let off_map = Word { floor: 0, door: !0 };

        self.spans.resize(words.len(), Span::default());
        let spans = &mut self.spans[..words.len()];
        let (mut count, mut column, mut ground_before, mut open_before) = (0, 0, 0, 1);
        for (index, &word) in words.iter().enumerate() {
            let at = |index: usize| words.get(index).unwrap_or(&off_map).open();
            let (above, last) = (index.wrapping_sub(per_row), column == per_row - 1);
            let (up, down) = (at(above), at(index + per_row));
            let ground_above = spans.get(above).map_or(0, |span| span.ground);
            let left = word.open() << 1 | open_before;
            let right = word.open() >> 1 | if last { last_bit } else { at(index + 1) << 63 };

            let doors = word.door & !if index == source_index { source_bit } else { 0 };
            let column_gates = doors
                & ground_above
                & !(left | right)
                & if index + per_row < words.len() { !0 } else { 0 };
            let in_line = doors & !(up | down) & !if last { last_bit } else { 0 };
            // The carry runs along each chain of such doors that begins next to ground.
            let chain_starts = in_line & (word.floor << 1 | ground_before);
            let row_gates = in_line & !in_line.wrapping_add(chain_starts);

            let ground = word.floor | row_gates | column_gates;
            let starts = word.floor & !(ground << 1 | ground_before) | word.door;
            spans[index] = Span { starts, ground, row_gates, column_gates, runs_before: count };
            count += starts.count_ones();
            (column, ground_before, open_before) =
                if last { (0, 0, 1) } else { (column + 1, ground >> 63, word.open() >> 63) };
        }
        (self.count, self.words_per_row) = (count, per_row);
    }

    /// The run of an open cell.
    #[inline(always)]
    pub(crate) fn at(&self, (row, column): Point) -> u32 {
        self.spans[row * self.words_per_row + column / 64].run_at(column as u32 % 64)
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = u32> {
    (0..word.count_ones()).map(move |_| {
        let bit = word.trailing_zeros();
        word &= word - 1;
        bit
    })
}
