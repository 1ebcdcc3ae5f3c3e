//! The map in the layout of a [`Field`], so that one index serves both.

use crate::buffer::refill;
use crate::{Field, Grid, Point, Query};

const DOOR: u8 = 1;
const OPEN: u8 = 2;
const TARGET: u8 = 4;

/// Entry `n` holds the eight bits of `n` as eight bytes.
static BITS_AS_BYTES: [u64; 256] = {
    let mut table = [0; 256];
    let mut n = 1;
    while n < 256 {
        table[n] = table[n / 2] << 8 | (n % 2) as u64;
        n += 1;
    }
    table
};

/// The map at one byte a cell, for a [`Solver`](crate::Solver) that goes cell by cell.
///
/// It numbers the cells, and has a ring of walls round them. So a search keeps its distances in a
/// plain slice, and never asks whether it has left the map.
#[derive(Debug, Default)]
pub struct Board {
    cells: Vec<u8>,
    stride: usize,
    targets: Vec<u32>,
}

impl Board {
    /// Takes the cells of `grid`. Call it from [`Solver::load`](crate::Solver::load).
    pub fn load(&mut self, grid: &Grid) {
        self.stride = Field::stride_for(grid);
        self.targets.clear();
        // Whole words are written, and the walls past a row's end are overwritten by the next row.
        let size = Field::size_for(grid);
        refill(&mut self.cells, size + 64, 0);
        for (row, words) in grid.rows().enumerate() {
            let (eights, _) = self.cells[(row + 1) * self.stride..].as_chunks_mut::<8>();
            for (word, eights) in words.iter().zip(eights.chunks_exact_mut(8)) {
                let planes = word.open().to_le_bytes().into_iter().zip(word.door.to_le_bytes());
                for (eight, (open, door)) in eights.iter_mut().zip(planes) {
                    let spread =
                        |bits: u8, flag: u8| BITS_AS_BYTES[bits as usize] * u64::from(flag);
                    *eight = (spread(open, OPEN) | spread(door, DOOR)).to_le_bytes();
                }
            }
        }
        self.cells.truncate(size);
    }

    /// Begins a search of the loaded `grid`: marks the targets of `query`, and resets `field`.
    ///
    /// Returns the distances of that field by index. All are [`UNREACHED`](crate::UNREACHED).
    #[inline]
    pub fn begin<'f>(&mut self, grid: &Grid, query: &Query, field: &'f mut Field) -> &'f mut [u32] {
        self.mark_targets(grid, query);
        field.reset(grid);
        // With one length for the cells and the distances, an index is checked once.
        &mut field.labels_mut()[..self.size()]
    }

    fn mark_targets(&mut self, grid: &Grid, query: &Query) {
        self.targets.drain(..).for_each(|at| self.cells[at as usize] &= !TARGET);
        query.targets(grid).for_each(|target| {
            let at = self.index(target);
            self.cells[at] |= TARGET;
            self.targets.push(at as u32);
        });
    }

    /// The index of a cell.
    #[inline]
    pub fn index(&self, (row, column): Point) -> usize {
        (row + 1) * self.stride + column
    }

    /// The cell at an index.
    #[inline]
    pub fn point(&self, at: usize) -> Point {
        (at / self.stride - 1, at % self.stride)
    }

    /// How many indices there are.
    #[inline]
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    /// The four indices around `at`.
    #[inline]
    pub fn around(&self, at: usize) -> [usize; 4] {
        [at - 1, at + 1, at - self.stride, at + self.stride]
    }

    /// What it costs to enter `at`, or `None` for a wall.
    #[inline]
    pub fn cost(&self, at: usize) -> Option<u32> {
        let cell = self.cells[at];
        (cell & OPEN != 0).then_some(u32::from(cell & DOOR))
    }

    /// Whether `at` belongs to one of the search's targets.
    #[inline]
    pub fn is_target(&self, at: usize) -> bool {
        self.cells[at] & TARGET != 0
    }
}
