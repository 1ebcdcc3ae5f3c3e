//! The map cut into tiles, inside a border of solid ones.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;
use jailbreak_core::{Grid, Place, Point};

use crate::square::{Cells, SIDE, Square, any};

/// One tile's cells, and the state of the search in it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Tile {
    /// Open cells that the search has not reached.
    pub(crate) unseen: Square,
    /// Cells that the search has stepped onto from a neighbouring tile.
    pub(crate) entered: Square,
    /// Reached doors that open at the next even level, and at the next odd one.
    pub(crate) doors: [Square; 2],
    pub(crate) floor: Square,
    pub(crate) targets: Square,
    pub(crate) open: Square,
    /// Cells that every earlier search of this map reached.
    pub(crate) common: Square,
}

#[derive(Default)]
pub(crate) struct Tiles {
    pub(crate) all: Vec<Tile>,
    /// The step from a tile to the one below. One solid column is the border on both sides.
    pub(crate) stride: usize,
    height: usize,
    width: usize,
}

impl Tiles {
    /// Takes the cells of `grid`. Search state is left for the search to reset.
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&mut self, simd: S, grid: &Grid) {
        let (rows, stride) = (grid.height().div_ceil(SIDE), grid.width().div_ceil(SIDE) + 1);
        if (stride, (rows + 2) * stride) != (self.stride, self.all.len()) {
            self.all.clear();
            self.all.resize((rows + 2) * stride, Tile::default());
        }
        (self.height, self.width, self.stride) = (grid.height(), grid.width(), stride);

        let words_per_row = grid.words_per_row();
        let bands = grid.words().chunks(SIDE * words_per_row);
        for (band, tiles) in bands.zip(self.all[stride..].chunks_exact_mut(stride)) {
            for (word_column, tiles) in tiles[..stride - 1].chunks_mut(64 / SIDE).enumerate() {
                let (mut floor, mut open) = ([0; SIDE], [0; SIDE]);
                for row in 0..SIDE {
                    let word =
                        band.get(row * words_per_row + word_column).copied().unwrap_or_default();
                    (floor[row], open[row]) = (word.floor, word.open());
                }
                let (floor, open) = (quarters(simd, &floor), quarters(simd, &open));
                for (quarter, tile) in tiles.iter_mut().enumerate() {
                    tile.floor.store(floor[quarter]);
                    tile.open.store(open[quarter]);
                    tile.common.store(open[quarter]);
                }
            }
        }
    }

    /// The tile that holds `point`, its row in that tile, and its bit in that row.
    #[inline]
    pub(crate) fn locate(&self, (row, column): Point) -> (usize, usize, u16) {
        ((row / SIDE + 1) * self.stride + column / SIDE, row % SIDE, 1 << (column % SIDE))
    }

    /// Hands `each` the open cells of `place`, a tile at a time. A tile may come more than once.
    #[inline(always)]
    pub(crate) fn mark<S: Simd>(
        &mut self,
        simd: S,
        place: Place,
        mut each: impl FnMut(usize, &mut Tile, Cells<S>),
    ) {
        let (bottom, right) = (self.height - 1, self.width - 1);
        let whole = Cells::splat(simd, !0);
        let lanes = Cells::from_fn(simd, |lane| lane as u16);
        // Up to four lines of tiles: the first one's cell, the step, how many, and the cells in each.
        let (across, down) = (self.width.div_ceil(SIDE), self.height.div_ceil(SIDE));
        let lines = match place {
            Place::At((row, column)) if row > bottom || column > right => &[][..],
            Place::At(point) => &[(point, 0, 1)],
            _ => &[
                ((0, 0), 1, across),
                ((bottom, 0), 1, across),
                ((0, 0), self.stride, down),
                ((0, right), self.stride, down),
            ],
        };
        for &(first, step, count) in lines {
            let (first, row, bit) = self.locate(first);
            let row = lanes.simd_eq(row as u16).select(whole, !whole);
            let shape = match step {
                0 => row & bit,
                1 => row,
                _ => whole & bit,
            };
            for index in (0..count).map(|nth| first + nth * step) {
                let tile = &mut self.all[index];
                let cells = shape & tile.open.load(simd);
                if any(cells) {
                    each(index, tile, cells);
                }
            }
        }
    }
}

/// Cuts 16 rows of 64 cells into four squares, from left to right.
#[inline(always)]
fn quarters<S: Simd>(simd: S, rows: &[u64; SIDE]) -> [Cells<S>; 4] {
    let a: Cells<S> = u64x4::from_slice(simd, &rows[..4]).bitcast();
    let b: Cells<S> = u64x4::from_slice(simd, &rows[4..8]).bitcast();
    let c: Cells<S> = u64x4::from_slice(simd, &rows[8..12]).bitcast();
    let d: Cells<S> = u64x4::from_slice(simd, &rows[12..]).bitcast();
    let ((upper_even, upper_odd), (lower_even, lower_odd)) = (a.deinterleave(b), c.deinterleave(d));
    let ((q0, q2), (q1, q3)) =
        (upper_even.deinterleave(lower_even), upper_odd.deinterleave(lower_odd));
    if cfg!(target_endian = "little") { [q0, q1, q2, q3] } else { [q3, q2, q1, q0] }
}
