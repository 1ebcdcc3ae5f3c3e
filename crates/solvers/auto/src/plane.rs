//! A set of cells that is read 512 at a time, from any of the four sides.
//!
//! A rule such as "a door with walls above and below" is then one line of bit operations:
//! `door & !(open.above(block) | open.below(block))`.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use jailbreak_core::Grid;
use jailbreak_core::unstable::Word;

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
        Self::covering(simd, grid.words().len())
    }

    /// The blocks that cover so many words.
    #[inline(always)]
    pub fn covering(simd: S, words: usize) -> impl Iterator<Item = Self> + use<S> {
        (0..words.div_ceil(Self::WORDS)).map(move |nth| Self { simd, first: nth * Self::WORDS })
    }
}

/// One bit for each cell of a grid, in the order of its words.
#[derive(Debug, Default)]
pub struct Plane {
    /// A row comes before the cells, and a row and a block after them. Off the grid, they are empty.
    padded: Vec<u64>,
    per_row: usize,
    count: usize,
}

impl Plane {
    /// Takes the shape of `grid`. What the cells hold is left to the caller.
    #[inline(always)]
    pub fn shape_like(&mut self, grid: &Grid) {
        self.shape(grid.words_per_row(), grid.words().len());
    }

    #[inline(always)]
    fn shape(&mut self, per_row: usize, count: usize) {
        if (per_row, count) != (self.per_row, self.count) {
            self.padded.clear();
            self.padded.resize(count + 2 * per_row + 8, 0);
            (self.per_row, self.count) = (per_row, count);
        }
    }

    /// Takes the `cells` of each word of `grid`.
    #[inline(always)]
    pub fn load(&mut self, grid: &Grid, cells: impl Fn(Word) -> u64) {
        self.load_part(grid, 0..grid.words().len(), cells);
    }

    /// Takes only the words in `part`, and their neighbours. Blocks then count from its start.
    #[inline(always)]
    pub fn load_part(&mut self, grid: &Grid, part: Range<usize>, cells: impl Fn(Word) -> u64) {
        let (words, per_row) = (grid.words(), grid.words_per_row());
        self.shape(per_row, part.len());
        let above = per_row.min(part.start);
        let words = &words[part.start - above..words.len().min(part.end + per_row)];
        let (before, rest) = self.padded.split_at_mut(per_row - above);
        let (own, after) = rest.split_at_mut(words.len());
        before.fill(0);
        own.iter_mut().zip(words).for_each(|(own, &word)| *own = cells(word));
        after.fill(0);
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
