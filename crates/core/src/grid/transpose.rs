//! Swaps the rows and the columns of a grid, 64 × 64 cells at a time.

use super::{Grid, Word};

impl Grid {
    /// A copy in which the cell `(row, column)` lies at `(column, row)`.
    pub fn transposed(&self) -> Self {
        let (per_row, per_column) = (self.words_per_row(), self.height.div_ceil(64));
        let mut words = vec![Word::default(); self.width * per_column];
        for (band, rows) in self.words.chunks(64 * per_row).enumerate() {
            for (part, columns) in words.chunks_mut(64 * per_column).enumerate() {
                let (mut floor, mut door) = ([0; 64], [0; 64]);
                for (row, words) in rows.chunks_exact(per_row).enumerate() {
                    (floor[row], door[row]) = (words[part].floor, words[part].door);
                }
                transpose(&mut floor);
                transpose(&mut door);
                for (column, words) in columns.chunks_exact_mut(per_column).enumerate() {
                    words[band] = Word { floor: floor[column], door: door[column] };
                }
            }
        }
        Self::from_words(self.width, self.height, words)
    }
}

/// In every square of each size, swaps the two quarters off the diagonal.
fn transpose(block: &mut [u64; 64]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let left_columns = u64::MAX / ((1 << half) + 1);
        for square in block.chunks_exact_mut(2 * half) {
            let (upper, lower) = square.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> half ^ *lower) & left_columns;
                *upper ^= difference << half;
                *lower ^= difference;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Cell, Grid};

    #[test]
    fn every_cell_swaps_row_and_column() {
        let cell = |row: usize, column: usize| {
            [Cell::Floor, Cell::Door, Cell::Wall][(row * 131 + column).pow(3) % 1009 % 3]
        };
        for height in [1, 63, 64, 65, 200] {
            for width in [1, 32, 64, 129] {
                let grid = Grid::from_fn(height, width, |(row, column)| cell(row, column));
                let turned = Grid::from_fn(width, height, |(row, column)| cell(column, row));
                assert_eq!(grid.unwrap().transposed(), turned.unwrap());
            }
        }
    }
}
