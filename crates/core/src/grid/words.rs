//! The memory layout of a grid, which only this workspace's crates may rely on.

use crate::vectors::Vectors;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::{Cell, Grid, Stamp, Stamper};

/// 64 cells of a row, the leftmost in bit 0. A wall, like a bit past the row's end, is in neither plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word {
    /// The cells that cost 0.
    pub floor: u64,
    /// The cells that cost 1.
    pub door: u64,
}

impl Word {
    /// The cells that can be entered.
    #[inline(always)]
    pub fn open(self) -> u64 {
        self.floor | self.door
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn bits(mut word: u64) -> impl Iterator<Item = u32> {
    (0..word.count_ones()).map(move |_| {
        let bit = word.trailing_zeros() % 64;
        word &= word - 1;
        bit
    })
}

/// Appends the words of one row.
pub(super) fn pack(row: &[Cell], words: &mut Vec<Word>) {
    dispatch!(Vectors::detect().level(), simd => for cells in row.chunks(64) {
        let mut bytes = [Cell::Wall as u8; 64];
        bytes.iter_mut().zip(cells).for_each(|(byte, &cell)| *byte = cell as u8);
        let bytes = u8x64::from_slice(simd, &bytes);
        words.push(Word {
            floor: bytes.simd_eq(Cell::Floor as u8).to_bitmask(),
            door: bytes.simd_eq(Cell::Door as u8).to_bitmask(),
        });
    });
}

#[doc(hidden)]
impl Grid {
    /// Takes whole rows of words, for sides that passed [`check_size`](super::check_size).
    pub fn from_words(height: usize, width: usize, words: Vec<Word>) -> Self {
        assert_eq!(words.len(), height * width.div_ceil(64));
        Self { height, width, words, stamper: Stamper::new() }
    }

    #[inline]
    pub fn stamp(&self) -> Stamp {
        self.stamper.stamp()
    }

    #[inline]
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    #[inline]
    pub fn words_per_row(&self) -> usize {
        self.width.div_ceil(64)
    }

    #[inline]
    pub fn rows(&self) -> std::slice::ChunksExact<'_, Word> {
        self.words.chunks_exact(self.words_per_row())
    }

    /// A copy with a ring of floor round it, so that every cell moves one down and one right.
    pub fn ringed(&self) -> Self {
        let (height, width) = (self.height + 2, self.width + 2);
        let mut words = Vec::with_capacity(height * width.div_ceil(64));
        let floor_row = vec![Cell::Floor; width];
        pack(&floor_row, &mut words);
        for row in self.rows() {
            let mut before = Word { floor: 1 << 63, door: 0 };
            for index in 0..width.div_ceil(64) {
                let word = row.get(index).copied().unwrap_or_default();
                let right_edge = u64::from(index == (width - 1) / 64) << ((width - 1) % 64);
                words.push(Word {
                    floor: word.floor << 1 | before.floor >> 63 | right_edge,
                    door: word.door << 1 | before.door >> 63,
                });
                before = word;
            }
        }
        pack(&floor_row, &mut words);
        Self::from_words(height, width, words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(height: usize, width: usize) -> Grid {
        let cells = [Cell::Floor, Cell::Door, Cell::Wall];
        Grid::from_fn(height, width, |(row, column)| cells[(row + column * column / 3) % 3])
            .unwrap()
    }

    #[test]
    fn a_ring_is_floor_all_round_at_every_width() {
        for width in [1, 2, 61, 62, 63, 64, 65, 126, 127, 128] {
            let grid = pattern(3, width);
            let expected = Grid::from_fn(5, width + 2, |(row, column)| {
                grid.get((row.wrapping_sub(1), column.wrapping_sub(1))).unwrap_or(Cell::Floor)
            });
            assert_eq!(grid.ringed(), expected.unwrap());
        }
    }
}
