//! The search itself, level by level and tile by tile.
//!
//! Level k *walks* the cells at distance k: the doors that level k − 1 came to, and the floor behind
//! them. It *reaches* that floor and the doors round it, which then wait for level k + 1.

use fearless_simd::prelude::*;
use jailbreak_core::unstable::square::{
    Cells, Square, across, any, beside, beside_in_halves, on_rim, run_on, union,
};
use jailbreak_core::unstable::{Ends, TileSet, Tiling, prefetch, prefetch_head};
use jailbreak_core::{Counter, Grid};

use crate::tile::Tile;
use crate::tiles::Tiles;
use crate::trail::Recorder;

/// Cheap steps between two tests for the end of a flood. More help corridors, fewer help doors.
const QUICK_STEPS: usize = 2;
/// So many tiles fit the cache of one core. With more, each is fetched a few visits ahead.
const CACHED_TILES: usize = 2048;
const VISITS_AHEAD: usize = 3;

/// What one visit to a tile has found.
#[derive(Clone, Copy)]
pub(crate) struct Visit<S: Simd> {
    pub(crate) index: usize,
    pub(crate) level: u32,
    pub(crate) walked: Cells<S>,
    pub(crate) reached: Cells<S>,
}

/// Hears of each visit, and says when the search has gone far enough.
pub(crate) trait Observer {
    /// Which of the cells that wait in a tile the search should go on from.
    #[inline(always)]
    fn admitted<S: Simd>(
        &self,
        _index: usize,
        _level: u32,
        _waiting: Cells<S>,
    ) -> Option<Cells<S>> {
        None
    }

    /// Has the processor fetch what [`visited`](Self::visited) will need for a tile.
    #[inline(always)]
    fn fetch(&self, _index: usize) {}

    /// Returns whether the search should stop at once.
    fn visited<S: Simd>(&mut self, tiles: &[Tile], visit: Visit<S>) -> bool;

    /// Whether the search should stop, now that a level is finished.
    #[inline(always)]
    fn has_enough(&self) -> bool {
        false
    }
}

/// Why a flood has stopped.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Halt {
    /// The observer said so.
    Observer,
    /// It has finished the last level that it was asked for.
    Level,
    /// It has taken the steps that it was allowed, and can go on.
    Steps,
    /// There is nowhere left to go.
    Dry,
}

/// How far one call may take a flood.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    /// The first level that need not be searched.
    pub(crate) level: u32,
    /// The most steps since the search began.
    pub(crate) steps: u64,
}

#[derive(Default)]
pub(crate) struct Flood {
    pub(crate) tiles: Tiles,
    /// The level under way.
    pub(crate) level: u32,
    /// The steps so far: one for each visit, and one for each pass of its flood.
    pub(crate) steps: u64,
    /// The tiles to visit at an even level, and at an odd one.
    lists: [TileSet; 2],
}

impl Flood {
    /// Clears the last search. One that will cover the whole map loads it all at once.
    #[inline(always)]
    pub(crate) fn reset<S: Simd>(&mut self, simd: S, grid: &Grid, targets: Ends, is_whole: bool) {
        let all = &mut self.tiles.all[..];
        for list in &mut self.lists {
            // A tile that was entered and not yet visited is untouched.
            list.clear(|index| all[index].entered = Square::EMPTY);
            list.fit(Tiling::of(grid).count());
        }
        self.tiles.reset(simd, grid, targets, is_whole);
        (self.level, self.steps) = (0, 0);
    }

    /// Steps onto the border of the map, as if from tiles beyond it. This is for level 0.
    #[inline(always)]
    pub(crate) fn come_in<S: Simd>(&mut self, simd: S, grid: &Grid, trail: &mut impl Recorder) {
        let Tiles { all, tiling, touches, .. } = &mut self.tiles;
        let all = &mut all[..];
        let mut now = self.lists[0].edit();
        tiling.each_on_border(
            #[inline(always)]
            |index, cells| {
                touches.touch(simd, grid, all, index);
                let cells = cells.load(simd) & all[index].unseen.load(simd);
                all[index].entered.insert(cells);
                trail.started(index, cells);
                now.push_if(any(cells), index);
            },
        );
    }

    /// Starts on some cells of a tile, at the current level. If their doors are charged, those
    /// wait for the next. Returns the cells that were new.
    #[inline(always)]
    pub(crate) fn start<S: Simd>(
        &mut self,
        grid: &Grid,
        index: usize,
        cells: Cells<S>,
        are_doors_charged: bool,
    ) -> Cells<S> {
        let simd = cells.simd;
        let now = self.level as usize % 2;
        let all = &mut self.tiles.all[..];
        self.tiles.touches.touch(simd, grid, all, index);
        let tile = &mut all[index];
        let cells = cells & tile.unseen.load(simd);
        let free = if are_doors_charged { cells & tile.floor.load(simd) } else { cells };
        tile.unseen.store(tile.unseen.load(simd) ^ cells);
        for (when, cells) in [(now, free), (1 - now, cells ^ free)] {
            tile.waiting[when].insert(cells);
            self.lists[when].edit().push_if(any(cells), index);
        }
        cells
    }

