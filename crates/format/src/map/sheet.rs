//! A map while it is being read: rows of values go in, and bit planes grow.
//!
//! Of 64 cells in a row, most are alike. So a value is looked up once, and all the cells that hold
//! it are found by one vector comparison. Nothing is kept but two bits a cell, and one for a place.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use jailbreak_core::internal::{Vectors, Word, check_size};
use jailbreak_core::{Cell, Grid, Mask};

use super::census::{Census, Position};
use super::meanings::{Kind, Meaning, Meanings, Reason};
use super::value::Value;
use super::{Legend, Map};
use crate::ReadError;

/// After so many values in 64 cells, they are likely all different, and are taken one by one.
const MAX_SEARCHES: usize = 8;

const CACHE_BITS: u32 = 8;

pub(super) struct Sheet {
    pub(super) meanings: Meanings,
    pub(super) census: Census,
    pub(super) height: usize,
    pub(super) width: usize,
    /// The line of a text that the next row is on.
    pub(super) line: u64,
    /// The rows that come in are the map's columns.
    pub(super) is_transposed: bool,
    words: Vec<Word>,
    /// For each place, a word for each of `words`, up to the last that has a cell.
    planes: Vec<Vec<u64>>,
    cache: Vec<Option<(Value, Meaning)>>,
    vectors: Vectors,
}

/// Why a row is refused.
pub(super) struct Fault {
    pub(super) column: usize,
    pub(super) cause: String,
}

impl Sheet {
    pub(super) fn new(legend: &Legend, kind: Kind) -> Self {
        Self::rounding(legend, kind, |number| number)
    }

    /// For a file whose numbers all went through `round`.
    pub(super) fn rounding(legend: &Legend, kind: Kind, round: fn(f64) -> f64) -> Self {
        let meanings = Meanings::new(legend, kind, round);
        Self {
            planes: vec![Vec::new(); meanings.places.len()],
            meanings,
            census: Census::default(),
            height: 0,
            width: 0,
            line: 0,
            is_transposed: false,
            words: Vec::new(),
            cache: vec![None; 1 << CACHE_BITS],
            vectors: legend.vectors.unwrap_or_else(Vectors::detect),
        }
    }

    /// Whether a row of so many cells is as wide as those before it.
    pub(super) fn fits(&self, cells: usize) -> bool {
        self.height == 0 || cells == self.width
    }

    /// Adds a row that [`fits`](Self::fits).
    pub(super) fn push(&mut self, row: &[Value]) -> Result<(), Fault> {
        self.push_groups(row.len(), &|column| row[column], &|column| {
            let piece = &row[column / 64 * 64..row.len().min(column / 64 * 64 + 64)];
            piece.iter().rfold(0, |cells, &value| cells << 1 | u64::from(value == row[column]))
        })
    }

    /// The same for cells of `N` bytes each, which vectors can compare.
    pub(super) fn push_bytes<const N: usize>(
        &mut self,
        row: &[[u8; N]],
        value_of: impl Fn([u8; N]) -> Value,
    ) -> Result<(), Fault> {
        let ((pieces, rest), level) = (row.as_chunks(), self.vectors.level());
        let mut last = [[0; N]; 64];
        last[..rest.len()].copy_from_slice(rest);
        self.push_groups(row.len(), &|column| value_of(row[column]), &|column| {
            find(level, pieces.get(column / 64).unwrap_or(&last), row[column])
        })
    }

    /// `alike` gives the cells that hold the same as a column, among the 64 of its word.
    fn push_groups(
        &mut self,
        width: usize,
        value_at: &dyn Fn(usize) -> Value,
        alike: &dyn Fn(usize) -> u64,
    ) -> Result<(), Fault> {
        assert!(self.fits(width));
        let too_large = |error| Fault { column: 0, cause: format!("{error}") };
        check_size(self.height + 1, width).map_err(too_large)?;
        for first in (0..width).step_by(64) {
            let mut left = u64::MAX >> 64_usize.saturating_sub(width - first);
            let (mut word, mut searches) = (Word::default(), 0);
            while left != 0 {
                let bit = left.trailing_zeros() as usize;
                let cells =
                    if searches < MAX_SEARCHES { alike(first + bit) & left } else { 1 << bit };
                let cell = self.take(value_at(first + bit), cells, first + bit)?;
                word.floor |= if cell == Cell::Floor { cells } else { 0 };
                word.door |= if cell == Cell::Door { cells } else { 0 };
                left &= !cells;
                searches += 1;
            }
            self.words.push(word);
        }
        (self.height, self.width) = (self.height + 1, width);
        Ok(())
    }

