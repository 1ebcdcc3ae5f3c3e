//! The floor and the doors of a map, and which of the doors are gates.
//!
//! A *gate* has floor before and behind it, and a wall on either hand. It can only be walked straight
//! through, so it becomes an edge of the graph. Any other door is a *hub*, a node of its own.
//!
//! ```text
//!   *            .            .
//! . # .        * # *        . # *
//!   *            .            .
//! a gate       a gate       a hub
//! ```

use fearless_simd::prelude::*;
use jailbreak_core::{Grid, Point};

use crate::formulas::Cells;
use crate::strips::{Block, Plane, Strips};

/// The strips are copied so many rows at a time, which stay in the cache from one strip to the next.
const BAND: usize = 128;

#[derive(Default)]
pub(crate) struct Map {
    pub(crate) strips: Strips,
    pub(crate) floor: Plane,
    pub(crate) doors: Plane,
    pub(crate) hubs: Plane,
    pub(crate) door_count: usize,
    pub(crate) hub_count: usize,
}

impl Map {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&mut self, simd: S, grid: &Grid) {
        self.copy_strips(grid);
        let mut door_counts = Cells::splat(simd, 0);
        let mut hub_counts = Cells::splat(simd, 0);
        for block in self.strips.blocks_from(simd, 0) {
            let doors = self.doors.around(block).here;
            let hubs = doors & !self.gates(block);
            self.hubs.set(block, hubs);
            door_counts += doors.count_ones();
            hub_counts += hubs.count_ones();
        }
        self.door_count = door_counts.reduce_sum() as usize;
        self.hub_count = hub_counts.reduce_sum() as usize;
    }

    #[inline(always)]
    fn copy_strips(&mut self, grid: &Grid) {
        let strips = Strips::of(grid);
        if std::mem::replace(&mut self.strips, strips) != strips {
            for plane in [&mut self.floor, &mut self.doors, &mut self.hubs] {
                *plane = Plane::empty(strips);
            }
        }
        let per_row = grid.words_per_row();
        for (nth, band) in grid.words().chunks(BAND * per_row).enumerate() {
            for strip in 0..per_row {
                let first = strip * strips.stride + nth * BAND;
                let floor = &mut self.floor.words_mut()[first..];
                let doors = &mut self.doors.words_mut()[first..];
                for ((floor, doors), row) in
                    floor.iter_mut().zip(doors).zip(band.chunks_exact(per_row))
                {
                    *floor = row[strip].floor;
                    *doors = row[strip].door;
                }
            }
        }
    }

    /// The cells where a door would be a gate. One on the border has the outside for a third side.
    #[inline(always)]
    fn gates<S: Simd>(&self, block: Block<S>) -> Cells<S> {
        let floor = self.floor.around(block);
        let doors = self.doors.around(block);
        let open_in_row = floor.left | floor.right | doors.left | doors.right;
        let open_in_column = floor.above | floor.below | doors.above | doors.below;
        let in_row = floor.left & floor.right & !open_in_column;
        let in_column = floor.above & floor.below & !open_in_row;
        (in_row | in_column) & !(block.outer_rows() | block.outer_columns())
    }

    #[inline(always)]
    pub(crate) fn is_gate(&self, point: Point) -> bool {
        let spot = self.strips.spot(point);
        self.doors.contains(spot) && !self.hubs.contains(spot)
    }

    /// The floor before and behind `point`, if that is a gate.
    #[inline(always)]
    pub(crate) fn sides_of_gate(&self, point @ (row, column): Point) -> Option<[Point; 2]> {
        self.is_gate(point).then(|| match self.floor.contains(self.strips.spot((row - 1, column))) {
            true => [(row - 1, column), (row + 1, column)],
            false => [(row, column - 1), (row, column + 1)],
        })
    }
}
