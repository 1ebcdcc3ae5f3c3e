//! The map cut into tiles, inside a border of solid ones.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;
use jailbreak_core::internal::refill;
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
            refill(&mut self.all, (rows + 2) * stride, Tile::default());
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

    /// Makes ready for a new search, with these targets.
    #[inline(always)]
    pub(crate) fn forget_search<S: Simd>(&mut self, simd: S, targets: &[Place]) {
        for tile in &mut self.all {
            tile.unseen = tile.open;
            (tile.entered, tile.targets) = (Square::EMPTY, Square::EMPTY);
            tile.doors = [Square::EMPTY; 2];
        }
        for &target in targets {
            if let Place::At(point) = target
                && point.0 < self.height
                && point.1 < self.width
            {
                let (index, cell) = self.locate(simd, point);
                self.all[index].targets.insert(cell);
            }
        }
        if targets.contains(&Place::Outside) {
            self.each_on_border(
                simd,
                #[inline(always)]
                |_, tile, cells| tile.targets.insert(cells),
            );
        }
    }

    /// The number of the tile that holds `point`.
    #[inline(always)]
    pub(crate) fn index(&self, (row, column): Point) -> usize {
        (row / SIDE + 1) * self.stride + column / SIDE
    }

    /// The tile that holds `point`, and that one cell of it.
    #[inline(always)]
    pub(crate) fn locate<S: Simd>(&self, simd: S, point: Point) -> (usize, Cells<S>) {
        (self.index(point), whole_row(simd, point.0) & whole_column(simd, point.1))
    }

    /// The top left cell of tile `index`, where `stride` is the step to the tile below.
    #[inline(always)]
    pub(crate) fn corner(index: usize, stride: usize) -> Point {
        let (index, stride) = (index as u32, stride as u32);
        ((index / stride - 1) as usize * SIDE, (index % stride) as usize * SIDE)
    }

    /// Where a cell of tile `index` lies on the map.
    #[inline(always)]
    pub(crate) fn point(&self, index: usize, (row, column): Point) -> Point {
        let (top, left) = Self::corner(index, self.stride);
        (top + row, left + column)
    }

    /// Hands `each` the open cells of the border, a tile at a time. A tile may come more than once.
    #[inline(always)]
    pub(crate) fn each_on_border<S: Simd>(
        &mut self,
        simd: S,
        mut each: impl FnMut(usize, &mut Tile, Cells<S>),
    ) {
        let (bottom, right) = (self.height - 1, self.width - 1);
        let (across, down) = (self.width.div_ceil(SIDE), self.height.div_ceil(SIDE));
        // Four lines of tiles: the first one, the step, how many, and the border's cells in each.
        for (first, step, count, line) in [
            (self.index((0, 0)), 1, across, whole_row(simd, 0)),
            (self.index((bottom, 0)), 1, across, whole_row(simd, bottom)),
            (self.index((0, 0)), self.stride, down, whole_column(simd, 0)),
            (self.index((0, right)), self.stride, down, whole_column(simd, right)),
        ] {
            for index in (0..count).map(|nth| first + nth * step) {
                let tile = &mut self.all[index];
                let cells = line & tile.open.load(simd);
                if any(cells) {
                    each(index, tile, cells);
                }
            }
        }
    }
}

/// The cells of a tile that lie in one row of the map.
#[inline(always)]
fn whole_row<S: Simd>(simd: S, row: usize) -> Cells<S> {
    let (lanes, all) = (Cells::from_fn(simd, |lane| lane as u16), Cells::splat(simd, !0));
    lanes.simd_eq((row % SIDE) as u16).select(all, !all)
}

/// The cells of a tile that lie in one column of the map.
#[inline(always)]
fn whole_column<S: Simd>(simd: S, column: usize) -> Cells<S> {
    Cells::splat(simd, 1 << (column % SIDE))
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
