//! A good tree, fast: begin at one place, and again and again dig to the nearest place not yet joined.
//!
//! This is the shortest-path heuristic.

pub(crate) mod growth;

use jailbreak_core::unstable::doors_passed;
use jailbreak_core::{Grid, Mask, Place};

use self::growth::Growth;
use crate::effort::{Effort, Stopped};

/// Doors that connect `places`, which lie on different stretches of floor, if any doors do.
pub(crate) fn dig(
    grid: &Grid,
    places: &Mask,
    effort: &mut Effort,
) -> Result<Option<Mask>, Stopped> {
    let mut doors = Mask::new(grid);
    let mut apart = places.count().saturating_sub(1);
    let Some(root) = places.iter().next().filter(|_| apart > 0) else { return Ok(Some(doors)) };
    // A door has four sides, so it leaves at most three parts fewer.
    let mut bound = apart.div_ceil(3) as u32;

    let mut growth = Growth::new(grid, places.iter().skip(1));
    growth.add_to_tree(growth.map.index(root));
    while apart > 0 {
        let Some(mut at) = growth.nearest_target(effort)? else { return Ok(None) };
        // Every tree must cross this gap between the places that are joined and all others.
        bound = bound.max(growth.distance(at));
        while let Some(next) = growth.towards_tree(at) {
            apart -= usize::from(growth.cross_off(at));
            if grid.is_door(growth.map.point(at)) {
                doors.insert(growth.map.point(at));
            }
            growth.add_to_tree(at);
            at = next;
        }
    }
    drop(growth);
    effort.raise_bound(bound);
    // Doors that opened late can make an earlier one needless. No walk passes such a door.
    doors_passed(grid, &doors, places, Place::At(root), || effort.ask()).map(Some)
}