    /// Goes on with the search.
    #[inline(always)]
    pub(crate) fn advance<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        bounds: Bounds,
        observer: &mut impl Observer,
        trail: &mut impl Recorder,
        counter: &dyn Counter,
    ) -> Halt {
        let Self { tiles: Tiles { all, tiling, touches, .. }, lists: [even, odd], .. } = self;
        let tiling = *tiling;
        let mut level = self.level;
        let mut steps = self.steps;
        let tiles = &mut all[..tiling.count()];
        let (now, next) = if level.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        let mut now = now.edit_below(tiles.len());
        let mut next = next.edit_below(tiles.len());
        // A trace needs a pause after each visit.
        let pause = if counter.shared_trace().is_some() { 0 } else { bounds.steps };

        let halt = 'search: loop {
            if level >= bounds.level {
                break Halt::Level;
            }
            let parity = level as usize % 2;
            while let Some(index) = now.pop() {
                if tiles.len() > CACHED_TILES
                    && let Some(later) = now.ahead(VISITS_AHEAD)
                {
                    fetch(tiles, tiling, later);
                    observer.fetch(later);
                }
                touches.touch(simd, grid, tiles, index);
                let waiting = tiles[index].waiting[parity].load(simd);
                if let Some(admitted) = observer.admitted(index, level, waiting) {
                    tiles[index].unseen.insert(waiting ^ admitted);
                    tiles[index].waiting[parity].store(admitted);
                }
                let (walked, reached) =
                    fill(simd, &mut tiles[index], index, parity, trail, &mut steps);
                let tile = &mut tiles[index];
                let doors = reached & !tile.floor.load(simd);
                tile.waiting[1 - parity].insert(doors);
                next.push_if(any(doors), index);
                if any(on_rim(walked)) {
                    let sides = tiling.around(index).into_iter().zip(across(walked));
                    for (side, (index, cells)) in sides.enumerate() {
                        let tile = &mut tiles[index];
                        let entered = cells & tile.unseen.load(simd);
                        trail.crossed(index, side, entered & !tile.entered.load(simd));
                        tile.entered.insert(entered);
                        now.push_if(any(entered), index);
                    }
                }
                let is_enough = observer.visited(tiles, Visit { index, level, walked, reached });
                if is_enough || steps > pause {
                    trace(counter, tiling, index, &tiles[index].open, Square(reached.to_array()));
                    if is_enough || steps > bounds.steps {
                        break 'search if is_enough { Halt::Observer } else { Halt::Steps };
                    }
                }
            }
            std::mem::swap(&mut now, &mut next);
            level += 1;
            if observer.has_enough() {
                break Halt::Observer;
            }
            if now.is_empty() {
                break Halt::Dry;
            }
        };
        counter.count((steps - self.steps) as usize);
        (self.level, self.steps) = (level, steps);
        halt
    }
}

/// A visit needs all of its tile, and the first cache line of those round it.
#[inline(always)]
fn fetch(tiles: &[Tile], tiling: Tiling, index: usize) {
    prefetch(tiles, index);
    for index in tiling.around(index) {
        prefetch_head(tiles, index);
    }
}

/// A visit costs the same however many cells it reaches, so it is one step, on the first of them.
#[cold]
fn trace(counter: &dyn Counter, tiling: Tiling, index: usize, open: &Square, reached: Square) {
    if let Some(Ok(mut trace)) = counter.shared_trace().map(|trace| trace.lock()) {
        let cells = || reached.cells().map(|cell| tiling.point(index, cell));
        cells().for_each(|cell| trace.reach(cell));
        let any_cell = open.cells().map(|cell| tiling.point(index, cell));
        cells().chain(any_cell).take(1).for_each(|cell| trace.work_on(cell));
    }
}

/// Floods one tile. Returns the cells walked through, and the cells newly reached.
#[inline(always)]
fn fill<S: Simd, R: Recorder>(
    simd: S,
    tile: &mut Tile,
    index: usize,
    parity: usize,
    trail: &mut R,
    steps: &mut u64,
) -> (Cells<S>, Cells<S>) {
    let unseen = tile.unseen.load(simd);
    let entered = tile.entered.load(simd);
    let room = unseen & tile.floor.load(simd);
    let mut walked = tile.waiting[parity].load(simd) | (entered & room);
    let mut blank = unseen & !entered;
    *steps += 1;
    if any(room) {
        quick_steps(&mut walked, room, index, trail, &mut blank);
        *steps += 1;
    }
    let mut touched = step(walked, index, trail, &mut blank);
    while any(touched & room & !walked) {
        walked |= touched & room;
        // Most floods end within a few steps. One that has not is likely to be on open floor.
        match R::NEEDS_EACH_STEP {
            true => quick_steps(&mut walked, room, index, trail, &mut blank),
            false => walked = run_on(walked, [room; 4]),
        }
        touched = step(walked, index, trail, &mut blank);
        *steps += 1;
    }
    let reached = (touched | entered | walked) & unseen;
    tile.unseen.store(unseen ^ reached);
    (tile.entered, tile.waiting[parity]) = (Square::EMPTY, Square::EMPTY);
    (walked, reached)
}

/// The cells beside those `walked`.
#[inline(always)]
fn step<S: Simd>(
    walked: Cells<S>,
    index: usize,
    trail: &mut impl Recorder,
    blank: &mut Cells<S>,
) -> Cells<S> {
    let sides = beside(walked);
    trail.stepped(index, sides, blank);
    union(sides)
}

#[inline(always)]
fn quick_steps<S: Simd>(
    walked: &mut Cells<S>,
    room: Cells<S>,
    index: usize,
    trail: &mut impl Recorder,
    blank: &mut Cells<S>,
) {
    for _ in 0..QUICK_STEPS {
        let sides = beside_in_halves(*walked);
        trail.stepped(index, sides, blank);
        *walked |= union(sides) & room;
    }
}
