//! Adds up each cell's levels in three searches, to find where they meet most cheaply.
//!
//! Only a cell that all three reach can be the meeting cell, and those are few. So a search just notes
//! (tile, cells, level) where the earlier ones have been too. The notes are added up at the end,
//! when most can be thrown away, or sooner if they would fill too much memory.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use jailbreak_core::unstable::bits;
use jailbreak_core::unstable::square::{Cells, SIDE, Square, any, rows_of};
use jailbreak_core::{Point, UNREACHED};

use crate::flood::{Flood, Visit};
use crate::search::Keeper;
use crate::tile::Tile;
use crate::totals::Totals;

/// So many notes may wait in any case.
const BATCH: usize = 4096;
/// So many notes take about the memory that a tile's totals would.
const NOTES_PER_TILE: usize = 12;
/// The totals of a note are fetched so many notes before its turn.
const NOTES_AHEAD: usize = 8;

#[derive(Clone, Copy, Default)]
struct Note {
    cells: [u16; SIDE],
    tile: u32,
    level: u32,
}

#[derive(Default)]
pub(crate) struct Sums {
    /// The first `kept` count. The rest is spare room.
    notes: Vec<Note>,
    kept: usize,
    /// The tiles of the largest map on which the notes have run out of room.
    overflowed_tiles: usize,
    /// The tiles with cells that every search so far has reached.
    overlap: Vec<u32>,
    /// All cells during the first search, and none afterwards.
    first_search: u16,
    totals: Totals,
}

impl Keeper for Sums {
    #[inline(always)]
    fn keep<S: Simd>(&mut self, tiles: &[Tile], Visit { index, level, reached, .. }: Visit<S>) {
        if self.kept == self.notes.len() {
            self.make_room(reached.simd, tiles);
        }
        let cells = reached & self.common(reached.simd, &tiles[index]);
        // Always writing, and only sometimes keeping, spares a branch that could not be predicted.
        self.notes[self.kept] = Note { cells: cells.to_array(), tile: index as u32, level };
        self.kept += usize::from(any(cells));
    }
}

impl Sums {
    /// Leaves no cell in common, or all of them before a first search.
    #[inline(always)]
    pub(crate) fn clear(&mut self, tiles: &mut [Tile], is_first: bool) {
        for index in self.overlap.drain(..) {
            // A search of another map may have come in between.
            if let Some(tile) = tiles.get_mut(index as usize) {
                tile.common = Square::EMPTY;
            }
        }
        (self.kept, self.first_search) = (0, if is_first { !0 } else { 0 });
        self.totals.clear();
    }

    /// Keeps in common only the cells that `flood` has reached too.
    #[inline(always)]
    pub(crate) fn end_search<S: Simd>(&mut self, simd: S, flood: &mut Flood) {
        let all = &mut flood.tiles.all[..];
        let mut kept = 0;
        if self.first_search != 0 {
            flood.tiles.touches.each(
                flood.tiles.tiling,
                #[inline(always)]
                |index| {
                    if kept == self.overlap.len() {
                        self.overlap.resize(2 * kept + 64, 0);
                    }
                    let seen = all[index].seen(simd);
                    all[index].common.store(seen);
                    self.overlap[kept] = index as u32;
                    kept += usize::from(any(seen));
                },
            );
        } else {
            for nth in 0..self.overlap.len() {
                let tile = &mut all[self.overlap[nth] as usize];
                let common = tile.common.load(simd) & tile.seen(simd);
                tile.common.store(common);
                self.overlap[kept] = self.overlap[nth];
                kept += usize::from(any(common));
            }
        }
        self.overlap.truncate(kept);
        self.first_search = 0;
    }

    pub(crate) fn has_common_cells(&self) -> bool {
        !self.overlap.is_empty()
    }

    #[inline(always)]
    fn common<S: Simd>(&self, simd: S, tile: &Tile) -> Cells<S> {
        tile.common.load(simd) | self.first_search
    }

    #[cold]
    fn make_room<S: Simd>(&mut self, simd: S, tiles: &[Tile]) {
        // Waiting saves the memory of the totals, unless that has been taken already.
        let may_wait = tiles.len() > self.overflowed_tiles;
        let room = BATCH.max(if may_wait { NOTES_PER_TILE * tiles.len() } else { 0 });
        if self.notes.len() < room {
            let more = self.notes.len().clamp(64, BATCH);
            return self.notes.resize(self.notes.len() + more, Note::default());
        }
        self.overflowed_tiles = self.overflowed_tiles.max(tiles.len());
        // The notes give back their memory as the totals take theirs.
        while self.kept > 0 {
            simd.vectorize(
                #[inline(always)]
                || self.add_up(simd, tiles, self.kept.saturating_sub(BATCH)),
            );
            self.notes.truncate(self.kept.max(BATCH));
            self.notes.shrink_to_fit();
        }
    }

    /// Uses up the notes from `first` on.
    #[inline(always)]
    fn add_up<S: Simd>(&mut self, simd: S, tiles: &[Tile], first: usize) {
        let notes = &self.notes[first..std::mem::replace(&mut self.kept, first)];
        for (nth, note) in notes.iter().enumerate() {
            if let Some(later) = notes.get(nth + NOTES_AHEAD) {
                self.totals.fetch(later.tile as usize);
            }
            let cells = Cells::load_array_ref(simd, &note.cells)
                & self.common(simd, &tiles[note.tile as usize]);
            if any(cells) {
                self.totals.add(simd, tiles.len(), note.tile as usize, &note.cells, note.level);
            }
        }
    }

    /// The cheapest cell that all three searches reached, and its cost, if it is below `bound`.
    #[inline(always)]
    pub(crate) fn least_below<S: Simd>(
        &mut self,
        simd: S,
        flood: &Flood,
        mut bound: u32,
    ) -> Option<(u32, Point)> {
        let tiles = &flood.tiles.all[..];
        self.add_up(simd, tiles, 0);
        let mut best = None;
        // The order of the tiles decides among equal cells, so it must not hang on the search.
        self.overlap.sort_unstable();
        for index in self.overlap.iter().map(|&index| index as usize) {
            let tile = &tiles[index];
            for row in bits(rows_of(tile.common.load(simd))).map(|row| row as usize % SIDE) {
                // No level counts a door that the legs meet on, so it is added once.
                let levels = self.totals.row(simd, index, row);
                let floor = mask32x16::from_bitmask(simd, tile.floor.0[row].into());
                let common = mask32x16::from_bitmask(simd, tile.common.0[row].into());
                let costs =
                    common.select(floor.select(levels, levels + 1), u32x16::splat(simd, UNREACHED));
                if costs.simd_lt(bound).any_true() {
                    bound = costs.reduce_min();
                    let column = costs.simd_eq(bound).to_bitmask().trailing_zeros() as usize;
                    best = Some((bound, flood.tiles.tiling.point(index, (row, column))));
                }
            }
        }
        best
    }
}
