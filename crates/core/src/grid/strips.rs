//! A map cut into *strips* of 64 columns, so that a row of a strip is one word.
//!
//! The strips lie end to end in memory, with a few empty words between them. So the word above is
//! the word before, and a walk down the map reads memory in order.
//!
//! ```text
//! +----+----+----+
//! |  0 |  8 | 16 |     the numbers of the words,
//! |  1 |  9 | 17 |     for a map of 3 rows and 192 columns
//! |  2 | 10 | 18 |
//! +----+----+----+
//! ```

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::{Grid, Point};

/// The words of a [`Block`].
pub const BLOCK: usize = 8;

/// Some cells in each word of a [`Block`]. The leftmost cell of a word is its bit 0.
pub type Cells<S> = u64x8<S>;

/// One cell of the strips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// The number of its word.
    pub word: usize,
    /// That word, with only this cell set.
    pub cell: u64,
}

impl Spot {
    /// The inverse of [`number`](Self::number).
    #[inline(always)]
    pub fn numbered(number: u32) -> Self {
        Self { word: number as usize / 64, cell: 1 << (number % 64) }
    }

    /// Its place among all bits of the strips, which is below 2²⁸.
    #[inline(always)]
    pub fn number(self) -> u32 {
        64 * self.word as u32 + self.cell.trailing_zeros()
    }

    /// How many of `cells`, a set in its own word, lie to its left.
    #[inline(always)]
    pub fn rank_in(self, cells: u64) -> u32 {
        (cells & (self.cell - 1)).count_ones()
    }

    /// The same cell, so many words further.
    #[inline(always)]
    pub fn further(self, words: usize) -> Self {
        Self { word: self.word + words, ..self }
    }
}

/// Where the cells of a map lie in its strips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strips {
    /// The rows of the map.
    pub height: usize,
    /// The columns of the map.
    pub width: usize,
    /// The words from one strip to the next: the rows and at least one empty word, in whole blocks.
    pub stride: usize,
}

impl Strips {
    /// Those of `grid`.
    #[inline(always)]
    pub fn of(grid: &Grid) -> Self {
        let stride = (grid.height() + 1).next_multiple_of(BLOCK);
        Self { height: grid.height(), width: grid.width(), stride }
    }

    /// The words of all strips, with the empty ones.
    #[inline(always)]
    pub fn word_count(self) -> usize {
        self.width.div_ceil(64) * self.stride
    }

    /// The words of a row, from left to right.
    #[inline(always)]
    pub fn words_of(self, row: usize) -> impl Iterator<Item = usize> {
        (0..self.width.div_ceil(64)).map(move |strip| strip * self.stride + row)
    }

    /// Where a point of the map lies.
    #[inline(always)]
    pub fn spot(self, (row, column): Point) -> Spot {
        Spot { word: column / 64 * self.stride + row, cell: 1 << (column % 64) }
    }

    /// The inverse of [`spot`](Self::spot). The numbers fit 32 bits, which divide faster.
    #[inline(always)]
    pub fn point(self, Spot { word, cell }: Spot) -> Point {
        let strip = (word as u32 / self.stride as u32) as usize;
        (word - strip * self.stride, 64 * strip + cell.trailing_zeros() as usize)
    }

    /// The blocks from the word `first` on, which must begin one.
    #[inline(always)]
    pub fn blocks_from<S: Simd>(self, simd: S, first: usize) -> impl Iterator<Item = Block<S>> {
        let mut next_row = first % self.stride;
        (first / BLOCK..self.word_count() / BLOCK).map(move |nth| {
            let row = next_row;
            next_row = if row + BLOCK == self.stride { 0 } else { row + BLOCK };
            Block { simd, strips: self, first: nth * BLOCK, row }
        })
    }
}

/// Eight words of a strip, which vectors work on together.
#[derive(Clone, Copy, Debug)]
pub struct Block<S> {
    pub(super) simd: S,
    strips: Strips,
    /// The number of its first word.
    pub(super) first: usize,
    /// The row of that word.
    row: usize,
}

impl<S: Simd> Block<S> {
    /// The first words of the same rows in the strips to the left and to the right.
    #[inline(always)]
    pub(super) fn beside(self) -> [Option<usize>; 2] {
        let Self { first, strips, .. } = self;
        let right = Some(first + strips.stride).filter(|&right| right < strips.word_count());
        [first.checked_sub(strips.stride), right]
    }

    /// Its cells in the first and the last row of the map.
    #[inline(always)]
    pub fn outer_rows(self) -> Cells<S> {
        let rows = Cells::from_fn(self.simd, |lane| lane as u64) + self.row as u64;
        let is_outer = rows.simd_eq(0) | rows.simd_eq(self.strips.height as u64 - 1);
        is_outer.select(Cells::splat(self.simd, !0), Cells::splat(self.simd, 0))
    }

    /// The cells of each of its words in the first and the last column of the map.
    #[inline(always)]
    pub fn outer_columns(self) -> u64 {
        let [is_first, is_last] = self.beside().map(|beside| u64::from(beside.is_none()));
        is_first | is_last << ((self.strips.width - 1) % 64)
    }
}
