//! A short try for a way that has no detour and crosses only the cheapest ground.
//!
//! No way can beat such a one. Where it exists, it mostly has very many equals, and the search
//! would work all their cells, since it takes equal keys together.

use jailbreak_core::Point;
use rustc_hash::FxHashSet;

use crate::ground::Ground;
use crate::layout::direction_between;

/// The try gives up after so many dead ends for each step of the way.
const DEAD_ENDS_PER_STEP: usize = 2;

/// The cells of such a way, if a depth-first search soon finds one.
pub(crate) fn direct_way(ground: &Ground, source: Point, target: Point) -> Option<Vec<Point>> {
    let cheapest = ground.census().cheapest;
    let is_cheapest = |cell| ground.storage.get(ground.layout.index(cell)) == cheapest;
    let gaps = |cell: Point| (cell.0.abs_diff(target.0), cell.1.abs_diff(target.1));
    let (all_rows, all_columns) = gaps(source);
    let off_line = |cell: &Point| (gaps(*cell).0 * all_columns).abs_diff(gaps(*cell).1 * all_rows);
    if !is_cheapest(source) || !is_cheapest(target) {
        return None;
    }

    let mut way = vec![source];
    let mut dead_ends = FxHashSet::default();
    while dead_ends.len() <= DEAD_ENDS_PER_STEP * (all_rows + all_columns) {
        let &at = way.last()?;
        if at == target {
            return Some(way);
        }
        let (row, column) = nearer(at, target);
        let (rows, columns) = gaps(at);
        let choices = match ground.moves.diagonal {
            false => [(row, at.1), (at.0, column)],
            true if rows > columns => [(row, column), (row, at.1)],
            true if rows < columns => [(row, column), (at.0, column)],
            true => [(row, column); 2],
        };
        let is_allowed = |&to: &Point| {
            let index = ground.layout.index(at);
            direction_between(at, to).is_some_and(|direction| ground.can_step(index, direction))
                && is_cheapest(to)
                && !dead_ends.contains(&to)
        };
        match choices.into_iter().filter(is_allowed).min_by_key(off_line) {
            Some(to) => way.push(to),
            None => dead_ends.extend(way.pop()),
        }
    }
    None
}

/// The neighbour of `from` that is one row and one column nearer to `to`, where those differ.
pub(crate) fn nearer(from: Point, to: Point) -> Point {
    let nearer = |from: usize, to: usize| from + usize::from(from < to) - usize::from(from > to);
    (nearer(from.0, to.0), nearer(from.1, to.1))
}
