//! The three-search reduction on distance fields.

use crate::field::UNREACHED;
use crate::mask::Mask;
use crate::way_back::way_back;
use crate::{Driver, Field, Grid, Place, Plan, Point, Prison, Query};

pub(crate) fn answer(solver: &mut Driver, prison: &Prison, fields: &mut [Field; 3]) -> Option<u32> {
    let two_paths = two_paths(search(solver, prison, fields)?);
    Some(meeting_below(two_paths, prison.grid(), fields).map_or(two_paths, |(cost, _)| cost))
}

pub(crate) fn plan(solver: &mut Driver, prison: &Prison, fields: &mut [Field; 3]) -> Option<Plan> {
    let (grid, terminals, nearest) =
        (prison.grid(), terminals(prison), search(solver, prison, fields)?);
    let legs = match meeting_below(two_paths(nearest), grid, fields) {
        Some((_, meeting)) => vec![(0, meeting), (1, meeting), (2, meeting)],
        None => {
            let way =
                |from: usize, to: usize| fields[from].nearest(grid, (&terminals[to % 3]).into());
            // A closest pair is joined directly, and the third terminal goes to the nearer of them.
            let pairs = (0..3).filter_map(|from| Some((way(from, from + 1)?, from)));
            let ((_, end), first) = pairs.min()?;
            let third = (first + 2) % 3;
            let (_, third_end) =
                way(third, first).into_iter().chain(way(third, first + 1)).min()?;
            vec![(first, end), (third, third_end)]
        }
    };
    let mut marks = Mask::new(grid);
    for (terminal, end) in legs {
        let leg = way_back(grid, &mut fields[terminal], grid.starts(terminals[terminal]), end)?;
        leg.into_iter().for_each(|cell| marks.insert(cell));
    }
    Some(Plan::of_prison(prison, marks))
}

fn terminals(prison: &Prison) -> [Place; 3] {
    let [first, second] = prison.prisoners().map(Place::At);
    [first, second, Place::Outside]
}

/// Searches from each terminal. Returns how far each is from the nearer of the other two.
fn search(solver: &mut Driver, prison: &Prison, fields: &mut [Field; 3]) -> Option<[u32; 3]> {
    let (grid, terminals, mut nearest) = (prison.grid(), terminals(prison), [0; 3]);
    for (index, field) in fields.iter_mut().enumerate() {
        let others = [terminals[(index + 1) % 3], terminals[(index + 2) % 3]];
        solver.search(grid, &Query::from(&terminals[index]).to(&others[..]), field);
        nearest[index] = field.nearest(grid, others[..].into())?.0;
    }
    Some(nearest)
}

/// The two closest terminals found each other, and the third found one of them.
fn two_paths(mut nearest: [u32; 3]) -> u32 {
    nearest.sort_unstable();
    nearest[0] + nearest[2]
}

/// The cell where three legs meet most cheaply, if that beats `bound`.
fn meeting_below(mut bound: u32, grid: &Grid, fields: &[Field; 3]) -> Option<(u32, Point)> {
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
            let cost = sum.saturating_sub(2 * u32::from(grid.is_door((row, column))));
            if cost < bound {
                bound = cost;
                best = Some((cost, (row, column)));
            }
        }
    }
    best
}
