//! Plain reachability, where doors cost nothing.

use crate::{Grid, Place, Point, Prison};

/// The cells that can be reached from `source`, those with the fewest steps first.
pub fn flood(grid: &Grid, source: Place) -> Vec<Point> {
    let mut seen = vec![false; grid.area()];
    let mut is_new =
        |&(row, column): &Point| !std::mem::replace(&mut seen[row * grid.width() + column], true);
    let mut reached: Vec<Point> = grid.cells_of(source).filter(&mut is_new).collect();
    let mut next = 0;
    while let Some(&point) = reached.get(next) {
        reached.extend(grid.neighbours(point).filter(&mut is_new));
        next += 1;
    }
    reached
}

/// For each prisoner, whether opening every door would let them out.
pub fn can_escape(prison: &Prison) -> [bool; 2] {
    let reached = flood(prison.grid(), Place::Outside);
    prison.prisoners().map(|prisoner| reached.contains(&prisoner))
}
