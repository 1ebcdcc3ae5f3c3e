//! A set of cells that is read 512 at a time, from any of the four sides.
//!
//! A rule such as "a door with walls above and below" is then one line of bit operations:
//! `door & !(open.above(block) | open.below(block))`.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::{Grid, Word};

/// Eight words of a grid that follow each other. The last block runs past the end, into walls.
#[derive(Clone, Copy, Debug)]
pub struct Block<S> {
    /// The vector level.
    pub simd: S,
    /// The number of its first word.
    pub first: usize,
}

impl<S: Simd> Block<S> {
    /// How many words it has.
    pub const WORDS: usize = 8;

    /// The blocks that cover `grid`.
    #[inline(always)]
    pub fn all(simd: S, grid: &Grid) -> impl Iterator<Item = Self> + use<S> {
        (0..grid.words().len().div_ceil(Self::WORDS))
            .map(move |nth| Self { simd, first: nth * Self::WORDS })
    }
}

/// One bit for each cell of a grid, in the order of its words.
#[derive(Debug, Default)]
pub struct Plane {
    /// An empty row comes before the cells, and an empty row and block after them.
    padded: Vec<u64>,
    per_row: usize,
    count: usize,
}

impl Plane {
    /// Takes the shape of `grid`. What the cells hold is left to the caller.
    #[inline(always)]
    pub fn shape_like(&mut self, grid: &Grid) {
        let (per_row, count) = (grid.words_per_row(), grid.words().len());
        if (per_row, count) != (self.per_row, self.count) {
            self.padded.clear();
            self.padded.resize(count + 2 * per_row + 8, 0);
            (self.per_row, self.count) = (per_row, count);
        }
    }

    /// Takes the `cells` of each word of `grid`.
    #[inline(always)]
    pub fn load(&mut self, grid: &Grid, cells: impl Fn(Word) -> u64) {
        self.shape_like(grid);
        for (own, &word) in self.words_mut().iter_mut().zip(grid.words()) {
            *own = cells(word);
        }
    }

    /// The cells, word by word.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.padded[self.per_row..][..self.count]
    }

    /// The cells, word by word.
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.padded[self.per_row..][..self.count]
    }

    /// Replaces the cells of `block`. Past the end of the grid, `cells` must be empty.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, block: Block<S>, cells: u64x8<S>) {
        let first = block.first + self.per_row;
        cells.store_slice(&mut self.padded[first..first + Block::<S>::WORDS]);
    }

    /// The cells of `block` that are in the set.
    #[inline(always)]
    pub fn at<S: Simd>(&self, block: Block<S>) -> u64x8<S> {
        self.read(block, self.per_row)
    }

    /// The cells of `block` whose neighbour above is in the set.
    #[inline(always)]
    pub fn above<S: Simd>(&self, block: Block<S>) -> u64x8<S> {
        self.read(block, 0)
    }

    /// The cells of `block` whose neighbour below is in the set.
    #[inline(always)]
    pub fn below<S: Simd>(&self, block: Block<S>) -> u64x8<S> {
        self.read(block, 2 * self.per_row)
    }

    /// The cells of `block` whose left neighbour is in the set. Where a row fills its last word,
    /// the first column takes the end of the row above for its neighbour.
    #[inline(always)]
    pub fn left<S: Simd>(&self, block: Block<S>) -> u64x8<S> {
        self.at(block) << 1 | self.read(block, self.per_row - 1) >> 63
    }

    /// The mirror image of [`left`](Self::left).
    #[inline(always)]
    pub fn right<S: Simd>(&self, block: Block<S>) -> u64x8<S> {
        self.at(block) >> 1 | self.read(block, self.per_row + 1) << 63
    }

    #[inline(always)]
    fn read<S: Simd>(&self, block: Block<S>, offset: usize) -> u64x8<S> {
        let first = block.first + offset;
        u64x8::from_slice(block.simd, &self.padded[first..first + Block::<S>::WORDS])
    }
}
