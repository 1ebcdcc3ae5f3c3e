//! A map while it is being read: rows of values go in, and cells or costs come out.
//!
//! Most rows have few values. So each is looked up once, and vector comparisons find all the cells
//! that hold it. Nothing is kept but two bits or a cost for a cell, and a bit for a place.

mod costs;
mod finish;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use jailbreak_core::Cell;
use jailbreak_core::unstable::{Vectors, Word, bits};

use super::census::{Census, Position};
use super::meanings::{Kind, Meaning, Meanings, Reason};
use super::pricing::Hooks;
use super::request::Request;
use super::store::Store;
use super::value::Value;
use crate::{Georeferencing, ReadError};

/// After so many searches that found next to nothing, the rest of a row is taken cell by cell.
const MAX_POOR_SEARCHES: usize = 4;

/// Parsing numbers is slow, so a table that will be refused is counted only up to so many cells.
const MAX_COUNTED_CELLS: usize = 1 << 22;

const CACHE_BITS: u32 = 8;

pub(super) struct Sheet {
    pub(super) meanings: Meanings,
    census: Census,
    pub(super) height: usize,
    pub(super) width: usize,
    /// The line of a text that the next row is on.
    pub(super) line: u64,
    /// The rows that come in are the map's columns.
    pub(super) is_transposed: bool,
    pub(super) title_lines: usize,
    pub(super) notes: Vec<String>,
    pub(super) georeferencing: Georeferencing,
    /// The cells, unless the goal keeps numbers.
    words: Vec<Word>,
    /// Otherwise those of the finished rows, and of the new one.
    store: Store,
    row: Vec<f64>,
    decoded: Vec<f64>,
    /// For each place, a bit for each cell, up to the last row that has a cell.
    planes: Vec<Vec<u64>>,
    cache: Vec<Option<(Value, Meaning)>>,
    scratch: Vec<u64>,
    vectors: Vectors,
    hooks: Hooks,
    /// As many as the header announces, or 0.
    expected_rows: usize,
}

/// Why a row is refused.
pub(super) struct Fault {
    pub(super) column: usize,
    pub(super) cause: String,
}

impl Sheet {
    pub(super) fn new(request: &Request, kind: Kind) -> Self {
        Self::rounding(request, kind, |number| number)
    }

    /// For a file whose numbers all went through `round`.
    pub(super) fn rounding(request: &Request, kind: Kind, round: fn(f64) -> f64) -> Self {
        let meanings = Meanings::new(request, kind, round);
        Self {
            planes: vec![Vec::new(); meanings.places.len()],
            meanings,
            census: Census::default(),
            height: 0,
            width: 0,
            line: 0,
            is_transposed: false,
            title_lines: 0,
            notes: Vec::new(),
            georeferencing: Georeferencing::default(),
            words: Vec::new(),
            store: Store::new(),
            row: Vec::new(),
            decoded: Vec::new(),
            cache: vec![None; 1 << CACHE_BITS],
            scratch: Vec::new(),
            vectors: request.vectors,
            hooks: request.legend.hooks.clone(),
            expected_rows: 0,
        }
    }

    /// Prepares for a size that a header announces, and that is within the limits.
    pub(super) fn expect(&mut self, [rows, width]: [usize; 2]) -> Result<(), ReadError> {
        self.expected_rows = rows;
        self.hooks
            .check_size
            .map_or(Ok(()), |check| check(rows, width))
            .map_err(ReadError::binary)?;
        if self.meanings.goal.keeps_numbers() {
            // With room for a border, which a search then adds in place.
            self.store.reserve((rows + 2) * (width + 2) + 64).map_err(ReadError::binary)?;
        }
        Ok(())
    }

    /// Whether a row of so many cells is as wide as those before it.
    pub(super) fn fits(&self, cells: usize) -> bool {
        self.height == 0 || cells == self.width
    }

    /// Adds a row that [`fits`](Self::fits).
    pub(super) fn push(&mut self, row: &[Value]) -> Result<(), Fault> {
        self.start_row(row.len())?;
        let are_costs = self.meanings.are_all_numbers_costs();
        for (column, &value) in row.iter().enumerate() {
            match value {
                Value::Number(cost @ 0.0..) if are_costs => self.row[column] = cost,
                _ => self.take(value, column, &[1 << (column % 64)])?,
            }
        }
        self.end_row()?;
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
        self.end_row()
    }

    fn start_row(&mut self, width: usize) -> Result<(), Fault> {
        assert!(self.fits(width));
        let goal = self.meanings.goal;
        goal.check_size(self.height + 1, width).map_err(|cause| Fault { column: 0, cause })?;
        self.width = width;
        if goal.keeps_numbers() {
            self.row.resize(width, 0.0);
        } else {
            self.words.resize((self.height + 1) * width.div_ceil(64), Word::default());
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), Fault> {
        if self.meanings.goal.keeps_numbers() {
            self.store.push(&self.row).map_err(|cause| Fault { column: 0, cause })?;
        }
        self.count_row();
        Ok(())
    }

    fn count_row(&mut self) {
        self.height += 1;
        if let (Some(watch), 1..) = (&self.hooks.watch, self.expected_rows) {
            watch(self.height, self.expected_rows);
        }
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
        if self.meanings.goal.keeps_numbers() {
            for (numbers, &cells) in self.row[column / 64 * 64..].chunks_mut(64).zip(cells) {
                bits(cells).for_each(|bit| numbers[bit as usize] = meaning.number);
            }
        } else {
            let [is_floor, is_door] = [Cell::Floor, Cell::Door].map(|it| meaning.cell == it);
            for (word, &cells) in self.words[start..].iter_mut().zip(cells) {
                word.floor |= if is_floor { cells } else { 0 };
                word.door |= if is_door { cells } else { 0 };
            }
        }
        if meaning.is_place {
            self.mark_places(value, start, cells);
        }
        if meaning.reason == Reason::Unnamed {
            let count = cells.iter().map(|cells| cells.count_ones()).sum();
            let value = self.meanings.comparable(value);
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
            if pattern.matches(self.meanings.comparable(value)) {
                plane.resize((self.height + 1) * self.width.div_ceil(64), 0);
                plane[start..].iter_mut().zip(cells).for_each(|(word, cells)| *word |= cells);
            }
        }
    }

    fn position(&self, column: usize) -> Position {
        let cell = if self.is_transposed { (column, self.height) } else { (self.height, column) };
        Position { cell, line: self.line }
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
