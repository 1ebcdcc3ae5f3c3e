//! Runs a flood for a [`Query`]: it sets the targets, and takes in the starts wave by wave.

use fearless_simd::prelude::*;
use jailbreak_core::unstable::Waves;
use jailbreak_core::unstable::square::{Square, any, first};
use jailbreak_core::{Counter, Grid, Point, Query};

use crate::flood::{Bounds, Flood, Halt, Observer, Visit};
use crate::tile::Tile;
use crate::trail::Recorder;

/// Takes down what a search finds.
pub(crate) trait Keeper {
    /// Whether the search must go on to the end of the level in which it meets a target.
    const FINISH_LEVEL: bool = false;

    /// As for an [`Observer`].
    #[inline(always)]
    fn fetch(&self, _index: usize) {}

    #[inline(always)]
    fn keep<S: Simd>(&mut self, _tiles: &[Tile], _visit: Visit<S>) {}
}

impl Keeper for () {}

/// Watches for a target, and passes each visit on.
struct Lookout<'a, K> {
    keeper: &'a mut K,
    /// The level, the tile and the cell of that tile.
    met: Option<(u32, usize, Point)>,
}

impl<K: Keeper> Observer for Lookout<'_, K> {
    #[inline(always)]
    fn fetch(&self, index: usize) {
        self.keeper.fetch(index);
    }

    #[inline(always)]
    fn visited<S: Simd>(&mut self, tiles: &[Tile], visit: Visit<S>) -> bool {
        self.keeper.keep(tiles, visit);
        let targets = visit.walked & tiles[visit.index].targets.load(visit.walked.simd);
        if !any(targets) {
            return false;
        }
        self.met = Some((visit.level, visit.index, first(targets)));
        !K::FINISH_LEVEL
    }

    #[inline(always)]
    fn has_enough(&self) -> bool {
        K::FINISH_LEVEL && self.met.is_some()
    }
}

/// Returns a nearest target and its distance, if it met one.
#[inline(always)]
pub(crate) fn search<S: Simd>(
    simd: S,
    flood: &mut Flood,
    (grid, query): (&Grid, &Query),
    keeper: &mut impl Keeper,
    trail: &mut impl Recorder,
    counter: &dyn Counter,
) -> Option<(u32, Point)> {
    flood.reset(simd, grid, query.targets, query.is_whole());
    let tiling = flood.tiles.tiling;
    trail.clear(tiling.count());
    if let Some(mask) = query.sources.mask {
        tiling.each_in_mask(mask, &mut |index, cells| {
            trail.started(index, flood.start(grid, index, cells.load(simd), false));
        });
    }

    let mut lookout = Lookout { keeper, met: None };
    let steps = counter.left();
    let until = query.limit.saturating_add(1);
    for wave in Waves::apart_from_outside(grid, query).iter() {
        if wave.distance >= until {
            break;
        }
        // A flood that has run dry lags behind.
        flood.level = wave.distance;
        for cell in wave.cells_apart_from_mask() {
            let index = tiling.index(cell);
            trail.started(index, flood.start(grid, index, Square::cell(cell).load(simd), false));
        }
        // This comes last, since a door on the border is free if it is a source itself.
        if wave.distance == 0 && query.sources.has_outside() {
            flood.come_in(simd, grid, trail);
        }
        let bounds = Bounds { level: wave.until.min(until), steps };
        if let Halt::Observer | Halt::Steps =
            flood.advance(simd, grid, bounds, &mut lookout, trail, counter)
        {
            break;
        }
    }
    lookout.met.map(|(distance, index, cell)| (distance, tiling.point(index, cell)))
}
