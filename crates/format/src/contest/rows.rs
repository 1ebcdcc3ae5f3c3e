//! Turns rows of text into bit planes: clean rows 64 bytes at a time, others cell by cell.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use jailbreak_core::unstable::{Rules, Vectors, Word};
use jailbreak_core::words::counted;
use jailbreak_core::{Cell, Point, Problem};

use crate::error::visible;
use crate::text::lines::{SLACK, end_mark};
use crate::text::squeeze::squeeze;
use crate::text::tidy;

/// The rows of one case, as far as they have been read. Memory grows only with them.
pub(crate) struct Rows {
    pub(crate) problem: Problem,
    pub(crate) height: usize,
    pub(crate) width: usize,
    pub(crate) done: usize,
    pub(crate) words: Vec<Word>,
    pub(crate) prisoners: [Point; 2],
    pub(crate) prisoner_count: usize,
    squeezed: Vec<u8>,
}

/// Why a line is not the next row.
pub(crate) enum Fault {
    /// The line has this many cells.
    Length(usize),
    /// The character at this byte is wrong, for this reason.
    At(usize, String),
}

impl Rows {
    pub(crate) fn new(problem: Problem, height: usize, width: usize) -> Self {
        let words = Vec::with_capacity(height.saturating_mul(width.div_ceil(64)).min(1024));
        Self {
            problem,
            height,
            width,
            done: 0,
            words,
            prisoners: [(0, 0); 2],
            prisoner_count: 0,
            squeezed: Vec::new(),
        }
    }

    /// Takes rows from the first `length` bytes of `window` for as long as they are exactly as the
    /// judge writes them, but for their line ends. Returns the bytes used.
    #[inline(always)]
    pub(crate) fn take_clean<S: Simd>(&mut self, simd: S, window: &[u8], length: usize) -> usize {
        let &Rules { floor, door, wall, prisoner, .. } = self.problem.rules();
        let wall = wall.unwrap_or(door);
        let (width, mut used) = (self.width, 0);
        while self.done < self.height && used + width < length {
            let row = &window[used..];
            let mark = match row[width] {
                b'\n' => 1,
                // The LF of a CR may be yet to come.
                b'\r' if used + width + 1 == length => break,
                _ => match end_mark(&row[width..length - used]) {
                    Some(mark) => mark,
                    None => break,
                },
            };
            let before = (self.words.len(), self.prisoner_count);
            let mut column = 0;
            while column < width {
                let bytes = u8x64::from_slice(simd, &row[column..column + 64]);
                let cells = !0 >> 64_usize.saturating_sub(width - column);
                let mut word = Word {
                    floor: bytes.simd_eq(floor).to_bitmask() & cells,
                    door: bytes.simd_eq(door).to_bitmask() & cells,
                };
                let mut others = cells & !(word.open() | bytes.simd_eq(wall).to_bitmask());
                while others != 0 {
                    let bit = others.trailing_zeros() as usize;
                    if Some(row[column + bit]) != prisoner || !self.add_prisoner(column + bit) {
                        self.words.truncate(before.0);
                        self.prisoner_count = before.1;
                        return used;
                    }
                    word.floor |= 1 << bit;
                    others &= others - 1;
                }
                self.words.push(word);
                column += 64;
            }
            self.done += 1;
            used += width + mark;
        }
        used
    }

    /// Takes any line that tidies into a row.
    pub(crate) fn take(&mut self, vectors: Vectors, line: &[u8]) -> Result<(), Fault> {
        if self.take_evenly_spaced(vectors, line) { Ok(()) } else { self.take_untidy(line) }
    }

    /// Without its gaps, such a line is a clean row.
    fn take_evenly_spaced(&mut self, vectors: Vectors, line: &[u8]) -> bool {
        let (mut row, done) = (std::mem::take(&mut self.squeezed), self.done);
        if squeeze(line, &mut row).is_some() && row.len() == self.width {
            row.resize(self.width + SLACK, b'\n');
            dispatch!(vectors.level(), simd => self.take_clean(simd, &row, self.width + 1));
        }
        self.squeezed = row;
        self.done > done
    }

    fn take_untidy(&mut self, line: &[u8]) -> Result<(), Fault> {
        let rules = self.problem.rules();
        let first_word = self.words.len();
        self.words.resize(first_word + self.width.div_ceil(64), Word::default());
        let (mut column, mut after_gap) = (0, false);
        // Where the first two cells with a gap between them are, and the first two with none.
        let (mut apart, mut joined) = (None, None);
        for (offset, character) in tidy::characters(line) {
            if character == ' ' {
                after_gap = true;
                continue;
            }
            let byte = u8::try_from(character).ok();
            let Some(cell) = byte.and_then(|byte| rules.cell(byte)) else {
                return Err(Fault::At(offset, unknown_cell(self.problem, character)));
            };
            if byte == rules.prisoner && !self.add_prisoner(column) {
                let cause = "a third prisoner: a case has exactly two prisoners";
                return Err(Fault::At(offset, cause.to_owned()));
            }
            if column < self.width {
                let word = &mut self.words[first_word + column / 64];
                word.floor |= u64::from(cell == Cell::Floor) << (column % 64);
                word.door |= u64::from(cell == Cell::Door) << (column % 64);
            }
            if column > 0 {
                if after_gap { &mut apart } else { &mut joined }.get_or_insert(offset);
            }
            (column, after_gap) = (column + 1, false);
        }
        if column < self.width
            && let Some(fault) = self.gap_for_cell(line, column, apart.and(joined).is_some())
        {
            return Err(fault);
        }
        if column != self.width {
            return Err(Fault::Length(column));
        }
        if let (true, Some(_), Some(offset)) = (rules.floor.is_ascii_digit(), apart, joined) {
            let cause = "a number of several digits among separated cells: each must be 0 or 1";
            return Err(Fault::At(offset, cause.to_owned()));
        }
        self.done += 1;
        Ok(())
    }

    /// Points at a gap that was meant as a cell, in a row of too few `cells`.
    fn gap_for_cell(&self, line: &[u8], cells: usize, is_uneven: bool) -> Option<Fault> {
        let is_gap = |&(_, character): &(usize, char)| character == ' ';
        let mut characters = tidy::characters(line);
        let (offset, _) = if tidy::characters(line).count() == self.width {
            characters.find(is_gap)?
        } else {
            characters.skip_while(is_gap).find(is_gap).filter(|_| is_uneven)?
        };
        let gap = match tidy::decoded(&line[offset..]).next()?.1 {
            ' ' => "space".to_owned(),
            other => format!("'{}'", visible(other)),
        };
        let (cells, legend) = (counted(cells, "cell"), self.problem.rules().legend);
        let cause = format!(
            "the row is too short: it has {cells}, not {}, since the {gap} is no cell; {legend}",
            self.width
        );
        Some(Fault::At(offset, cause))
    }

    #[inline(always)]
    fn add_prisoner(&mut self, column: usize) -> bool {
        let Some(slot) = self.prisoners.get_mut(self.prisoner_count) else { return false };
        *slot = (self.done, column);
        self.prisoner_count += 1;
        true
    }
}

pub(crate) fn unknown_cell(problem: Problem, character: char) -> String {
    format!("unknown cell '{}': {}", visible(character), problem.rules().legend)
}
