//! The three-search reduction on distance fields.

use crate::field::UNREACHED;
use crate::{Field, Grid, Place, Point, Prison, Solver};

pub(crate) fn jailbreak<S: Solver + ?Sized>(
    solver: &mut S,
    prison: &Prison,
    fields: &mut [Field; 3],
) -> Option<u32> {
    let grid = prison.grid();
    let [first, second] = prison.prisoners().map(Place::At);
    let terminals = [first, second, Place::Outside];
    let mut nearest = [0; 3];
    for (index, field) in fields.iter_mut().enumerate() {
        let others = [terminals[(index + 1) % 3], terminals[(index + 2) % 3]];
        solver.search(grid, terminals[index], &others, field);
        nearest[index] = field.nearest(grid, &others)?.0;
    }
    // The two closest terminals found each other, and the third found one of them.
    nearest.sort_unstable();
    let two_paths = nearest[0] + nearest[2];
    Some(meeting_below(two_paths, grid, fields).map_or(two_paths, |(cost, _)| cost))
}

/// The cell where three legs meet most cheaply, if that beats `bound`.
pub(crate) fn meeting_below(
    mut bound: u32,
    grid: &Grid,
    fields: &[Field; 3],
) -> Option<(u32, Point)> {
    debug_assert!(bound < UNREACHED - 2);
    let mut best = None;
    for row in 0..grid.height() {
        let [a, b, c] = fields.each_ref().map(|field| field.row(row));
        let sums = a.iter().zip(b).zip(c).map(|((a, b), c)| a + b + c);
        // This test has no early exit, so it vectorises, and few rows pass it.
        if !sums.clone().fold(false, |any, sum| any | (sum < bound + 2)) {
            continue;
        }
        for (column, sum) in sums.enumerate() {
            if sum >= bound + 2 {
                continue;
            }
            // All three legs paid for a door that they meet on.
            let cost = sum - 2 * u32::from(grid.is_door((row, column)));
            if cost < bound {
                bound = cost;
                best = Some((cost, (row, column)));
            }
        }
    }
    best
}
