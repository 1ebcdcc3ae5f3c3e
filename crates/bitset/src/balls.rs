//! Jailbreak without distance fields.
//!
//! Only a cell in all three balls can be the meeting cell, and those are few. So each search just
//! notes (tile, cells, level) where the earlier ones have been too. Afterwards the notes are summed
//! per cell in bit planes: plane k of a tile holds bit k of all its 256 sums.

use fearless_simd::prelude::*;
use jailbreak_core::internal::{Balls, Counter, Stop};
use jailbreak_core::{Grid, Place};

use crate::flood::{Flood, Observer};
use crate::square::{Cells, SIDE, Square, any};
use crate::tiles::Tile;

#[derive(Clone, Copy, Default)]
struct Note {
    cells: [u16; SIDE],
    tile: u32,
    level: u32,
}

/// The notes of the searches, and the room to sum them in.
#[derive(Default)]
pub(crate) struct Ledger {
    /// The first `kept` count. The rest is spare room.
    notes: Vec<Note>,
    kept: usize,
    planes: Vec<Square>,
    first_plane: Vec<u32>,
}

impl Observer for Ledger {
    #[inline(always)]
    fn reached<S: Simd>(&mut self, index: usize, tile: &Tile, cells: Cells<S>, level: u32) {
        let cells = cells & tile.common.load(cells.simd);
        // Always writing, and only sometimes keeping, spares a branch that could not be predicted.
        let note = Note { cells: cells.to_array(), tile: index as u32, level };
        match self.notes.get_mut(self.kept) {
            Some(spare) => *spare = note,
            None => self.notes.push(note),
        }
        self.kept += usize::from(any(cells));
    }
}

pub(crate) struct TileBalls<'a, S, C> {
    simd: S,
    flood: &'a mut Flood<C>,
    ledger: &'a mut Ledger,
    overlap: bool,
}

impl<'a, S: Simd, C: Counter> TileBalls<'a, S, C> {
    #[inline(always)]
    pub(crate) fn new(
        simd: S,
        flood: &'a mut Flood<C>,
        ledger: &'a mut Ledger,
        grid: &Grid,
    ) -> Self {
        flood.tiles.load(simd, grid);
        ledger.kept = 0;
        Self { simd, flood, ledger, overlap: true }
    }
}

impl<S: Simd, C: Counter> Balls for TileBalls<'_, S, C> {
    fn grow(&mut self, source: Place, targets: [Place; 2], limit: u32) -> Option<Stop> {
        if limit == 0 {
            self.overlap = false;
            return None;
        }
        let Self { simd, flood, ledger, overlap } = self;
        let simd = *simd;
        let distance = simd.vectorize(
            #[inline(always)]
            || {
                let notes_before = ledger.kept;
                let distance = flood.run(simd, source, &targets, limit, *ledger);
                for tile in &mut flood.tiles.all {
                    tile.common.store(tile.common.load(simd) & !tile.unseen.load(simd));
                }
                *overlap &= ledger.kept > notes_before;
                distance
            },
        )?;
        let is_unseen = |target: &Place| match *target {
            Place::At(point) => {
                let (index, row, bit) = flood.tiles.locate(point);
                flood.tiles.all[index].unseen.0[row] & bit != 0
            }
            _ => true,
        };
        Some(Stop { distance, outside: targets.iter().all(is_unseen) })
    }

    fn overlap(&self) -> bool {
        self.overlap
    }

    #[inline(always)]
    fn best_meeting(&mut self, bound: u32) -> u32 {
        if !self.overlap {
            return bound;
        }
        let (simd, tiles) = (self.simd, &self.flood.tiles.all);
        let Ledger { notes, kept, planes, first_plane } = self.ledger;
        // No level is above `bound`, and a door adds 1.
        let depth = (3 * bound + 1).ilog2() as usize + 1;

        planes.clear();
        first_plane.clear();
        for tile in tiles {
            first_plane.push(planes.len() as u32);
            if any(tile.common.load(simd)) {
                planes.push(Square((!tile.floor.load(simd)).to_array()));
                planes.resize(planes.len() + depth - 1, Square::EMPTY);
            }
        }
        for &Note { cells, tile: index, level } in &notes[..*kept] {
            let cells = Cells::load_array(simd, cells) & tiles[index as usize].common.load(simd);
            if any(cells) {
                add(&mut planes[first_plane[index as usize] as usize..][..depth], cells, level);
            }
        }
        let mut best = bound;
        for (tile, &first) in tiles.iter().zip(&*first_plane) {
            let common = tile.common.load(simd);
            if any(common) {
                best = best.min(least(&planes[first as usize..][..depth], common));
            }
        }
        best
    }
}

/// Adds `amount` to the sums of `cells`: a ripple-carry adder, 256 sums wide.
#[inline(always)]
fn add<S: Simd>(planes: &mut [Square], cells: Cells<S>, amount: u32) {
    let mut carry = Cells::splat(cells.simd, 0);
    for (bit, plane) in planes.iter_mut().enumerate() {
        let addend = cells & ((amount >> bit & 1) as u16).wrapping_neg();
        let sum = plane.load(cells.simd);
        plane.store(sum ^ addend ^ carry);
        carry = (sum & addend) | (carry & (sum ^ addend));
    }
}

/// The least sum among `cells`: from the top bit down, keep those with a 0 if there are any.
#[inline(always)]
fn least<S: Simd>(planes: &[Square], mut cells: Cells<S>) -> u32 {
    let mut least = 0;
    for plane in planes.iter().rev() {
        let ones = plane.load(cells.simd);
        let has_zero = any(cells & !ones);
        cells &= !(ones & u16::from(has_zero).wrapping_neg());
        least = 2 * least + u32::from(!has_zero);
    }
    least
}
