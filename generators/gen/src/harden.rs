//! Raises the answer of a case, so that the cases of `--min-answer` do not all have the same one.
//!
//! Drawing again cannot do that: where an answer of 12 is rare, 13 is far rarer.

use jailbreak::{Case, Cell, Driver, Point};

/// The answer that case number `index` aims at: from `least` to half as much again, or 3 more.
pub(crate) fn aim(least: u32, seed: u64, index: u64) -> u32 {
    // Steps of the golden ratio fill a range evenly, and in no plain order.
    let fraction = seed.wrapping_add(index).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    let choices = u64::from((least / 2).max(3)) + 1;
    least.saturating_add(((fraction * choices) >> 32) as u32)
}

/// Puts up to `doors` doors on the best way, one at a time, until the answer is `aim`.
pub(crate) fn harden(mut case: Case, aim: u32, doors: u64, solver: &mut Driver) -> Case {
    for nth in 0..doors as usize {
        let Some(plan) = solver.plan(&case).filter(|plan| plan.doors().len() < aim as usize) else {
            break;
        };
        let is_free = |at: &Point| !case.grid().is_door(*at) && !case.ends().contains(at);
        let floor: Vec<Point> = plan.routes().flatten().copied().filter(is_free).collect();
        if floor.is_empty() {
            break;
        }
        let mut grid = case.grid().clone();
        // A prime stride spreads the doors along the way.
        grid.set(floor[(nth + 1) * 7919 % floor.len()], Cell::Door).expect("the way is on the map");
        case = Case::assemble(case.problem(), grid, case.ends()).expect("only floor was changed");
    }
    case
}
