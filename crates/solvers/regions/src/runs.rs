//! Numbers the runs of a map in reading order, so that a cell's run is one bit count away.
//!
//! Doors come in two kinds. A *gate* has a wall on either hand, and floor or another gate on its
//! near side (left or above). It can only be walked straight through, so it counts as *ground*,
//! like floor, with a toll on the near side. Any other door is a *hub*, a node of its own.
//! A run is one hub, or a stretch of ground within a row up to the next toll.
//!
//! ```text
//! . . # . . * # .      the row: a gate, then a hub
//! 1 0 1 0 0 0 1 1      where runs start
//! 1 1 2 2 2 - 3 4      the starts up to and including each cell
//! ```
//!
//! A corridor that runs down would be a run in every row. So floor between two walls and below
//! ground is a *shaft*, which has no number and belongs to the run at its top.

use fearless_simd::prelude::*;
use jailbreak_core::unstable::{Block, Plane, bits};
use jailbreak_core::{Grid, Point};

use crate::formulas::{Cells, chains_from};

/// The runs among 64 cells of a row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) starts: u64,
    runs_before: u32,
}

impl Span {
    /// The last run that starts at or before `bit`. Runs count from 1.
    #[inline(always)]
    pub(crate) fn run_at(self, bit: u32) -> u32 {
        self.runs_before + (self.starts << (63 - bit)).count_ones()
    }
}

#[derive(Default)]
pub(crate) struct Runs {
    pub(crate) open: Plane,
    pub(crate) floor: Plane,
    pub(crate) ground: Plane,
    pub(crate) shafts: Plane,
    /// One for each word of each block.
    pub(crate) spans: Vec<Span>,
    pub(crate) count: u32,
    pub(crate) words_per_row: usize,
    frame: Frame,
}

impl Runs {
    /// Comes before `load`, and makes these doors hubs, since a search starts and ends on nodes.
    pub(crate) fn pin(&mut self, grid: &Grid, doors: impl Iterator<Item = Point>) {
        let Frame { inner, has_pins, .. } = self.frame.fit(grid);
        for (row, column) in doors {
            inner.words_mut()[row * grid.words_per_row() + column / 64] &= !(1 << (column % 64));
            *has_pins = true;
        }
    }

    pub(crate) fn has_pins(&self) -> bool {
        self.frame.has_pins
    }

    pub(crate) fn is_hub(&self, (row, column): Point) -> bool {
        self.ground.words()[row * self.words_per_row + column / 64] >> (column % 64) & 1 == 0
    }

    /// The cell on the near side of `point`, if that is a gate.
    pub(crate) fn before_gate(&self, grid: &Grid, point @ (row, column): Point) -> Option<Point> {
        let is_gate = grid.is_door(point) && !self.is_hub(point);
        is_gate.then(|| {
            if grid.is_open((row, column - 1)) { (row, column - 1) } else { (row - 1, column) }
        })
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&mut self, simd: S, grid: &Grid) {
        self.words_per_row = grid.words_per_row();
        self.open.load(grid, |word| word.open());
        self.floor.load(grid, |word| word.floor);
        self.ground.shape_like(grid);
        self.shafts.shape_like(grid);

        for block in Block::all(simd, grid) {
            self.find_ground(block);
        }

        self.spans.resize(grid.words().len().next_multiple_of(8), Span::default());
        let mut count = 0;
        for block in Block::all(simd, grid) {
            let shafts =
                self.floor.at(block) & self.walled_at_sides(block) & self.ground.above(block);
            self.shafts.set(block, shafts);
            let starts = self.starts(block);
            for (lane, span) in self.spans[block.first..][..8].iter_mut().enumerate() {
                *span = Span { starts: starts[lane], runs_before: count };
                count += starts[lane].count_ones();
            }
        }
        self.count = count;
    }

    /// Cells off the border with a wall to the left and to the right.
    #[inline(always)]
    fn walled_at_sides<S: Simd>(&self, block: Block<S>) -> Cells<S> {
        self.frame.inner.at(block) & !(self.open.left(block) | self.open.right(block))
    }

    /// Adds the gates to the floor. A chain of gates in a row ends with its word.
    ///
    /// ```text
    ///   * *          .
    /// . # #   or   * # *
    ///   * *        * # *
    /// ```
    #[inline(always)]
    fn find_ground<S: Simd>(&mut self, block: Block<S>) {
        let (Self { open, floor, frame, .. }, doors) = (&*self, self.doors(block));
        let walled_above_and_below =
            frame.inner.at(block) & !(open.above(block) | open.below(block));
        let in_row = chains_from(floor.left(block), doors & walled_above_and_below);
        let in_column = doors & self.walled_at_sides(block);
        let below_door = in_column & open.above(block) & !floor.above(block);
        self.ground.set(block, floor.at(block) | in_row | in_column & floor.above(block));
        // The door above may lie in this very block, so these go word by word.
        let ground = self.ground.words_mut();
        for lane in bits(below_door.simd_ne(0).to_bitmask()).map(|lane| lane as usize) {
            let index = block.first + lane;
            ground[index] |= below_door[lane] & ground[index - self.words_per_row];
        }
    }

