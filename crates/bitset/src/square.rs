//! A set of cells of one tile: a row to each 16-bit lane, the leftmost cell in bit 0.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;
use jailbreak_core::Point;

pub(crate) const SIDE: usize = 16;

/// A square in registers.
pub(crate) type Cells<S> = u16x16<S>;

/// A square in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Square(pub(crate) [u16; SIDE]);

impl Square {
    pub(crate) const EMPTY: Self = Self([0; SIDE]);

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> Cells<S> {
        Cells::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, cells: Cells<S>) {
        cells.store_array(&mut self.0);
    }

    #[inline(always)]
    pub(crate) fn insert<S: Simd>(&mut self, cells: Cells<S>) {
        self.store(self.load(cells.simd) | cells);
    }
}

#[inline(always)]
pub(crate) fn any<S: Simd>(cells: Cells<S>) -> bool {
    cells.simd_eq(0).any_false()
}

/// A bit for each row that holds some of `cells`.
#[inline(always)]
pub(crate) fn rows_of<S: Simd>(cells: Cells<S>) -> u64 {
    cells.simd_ne(0).to_bitmask()
}

/// The row and column of the first of `cells`, which must not be empty.
#[inline(always)]
pub(crate) fn first<S: Simd>(cells: Cells<S>) -> Point {
    let row = rows_of(cells).trailing_zeros() as usize % SIDE;
    (row, cells.to_array()[row].trailing_zeros() as usize)
}

/// Four sets of cells: those that a step enters from the left, the right, above and below.
pub(crate) type Sides<S> = [Cells<S>; 4];

#[inline(always)]
pub(crate) fn union<S: Simd>([a, b, c, d]: Sides<S>) -> Cells<S> {
    a | b | c | d
}

/// The cells of the same tile that are one step from `cells`.
#[inline(always)]
pub(crate) fn beside<S: Simd>(cells: Cells<S>) -> Sides<S> {
    [cells << 1, cells >> 1, cells.shift_elements_right::<1>(0), cells.shift_elements_left::<1>(0)]
}

/// Like [`beside`], but with no step between rows 7 and 8, which takes a slow shuffle.
#[inline(always)]
pub(crate) fn beside_in_halves<S: Simd>(cells: Cells<S>) -> Sides<S> {
    let none = Cells::splat(cells.simd, 0);
    let (up, down) = (cells.slide_within_blocks::<1>(none), none.slide_within_blocks::<7>(cells));
    [cells << 1, cells >> 1, down, up]
}

/// The cells one step from `cells` in the tiles to the right, to the left, below and above.
#[inline(always)]
pub(crate) fn across<S: Simd>(cells: Cells<S>) -> Sides<S> {
    let (up, down) = (cells.shift_elements_right::<15>(0), cells.shift_elements_left::<15>(0));
    [cells >> 15, cells << 15, down, up]
}

/// Those of `cells` that have a neighbour in another tile.
#[inline(always)]
pub(crate) fn on_rim<S: Simd>(cells: Cells<S>) -> Cells<S> {
    cells & Cells::from_fn(cells.simd, |row| if row % (SIDE - 1) == 0 { !0 } else { 0x8001 })
}
