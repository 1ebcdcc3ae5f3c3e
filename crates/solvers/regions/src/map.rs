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
use jailbreak_core::unstable::strips::{Block, Cells, Plane, Strips};
use jailbreak_core::{Grid, Point};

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
        self.strips = Strips::of(grid);
        Plane::load([&mut self.floor, &mut self.doors], grid, |word| [word.floor, word.door]);
        self.hubs.reshape(self.strips);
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
        self.is_gate(point).then(|| {
            match self.floor.contains(self.strips.spot((row - 1, column))) {
                true => [(row - 1, column), (row + 1, column)],
                false => [(row, column - 1), (row, column + 1)],
            }
        })
    }
}
