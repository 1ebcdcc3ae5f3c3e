//! Turns rows of text into bit planes: clean rows 64 bytes at a time, others cell by cell.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use jailbreak_core::unstable::{Rules, Vectors, Word, reserve};
use jailbreak_core::words::counted;
use jailbreak_core::{Cell, Grid, Point, Problem};

use crate::error::visible;
use crate::text::lines::{SLACK, end_mark};
use crate::text::squeeze::squeeze;
use crate::text::tidy;

/// The height of rows that no sides announce.
pub(crate) const UNKNOWN_HEIGHT: usize = usize::MAX;

/// The rows of one case, as far as they have been read. The memory in use grows only with them.
pub(crate) struct Rows {
    pub(crate) problem: Problem,
    pub(crate) height: usize,
    pub(crate) width: usize,
    pub(crate) done: usize,
    /// Those of the rows that are done, and perhaps room for more.
    words: Vec<Word>,
    pub(crate) prisoners: Prisoners,
    squeezed: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Prisoners {
    pub(crate) cells: [Point; 2],
    pub(crate) count: usize,
}

impl Prisoners {
    /// Whether there was room for one more.
    #[inline(always)]
    fn add(&mut self, cell: Point) -> bool {
        let Some(slot) = self.cells.get_mut(self.count) else { return false };
        *slot = cell;
        self.count += 1;
        true
    }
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
        let mut words = Vec::new();
        if height != UNKNOWN_HEIGHT {
            reserve(&mut words, height * width.div_ceil(64));
        }
        let prisoners = Prisoners::default();
        Self { problem, height, width, done: 0, words, prisoners, squeezed: Vec::new() }
    }

    pub(crate) fn into_grid(mut self) -> Grid {
        self.words.truncate(self.done * self.width.div_ceil(64));
        Grid::from_words(self.done, self.width, self.words)
    }

    /// Takes rows from the first `length` bytes of `window` for as long as they are exactly as the
    /// judge writes them, but for their line ends. Returns the bytes used.
    #[inline(always)]
    pub(crate) fn take_clean<S: Simd>(&mut self, simd: S, window: &[u8], length: usize) -> usize {
        let rules = self.problem.rules();
        let width = self.width;
        let per_row = width.div_ceil(64);
        let rows = (length / (width + 1)).min(self.height - self.done);
        let last_cells = !0 >> (64 * per_row - width);
        self.make_room(rows);
        let room = &mut self.words[self.done * per_row..][..rows * per_row];
        let mut used = 0;
        for words in room.chunks_exact_mut(per_row) {
            let mark = match window[..length].get(used + width..) {
                Some([b'\n', ..]) => 1,
                // The LF of a CR may be yet to come.
                Some([b'\r']) | None => break,
                Some(rest) => match end_mark(rest) {
                    Some(mark) => mark,
                    None => break,
                },
            };
            let row = &window[used..used + 64 * per_row];
            let prisoners_before = self.prisoners.count;
            for (nth, (word, bytes)) in words.iter_mut().zip(row.as_chunks().0).enumerate() {
                let cells = if nth + 1 == per_row { last_cells } else { !0 };
                let mut others;
                (*word, others) = classify(simd, rules, bytes, cells);
                while others != 0 {
                    std::hint::cold_path();
                    let bit = others.trailing_zeros() as usize;
                    if Some(bytes[bit]) != rules.prisoner
                        || !self.prisoners.add((self.done, 64 * nth + bit))
                    {
                        self.prisoners.count = prisoners_before;
                        return used;
                    }
                    word.floor |= 1 << bit;
                    others &= others - 1;
                }
            }
            self.done += 1;
            used += width + mark;
        }
        used
    }

    /// Sees to it that there are words for so many more rows.
    fn make_room(&mut self, rows: usize) {
        let len = (self.done + rows) * self.width.div_ceil(64);
        self.words.resize(self.words.len().max(len), Word::default());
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
        let per_row = self.width.div_ceil(64);
        let first_word = self.done * per_row;
        self.make_room(1);
        self.words[first_word..][..per_row].fill(Word::default());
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
            if byte == rules.prisoner && !self.prisoners.add((self.done, column)) {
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
}

/// The floor and the doors among these `cells` of `bytes`, and the cells that are none of the three kinds.
#[inline(always)]
fn classify<S: Simd>(simd: S, rules: &Rules, bytes: &[u8; 64], cells: u64) -> (Word, u64) {
    let bytes = u8x64::load_array_ref(simd, bytes);
    let floor = bytes.simd_eq(rules.floor).to_bitmask() & cells;
    let door = bytes.simd_eq(rules.door).to_bitmask() & cells;
    let walls = bytes.simd_eq(rules.wall.unwrap_or(rules.door)).to_bitmask();
    (Word { floor, door }, cells & !(floor | door | walls))
}

pub(crate) fn unknown_cell(problem: Problem, character: char) -> String {
    format!("unknown cell '{}': {}", visible(character), problem.rules().legend)
}
