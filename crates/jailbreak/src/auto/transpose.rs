//! Lays a tall, narrow prison on its side, which keeps its answer.
//!
//! `regions` and `corridors` pay for each word, and a row of such a map fills little of its word.

use jailbreak_core::internal::Word;
use jailbreak_core::{Grid, Prison};

/// Up to this width, both planes of a row fit one `u64`.
const NARROW: usize = 32;

/// Whether `grid` is narrow, and has rows enough to fill a word.
fn is_narrow(grid: &Grid) -> bool {
    grid.width() <= NARROW && grid.height() >= 64
}

/// How many words `grid` has, once it is laid on its side if it is narrow.
pub(super) fn words_at_best(grid: &Grid) -> usize {
    if is_narrow(grid) { grid.width() * grid.height().div_ceil(64) } else { grid.words().len() }
}

/// The transposed prison, if this one is narrow.
pub(super) fn if_narrow(prison: &Prison) -> Option<Prison> {
    let grid = prison.grid();
    if !is_narrow(grid) {
        return None;
    }
    let (height, width, per_row) = (grid.width(), grid.height(), grid.height().div_ceil(64));
    let mut words = vec![Word::default(); height * per_row];
    for (column, rows) in grid.words().chunks(64).enumerate() {
        let mut block = [0; 64];
        for (packed, row) in block.iter_mut().zip(rows) {
            *packed = row.floor | row.door << NARROW;
        }
        transpose(&mut block);
        for (row, words) in words.chunks_exact_mut(per_row).enumerate() {
            words[column] = Word { floor: block[row], door: block[row + NARROW] };
        }
    }
    let prisoners = prison.prisoners().map(|(row, column)| (column, row));
    Prison::new(Grid::from_words(height, width, words), prisoners).ok()
}

/// Transposes 64 × 64 bits: in every square of each size, swap the two quarters off the diagonal.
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
    use super::*;
    use crate::{Case, Problem};

    fn noise(size: (usize, usize)) -> Prison {
        let family = jailbreak_families::family("noise").unwrap();
        match family.generate(Problem::Jailbreak, size, 1, 0).unwrap() {
            Case::Jailbreak(prison) => prison,
            _ => unreachable!(),
        }
    }

    #[test]
    fn every_cell_and_prisoner_swaps_row_and_column() {
        for width in 1..=NARROW {
            for height in [64, 127, 128, 129, 1000] {
                let prison = noise((height, width));
                let grid = Grid::from_fn(width, height, |(row, column)| {
                    prison.grid().get((column, row)).unwrap()
                });
                let prisoners = prison.prisoners().map(|(row, column)| (column, row));
                assert_eq!(
                    if_narrow(&prison),
                    Some(Prison::new(grid.unwrap(), prisoners).unwrap())
                );
            }
        }
    }

    #[test]
    fn other_shapes_stay() {
        for size in [(1000, 33), (63, 8), (8, 1000), (32, 32)] {
            assert_eq!(if_narrow(&noise(size)), None, "{size:?}");
        }
    }
}
