//! Sets of cells in a *batch* of words, and two ways to go through such a set.
//!
//! A loop over the cells of one word ends after a number of turns that no processor can predict.
//! So the cells of a large set are listed first, and one loop without a branch takes them all.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use jailbreak_core::unstable::bits;

use crate::formulas::each_cell;
use jailbreak_core::unstable::strips::Cells;
use jailbreak_core::unstable::strips::{BLOCK, Spot};

/// The most words of a batch. A byte can number them, and so needs no check of its bounds.
pub(crate) const BATCH: usize = 256;

/// Some cells of each word of a batch.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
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

    /// Visits the cells in the first `len` words. That is quick if most words have none.
    #[inline(always)]
    pub(crate) fn each_of_few<S: Simd>(&self, simd: S, len: usize, mut visit: impl FnMut(Spot)) {
        for (nth, words) in self.0[..len].chunks(64).enumerate() {
            let mut used = 0;
            for block in words.as_chunks::<BLOCK>().0.iter().rev() {
                used = used << BLOCK | Cells::load_array_ref(simd, block).simd_ne(0).to_bitmask();
            }
            for word in bits(used).map(|word| (64 * nth + word as usize) % BATCH) {
                for cell in each_cell(self.0[word]) {
                    visit(Spot { word, cell });
                }
            }
        }
    }
}

/// For each cell of a set, the number of its word. There is room for one word too many.
#[derive(Zeroable)]
pub(crate) struct CellList([u8; 64 * (BATCH + 1)]);

impl CellList {
    /// The cells in the first `len` words of `set`. `note` gets each word and the cells before it.
    #[inline(always)]
    pub(crate) fn of<S: Simd>(
        &mut self,
        simd: S,
        set: &CellSet,
        len: usize,
        mut note: impl FnMut(usize, usize),
    ) -> impl ExactSizeIterator<Item = Spot> {
        let mut count = 0;
        let mut copies = u8x32::splat(simd, 0);
        for (word, cells) in set.0[..len].iter().enumerate() {
            // The next word writes over the copies that are too many.
            let room = &mut self.0[count % (64 * BATCH)..][..64];
            copies.store_slice(&mut room[..32]);
            if cells.count_ones() > 32 {
                copies.store_slice(&mut room[32..]);
            }
            note(word, count);
            count += cells.count_ones() as usize;
            copies += 1;
        }

        let mut last_word = BATCH;
        let mut rest = 0;
        self.0[..count].iter().map(
            #[inline(always)]
            move |&word| {
                let word = usize::from(word);
                let cells = select_unpredictable(word == last_word, rest, set.0[word]);
                last_word = word;
                rest = cells & cells.wrapping_sub(1);
                Spot { word, cell: cells & cells.wrapping_neg() }
            },
        )
    }
}
