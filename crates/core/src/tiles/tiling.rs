//! Numbers the tiles of a map, inside a border of spare ones.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::square::{Cells, SIDE, Square};
use crate::query::Ends;
use crate::{Grid, Mask, Point};

/// Where the tiles of one size of map lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tiling {
    height: usize,
    width: usize,
    /// The step to the tile below. The spare tiles that end a row are the border on both sides.
    stride: usize,
}

impl Tiling {
    /// So many tiles side by side share the words of a grid. A row starts with such a group.
    pub const GROUP: usize = 64 / SIDE;

    /// The tiles of `grid`.
    #[inline]
    pub fn of(grid: &Grid) -> Self {
        let stride = (grid.width().div_ceil(SIDE) + 1).next_multiple_of(Self::GROUP);
        Self { height: grid.height(), width: grid.width(), stride }
    }

    /// How many there are, with the spare ones.
    #[inline(always)]
    pub fn count(self) -> usize {
        (self.height.div_ceil(SIDE) + 2) * self.stride
    }

    /// For each row of tiles, the numbers of those that hold cells of the map.
    #[inline(always)]
    pub fn bands(self) -> impl Iterator<Item = Range<usize>> {
        let firsts = (1..self.height.div_ceil(SIDE) + 1).map(move |band| band * self.stride);
        firsts.map(move |first| first..first + self.width.div_ceil(SIDE))
    }

    /// The number of the tile that holds `point`.
    #[inline(always)]
    pub fn index(self, (row, column): Point) -> usize {
        (row / SIDE + 1) * self.stride + column / SIDE
    }

    /// The same for a point that may lie one step off the map, where its coordinate wraps round.
    #[inline(always)]
    pub fn index_beside(self, (row, column): Point) -> usize {
        row.wrapping_add(SIDE) / SIDE * self.stride + column.wrapping_add(SIDE) / SIDE - 1
    }

    /// The top left cell of a tile. That of a spare one lies off the map.
    #[inline(always)]
    pub fn corner(self, index: usize) -> Point {
        // Numbers fit 32 bits, which divide faster.
        let (band, column) = (index as u32 / self.stride as u32, index as u32 % self.stride as u32);
        ((band as usize * SIDE).wrapping_sub(SIDE), column as usize * SIDE)
    }

    /// Where a cell of a tile lies on the map.
    #[inline(always)]
    pub fn point(self, index: usize, (row, column): Point) -> Point {
        let (top, left) = self.corner(index);
        (top + row, left + column)
    }

    /// The tiles to the right, to the left, below and above.
    #[inline(always)]
    pub fn around(self, index: usize) -> [usize; 4] {
        [index + 1, index - 1, index + self.stride, index - self.stride]
    }

    /// The cells of a tile that lie on the map's border, or in line with it.
    #[inline(always)]
    pub fn border_in<S: Simd>(self, simd: S, index: usize) -> Cells<S> {
        let ((top, left), mut cells) = (self.corner(index), Cells::splat(simd, 0));
        for (row, column) in [(0, 0), (self.height - 1, self.width - 1)] {
            if row / SIDE == top / SIDE {
                cells |= Square::row(row).load(simd);
            }
            if column / SIDE == left / SIDE {
                cells |= Square::column(column).load(simd);
            }
        }
        cells
    }

    /// Hands `each` the cells of the map's border, a tile at a time.
    #[inline(always)]
    pub fn each_on_border(self, mut each: impl FnMut(usize, &Square)) {
        let (bottom, right) = (self.height - 1, self.width - 1);
        let (across, down) = (self.width.div_ceil(SIDE), self.height.div_ceil(SIDE));
        // Four lines of tiles: the first one, the step, how many, and the border's cells in each.
        for (first, step, count, line) in [
            (self.index((0, 0)), 1, across, Square::row(0)),
            (self.index((bottom, 0)), 1, across, Square::row(bottom)),
            (self.index((0, 0)), self.stride, down, Square::column(0)),
            (self.index((0, right)), self.stride, down, Square::column(right)),
        ] {
            for nth in 0..count {
                each(first + nth * step, &line);
            }
        }
    }

    /// Hands `each` the cells of `mask`, a tile at a time.
    pub fn each_in_mask(self, mask: &Mask, each: &mut dyn FnMut(usize, &Square)) {
        let per_row = self.width.div_ceil(64);
        for (band, words) in mask.words().chunks(SIDE * per_row).enumerate() {
            for column in 0..per_row {
                let word = |row: usize| words.get(row * per_row + column).copied().unwrap_or(0);
                let rows: [u64; SIDE] = std::array::from_fn(word);
                let somewhere = rows.iter().fold(0, |all, row| all | row);
                for left in (0..64).step_by(SIDE).filter(|left| (somewhere >> left) as u16 != 0) {
                    let cells = Square(rows.map(|row| (row >> left) as u16));
                    each(self.index((band * SIDE, 64 * column + left)), &cells);
                }
            }
        }
    }

    /// Hands `each` the cells of `ends`, apart from the outside. A tile may come more than once,
    /// and walls may be among the cells.
    #[inline(always)]
    pub fn each_of(self, grid: &Grid, ends: Ends, mut each: impl FnMut(usize, &Square)) {
        for cell in ends.listed_cells(grid) {
            each(self.index(cell), &Square::cell(cell));
        }
        if let Some(mask) = ends.mask {
            self.each_in_mask(mask, &mut each);
        }
    }

    /// Like [`each_of`](Self::each_of), with the border for the outside.
    #[inline(always)]
    pub fn each_with_border(self, grid: &Grid, ends: Ends, mut each: impl FnMut(usize, &Square)) {
        if ends.has_outside() {
            self.each_on_border(
                #[inline(always)]
                |index, cells| each(index, cells),
            );
        }
        self.each_of(grid, ends, each);
    }
}
