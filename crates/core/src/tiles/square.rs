//! A set of cells of one tile: a row to each 16-bit lane, the leftmost cell in bit 0.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u16x16};

use crate::Point;
use crate::grid::bits;

/// The cells along the side of a tile.
pub const SIDE: usize = 16;

/// A square in registers.
pub type Cells<S> = u16x16<S>;

/// A square in memory.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Square(pub [u16; SIDE]);

impl Square {
    /// No cell.
    pub const EMPTY: Self = Self([0; SIDE]);

    /// The cells of a tile that lie in one row of the map.
    #[inline(always)]
    pub fn row(row: usize) -> Self {
        // A window on this has its one full lane wherever it is wanted.
        static LANES: [u16; 2 * SIDE] = {
            let mut lanes = [0; 2 * SIDE];
            lanes[SIDE] = !0;
            lanes
        };
        Self(std::array::from_fn(|lane| LANES[SIDE - row % SIDE + lane]))
    }

    /// The cells of a tile that lie in one column of the map.
    #[inline(always)]
    pub fn column(column: usize) -> Self {
        Self([1 << (column % SIDE); SIDE])
    }

    /// One cell of the map, in its tile.
    #[inline(always)]
    pub fn cell((row, column): Point) -> Self {
        Self(Self::row(row).0.map(|lane| lane & 1 << (column % SIDE)))
    }

    /// Whether it holds a cell of the map that lies in its tile.
    #[inline(always)]
    pub fn contains(&self, (row, column): Point) -> bool {
        self.0[row % SIDE] >> (column % SIDE) & 1 != 0
    }

    /// The row and the column of each of its cells.
    pub fn cells(self) -> impl Iterator<Item = Point> {
        (0..SIDE).flat_map(move |row| bits(self.0[row].into()).map(move |bit| (row, bit as usize)))
    }

    /// Its cells, in registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Cells<S> {
        Cells::load_array_ref(simd, &self.0)
    }

    /// Replaces its cells.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, cells: Cells<S>) {
        cells.store_array(&mut self.0);
    }

    /// Adds some cells.
    #[inline(always)]
    pub fn insert<S: Simd>(&mut self, cells: Cells<S>) {
        self.store(self.load(cells.simd) | cells);
    }
}

/// Whether there is a cell.
#[inline(always)]
pub fn any<S: Simd>(cells: Cells<S>) -> bool {
    cells.simd_eq(0).any_false()
}

/// A bit for each row that holds some of `cells`.
#[inline(always)]
pub fn rows_of<S: Simd>(cells: Cells<S>) -> u64 {
    cells.simd_ne(0).to_bitmask()
}

/// The row and column of the first of `cells`, which must not be empty.
#[inline(always)]
pub fn first<S: Simd>(cells: Cells<S>) -> Point {
    let row = rows_of(cells).trailing_zeros() as usize % SIDE;
    (row, cells.to_array()[row].trailing_zeros() as usize)
}

/// Four sets of cells: those that a step enters from the left, the right, above and below.
pub type Sides<S> = [Cells<S>; 4];

/// The cells of all four sets.
#[inline(always)]
pub fn union<S: Simd>([a, b, c, d]: Sides<S>) -> Cells<S> {
    a | b | c | d
}

/// The cells of the same tile that are one step from `cells`.
#[inline(always)]
pub fn beside<S: Simd>(cells: Cells<S>) -> Sides<S> {
    [cells << 1, cells >> 1, cells.shift_elements_right::<1>(0), cells.shift_elements_left::<1>(0)]
}

/// Like [`beside`], but with no step between rows 7 and 8, which takes a slow shuffle.
#[inline(always)]
pub fn beside_in_halves<S: Simd>(cells: Cells<S>) -> Sides<S> {
    let none = Cells::splat(cells.simd, 0);
    let (up, down) = (cells.slide_within_blocks::<1>(none), none.slide_within_blocks::<7>(cells));
    [cells << 1, cells >> 1, down, up]
}

/// The cells one step from `cells` in the tiles to the right, to the left, below and above.
#[inline(always)]
pub fn across<S: Simd>(cells: Cells<S>) -> Sides<S> {
    let (up, down) = (cells.shift_elements_right::<15>(0), cells.shift_elements_left::<15>(0));
    [cells >> 15, cells << 15, down, up]
}

/// Those of `cells` that have a neighbour in another tile.
#[inline(always)]
pub fn on_rim<S: Simd>(cells: Cells<S>) -> Cells<S> {
    cells & Cells::from_fn(cells.simd, |row| if row % (SIDE - 1) == 0 { !0 } else { 0x8001 })
}

/// Each of the four sets, one step on in its own direction: right, left, down and up.
#[inline(always)]
pub fn moved<S: Simd>([right, left, down, up]: Sides<S>) -> Sides<S> {
    [beside(right)[0], beside(left)[1], beside(down)[2], beside(up)[3]]
}

/// The cells at which [`moved`] comes into the four tiles around.
#[inline(always)]
pub fn moved_across<S: Simd>([right, left, down, up]: Sides<S>) -> Sides<S> {
    [across(right)[0], across(left)[1], across(down)[2], across(up)[3]]
}

/// Lets `cells` run along their rows, and then along their columns, as far as `room` has a way for
/// each direction. Like [`beside_in_halves`], it makes no step between rows 7 and 8.
///
/// To the right, the carry of one addition runs the whole way. In the other directions the step
/// doubles, and `room` shrinks to the cells that have room all along a step of that length.
#[inline(always)]
pub fn run_on<S: Simd>(cells: Cells<S>, [right, left, below, above]: Sides<S>) -> Cells<S> {
    let heads = cells << 1 & right;
    let rightwards = heads | (right & !(right + heads));
    let (mut leftwards, mut left) = (cells, left);
    for step in [1, 2, 4, 8] {
        leftwards |= leftwards >> step & left;
        left &= left >> step;
    }

    let none = Cells::splat(cells.simd, 0);
    let mut down = rightwards | leftwards;
    let mut up = down;
    down |= none.slide_within_blocks::<7>(down) & below;
    up |= up.slide_within_blocks::<1>(none) & above;
    let below = below & none.slide_within_blocks::<7>(below);
    let above = above & above.slide_within_blocks::<1>(none);
    down |= none.slide_within_blocks::<6>(down) & below;
    up |= up.slide_within_blocks::<2>(none) & above;
    let below = below & none.slide_within_blocks::<6>(below);
    let above = above & above.slide_within_blocks::<2>(none);
    down |= none.slide_within_blocks::<4>(down) & below;
    up |= up.slide_within_blocks::<4>(none) & above;
    down | up
}

/// Three perfect shuffles swap the rows and the columns of 8 × 8 numbers.
#[inline(always)]
pub fn transposed<S: Simd>(mut lines: [u16x8<S>; 8]) -> [u16x8<S>; 8] {
    for _ in 0..3 {
        let before = lines;
        for nth in 0..4 {
            (lines[2 * nth], lines[2 * nth + 1]) = before[nth].interleave(before[nth + 4]);
        }
    }
    lines
}
