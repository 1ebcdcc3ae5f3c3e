//! The search itself, level by level and tile by tile.
//!
//! Here a door is paid for on leaving it. Level k opens the doors that level k − 1 reached, floods
//! the floor behind them, and reaches the doors around that floor. So a floor cell's level is its
//! distance, and a door's is one less.

use fearless_simd::Simd;
use jailbreak_core::Place;
use jailbreak_core::internal::Counter;

use crate::square::{Cells, Square, across, any, around, around_in_halves};
use crate::tiles::{Tile, Tiles};
use crate::work_list::ListMemory;

/// Cheap steps between two tests for the end of a flood. More help corridors, fewer help doors.
const QUICK_STEPS: usize = 2;

/// Hears of each set of cells that a search reaches.
pub(crate) trait Observer {
    /// Whether the search must go on to the end of the level in which it meets a target.
    const FINISH_LEVEL: bool = false;

    #[inline(always)]
    fn reached<S: Simd>(&mut self, _index: usize, _tile: &Tile, _cells: Cells<S>, _level: u32) {}
}

impl Observer for () {}

pub(crate) struct Flood<C> {
    pub(crate) tiles: Tiles,
    lists: [ListMemory; 2],
    visits: C,
}

impl<C: Counter> Flood<C> {
    pub(crate) fn new(visits: C) -> Self {
        Self { tiles: Tiles::default(), lists: Default::default(), visits }
    }

    /// Searches the loaded map through the levels below `limit`.
    /// Returns the distance to the nearest target, if it met one.
    #[inline(always)]
    pub(crate) fn run<S: Simd, O: Observer>(
        &mut self,
        simd: S,
        source: Place,
        targets: &[Place],
        limit: u32,
        observer: &mut O,
    ) -> Option<u32> {
        let ([even, odd], count) = (&mut self.lists, self.tiles.all.len());
        let (mut now, mut next) = (even.empty_list(count), odd.empty_list(count));
        for tile in &mut self.tiles.all {
            tile.unseen = tile.open;
            (tile.entered, tile.targets) = (Square::EMPTY, Square::EMPTY);
            tile.doors = [Square::EMPTY; 2];
        }
        for &target in targets {
            self.tiles.mark(
                simd,
                target,
                #[inline(always)]
                |_, tile, cells| tile.targets.insert(cells),
            );
        }
        self.tiles.mark(
            simd,
            source,
            #[inline(always)]
            |index, tile, cells| {
                if source != Place::Outside {
                    // A source cell is never charged.
                    tile.floor.insert(cells);
                }
                tile.entered.insert(cells);
                now.push_if(true, index);
            },
        );

        let (tiles, stride) = (&mut self.tiles.all[..count], self.tiles.stride);
        for level in 0..limit {
            let parity = level as usize % 2;
            let mut met = false;
            while let Some(index) = now.pop() {
                self.visits.count(1);
                let tile = &mut tiles[index];
                let (walked, reached) = fill(simd, tile, parity);
                observer.reached(index, tile, reached, level);
                met |= any(walked & tile.targets.load(simd));
                if met && !O::FINISH_LEVEL {
                    break;
                }

                let doors = reached & !tile.floor.load(simd);
                tile.doors[1 - parity].insert(doors);
                next.push_if(any(doors), index);
                let neighbours = [index - 1, index + 1, index - stride, index + stride];
                for (index, steps) in neighbours.into_iter().zip(across(walked)) {
                    let entered = steps & tiles[index].unseen.load(simd);
                    tiles[index].entered.insert(entered);
                    now.push_if(any(entered), index);
                }
            }
            if met {
                return Some(level);
            }
            if next.is_empty() {
                break;
            }
            (now, next) = (next, now);
        }
        None
    }
}

/// Floods one tile. Returns the cells walked through, and the cells newly reached.
#[inline(always)]
fn fill<S: Simd>(simd: S, tile: &mut Tile, parity: usize) -> (Cells<S>, Cells<S>) {
    let (unseen, entered) = (tile.unseen.load(simd), tile.entered.load(simd));
    let room = unseen & tile.floor.load(simd);
    let mut walked = tile.doors[parity].load(simd) | (entered & room);
    let touched = loop {
        for _ in 0..QUICK_STEPS {
            walked |= around_in_halves(walked) & room;
        }
        let touched = around(walked);
        let further = touched & room & !walked;
        if !any(further) {
            break touched;
        }
        walked |= touched & room;
    };
    let reached = (touched | entered | walked) & unseen;
    tile.unseen.store(unseen ^ reached);
    (tile.entered, tile.doors[parity]) = (Square::EMPTY, Square::EMPTY);
    (walked, reached)
}
