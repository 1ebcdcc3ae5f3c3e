//! The prisons with the highest answers that we know.
//!
//! A straight corridor needs a wall beside it, so half the cells are doors. One that runs in
//! diagonal steps needs only a diagonal line of walls, so two thirds are.

use jailbreak::{Case, Cell, Grid, Place, Point, Prison};
use jailbreak_families::Size;

use crate::right_answers;

/// The walls repeat after this many diagonals: every third is one, open at either end in turn.
const PERIOD: usize = 6;

/// One corridor of doors that fills a prison of this size, with both prisoners at its end.
///
/// # Panics
///
/// If a side is under 5.
pub fn dearest_prison(size: Size) -> Case {
    let prisons = (0..PERIOD).filter_map(|shift| prison(size, shift));
    prisons.max_by_key(|case| right_answers(std::slice::from_ref(case))).expect("there is room")
}

fn prison((height, width): Size, shift: usize) -> Option<Case> {
    let exit = (height - 1, 1);
    let cell = |at @ (row, column): Point| {
        let is_inside = (1..height - 1).contains(&row) && (1..width - 1).contains(&column);
        let is_open = match (column + height - row + shift) % PERIOD {
            0 => row == 1 || column == 1,
            3 => row == height - 2 || column == width - 2,
            _ => true,
        };
        if is_inside && is_open || at == exit { Cell::Door } else { Cell::Wall }
    };
    let mut grid = Grid::from_fn(height, width, cell).ok()?;
    let field = jailbreak::field(&grid, &[Place::Outside]);
    let mut reached: Vec<_> = grid.points().filter_map(|at| Some((field.get(at)?, at))).collect();
    reached.sort_unstable();
    let prisoners = reached.last_chunk::<2>()?.map(|(_, at)| at);
    prisoners.iter().try_for_each(|&at| grid.set(at, Cell::Floor)).ok()?;
    Some(Case::Jailbreak(Prison::new(grid, prisoners).ok()?))
}
