//! The map, cut into *strips* of 64 columns, so that a row of a strip is one word.
//!
//! The strips lie end to end in memory, with a few empty words between them. So the word above is
//! the word before, and what is near on the map gets near numbers in the graph.
//!
//! ```text
//! +---+---+---+
//! | 0 | 8 |16 |     the numbers of the words,
//! | 1 | 9 |17 |     for a map of 3 rows and 192 columns
//! | 2 |10 |18 |
//! +---+---+---+
//! ```

use fearless_simd::prelude::*;
use jailbreak_core::unstable::zeros;
use jailbreak_core::{Grid, Point};

use crate::formulas::Cells;

/// The words of a [`Block`].
pub(crate) const BLOCK: usize = 8;

/// One cell of the strips.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub(crate) word: usize,
    /// Only the cell's bit is set.
    pub(crate) cell: u64,
}

impl Spot {
    /// The same cell, so many words further.
    #[inline(always)]
    pub(crate) fn further(self, words: usize) -> Self {
        Self { word: self.word + words, ..self }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Strips {
    pub(crate) height: usize,
    pub(crate) width: usize,
    /// The words from one strip to the next, which are whole blocks.
    pub(crate) stride: usize,
}

impl Strips {
    pub(crate) fn of(grid: &Grid) -> Self {
        let stride = (grid.height() + 1).next_multiple_of(BLOCK);
        Self { height: grid.height(), width: grid.width(), stride }
    }

    #[inline(always)]
    pub(crate) fn word_count(self) -> usize {
        self.width.div_ceil(64) * self.stride
    }

    #[inline(always)]
    pub(crate) fn spot(self, (row, column): Point) -> Spot {
        Spot { word: column / 64 * self.stride + row, cell: 1 << (column % 64) }
    }

    /// The inverse of [`spot`](Self::spot). The numbers fit 32 bits, which divide faster.
    #[inline(always)]
    pub(crate) fn point(self, Spot { word, cell }: Spot) -> Point {
        let strip = (word as u32 / self.stride as u32) as usize;
        (word - strip * self.stride, 64 * strip + cell.trailing_zeros() as usize)
    }

    /// The blocks from the word `first` on, in order.
    #[inline(always)]
    pub(crate) fn blocks_from<S: Simd>(self, simd: S, first: usize) -> impl Iterator<Item = Block<S>> {
        let mut next_row = first % self.stride;
        (first / BLOCK..self.word_count() / BLOCK).map(move |nth| {
            let row = next_row;
            next_row = if row + BLOCK == self.stride { 0 } else { row + BLOCK };
            Block { simd, strips: self, first: nth * BLOCK, row }
        })
    }
}

/// Eight words of a strip, which vectors work on together.
#[derive(Clone, Copy)]
pub(crate) struct Block<S> {
    pub(crate) simd: S,
    strips: Strips,
    /// The number of its first word.
    pub(crate) first: usize,
    /// The row of that word.
    row: usize,
}

impl<S: Simd> Block<S> {
    /// The first words of the same rows in the strips to the left and to the right.
    #[inline(always)]
    fn beside(self) -> [Option<usize>; 2] {
        let Self { first, strips, .. } = self;
        let right = Some(first + strips.stride).filter(|&right| right < strips.word_count());
        [first.checked_sub(strips.stride), right]
    }

    /// Its cells in the first and the last row of the map.
    #[inline(always)]
    pub(crate) fn outer_rows(self) -> Cells<S> {
        let rows = Cells::from_fn(self.simd, |lane| lane as u64) + self.row as u64;
        let is_outer = rows.simd_eq(0) | rows.simd_eq(self.strips.height as u64 - 1);
        is_outer.select(Cells::splat(self.simd, !0), Cells::splat(self.simd, 0))
    }

    /// Its cells in the first and the last column of the map.
    #[inline(always)]
    pub(crate) fn outer_columns(self) -> u64 {
        let [is_first, is_last] = self.beside().map(|beside| u64::from(beside.is_none()));
        is_first | is_last << ((self.strips.width - 1) % 64)
    }
}

/// The empty words before and after a [`Plane`], which are read in place of those off the map.
const MARGIN: usize = 2 * BLOCK;

/// A set of cells, with one bit for each.
#[derive(Default)]
pub(crate) struct Plane {
    padded: Vec<u64>,
}

impl Plane {
    pub(crate) fn empty(strips: Strips) -> Self {
        Self { padded: zeros(strips.word_count() + 2 * MARGIN) }
    }

    #[inline(always)]
    pub(crate) fn words(&self) -> &[u64] {
        &self.padded[MARGIN..]
    }

    #[inline(always)]
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.padded[MARGIN..]
    }

    #[inline(always)]
    pub(crate) fn contains(&self, Spot { word, cell }: Spot) -> bool {
        self.words()[word] & cell != 0
    }

    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, block: Block<S>, cells: Cells<S>) {
        cells.store_slice(&mut self.words_mut()[block.first..][..BLOCK]);
    }

    /// The cells of `block` that are in the set, and those whose neighbours are.
    #[inline(always)]
    pub(crate) fn around<S: Simd>(&self, block: Block<S>) -> Around<S> {
        let [above, here, below] = self.three_rows(block.simd, Some(block.first));
        let [left, right] = block.beside();
        let [above_left, left, _] = self.three_rows(block.simd, left);
        let [above_right, right, _] = self.three_rows(block.simd, right);
        Around {
            here,
            above,
            below,
            left: here << 1 | left >> 63,
            right: here >> 1 | right << 63,
            above_left: above << 1 | above_left >> 63,
            above_right: above >> 1 | above_right << 63,
        }
    }

    #[inline(always)]
    fn three_rows<S: Simd>(&self, simd: S, first: Option<usize>) -> [Cells<S>; 3] {
        let above = first.map_or(0, |first| MARGIN + first - 1);
        let words = &self.padded[above..above + BLOCK + 2];
        [
            Cells::from_slice(simd, &words[..BLOCK]),
            Cells::from_slice(simd, &words[1..][..BLOCK]),
            Cells::from_slice(simd, &words[2..]),
        ]
    }
}

/// For each cell of a block, whether a set holds the cell itself, the cell above it, and so on.
#[derive(Clone, Copy)]
pub(crate) struct Around<S: Simd> {
    pub(crate) here: Cells<S>,
    pub(crate) above: Cells<S>,
    pub(crate) below: Cells<S>,
    pub(crate) left: Cells<S>,
    pub(crate) right: Cells<S>,
    pub(crate) above_left: Cells<S>,
    pub(crate) above_right: Cells<S>,
}
