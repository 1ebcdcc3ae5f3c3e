//! The search itself, level by level and tile by tile.
//!
//! Here a door is paid for on leaving it. Level k opens the doors that level k − 1 reached, floods
//! the floor behind them, and reaches the doors around that floor. So a floor cell's level is its
//! distance, and a door's is one less.

use fearless_simd::Simd;
use jailbreak_core::internal::{Counter, Waves};
use jailbreak_core::{Place, Point};

use crate::square::{Cells, Square, across, any, beside, beside_in_halves, first, on_rim, union};
use crate::tiles::{Tile, Tiles};
use crate::trail::Recorder;
use crate::work_list::ListMemory;

/// Cheap steps between two tests for the end of a flood. More help corridors, fewer help doors.
const QUICK_STEPS: usize = 2;

/// Hears of each set of cells that a search reaches.
pub(crate) trait Observer {
    /// Whether the search must go on to the end of the level in which it meets a target.
    const FINISH_LEVEL: bool = false;

    #[inline(always)]
    fn reached<S: Simd>(&mut self, _tiles: &[Tile], _index: usize, _cells: Cells<S>, _level: u32) {}
}

impl Observer for () {}

/// What one search is asked.
pub(crate) struct Question<'a> {
    pub(crate) starts: &'a Waves,
    /// Whether it also comes in from outside, at level 0.
    pub(crate) from_outside: bool,
    pub(crate) targets: &'a [Place],
    /// The first level that need not be searched.
    pub(crate) until: u32,
}

pub(crate) struct Flood<C> {
    pub(crate) tiles: Tiles,
    lists: [ListMemory; 2],
    steps: C,
}

impl<C: Counter> Flood<C> {
    pub(crate) fn new(steps: C) -> Self {
        Self { tiles: Tiles::default(), lists: Default::default(), steps }
    }

    /// Searches the loaded map. Returns a nearest target and its distance, if it met one.
    #[inline(always)]
    pub(crate) fn run<S: Simd, O: Observer>(
        &mut self,
        simd: S,
        Question { starts, from_outside, targets, until }: Question,
        observer: &mut O,
        trail: &mut impl Recorder,
    ) -> Option<(u32, Point)> {
        let Self { tiles, lists: [even, odd], steps } = self;
        let (count, stride) = (tiles.all.len(), tiles.stride);
        let (mut now, mut next) = (even.empty_list(count), odd.empty_list(count));
        tiles.forget_search(simd, targets);
        trail.clear(count);
        if from_outside {
            tiles.each_on_border(
                simd,
                #[inline(always)]
                |index, tile, cells| {
                    tile.entered.insert(cells);
                    trail.started(index, cells);
                    now.push_if(true, index);
                },
            );
        }

        let (mut waves, mut met) = (starts.iter(), None);
        let (mut level, mut wave) = (0, waves.next());
        let (mut taken, allowed) = (0, steps.left());
        'search: while level < until && met.is_none() {
            if let Some(starts) = wave.filter(|wave| wave.distance == level) {
                for start in starts.cells() {
                    let (index, cell) = tiles.locate(simd, start);
                    let tile = &mut tiles.all[index];
                    // A start is never charged, so it counts as floor unless it has a label already.
                    let cell = cell & tile.unseen.load(simd);
                    tile.floor.insert(cell);
                    tile.entered.insert(cell);
                    trail.started(index, cell);
                    now.push_if(any(cell), index);
                }
                wave = waves.next();
            }
            if now.is_empty() {
                level = wave.map_or(until, |wave| wave.distance);
                continue;
            }

            let (all, parity) = (&mut tiles.all[..count], level as usize % 2);
            while let Some(index) = now.pop() {
                let (walked, reached) =
                    fill(simd, &mut all[index], index, parity, trail, &mut taken);
                observer.reached(all, index, reached, level);
                let tile = &mut all[index];
                if any(walked & tile.targets.load(simd)) {
                    met = Some((index, first(walked & tile.targets.load(simd))));
                    if !O::FINISH_LEVEL {
                        break;
                    }
                }
                if taken > allowed {
                    met = None;
                    break 'search;
                }

                let doors = reached & !tile.floor.load(simd);
                tile.doors[1 - parity].insert(doors);
                next.push_if(any(doors), index);
                if !any(on_rim(walked)) {
                    continue;
                }
                let neighbours = [index + 1, index - 1, index + stride, index - stride];
                for (side, (index, cells)) in neighbours.into_iter().zip(across(walked)).enumerate()
                {
                    let tile = &mut all[index];
                    let entered = cells & tile.unseen.load(simd);
                    trail.crossed(index, side, entered & !tile.entered.load(simd));
                    tile.entered.insert(entered);
                    now.push_if(any(entered), index);
                }
            }
            (now, next, level) = (next, now, level + 1);
        }
        steps.count(taken as usize);
        met.map(|(index, cell)| (level - 1, tiles.point(index, cell)))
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
    let (unseen, entered) = (tile.unseen.load(simd), tile.entered.load(simd));
    let room = unseen & tile.floor.load(simd);
    let mut walked = tile.doors[parity].load(simd) | (entered & room);
    let (mut blank, mut rounds) = (unseen & !entered, 1);
    let touched = loop {
        if !any(room) {
            let sides = beside(walked);
            trail.stepped(index, sides, &mut blank);
            rounds = 0;
            break union(sides);
        }
        for _ in 0..QUICK_STEPS {
            let sides = beside_in_halves(walked);
            trail.stepped(index, sides, &mut blank);
            walked |= union(sides) & room;
        }
        let sides = beside(walked);
        trail.stepped(index, sides, &mut blank);
        if !any(union(sides) & room & !walked) {
            break union(sides);
        }
        walked |= union(sides) & room;
        rounds += 1;
    };
    *steps += 1 + rounds;
    let reached = (touched | entered | walked) & unseen;
    tile.unseen.store(unseen ^ reached);
    (tile.entered, tile.doors[parity]) = (Square::EMPTY, Square::EMPTY);
    (walked, reached)
}
