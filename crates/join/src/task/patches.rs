//! Takes one connected patch after another out of a set of cells, 64 cells at a time.

use crate::{Mask, Point};

pub(super) struct Patches {
    /// The cells that no flood has reached yet, laid out like the words of a grid.
    dry: Vec<u64>,
    per_row: usize,
    /// Words to go on in, each with the cells at which the flood comes into it.
    stack: Vec<(usize, u64)>,
}

impl Patches {
    pub(super) fn new(cells: &Mask) -> Self {
        let per_row = cells.shape().1.div_ceil(64);
        Self { dry: cells.words().to_vec(), per_row, stack: Vec::new() }
    }

    /// The first cell of `mask` that is still dry, from the word with the number `*word` on.
    pub(super) fn next_dry(&self, mask: &Mask, word: &mut usize) -> Option<Point> {
        let dry = |word: usize| mask.words()[word] & self.dry[word];
        *word = (*word..self.dry.len()).find(|&word| dry(word) != 0)?;
        Some(self.point(*word, dry(*word).trailing_zeros()))
    }

    /// Floods the patch of a cell. `each` is told the first cell of a word, and which of its cells
    /// have just become wet.
    pub(super) fn pour(&mut self, (row, column): Point, mut each: impl FnMut(Point, u64)) {
        self.stack.push((row * self.per_row + column / 64, 1 << (column % 64)));
        while let Some((word, inlets)) = self.stack.pop() {
            let wet = runs_through(self.dry[word], inlets);
            self.dry[word] &= !wet;
            let first = self.point(word, 0);
            each(first, wet);
            let (has_left, has_right) = (first.1 > 0, first.1 / 64 + 1 < self.per_row);
            let around = [
                (word.wrapping_sub(self.per_row), wet),
                (word + self.per_row, wet),
                (word.wrapping_sub(1), if has_left { wet << 63 } else { 0 }),
                (word + 1, if has_right { wet >> 63 } else { 0 }),
            ];
            for (next, inlets) in around {
                if self.dry.get(next).is_some_and(|dry| dry & inlets != 0) {
                    self.stack.push((next, inlets));
                }
            }
        }
    }

    fn point(&self, word: usize, bit: u32) -> Point {
        (word / self.per_row, word % self.per_row * 64 + bit as usize)
    }
}

/// The runs of ones in `cells` that hold one of `seeds`.
fn runs_through(cells: u64, seeds: u64) -> u64 {
    // Adding a seed carries to the upper end of its run.
    let upwards = |cells: u64, seeds: u64| (cells.wrapping_add(seeds) ^ cells) & cells | seeds;
    let seeds = seeds & cells;
    upwards(cells, seeds) | upwards(cells.reverse_bits(), seeds.reverse_bits()).reverse_bits()
}
