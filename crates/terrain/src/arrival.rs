//! Gives a route to the search that suits it.

use jailbreak_core::unstable::Vectors;
use jailbreak_core::{FindError, Place, Places, Point};

use crate::direct::direct_way;
use crate::goal::Goal;
use crate::ground::Ground;
use crate::layout::direction_between;
use crate::relax::Rules;
use crate::route::trace;
use crate::search::Scratch;
use crate::{Moves, Search, Sources};

/// What a search has left of a best way.
pub(crate) enum Arrival {
    Cells(Vec<Point>),
    /// The index of its last cell, from which the distances lead back.
    Distances(usize),
    /// Its target, to which the jump points lead.
    Jumps(Point),
}

impl Arrival {
    pub(crate) fn into_cells(
        self,
        ground: &Ground,
        scratch: &mut Scratch,
        sources: &Sources,
    ) -> Vec<Point> {
        match self {
            Self::Cells(cells) => cells,
            Self::Distances(last) => {
                trace(ground, &scratch.distances, &mut scratch.marks, sources, last)
            }
            Self::Jumps(target) => scratch.jumps.cells(target),
        }
    }
}

/// The cost of a best way, and how to get its cells.
pub(crate) fn arrive(
    ground: &Ground,
    vectors: Vectors,
    scratch: &mut Scratch,
    sources: &Sources,
    targets: &Places,
    search: &mut Search,
) -> Result<Option<(f64, Arrival)>, FindError> {
    let limit = search.limit()?;
    sources.check(ground)?;
    ground.check_places(targets)?;
    // These two add up their steps in another order, so at a limit they could disagree with a field.
    if limit == f64::INFINITY
        && let Some((source, start)) = sources.lone_cell()
        && let Some(target) = lone_cell(targets)
        && !ground.may_overflow(start)
    {
        let census = ground.census();
        let Moves { diagonal, cut_corners, cell_size: [x, y], .. } = ground.moves;
        if diagonal && !cut_corners && x == y && census.is_even() {
            let Scratch { jumps, distances, buckets, .. } = scratch;
            let length = jumps.search(ground, distances, buckets, [source, target], search)?;
            let cost = length.map(|length| start + length * (census.cheapest * x));
            return Ok(cost.map(|cost| (cost, Arrival::Jumps(target))));
        }
        if let Some(cells) = direct_way(ground, source, target) {
            let directions =
                cells.windows(2).filter_map(|step| direction_between(step[0], step[1]));
            let step = |direction| ground.prices.step(census.cheapest, census.cheapest, direction);
            let cost = directions.fold(start, |sum, direction| sum + step(direction));
            return Ok(Some((cost, Arrival::Cells(cells))));
        }
    }

    // From the outside to the outside, a way needs no cell.
    let around = sources.outside_value().filter(|_| targets.listed().contains(&Place::Outside));
    let around = around.filter(|&cost| cost <= limit);
    let limit = around.map_or(limit, f64::next_down);
    let mut goal = Goal::new(ground, targets);
    let rules = Rules { ground, prices: ground.prices, limit };
    scratch.search(vectors, rules, sources, Some(&mut goal), search)?;
    match goal.best.filter(|&(cost, _)| cost <= limit) {
        Some((f64::INFINITY, last)) => Err(FindError::SumTooLarge(ground.layout.point(last))),
        Some((cost, last)) => Ok(Some((cost, Arrival::Distances(last)))),
        None => Ok(around.map(|cost| (cost, Arrival::Cells(Vec::new())))),
    }
}

fn lone_cell(places: &Places) -> Option<Point> {
    let mut places = places.iter();
    match (places.next(), places.next()) {
        (Some(Place::At(point)), None) => Some(point),
        _ => None,
    }
}
