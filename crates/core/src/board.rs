//! The map at one byte a cell, laid out like a [`Field`], for searches that go cell by cell.

use crate::buffer::refill;
use crate::query::Ends;
use crate::{Field, Grid, Point};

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

/// What a cell-by-cell search needs to know of each index of its field.
#[derive(Debug, Default)]
pub struct Board {
    cells: Vec<u8>,
    stride: usize,
    targets: Vec<u32>,
}

impl Board {
    /// Takes the cells of `grid`.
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

    /// Marks the targets of the next search, in place of the last one's.
    pub fn aim_at(&mut self, grid: &Grid, targets: Ends) {
        self.targets.drain(..).for_each(|at| self.cells[at as usize] &= !TARGET);
        targets.cells_and_border(grid).for_each(|(row, column)| {
            let at = (row + 1) * self.stride + column;
            self.cells[at] |= TARGET;
            self.targets.push(at as u32);
        });
    }

    /// The cell at an index.
    #[inline]
    pub fn point(&self, at: usize) -> Point {
        (at / self.stride - 1, at % self.stride)
    }

    /// How many indices there are, here and in the field.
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
