//! Adds up each cell's levels in three searches, to find where they meet most cheaply.
//!
//! Only a cell in all three balls can be the meeting cell, and those are few. So a search just notes
//! (tile, cells, level) where the earlier ones have been too. The notes are added up at the end,
//! when most can be thrown away, or sooner if they would fill too much memory.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use jailbreak_core::Point;
use jailbreak_core::internal::{UNREACHED, bits};

use crate::flood::Observer;
use crate::square::{Cells, SIDE, any, rows_of};
use crate::tiles::{Tile, Tiles};

/// So many notes may wait in any case.
const LEAST_ROOM: usize = 4096;
/// So many notes take a third of the memory that a tile's totals would.
const NOTES_PER_TILE: usize = 8;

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
    /// For each tile, 0 or one more than the position of its totals.
    slots: Vec<u32>,
    totals: Vec<[[u32; SIDE]; SIDE]>,
}

impl Observer for Sums {
    #[inline(always)]
    fn reached<S: Simd>(&mut self, tiles: &[Tile], index: usize, cells: Cells<S>, level: u32) {
        if self.kept == self.notes.len() {
            self.make_room(cells.simd, tiles);
        }
        let cells = cells & tiles[index].common.load(cells.simd);
        // Always writing, and only sometimes keeping, spares a branch that could not be predicted.
        self.notes[self.kept] = Note { cells: cells.to_array(), tile: index as u32, level };
        self.kept += usize::from(any(cells));
    }
}

impl Sums {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.kept = 0;
        self.slots.clear();
        self.totals.clear();
    }

    #[cold]
    fn make_room<S: Simd>(&mut self, simd: S, tiles: &[Tile]) {
        let room = LEAST_ROOM.max(NOTES_PER_TILE * tiles.len());
        if self.notes.len() < room {
            self.notes.resize(room.min(2 * self.notes.len().max(32)), Note::default());
        } else {
            simd.vectorize(
                #[inline(always)]
                || self.add_up(simd, tiles),
            );
        }
    }

    #[inline(always)]
    fn add_up<S: Simd>(&mut self, simd: S, tiles: &[Tile]) {
        self.slots.resize(tiles.len(), 0);
        for note in &self.notes[..std::mem::take(&mut self.kept)] {
            let (tile, slot) = (&tiles[note.tile as usize], &mut self.slots[note.tile as usize]);
            let cells = Cells::load_array_ref(simd, &note.cells) & tile.common.load(simd);
            if !any(cells) {
                continue;
            }
            if *slot == 0 {
                self.totals.push([[0; SIDE]; SIDE]);
                *slot = self.totals.len() as u32;
            }
            let totals = &mut self.totals[*slot as usize - 1];
            for row in bits(rows_of(cells)).map(|row| row as usize % SIDE) {
                let before = u32x16::load_array_ref(simd, &totals[row]);
                let noted = mask32x16::from_bitmask(simd, note.cells[row].into());
                noted.select(before + note.level, before).store_array(&mut totals[row]);
            }
        }
    }

    /// The cell of all three balls with the least cost, and that cost, if it is below `bound`.
    #[inline(always)]
    pub(crate) fn least_below<S: Simd>(
        &mut self,
        simd: S,
        tiles: &Tiles,
        mut bound: u32,
    ) -> Option<(u32, Point)> {
        self.add_up(simd, &tiles.all);
        let mut best = None;
        for (index, &slot) in self.slots.iter().enumerate().filter(|&(_, &slot)| slot > 0) {
            let (tile, totals) = (&tiles.all[index], &self.totals[slot as usize - 1]);
            for row in bits(rows_of(tile.common.load(simd))).map(|row| row as usize % SIDE) {
                // No level counts a door that the legs meet on, so it is added once.
                let levels = u32x16::load_array_ref(simd, &totals[row]);
                let floor = mask32x16::from_bitmask(simd, tile.floor.0[row].into());
                let common = mask32x16::from_bitmask(simd, tile.common.0[row].into());
                let costs =
                    common.select(floor.select(levels, levels + 1), u32x16::splat(simd, UNREACHED));
                if costs.simd_lt(bound).any_true() {
                    bound = costs.reduce_min();
                    let column = costs.simd_eq(bound).to_bitmask().trailing_zeros() as usize;
                    best = Some((bound, tiles.point(index, (row, column))));
                }
            }
        }
        best
    }
}
