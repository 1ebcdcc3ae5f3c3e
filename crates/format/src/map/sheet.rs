//! A map while it is being read: rows of values go in, and bit planes grow.
//!
//! Most rows have few values. So each is looked up once, and vector comparisons find all the cells
//! that hold it. Nothing is kept but two bits a cell, and one for a place.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use jailbreak_core::unstable::{Vectors, Word, bits, check_size};
use jailbreak_core::{Cell, Grid, Mask};

use super::census::{Census, Position};
use super::meanings::{Kind, Meaning, Meanings, Reason};
use super::value::Value;
use super::{Legend, Map};
use crate::ReadError;

/// After so many searches that found next to nothing, the rest of a row is taken cell by cell.
const MAX_POOR_SEARCHES: usize = 4;

/// Parsing numbers is slow, so a table that will be refused is counted only up to so many cells.
const MAX_COUNTED_CELLS: usize = 1 << 22;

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
    /// For each place, a word for each of `words`, up to the last row that has a cell.
    planes: Vec<Vec<u64>>,
    cache: Vec<Option<(Value, Meaning)>>,
    scratch: Vec<u64>,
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
            scratch: Vec::new(),
            vectors: legend.vectors.unwrap_or_else(Vectors::detect),
        }
    }

    /// Whether a row of so many cells is as wide as those before it.
    pub(super) fn fits(&self, cells: usize) -> bool {
        self.height == 0 || cells == self.width
    }

    /// Adds a row that [`fits`](Self::fits).
    pub(super) fn push(&mut self, row: &[Value]) -> Result<(), Fault> {
        self.start_row(row.len())?;
        for (column, &value) in row.iter().enumerate() {
            self.take(value, column, &[1 << (column % 64)])?;
        }
        self.height += 1;
        if self.height * self.width > MAX_COUNTED_CELLS {
            let refusal = self.census.early_verdict(&self.meanings, self.height);
            refusal.map_err(|cause| Fault { column: 0, cause })?;
        }
        Ok(())
    }

    /// The same for cells of `N` bytes each, which vectors can compare.
    pub(super) fn push_bytes<const N: usize>(
        &mut self,
        row: &[[u8; N]],
        value_of: impl Fn([u8; N]) -> Value,
    ) -> Result<(), Fault> {
        let level = self.vectors.level();
        self.push_by_search(row.len(), &|column| value_of(row[column]), &|column, found| {
            find(level, &row[column / 64 * 64..], row[column], found);
        })
    }

    /// `search` finds the cells that hold the same as a column, from the word of that column on.
    fn push_by_search(
        &mut self,
        width: usize,
        value_at: &dyn Fn(usize) -> Value,
        search: &dyn Fn(usize, &mut [u64]),
    ) -> Result<(), Fault> {
        self.start_row(width)?;
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.resize(2 * width.div_ceil(64), 0);
        let (left, found) = scratch.split_at_mut(width.div_ceil(64));
        left.fill(u64::MAX);
        left[left.len() - 1] >>= 64 * left.len() - width;
        let mut poor_searches = 0;
        for index in 0..left.len() {
            while left[index] != 0 && poor_searches < MAX_POOR_SEARCHES {
                let column = 64 * index + left[index].trailing_zeros() as usize;
                let found = &mut found[index..];
                search(column, found);
                let mut words_with_any = 0;
                for (found, left) in found.iter_mut().zip(&mut left[index..]) {
                    *found &= *left;
                    *left &= !*found;
                    words_with_any += usize::from(*found != 0);
                }
                poor_searches += usize::from(2 * words_with_any < found.len());
                self.take(value_at(column), column, found)?;
            }
            for bit in bits(left[index]) {
                let column = 64 * index + bit as usize;
                self.take(value_at(column), column, &[1 << bit])?;
            }
        }
        self.scratch = scratch;
        self.height += 1;
        Ok(())
    }

    fn start_row(&mut self, width: usize) -> Result<(), Fault> {
        assert!(self.fits(width));
        let too_large = |error| Fault { column: 0, cause: format!("{error}") };
        check_size(self.height + 1, width).map_err(too_large)?;
        self.width = width;
        self.words.resize((self.height + 1) * width.div_ceil(64), Word::default());
        Ok(())
    }

    /// Gives `value` to some `cells` of the new row. They start in the word of `column`, the first.
    #[inline(always)]
    fn take(&mut self, value: Value, column: usize, cells: &[u64]) -> Result<(), Fault> {
        let hash = value.key().1.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS);
        let meaning = match self.cache[hash as usize] {
            Some((cached, meaning)) if cached == value => meaning,
            _ => self.look_up(value, hash as usize, column)?,
        };
        let start = self.height * self.width.div_ceil(64) + column / 64;
        let [is_floor, is_door] = [Cell::Floor, Cell::Door].map(|it| meaning.cell == it);
        for (word, &cells) in self.words[start..].iter_mut().zip(cells) {
            word.floor |= if is_floor { cells } else { 0 };
            word.door |= if is_door { cells } else { 0 };
        }
        if meaning.is_place {
            self.mark_places(value, start, cells);
        }
        if meaning.reason == Reason::Unnamed {
            let count = cells.iter().map(|cells| cells.count_ones()).sum();
            let counted = self.census.count(&self.meanings, value, self.position(column), count);
            counted.map_err(|cause| Fault { column, cause })?;
        }
        Ok(())
    }

    fn look_up(&mut self, value: Value, slot: usize, column: usize) -> Result<Meaning, Fault> {
        let (meaning, cell) = (self.meanings.of(value), self.position(column).cell);
        let met = self.census.meet(&self.meanings, value, meaning, cell);
        met.map_err(|cause| Fault { column, cause })?;
        self.cache[slot] = Some((value, meaning));
        Ok(meaning)
    }

    fn mark_places(&mut self, value: Value, start: usize, cells: &[u64]) {
        for ((_, pattern), plane) in self.meanings.places.iter().zip(&mut self.planes) {
            if pattern.matches(value) {
                plane.resize(self.words.len(), 0);
                plane[start..].iter_mut().zip(cells).for_each(|(word, cells)| *word |= cells);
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

/// Marks the cells of `row` that equal `sample`, and perhaps some past its end.
#[inline(never)]
fn find<const N: usize>(level: Level, row: &[[u8; N]], sample: [u8; N], found: &mut [u64]) {
    let (pieces, rest) = row.as_chunks::<64>();
    let mut last = [[0; N]; 64];
    last[..rest.len()].copy_from_slice(rest);
    dispatch!(level, simd => for (index, found) in found.iter_mut().enumerate() {
        let mut are_equal = [0; 64];
        for (is_equal, &own) in are_equal.iter_mut().zip(pieces.get(index).unwrap_or(&last)) {
            *is_equal = u8::from(own == sample);
        }
        *found = u8x64::from_slice(simd, &are_equal).simd_eq(1).to_bitmask();
    });
}