    #[inline(always)]
    pub(crate) fn doors<S: Simd>(&self, block: Block<S>) -> Cells<S> {
        self.open.at(block) & !self.floor.at(block)
    }

    /// Every door starts a run. So does floor, unless it follows ground or is a shaft.
    #[inline(always)]
    pub(crate) fn starts<S: Simd>(&self, block: Block<S>) -> Cells<S> {
        let follows = self.left_in(&self.ground, block) | self.shafts.at(block);
        self.doors(block) | self.floor.at(block) & !follows
    }

    /// The cells whose left neighbour is on the map and in `plane`.
    #[inline(always)]
    pub(crate) fn left_in<S: Simd>(&self, plane: &Plane, block: Block<S>) -> Cells<S> {
        plane.left(block) & !self.frame.first_column.at(block)
    }

    /// The run of an open cell.
    #[inline(always)]
    pub(crate) fn at(&self, (row, column): Point) -> u32 {
        let (mut index, bit) = (row * self.words_per_row + column / 64, column as u32 % 64);
        while self.shafts.words()[index] >> bit & 1 != 0 {
            index -= self.words_per_row;
        }
        self.spans[index].run_at(bit)
    }
}

/// The sets that depend only on a map's size, and on its pinned doors.
#[derive(Default)]
struct Frame {
    size: (usize, usize),
    has_pins: bool,
    /// The cells that may be gates or shafts: those that are off the border and not pinned.
    inner: Plane,
    first_column: Plane,
}

impl Frame {
    /// Takes the size of `grid`, with no door pinned.
    fn fit(&mut self, grid: &Grid) -> &mut Self {
        let (size, per_row) = ((grid.height(), grid.width()), grid.words_per_row());
        if self.size == size && !self.has_pins {
            return self;
        }
        (self.size, self.has_pins) = (size, false);
        self.inner.load(grid, |_| 0);
        for row in self.inner.words_mut().chunks_exact_mut(per_row).take(size.0 - 1).skip(1) {
            row.fill(!0);
            row[0] &= !1;
            row[per_row - 1] &= (1 << ((size.1 - 1) % 64)) - 1;
        }
        self.first_column.load(grid, |_| 0);
        self.first_column.words_mut().iter_mut().step_by(per_row).for_each(|word| *word = 1);
        self
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use jailbreak_core::Cell::{Door, Floor, Wall};

    use super::*;

    #[test]
    fn gates_shafts_and_starts_are_what_they_are_called_cell_by_cell() {
        let mut runs = Runs::default();
        for (height, width) in [(1, 9), (9, 1), (30, 63), (30, 64), (30, 65), (19, 128)] {
            let jumble = |(row, column): Point| (row * 131 + column).pow(3) % 1009 % 5;
            let cells = [Floor, Floor, Door, Wall, Wall];
            let grid = Grid::from_fn(height, width, |at| cells[jumble(at)]).unwrap();
            runs.pin(&grid, std::iter::empty());
            dispatch!(Level::new(), simd => runs.load(simd, &grid));

            let is = |cell, points: &[Point]| points.iter().all(|&at| grid.get(at) == Some(cell));
            let has = |plane: &Plane, (row, column): Point| {
                grid.is_open((row, column))
                    && plane.words()[row * grid.words_per_row() + column / 64] >> (column % 64) & 1
                        == 1
            };
            let mut count = 0;
            for at @ (row, column) in grid.points().filter(|&at| grid.is_open(at)) {
                let (up, left) = ((row.wrapping_sub(1), column), (row, column.wrapping_sub(1)));
                let (down, right, inner) =
                    ((row + 1, column), (row, column + 1), !grid.on_border(at));
                let in_column = inner && is(Wall, &[left, right]);
                let is_chained = is(Floor, &[left]) || column % 64 > 0 && has(&runs.ground, left);
                let is_gate = in_column && has(&runs.ground, up)
                    || inner && is(Wall, &[up, down]) && is_chained;
                let is_shaft = is(Floor, &[at]) && in_column && has(&runs.ground, up);
                assert_eq!(has(&runs.ground, at), is(Floor, &[at]) || is_gate, "{at:?}");
                assert_eq!(has(&runs.shafts, at), is_shaft, "{at:?}");
                count += u32::from(is(Door, &[at]) || !(is_shaft || has(&runs.ground, left)));
                assert!(is_shaft || runs.at(at) == count, "{at:?}");
            }
            assert_eq!(runs.count, count);
        }
    }
}
