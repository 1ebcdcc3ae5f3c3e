//! For each cell, the side from which a search came to it. That is all that a way back needs.

use fearless_simd::prelude::*;
use jailbreak_core::Point;
use jailbreak_core::unstable::square::{Cells, SIDE, Sides, Square};
use jailbreak_core::unstable::{Tiling, refill};

/// Hears of every step of a search. With `()` the calls compile to nothing.
pub(crate) trait Recorder {
    /// Whether the flood must go one step at a time.
    const NEEDS_EACH_STEP: bool = false;

    #[inline(always)]
    fn clear(&mut self, _tiles: usize) {}

    /// The search starts on these cells of a tile.
    #[inline(always)]
    fn started<S: Simd>(&mut self, _index: usize, _cells: Cells<S>) {}

    /// It steps onto these cells. Only those still `blank` are new, and they are so no longer.
    #[inline(always)]
    fn stepped<S: Simd>(&mut self, _index: usize, _sides: Sides<S>, _blank: &mut Cells<S>) {}

    /// It steps onto these new cells from another tile, on one of the four [`Sides`].
    #[inline(always)]
    fn crossed<S: Simd>(&mut self, _index: usize, _side: usize, _cells: Cells<S>) {}

    /// The cells from `end` back to a start, if it has kept the steps.
    #[inline(always)]
    fn way_back(&self, _tiling: Tiling, _end: Point, _each: impl FnMut(Point)) {}
}

impl Recorder for () {}

/// Two bits a cell name the side.
#[derive(Clone, Copy, Default)]
struct Arrows {
    /// It came from above or from below.
    vertical: Square,
    /// It came from the right or from below.
    backward: Square,
    starts: Square,
}

#[derive(Default)]
pub(crate) struct Trail(Vec<Arrows>);

impl Recorder for Trail {
    const NEEDS_EACH_STEP: bool = true;

    #[inline(always)]
    fn clear(&mut self, tiles: usize) {
        refill(&mut self.0, tiles, Arrows::default());
    }

    #[inline(always)]
    fn started<S: Simd>(&mut self, index: usize, cells: Cells<S>) {
        self.0[index].starts.insert(cells);
    }

    #[inline(always)]
    fn stepped<S: Simd>(&mut self, index: usize, sides: Sides<S>, blank: &mut Cells<S>) {
        let [from_left, from_right, from_above, from_below] = sides;
        let level = (from_left | from_right) & *blank;
        let vertical = (from_above | from_below) & *blank & !level;
        self.0[index].vertical.insert(vertical);
        self.0[index].backward.insert((level & !from_left) | (vertical & !from_above));
        *blank &= !(level | vertical);
    }

    #[inline(always)]
    fn crossed<S: Simd>(&mut self, index: usize, side: usize, cells: Cells<S>) {
        if side >= 2 {
            self.0[index].vertical.insert(cells);
        }
        if side % 2 == 1 {
            self.0[index].backward.insert(cells);
        }
    }

    #[inline(always)]
    fn way_back(&self, tiling: Tiling, (mut row, mut column): Point, mut each: impl FnMut(Point)) {
        loop {
            each((row, column));
            let arrows = &self.0[tiling.index((row, column))];
            let bit = |square: &Square| usize::from(square.0[row % SIDE] >> (column % SIDE) & 1);
            if bit(&arrows.starts) == 1 {
                return;
            }
            // Arithmetic, because no processor can predict a turn.
            let vertical = bit(&arrows.vertical);
            let step = (2 * bit(&arrows.backward)).wrapping_sub(1);
            row = row.wrapping_add(step & vertical.wrapping_neg());
            column = column.wrapping_add(step & vertical.wrapping_sub(1));
        }
    }
}
