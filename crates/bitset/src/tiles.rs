//! The cells of each tile, and the state of a search in it.
//!
//! Tiles are loaded just before a search comes near them, and stay loaded for the next search.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u64x4;
use jailbreak_core::Grid;
use jailbreak_core::internal::square::{Cells, SIDE, Square};
use jailbreak_core::internal::{TileSet, Tiling, Zeroed};

const GROUP: usize = Tiling::GROUP;

/// Up to so many tiles, wiping them costs less than asking for fresh memory.
const FEW: usize = 512;

/// One tile. With all zeros it is solid, which the spare tiles round the map stay.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Tile {
    /// Open cells that the search has not reached.
    pub(crate) unseen: Square,
    /// Cells that the search has stepped onto from a neighbouring tile.
    pub(crate) entered: Square,
    /// Reached cells that it goes on from at the next even level, and at the next odd one.
    pub(crate) waiting: [Square; 2],
    pub(crate) floor: Square,
    pub(crate) targets: Square,
    pub(crate) open: Square,
    /// Cells that every earlier search of a prison reached.
    pub(crate) common: Square,
}

impl Tile {
    #[inline(always)]
    pub(crate) fn seen<S: Simd>(&self, simd: S) -> Cells<S> {
        self.open.load(simd) & !self.unseen.load(simd)
    }

    #[inline(always)]
    pub(crate) fn forget_search(&mut self) {
        self.unseen = self.open;
        (self.entered, self.targets) = (Square::EMPTY, Square::EMPTY);
        self.waiting = [Square::EMPTY; 2];
    }
}

/// Knows which tiles hold the current map, by groups that share the words of a grid.
#[derive(Default)]
pub(crate) struct Loader {
    pub(crate) tiling: Tiling,
    loaded: TileSet,
    /// The groups whose neighbours are loaded too.
    ready: TileSet,
    all_are_ready: bool,
}

impl Loader {
    /// Turns to another map. `tiles` must hold no search.
    pub(crate) fn turn_to(&mut self, grid: &Grid, tiles: &mut Zeroed<Tile>) {
        let tiling = Tiling::of(grid);
        if std::mem::replace(&mut self.tiling, tiling) != tiling {
            // The spare tiles lie elsewhere now.
            match tiles.get_mut(..tiling.count()).filter(|tiles| tiles.len() <= FEW) {
                Some(tiles) => tiles.fill(Tile::zeroed()),
                None => *tiles = Zeroed::new(tiling.count()),
            }
        }
        for groups in [&mut self.loaded, &mut self.ready] {
            groups.clear(|_| {});
            groups.fit(tiling.count() / GROUP);
        }
        self.all_are_ready = false;
    }

    /// Loads what is left, in the order of the grid, which is the quickest. `tiles` must hold no search.
    #[inline(always)]
    pub(crate) fn load_all<S: Simd>(&mut self, simd: S, grid: &Grid, tiles: &mut [Tile]) {
        if !std::mem::replace(&mut self.all_are_ready, true) {
            for top in (0..grid.height()).step_by(SIDE) {
                for left in (0..grid.width()).step_by(GROUP * SIDE) {
                    load(simd, grid, (top, left), &mut tiles[self.tiling.index((top, left))..]);
                }
            }
        }
    }

    /// Sees to it that a tile and the four round it are loaded.
    #[inline(always)]
    pub(crate) fn prepare<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        tiles: &mut [Tile],
        index: usize,
    ) {
        if !self.all_are_ready && !self.ready.contains(index / GROUP) {
            self.load_around(simd, grid, tiles, index / GROUP * GROUP);
        }
    }

    #[cold]
    #[inline(never)]
    fn load_around<S: Simd>(&mut self, simd: S, grid: &Grid, tiles: &mut [Tile], first: usize) {
        self.ready.edit().push_if(true, first / GROUP);
        let [_, _, below, above] = self.tiling.around(first);
        simd.vectorize(
            #[inline(always)]
            || {
                for first in [above, first - GROUP, first, first + GROUP, below] {
                    let corner = self.tiling.corner(first);
                    if !self.loaded.contains(first / GROUP) && grid.get(corner).is_some() {
                        self.loaded.edit().push_if(true, first / GROUP);
                        load(simd, grid, corner, &mut tiles[first..]);
                    }
                }
            },
        );
    }
}

/// Fills the group of tiles at a corner of the map.
#[inline(always)]
fn load<S: Simd>(simd: S, grid: &Grid, (top, left): (usize, usize), tiles: &mut [Tile]) {
    let per_row = grid.words_per_row();
    let words = &grid.words()[top * per_row + left / 64..];
    let (mut floor, mut open) = ([0; SIDE], [0; SIDE]);
    for row in 0..SIDE {
        let word = words.get(row * per_row).copied().unwrap_or_default();
        (floor[row], open[row]) = (word.floor, word.open());
    }
    let (floor, open) = (quarters(simd, &floor), quarters(simd, &open));
    for (quarter, tile) in tiles[..GROUP].iter_mut().enumerate() {
        tile.floor.store(floor[quarter]);
        tile.open.store(open[quarter]);
        tile.unseen.store(open[quarter]);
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
