//! Lays a tall, narrow prison on its side, which keeps its answer.
//!
//! `regions` and `corridors` pay for each word, and a row of such a map fills little of its word.

use jailbreak_core::{Grid, Prison};

/// Whether the rows of `grid` fill at most half of a word, and its columns a whole one.
fn is_narrow(grid: &Grid) -> bool {
    grid.width() <= 32 && grid.height() >= 64
}

/// How many words `grid` has, once it is laid on its side if it is narrow.
pub(crate) fn words_at_best(grid: &Grid) -> usize {
    if is_narrow(grid) { grid.width() * grid.height().div_ceil(64) } else { grid.words().len() }
}

/// The transposed prison, if this one is narrow.
pub(crate) fn on_its_side(prison: &Prison) -> Option<Prison> {
    let grid = Some(prison.grid()).filter(|grid| is_narrow(grid))?;
    Prison::new(grid.transposed(), prison.prisoners().map(|(row, column)| (column, row))).ok()
}
