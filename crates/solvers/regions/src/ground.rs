//! Sorts the doors into gates and hubs.
//!
//! A *gate* has a wall on either hand, and floor or another gate on its near side (left or above).
//! It can only be walked straight through, so it becomes an edge of the graph. The gate's own cell
//! counts as *ground*, like floor, and the edge lies on its near side. Any other door is a *hub*,
//! a node of its own.
//!
//! ```text
//!   * *          .            .
//! . # #        * # *        . # *
//!   * *        * # *          .
//! gates        gates        a hub
//! ```

use fearless_simd::prelude::*;
use jailbreak_core::unstable::{Block, Plane, bits};
use jailbreak_core::{Grid, Point};

use crate::formulas::chains_from;

#[derive(Default)]
pub(crate) struct Ground {
    pub(crate) open: Plane,
    pub(crate) floor: Plane,
    /// The floor and the gates.
    pub(crate) cells: Plane,
    /// The cells that may be gates: those that are off the border and not pinned.
    pub(crate) inner: Plane,
    /// The height and width that `inner` was made for.
    size: (usize, usize),
    pub(crate) has_pins: bool,
}

impl Ground {
    /// Comes before `load`, and makes these doors hubs, since a search starts and ends on nodes.
    pub(crate) fn pin(&mut self, grid: &Grid, doors: impl Iterator<Item = Point>) {
        if self.has_pins || self.size != (grid.height(), grid.width()) {
            self.find_inner_cells(grid);
        }
        for (row, column) in doors {
            self.inner.words_mut()[row * grid.words_per_row() + column / 64] &=
                !(1 << (column % 64));
            self.has_pins = true;
        }
    }

    fn find_inner_cells(&mut self, grid: &Grid) {
        self.size = (grid.height(), grid.width());
        self.has_pins = false;
        self.inner.load(grid, |_| 0);
        let per_row = grid.words_per_row();
        let rows = self.inner.words_mut().chunks_exact_mut(per_row);
        for row in rows.take(grid.height() - 1).skip(1) {
            row.fill(!0);
            row[0] &= !1;
            row[per_row - 1] &= (1 << ((grid.width() - 1) % 64)) - 1;
        }
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&mut self, simd: S, grid: &Grid) {
        self.open.load(grid, |word| word.open());
        self.floor.load(grid, |word| word.floor);
        self.cells.shape_like(grid);
        for block in Block::all(simd, grid) {
            self.find_gates(block, grid.words_per_row());
        }
    }

    /// A chain of gates in a row ends with its word.
    #[inline(always)]
    fn find_gates<S: Simd>(&mut self, block: Block<S>, per_row: usize) {
        let Self { open, floor, cells, inner, .. } = self;
        let doors = open.at(block) & !floor.at(block) & inner.at(block);
        let in_row = doors & !(open.above(block) | open.below(block));
        let in_column = doors & !(open.left(block) | open.right(block));
        let gates = chains_from(floor.left(block), in_row) | in_column & floor.above(block);
        cells.set(block, floor.at(block) | gates);

        // The door above may lie in this very block, so these go word by word.
        let below_door = in_column & open.above(block) & !floor.above(block);
        for lane in bits(below_door.simd_ne(0).to_bitmask()).map(|lane| lane as usize) {
            let ground = cells.words_mut();
            let index = block.first + lane;
            ground[index] |= below_door[lane] & ground[index - per_row];
        }
    }

    pub(crate) fn contains(&self, grid: &Grid, (row, column): Point) -> bool {
        self.cells.words()[row * grid.words_per_row() + column / 64] >> (column % 64) & 1 != 0
    }

    /// The cell on the near side of `point`, if that is a gate.
    pub(crate) fn before_gate(&self, grid: &Grid, point @ (row, column): Point) -> Option<Point> {
        (grid.is_door(point) && self.contains(grid, point)).then(|| {
            if grid.is_open((row, column - 1)) { (row, column - 1) } else { (row - 1, column) }
        })
    }
}