    /// Notes that the `cells` of the next word hold `value`, the first of them in `column`.
    #[inline(always)]
    fn take(&mut self, value: Value, cells: u64, column: usize) -> Result<Cell, Fault> {
        let hash = value.key().1.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS);
        let meaning = match self.cache[hash as usize] {
            Some((cached, meaning)) if cached == value => meaning,
            _ => self.look_up(value, hash as usize, column)?,
        };
        if meaning.is_place {
            self.mark_places(value, cells);
        }
        if meaning.reason == Reason::Unnamed {
            let first = self.position(column);
            let counted = self.census.count(&self.meanings, value, first, cells.count_ones());
            counted.map_err(|cause| Fault { column, cause })?;
        }
        Ok(meaning.cell)
    }

    fn look_up(&mut self, value: Value, slot: usize, column: usize) -> Result<Meaning, Fault> {
        let (meaning, cell) = (self.meanings.of(value), self.position(column).cell);
        let met = self.census.meet(&self.meanings, value, meaning, cell);
        met.map_err(|cause| Fault { column, cause })?;
        self.cache[slot] = Some((value, meaning));
        Ok(meaning)
    }

    fn mark_places(&mut self, value: Value, cells: u64) {
        for ((_, pattern), plane) in self.meanings.places.iter().zip(&mut self.planes) {
            if pattern.matches(value) {
                plane.resize(self.words.len() + 1, 0);
                plane[self.words.len()] |= cells;
            }
        }
    }

    fn position(&self, column: usize) -> Position {
        let cell = if self.is_transposed { (column, self.height) } else { (self.height, column) };
        Position { cell, line: self.line }
    }

    /// The map of one row or more.
    pub(super) fn finish(mut self) -> Result<Map, ReadError> {
        self.census.verdict(&self.meanings)?;
        if self.census.is_only_door_a_place() {
            for plane in &self.planes {
                for (word, &cells) in self.words.iter_mut().zip(plane) {
                    *word = Word { floor: word.floor & !cells, door: word.door | cells };
                }
            }
        }
        let planes = self.meanings.places.iter().zip(std::mem::take(&mut self.planes));
        let found = planes.filter(|(_, plane)| !plane.is_empty());
        let places: Vec<_> = found.map(|(&(label, _), plane)| (label, self.mask(plane))).collect();
        let notes = self.census.notes(&self.meanings, &places);
        let grid = Grid::from_words(self.height, self.width, self.words);
        Ok(Map {
            grid: if self.is_transposed { grid.transposed() } else { grid },
            places,
            kind: self.meanings.kind,
            title_lines: 0,
            notes,
            #[cfg(feature = "tiff")]
            georeferencing: Default::default(),
        })
    }

    fn mask(&self, mut plane: Vec<u64>) -> Mask {
        plane.resize(self.words.len(), 0);
        if !self.is_transposed {
            return Mask::from_words(self.height, self.width, plane);
        }
        let words = plane.into_iter().map(|floor| Word { floor, door: 0 }).collect();
        Mask::of(&Grid::from_words(self.height, self.width, words).transposed(), Cell::Floor)
    }
}

/// The cells of `piece` that equal `sample`.
#[inline(never)]
fn find<const N: usize>(level: Level, piece: &[[u8; N]; 64], sample: [u8; N]) -> u64 {
    dispatch!(level, simd => {
        let mut are_equal = [0; 64];
        for (is_equal, &own) in are_equal.iter_mut().zip(piece) {
            *is_equal = u8::from(own == sample);
        }
        u8x64::from_slice(simd, &are_equal).simd_eq(1).to_bitmask()
    })
}
