//! The problems as stated, with no distances and no reduction: try sets of doors, and flood.

use jailbreak::{Case, Cell, Grid, Point};

/// The size of the smallest set of doors that works. Takes time exponential in the answer.
pub fn answer(case: &Case) -> Option<u32> {
    let grid = case.grid();
    let points =
        (0..grid.height()).flat_map(|row| (0..grid.width()).map(move |column| (row, column)));
    let doors: Vec<Point> = points.filter(|&at| grid.get(at) == Some(Cell::Door)).collect();
    works(case, &doors)
        .then(|| (0..).find(|&count| some_set_works(case, &doors, &mut Vec::new(), count)))?
}

fn some_set_works(case: &Case, doors: &[Point], open: &mut Vec<Point>, more: u32) -> bool {
    if more == 0 {
        return works(case, open);
    }
    (0..doors.len()).any(|index| {
        open.push(doors[index]);
        let found = some_set_works(case, &doors[index + 1..], open, more - 1);
        open.pop();
        found
    })
}

/// Whether everyone gets out with just these doors open. They must be in reading order.
pub fn works(case: &Case, open: &[Point]) -> bool {
    let (bottom, right) = (case.grid().height() - 1, case.grid().width() - 1);
    match case {
        Case::Jailbreak(prison) => prison.prisoners().into_iter().all(|prisoner| {
            let is_exit =
                |(row, column)| row == 0 || column == 0 || row == bottom || column == right;
            reaches(case.grid(), open, prisoner, is_exit)
        }),
        _ => reaches(case.grid(), open, (0, 0), |at| at == (bottom, right)),
    }
}

fn reaches(grid: &Grid, open: &[Point], start: Point, is_goal: impl Fn(Point) -> bool) -> bool {
    let mut seen = vec![false; grid.height() * grid.width()];
    let mut stack = vec![start];
    while let Some((row, column)) = stack.pop() {
        if is_goal((row, column)) {
            return true;
        }
        for to in [
            (row + 1, column),
            (row, column + 1),
            (row.wrapping_sub(1), column),
            (row, column.wrapping_sub(1)),
        ] {
            let passable = grid.get(to) == Some(Cell::Floor) || open.binary_search(&to).is_ok();
            if passable && !std::mem::replace(&mut seen[to.0 * grid.width() + to.1], true) {
                stack.push(to);
            }
        }
    }
    false
}
