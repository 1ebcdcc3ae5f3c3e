//! All tiles of a map. A search on a large one pays only for the tiles that it touches.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use jailbreak_core::Grid;
use jailbreak_core::unstable::{Ends, TileSet, Tiling, Zeroed};

use crate::loader::Loader;
use crate::tile::Tile;

/// Up to so many tiles, it costs less to load and clear all than to keep track.
const FEW: usize = 128;

#[derive(Default)]
pub(crate) struct Tiles {
    pub(crate) all: Zeroed<Tile>,
    pub(crate) tiling: Tiling,
    pub(crate) touches: Touches,
    holds_map: bool,
}

/// Knows which tiles the search has written to, and makes each ready when it first comes there.
#[derive(Default)]
pub(crate) struct Touches {
    /// Whether every tile is ready, and counts as touched.
    everywhere: bool,
    touched: TileSet,
    aims_outside: bool,
    loader: Loader,
}

impl Tiles {
    /// The next search is on another map than the last.
    pub(crate) fn forget_map(&mut self) {
        self.holds_map = false;
    }

    /// Clears what the last search wrote, and sets the targets of the next one.
    #[inline(always)]
    pub(crate) fn reset<S: Simd>(&mut self, simd: S, grid: &Grid, targets: Ends, is_whole: bool) {
        let everywhere = is_whole || Tiling::of(grid).count() <= FEW;
        // Loading a tile clears it too.
        if self.holds_map || !everywhere {
            let all = &mut self.all[..];
            self.touches.each(
                self.tiling,
                #[inline(always)]
                |index| all[index].forget_search(),
            );
        }
        self.touches.touched.clear(|_| {});
        if !self.holds_map {
            self.turn_to(grid);
        }

        let all = &mut self.all[..];
        let tiling = self.tiling;
        let touches = &mut self.touches;
        touches.everywhere = everywhere;
        touches.aims_outside = targets.has_outside();
        if touches.everywhere {
            touches.loader.load_all(simd, grid, all);
        }
        if touches.everywhere && touches.aims_outside {
            tiling.each_on_border(
                #[inline(always)]
                |index, cells| all[index].targets.insert(cells.load(simd)),
            );
        }
        tiling.each_of(
            grid,
            targets,
            #[inline(always)]
            |index, cells| {
                touches.touch(simd, grid, all, index);
                all[index].targets.insert(cells.load(simd));
            },
        );
    }

    fn turn_to(&mut self, grid: &Grid) {
        let tiling = Tiling::of(grid);
        if std::mem::replace(&mut self.tiling, tiling) != tiling {
            // The spare tiles lie elsewhere now. Many zeros are quicker to get than to write.
            match self.all.get_mut(..tiling.count()).filter(|all| all.len() <= 32 * FEW) {
                Some(all) => all.fill(Tile::zeroed()),
                None => self.all = Zeroed::new(tiling.count()),
            }
            self.touches.touched.fit(tiling.count());
        }
        self.touches.loader.forget_map(tiling);
        self.holds_map = true;
    }
}

impl Touches {
    /// Comes before the search writes to a tile, or to the four round it.
    #[inline(always)]
    pub(crate) fn touch<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        tiles: &mut [Tile],
        index: usize,
    ) {
        if !self.everywhere && !self.touched.contains(index) {
            self.touch_first(simd, grid, tiles, index);
        }
    }

    #[cold]
    fn touch_first<S: Simd>(&mut self, simd: S, grid: &Grid, tiles: &mut [Tile], index: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                self.touched.edit().push_if(true, index);
                self.loader.load_around(simd, grid, tiles, index);
                if self.aims_outside {
                    tiles[index].targets.insert(Tiling::of(grid).border_in(simd, index));
                }
            },
        );
    }

    /// Hands `each` the tiles that count as touched.
    #[inline(always)]
    pub(crate) fn each(&self, tiling: Tiling, mut each: impl FnMut(usize)) {
        if self.everywhere {
            for band in tiling.bands() {
                for index in band {
                    each(index);
                }
            }
        } else {
            for index in self.touched.iter() {
                each(index);
            }
        }
    }
}
