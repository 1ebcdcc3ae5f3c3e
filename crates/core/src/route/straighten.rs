//! Pulls a way taut, like a string: stretches of it give way to straight lines of the same cost.
//!
//! ```text
//! S ─ ─ ─ ┐        S ─ ┐ . .
//! . . . . │        . . └ ─ ┐
//! . . . . G        . . . . G
//! ```

use super::moves::{Move, cells_along, manhattan, off_line};
use crate::{Grid, Point};

pub(super) fn straighten(grid: &Grid, mut start: Point, mut moves: &mut [Move]) {
    let mut line = Vec::new();
    while moves.len() > 1 {
        // Double the stretch while a line will do, and then halve the gap to the first that failed.
        let (mut good, mut bad, mut end) = (1, moves.len() + 1, moves[0].from(start));
        while bad - good > 1 {
            let length =
                (2 * good).min(if bad > moves.len() { moves.len() } else { good.midpoint(bad) });
            match line_for(grid, start, &moves[..length], &mut line) {
                Some(last) => {
                    moves[..length].copy_from_slice(&line);
                    (good, end) = (length, last);
                }
                None => bad = length,
            }
        }
        (start, moves) = (end, &mut moves[good..]);
    }
}

/// Fills `line` with the straight way between the ends of a stretch. Returns the far end, if that
/// way is open and has as many steps and doors as the stretch.
fn line_for(grid: &Grid, start: Point, stretch: &[Move], line: &mut Vec<Move>) -> Option<Point> {
    let (mut end, mut doors) = (start, 0);
    for cell in cells_along(start, stretch).skip(1) {
        (end, doors) = (cell, doors + usize::from(grid.is_door(cell)));
    }
    if manhattan(start, end) < stretch.len() {
        return None;
    }
    let across = if end.1 > start.1 { Move::Right } else { Move::Left };
    let along = if end.0 > start.0 { Move::Down } else { Move::Up };
    line.clear();
    let mut at = start;
    while at != end {
        let is_nearer = |one: Move, other: Move| {
            off_line([start, end], one.from(at)) <= off_line([start, end], other.from(at))
        };
        let goes_across = at.0 == end.0 || (at.1 != end.1 && is_nearer(across, along));
        let step = if goes_across { across } else { along };
        at = Some(step.from(at)).filter(|&to| grid.is_open(to))?;
        doors = doors.checked_sub(grid.is_door(at).into())?;
        line.push(step);
    }
    (doors == 0).then_some(end)
}
