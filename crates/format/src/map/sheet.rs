//! A map while it is being read: rows of characters go in, and bit planes grow.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use jailbreak_core::internal::{Vectors, Word};
use jailbreak_core::{Cell, Grid};

use super::legend::Alphabet;
use super::{Format, Map};

/// The cells that hold one character: the index of each word that has any, and their bits.
pub(super) type Holders = Vec<(usize, u64)>;

pub(super) struct Sheet {
    pub(super) alphabet: Alphabet,
    pub(super) height: usize,
    /// Of the latest row. The caller sees to it that all rows are as wide.
    pub(super) width: usize,
    words: Vec<Word>,
    /// For each symbol of the alphabet. It stays empty for one that is no place.
    holders: Vec<Holders>,
    vectors: Vectors,
}

impl Sheet {
    pub(super) fn new(alphabet: Alphabet, vectors: Vectors) -> Self {
        let holders = vec![Vec::new(); alphabet.0.len()];
        Self { alphabet, height: 0, width: 0, words: Vec::new(), holders, vectors }
    }

    /// Adds a row of ASCII characters. If one is not in the alphabet, it adds nothing and
    /// returns that one's column.
    pub(super) fn push_ascii(&mut self, row: &[u8]) -> Result<(), usize> {
        let before = self.words.len();
        let pushed = dispatch!(self.vectors.level(), simd => self.push_words(simd, row));
        match pushed {
            Ok(()) => (self.height, self.width) = (self.height + 1, row.len()),
            Err(_) => {
                self.words.truncate(before);
                for holders in &mut self.holders {
                    holders.truncate(holders.partition_point(|&(word, _)| word < before));
                }
            }
        }
        pushed
    }

    #[inline(always)]
    fn push_words<S: Simd>(&mut self, simd: S, row: &[u8]) -> Result<(), usize> {
        for (nth, piece) in row.chunks(64).enumerate() {
            let bytes = if piece.len() == 64 {
                u8x64::from_slice(simd, piece)
            } else {
                // No ASCII character matches the padding.
                let mut padded = [0xff; 64];
                padded[..piece.len()].copy_from_slice(piece);
                u8x64::from_slice(simd, &padded)
            };
            let (mut word, mut unknown) = (Word::default(), !0_u64 >> (64 - piece.len()));
            for (symbol, holders) in self.alphabet.0.iter().zip(&mut self.holders) {
                if unknown != 0 && symbol.character.is_ascii() {
                    let cells = bytes.simd_eq(symbol.character as u8).to_bitmask();
                    mark(&mut word, symbol.cell, cells);
                    if symbol.is_place && cells != 0 {
                        holders.push((self.words.len(), cells));
                    }
                    unknown &= !cells;
                }
            }
            if unknown != 0 {
                return Err(64 * nth + unknown.trailing_zeros() as usize);
            }
            self.words.push(word);
        }
        Ok(())
    }

    /// Adds a row of positions in the alphabet.
    pub(super) fn push_symbols(&mut self, row: &[usize]) {
        for piece in row.chunks(64) {
            let mut word = Word::default();
            for (bit, &position) in piece.iter().enumerate() {
                let symbol = &self.alphabet.0[position];
                mark(&mut word, symbol.cell, 1 << bit);
                if symbol.is_place {
                    self.holders[position].push((self.words.len(), 1 << bit));
                }
            }
            self.words.push(word);
        }
        (self.height, self.width) = (self.height + 1, row.len());
    }

    pub(super) fn into_map(self, format: Format) -> Map {
        let grid = Grid::from_words(self.height, self.width, self.words);
        let characters = self.alphabet.0.iter().map(|symbol| symbol.character);
        Map { grid, places: characters.zip(self.holders).collect(), title_lines: 0, format }
    }
}

#[inline(always)]
fn mark(word: &mut Word, cell: Cell, cells: u64) {
    word.floor |= if cell == Cell::Floor { cells } else { 0 };
    word.door |= if cell == Cell::Door { cells } else { 0 };
}
