//! Takes one connected patch after another out of a set of cells, 64 cells at a time.

use jailbreak_core::{Mask, Point};

pub(crate) struct Patches {
    /// The cells that no flood has reached yet, laid out like the words of a grid.
    unreached: Vec<u64>,
    per_row: usize,
    /// Words to go on in, each with the cells at which the flood comes into it.
    stack: Vec<(usize, u64)>,
}

impl Patches {
    pub(crate) fn new(cells: &Mask) -> Self {
        let per_row = cells.shape().1.div_ceil(64);
        Self { unreached: cells.words().to_vec(), per_row, stack: Vec::new() }
    }

    /// The first cell of `mask` that no flood has reached, from the word with the number `*word` on.
    pub(crate) fn next_unreached(&self, mask: &Mask, word: &mut usize) -> Option<Point> {
        let left = |word: usize| mask.words()[word] & self.unreached[word];
        *word = (*word..self.unreached.len()).find(|&word| left(word) != 0)?;
        Some(self.point(*word, left(*word).trailing_zeros()))
    }

    /// For each patch that holds cells of `mask`, the first of those.
    pub(crate) fn first_of_each(mut self, mask: &Mask) -> Mask {
        let (height, width) = mask.shape();
        let mut firsts = Mask::from_words(height, width, vec![0; self.unreached.len()]);
        let mut word = 0;
        while let Some(first) = self.next_unreached(mask, &mut word) {
            firsts.insert(first);
            self.flood(first, |_, _| {});
        }
        firsts
    }

    /// Floods the patch of a cell. `each` is told the first cell of a word, and which of its cells
    /// have just been reached.
    pub(crate) fn flood(&mut self, (row, column): Point, mut each: impl FnMut(Point, u64)) {
        self.stack.push((row * self.per_row + column / 64, 1 << (column % 64)));
        while let Some((word, seeds)) = self.stack.pop() {
            let reached = runs_through(self.unreached[word], seeds);
            self.unreached[word] &= !reached;
            let first = self.point(word, 0);
            each(first, reached);
            let has_left = first.1 > 0;
            let has_right = first.1 / 64 + 1 < self.per_row;
            let around = [
                (word.wrapping_sub(self.per_row), reached),
                (word + self.per_row, reached),
                (word.wrapping_sub(1), if has_left { reached << 63 } else { 0 }),
                (word + 1, if has_right { reached >> 63 } else { 0 }),
            ];
            for (next, seeds) in around {
                if self.unreached.get(next).is_some_and(|left| left & seeds != 0) {
                    self.stack.push((next, seeds));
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
