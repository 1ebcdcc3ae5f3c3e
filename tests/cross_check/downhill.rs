//! Walkers on the fields of grids and terrains.

use jailbreak::{Cell, Costs, Downhill, Finder, Grid, Moves, Options, Point, Search, Sources};
use jailbreak::{Step, Terrain};
use proptest::prelude::*;

use crate::{cases, seeded};

/// Up to three open cells, each with a starting value.
fn starts(grid: &Grid, choices: &[(usize, u32)]) -> Vec<(Point, u32)> {
    let open = Vec::from_iter(grid.points().filter(|&at| grid.is_open(at)));
    choices.iter().map(|&(nth, value)| (open[nth % open.len()], value)).collect()
}

fn choices() -> impl Strategy<Value = Vec<(usize, u32)>> {
    prop::collection::vec((any::<usize>(), 0..4_u32), 1..4)
}

/// Checks that every walker's way ends at one of the `starts`, and costs just what `field` holds.
fn check_ways(
    grid: &Grid,
    starts: &[(Point, u32)],
    downhill: Downhill,
    field: impl Fn(Point) -> Option<f64>,
    step_cost: impl Fn(Point, Point) -> f64,
) {
    let mut downhill = downhill.starts(starts.iter().copied());
    for walker in grid.points().filter(|&at| grid.is_open(at)) {
        let next = downhill.next_cells(&[walker]).unwrap()[0];
        let Some(way) = downhill.descend(walker).unwrap() else {
            assert_eq!((field(walker), next), (None, walker));
            continue;
        };
        assert_eq!([way[0], way[1.min(way.len() - 1)]], [walker, next]);
        let at_the_end = starts.iter().filter(|(at, _)| Some(at) == way.last());
        let start = at_the_end.map(|&(_, value)| value).min().expect("a way ends at a source");
        let steps: f64 = way.windows(2).map(|step| step_cost(step[1], step[0])).sum();
        assert!((f64::from(start) + steps - field(walker).unwrap()).abs() < 1e-9, "{way:?}");
    }
}

#[test]
fn on_a_grid_every_walker_retraces_a_best_way() {
    let door_costs = prop::option::of(0..4_u32);
    proptest!(seeded(300), |(case in cases(1..14_usize), choices in choices(), door_cost in door_costs)| {
        let grid = case.grid();
        let starts = starts(grid, &choices);
        let options = Options::new().door_cost(door_cost);
        let field = Finder::new(grid.clone()).field_from(&starts, options).unwrap();
        let step_cost = |from, to| {
            assert!(grid.neighbours(from).any(|at| at == to));
            let doors = u32::from(grid.is_door(to));
            f64::from(door_cost.map_or(doors, |cost| 1 + cost * doors))
        };
        let downhill = Downhill::on_grid(grid, |at| field.get(at));
        check_ways(grid, &starts, downhill, |at| field.get(at).map(f64::from), step_cost);
    });
}

#[test]
fn on_a_terrain_every_walker_retraces_a_best_way() {
    proptest!(seeded(300), |(case in cases(1..14_usize), choices in choices(), rules: [bool; 4])| {
        let (grid, [diagonal, cut_corners, is_mean, floor_is_free]) = (case.grid(), rules);
        let starts = starts(grid, &choices);
        let cost = |at @ (row, column): Point| match grid.get(at) {
            Some(Cell::Floor) => if floor_is_free { 0.0 } else { 0.3 },
            Some(Cell::Door) => 0.7 * (1 + (row + column) % 3) as f64,
            _ => f64::INFINITY,
        };
        let step = if is_mean { Step::Mean } else { Step::Entered };
        let moves = Moves::new().diagonal(diagonal).cut_corners(cut_corners).step(step);
        let costs = Costs::from_fn(grid.height(), grid.width(), cost).unwrap();
        let mut terrain = Terrain::new(costs, moves).unwrap();
        let mut sources = Sources::new();
        starts.iter().for_each(|&(at, value)| sources.push(at, 1, value.into()));
        let field = terrain.field(sources, Search::new()).unwrap();
        let step_cost = |from, to| terrain.steps_into(to).find(|step| step.0 == from).unwrap().1;
        let downhill = Downhill::on_terrain(&terrain, |at| field.get(at));
        check_ways(grid, &starts, downhill, |at| field.get(at), step_cost);
    });
}
