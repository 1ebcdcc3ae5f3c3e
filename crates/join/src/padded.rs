//! A value for each cell of a map, in one array with a border of walls.
//!
//! ```text
//! * * * *     A spare row above and below, and one spare column, keep a search on the map.
//! . # . *
//! # . . *
//! * * * *
//! ```

use jailbreak_core::unstable::refill;
use jailbreak_core::{Grid, Point};

pub(crate) struct Padded<T> {
    stride: usize,
    pub(crate) cells: Vec<T>,
}

impl<T: Copy> Padded<T> {
    /// Gives each cell the value of its kind.
    pub(crate) fn new(grid: &Grid, [wall, floor, door]: [T; 3]) -> Self {
        let stride = grid.width() + 1;
        let mut cells = Vec::new();
        refill(&mut cells, (grid.height() + 2) * stride, wall);
        for (words, row) in grid.rows().zip(cells[stride..].chunks_mut(stride)) {
            for (word, cells) in words.iter().zip(row.chunks_mut(64)) {
                for (bit, cell) in cells.iter_mut().enumerate() {
                    let kind = word.floor >> bit & 1 | (word.door >> bit & 1) << 1;
                    *cell = [wall, floor, door, wall][kind as usize];
                }
            }
        }
        Self { stride, cells }
    }

    #[inline]
    pub(crate) fn index(&self, (row, column): Point) -> usize {
        (row + 1) * self.stride + column
    }

    #[inline]
    pub(crate) fn point(&self, at: usize) -> Point {
        (at / self.stride - 1, at % self.stride)
    }

    /// Opposite sides differ in the last bit of their position.
    #[inline]
    pub(crate) fn around(&self, at: usize) -> [usize; 4] {
        [at - 1, at + 1, at - self.stride, at + self.stride]
    }
}
