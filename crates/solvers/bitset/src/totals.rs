//! A sum of three levels for each cell of some tiles.
//!
//! A level is added up in two digits of 14 bits, so that a sum of three digits fits 16. Few maps
//! need the high digit, and the others take half the memory.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x16, u32x16};
use jailbreak_core::unstable::square::{Cells, SIDE, Square, rows_of};
use jailbreak_core::unstable::{Zeroed, bits, prefetch};

const DIGIT_BITS: u32 = 14;

/// For each row of a tile, a digit for each of its cells.
type Page = [Square; SIDE];

#[derive(Default)]
pub(crate) struct Totals {
    low: Digits,
    high: Digits,
}

impl Totals {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        for digits in [&mut self.low, &mut self.high] {
            digits.slots.clear();
            digits.used = 0;
        }
    }

    /// Adds `level` to some `cells` of a tile, on a map of so many `tiles`.
    #[inline(always)]
    pub(crate) fn add<S: Simd>(
        &mut self,
        simd: S,
        tiles: usize,
        tile: usize,
        cells: &[u16; SIDE],
        level: u32,
    ) {
        let low = (level % (1 << DIGIT_BITS)) as u16;
        let high = (level >> DIGIT_BITS) as u16;
        // Such levels come only in corridors, where the cells fill a row or two. Elsewhere it is
        // quicker to take all rows than to find out which have cells.
        if high > 0 {
            let pages = (self.low.open(tiles, tile), self.high.open(tiles, tile));
            for row in bits(rows_of(Cells::load_array_ref(simd, cells))) {
                let row = row as usize % SIDE;
                add_to(simd, &mut pages.0[row], cells[row], low);
                add_to(simd, &mut pages.1[row], cells[row], high);
            }
        } else if low > 0 {
            for (line, &cells) in self.low.open(tiles, tile).iter_mut().zip(cells) {
                add_to(simd, line, cells, low);
            }
        }
    }

    /// Says that a tile will be added to soon.
    #[inline(always)]
    pub(crate) fn fetch(&self, tile: usize) {
        if let Some(page) = self.low.page(tile) {
            prefetch(std::slice::from_ref(page), 0);
        }
    }

    #[inline(always)]
    pub(crate) fn row<S: Simd>(&self, simd: S, tile: usize, row: usize) -> u32x16<S> {
        self.low.row(simd, tile, row) + (self.high.row(simd, tile, row) << DIGIT_BITS)
    }
}

#[inline(always)]
fn add_to<S: Simd>(simd: S, line: &mut Square, cells: u16, digit: u16) {
    let before = line.load(simd);
    let noted = mask16x16::from_bitmask(simd, cells.into());
    line.store(noted.select(before + digit, before));
}

#[derive(Default)]
struct Digits {
    /// For each tile, 0 or one more than the position of its page.
    slots: Vec<u32>,
    pages: Zeroed<Page>,
    used: u32,
}

impl Digits {
    /// The page of a tile, which is blank the first time.
    #[inline(always)]
    fn open(&mut self, tiles: usize, tile: usize) -> &mut Page {
        if self.slots.get(tile).is_none_or(|&slot| slot == 0) {
            self.add_page(tiles, tile);
        }
        &mut self.pages[self.slots[tile] as usize - 1]
    }

    #[cold]
    fn add_page(&mut self, tiles: usize, tile: usize) {
        self.slots.resize(tiles, 0);
        if self.pages.len() < tiles {
            self.pages = Zeroed::new(tiles);
        }
        self.pages[self.used as usize] = [Square::EMPTY; SIDE];
        self.used += 1;
        self.slots[tile] = self.used;
    }

    #[inline(always)]
    fn page(&self, tile: usize) -> Option<&Page> {
        self.pages.get((*self.slots.get(tile)? as usize).checked_sub(1)?)
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, tile: usize, row: usize) -> u32x16<S> {
        let (left, right) =
            self.page(tile).map_or(Square::EMPTY, |page| page[row]).load(simd).widen();
        left.combine(right)
    }
}
