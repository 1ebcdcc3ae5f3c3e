//! Copies the cells of a grid into tiles, just before a search comes near them.

use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u64x2};
use jailbreak_core::unstable::square::{SIDE, transposed};
use jailbreak_core::unstable::{TileSet, Tiling};
use jailbreak_core::{Grid, Point};

use crate::tile::Tile;

const GROUP: usize = Tiling::GROUP;

/// Knows which tiles hold the current map, by groups that share the words of a grid.
#[derive(Default)]
pub(crate) struct Loader {
    loaded: TileSet,
    has_all: bool,
}

impl Loader {
    /// From now on no tile is loaded.
    #[inline(always)]
    pub(crate) fn forget_map(&mut self, tiling: Tiling) {
        self.loaded.clear(|_| {});
        self.loaded.fit(tiling.count() / GROUP);
        self.has_all = false;
    }

    /// Loads in the order of the grid, which is the quickest. `tiles` must hold no search.
    #[inline(always)]
    pub(crate) fn load_all<S: Simd>(&mut self, simd: S, grid: &Grid, tiles: &mut [Tile]) {
        if !std::mem::replace(&mut self.has_all, true) {
            let tiling = Tiling::of(grid);
            for (nth, band) in tiling.bands().enumerate() {
                for word in 0..grid.words_per_row() {
                    load(
                        simd,
                        grid,
                        (nth * SIDE, word * 64),
                        &mut tiles[band.start + word * GROUP..],
                    );
                }
            }
        }
    }

    /// Sees to it that a tile and the four round it are loaded.
    #[inline(always)]
    pub(crate) fn load_around<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        tiles: &mut [Tile],
        index: usize,
    ) {
        if self.has_all {
            return;
        }
        let tiling = Tiling::of(grid);
        // The tile itself is in the group of its left neighbour or of its right one.
        for group in tiling.around(index).map(|index| index / GROUP) {
            if !self.loaded.contains(group) {
                self.loaded.edit().push_if(true, group);
                let corner = tiling.corner(group * GROUP);
                if grid.get(corner).is_some() {
                    load(simd, grid, corner, &mut tiles[group * GROUP..]);
                }
            }
        }
    }
}

/// Fills the group of tiles at a corner of the map.
///
/// A word is eight numbers of 16 bits: a row of the floor of four tiles, and then of their doors.
/// So eight words, transposed, are eight rows of each of those.
#[inline(always)]
fn load<S: Simd>(simd: S, grid: &Grid, (top, left): Point, tiles: &mut [Tile]) {
    let per_row = grid.words_per_row();
    let words = &grid.words()[top * per_row + left / 64..];
    let mut halves = [[u16x8::splat(simd, 0); 8]; 2];
    for (row, line) in halves.as_flattened_mut().iter_mut().enumerate() {
        let Some(word) = words.get(row * per_row) else { break };
        *line = u64x2::load_array(simd, [word.floor, word.door]).bitcast();
    }
    let upper = transposed(halves[0]);
    let lower = transposed(halves[1]);
    for (nth, tile) in tiles[..GROUP].iter_mut().enumerate() {
        let lane = if cfg!(target_endian = "little") { nth } else { GROUP - 1 - nth };
        let floor = upper[lane].combine(lower[lane]);
        let open = floor | upper[GROUP + lane].combine(lower[GROUP + lane]);
        tile.floor.store(floor);
        tile.open.store(open);
        tile.forget_search();
    }
}
