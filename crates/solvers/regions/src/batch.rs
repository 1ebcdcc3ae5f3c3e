//! Sets of cells in a *batch* of words, and a way to go through one without a branch.
//!
//! A loop over the cells of one word ends after a number of turns that no processor can predict.
//! So the word of each cell is listed first, and then one loop takes the cells of all words.
//!
//! ```text
//! word 0   . x . . x x . .
//! word 1   . . . . . . . .      the list: 0 0 0 2 2
//! word 2   x . . . . . x .
//! ```

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use jailbreak_core::unstable::bits;
use jailbreak_core::unstable::strips::{BLOCK, Cells, Spot};

/// The words of a batch. A byte can number them, and such a number needs no check of its bounds.
pub(crate) const BATCH: usize = 256;

/// Some cells of each word of a batch.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct CellSet(pub(crate) [u64; BATCH]);

impl CellSet {
    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, nth_block: usize, cells: Cells<S>) {
        cells.store_array(&mut self.0.as_chunks_mut().0[nth_block]);
    }

    #[inline(always)]
    pub(crate) fn contains(&self, Spot { word, cell }: Spot) -> bool {
        self.0[word] & cell != 0
    }
}

#[derive(Zeroable)]
pub(crate) struct CellList {
    /// The words in use, which are whole blocks. The last batch of a map may be short.
    pub(crate) word_count: usize,
    /// For each cell, the number of its word. There is room for one word too many.
    words: [u8; 64 * (BATCH + 1)],
}

impl CellList {
    /// The cells of `set`, word by word and from left to right.
    #[inline(always)]
    pub(crate) fn of<S: Simd>(
        &mut self,
        simd: S,
        set: &CellSet,
    ) -> impl ExactSizeIterator<Item = Spot> {
        let len = self.list_words(simd, set);
        let mut last_word = BATCH;
        let mut rest = 0;
        self.words[..len].iter().map(move |&word| {
            let word = usize::from(word);
            let cells = select_unpredictable(word == last_word, rest, set.0[word]);
            last_word = word;
            rest = cells & cells.wrapping_sub(1);
            Spot { word, cell: cells & cells.wrapping_neg() }
        })
    }

    /// Returns the length of the list.
    #[inline(always)]
    fn list_words<S: Simd>(&mut self, simd: S, set: &CellSet) -> usize {
        let mut len = 0;
        for (nth, words) in set.0[..self.word_count].chunks(64).enumerate() {
            let mut used = 0;
            for block in words.as_chunks::<BLOCK>().0.iter().rev() {
                used = used << BLOCK | Cells::load_array_ref(simd, block).simd_ne(0).to_bitmask();
            }
            for word in bits(used).map(|word| 64 * nth as u8 + word as u8) {
                // The next word writes over the copies that are too many.
                let count = set.0[usize::from(word)].count_ones() as usize;
                let room = &mut self.words[len % (64 * BATCH)..][..64];
                u8x32::splat(simd, word).store_slice(&mut room[..32]);
                if count > 32 {
                    u8x32::splat(simd, word).store_slice(&mut room[32..]);
                }
                len += count;
            }
        }
        len
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use jailbreak_core::unstable::Vectors;

    use super::*;

    #[test]
    fn a_list_has_each_cell_of_the_words_in_use_once_and_in_order() {
        let mixed = |word: u64| [0, 1 << 63, word.pow(7), !0, 0, !word][word as usize % 6];
        let mut list = bytemuck::zeroed_box::<CellList>();
        for set in [[0; BATCH], [!0; BATCH], std::array::from_fn(|word| mixed(word as u64))] {
            for word_count in [BATCH, BLOCK, 72] {
                list.word_count = word_count;
                let set = CellSet(set);
                let all = (0..64 * word_count as u32).map(Spot::numbered);
                let expected: Vec<_> = all.filter(|&spot| set.contains(spot)).collect();
                for vectors in Vectors::available() {
                    let listed: Vec<_> =
                        dispatch!(vectors.level(), simd => list.of(simd, &set).collect());
                    assert_eq!(listed, expected);
                }
            }
        }
    }
}
