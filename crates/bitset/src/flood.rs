//! The search itself, level by level and tile by tile.
//!
//! Here a door is paid for on leaving it. Level k opens the doors that level k − 1 reached, floods
//! the floor behind them, and reaches the doors around that floor. So a floor cell's level is its
//! distance, and a door's is one less.

use fearless_simd::Simd;
use jailbreak_core::Place;
use jailbreak_core::internal::Counter;

use crate::square::{Cells, Square, across, any, around};
use crate::tiles::{Tile, Tiles};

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
    /// The tiles to visit in even levels, and in odd ones.
    lists: [WorkList; 2],
    visits: C,
}

impl<C: Counter> Flood<C> {
    pub(crate) fn new(visits: C) -> Self {
        Self { tiles: Tiles::default(), lists: Default::default(), visits }
    }

    /// Sets up a search of the loaded map.
    #[inline]
    pub(crate) fn begin(&mut self, source: Place, targets: &[Place]) {
        let Self { tiles, lists, .. } = self;
        lists.iter_mut().for_each(|list| list.reset(tiles.all.len()));
        for tile in &mut tiles.all {
            tile.unseen = tile.open;
            (tile.entered, tile.targets) = (Square::EMPTY, Square::EMPTY);
            tile.doors = [Square::EMPTY; 2];
        }
        let insert = |set: &mut Square, cells: Square| {
            set.0.iter_mut().zip(cells.0).for_each(|(row, bits)| *row |= bits);
        };
        for &target in targets {
            tiles.mark(target, |_, tile, cells| insert(&mut tile.targets, cells));
        }
        tiles.mark(source, |index, tile, cells| {
            if source != Place::Outside {
                // A source cell is never charged.
                insert(&mut tile.floor, cells);
            }
            insert(&mut tile.entered, cells);
            lists[0].push_if(true, index);
        });
    }

    /// Runs the levels below `limit`. Returns the distance to the nearest target, if it met one.
    #[inline(always)]
    pub(crate) fn run<S: Simd, O: Observer>(
        &mut self,
        simd: S,
        limit: u32,
        observer: &mut O,
    ) -> Option<u32> {
        let (tiles, stride) = (&mut self.tiles.all[..], self.tiles.stride);
        let [mut now, mut next] = self.lists.each_mut();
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
        walked |= around(walked) & room;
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

/// A FIFO queue that holds each tile at most once.
#[derive(Default)]
struct WorkList {
    ring: Vec<u32>,
    queued: Vec<bool>,
    head: usize,
    tail: usize,
}

impl WorkList {
    #[inline]
    fn reset(&mut self, tiles: usize) {
        self.ring.resize((tiles + 1).next_power_of_two(), 0);
        self.queued.clear();
        self.queued.resize(tiles, false);
        (self.head, self.tail) = (0, 0);
    }

    /// No processor can predict `wanted`, so this always stores and only sometimes advances.
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, index: usize) {
        let slot = self.tail & (self.ring.len() - 1);
        self.ring[slot] = index as u32;
        self.tail += usize::from(wanted & !self.queued[index]);
        self.queued[index] |= wanted;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let index = self.ring[self.head & (self.ring.len() - 1)] as usize;
        self.head += 1;
        self.queued[index] = false;
        Some(index)
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.head == self.tail
    }
}
