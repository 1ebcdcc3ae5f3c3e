//! A set of cells with a bit for each. It sorts them and drops repeats without comparing any two.

use crate::grid::bits;
use crate::{Grid, Point};

/// Some cells of one grid.
#[derive(Debug)]
pub struct Marks {
    words: Vec<u64>,
    words_per_row: usize,
}

impl Marks {
    /// No cells yet.
    pub fn new(grid: &Grid) -> Self {
        Self { words: vec![0; grid.words().len()], words_per_row: grid.words_per_row() }
    }

    /// Adds a cell of the grid.
    #[inline(always)]
    pub fn insert(&mut self, (row, column): Point) {
        self.words[row * self.words_per_row + column / 64] |= 1 << (column % 64);
    }

    /// Adds the cell that is bit `cell % 64` of word `cell / 64` of the grid.
    #[inline(always)]
    pub fn insert_bit(&mut self, cell: usize) {
        self.words[cell / 64] |= 1 << (cell % 64);
    }

    /// Whether a cell of the grid is marked.
    #[inline(always)]
    pub fn contains(&self, (row, column): Point) -> bool {
        self.words[row * self.words_per_row + column / 64] >> (column % 64) & 1 != 0
    }

    /// The marked doors of `grid`, in reading order.
    pub(crate) fn doors(mut self, grid: &Grid) -> Vec<Point> {
        self.words.iter_mut().zip(grid.words()).for_each(|(marks, word)| *marks &= word.door);
        let mut doors = Vec::new();
        for (row, words) in self.words.chunks_exact(self.words_per_row).enumerate() {
            for (index, &word) in words.iter().enumerate().filter(|&(_, &word)| word != 0) {
                doors.extend(bits(word).map(|bit| (row, 64 * index + bit as usize)));
            }
        }
        doors
    }
}

/// The doors among `cells`, each once and in reading order.
pub(crate) fn doors_among(grid: &Grid, cells: &[Point]) -> Vec<Point> {
    // A few cells of a large map are not worth a pass over all of it.
    if cells.len() < grid.words().len() {
        let mut doors: Vec<Point> = cells.iter().copied().filter(|&at| grid.is_door(at)).collect();
        doors.sort_unstable();
        doors.dedup();
        return doors;
    }
    let mut marks = Marks::new(grid);
    cells.iter().for_each(|&cell| marks.insert(cell));
    marks.doors(grid)
}
