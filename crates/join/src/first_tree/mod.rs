//! A good tree, fast: begin at one place, and again and again dig to the nearest place not yet joined.
//!
//! This is the shortest-path heuristic.

use super::growth::Growth;
use super::task::Draft;
use super::{GaveUp, GoOn};
use crate::branches::doors_passed;
use crate::{Grid, Mask, Place};

/// Doors that connect `places`, which lie on different stretches of floor.
pub(super) fn dig(grid: &Grid, places: &Mask, go_on: GoOn) -> Result<Option<Draft>, GaveUp> {
    let mut draft = Draft { doors: Mask::new(grid), bound: 0 };
    let mut apart = places.count().saturating_sub(1);
    let Some(root) = places.iter().next().filter(|_| apart > 0) else { return Ok(Some(draft)) };
    // A door has four sides, so it leaves at most three parts fewer.
    draft.bound = apart.div_ceil(3) as u32;

    let mut growth = Growth::new(grid, places.iter().skip(1));
    growth.add_to_tree(growth.index(root));
    while apart > 0 {
        let Some(mut at) = growth.nearest_target(go_on)? else { return Ok(None) };
        // Every tree must cross this gap between the places that are joined and all others.
        draft.bound = draft.bound.max(growth.distance(at));
        while let Some(next) = growth.towards_tree(at) {
            apart -= usize::from(growth.cross_off(at));
            if grid.is_door(growth.point(at)) {
                draft.doors.insert(growth.point(at));
            }
            growth.add_to_tree(at);
            at = next;
        }
    }
    drop(growth);
    // Doors that opened late can make an earlier one needless. No walk passes such a door.
    draft.doors = doors_passed(grid, &draft.doors, places, Place::At(root), go_on)?;
    Ok(Some(draft))
}
