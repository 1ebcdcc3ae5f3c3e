//! `route` and `field` against the oracle, and on large maps against a whole search.

use std::cell::RefCell;

use jailbreak::{Driver, Grid, Place, Problem, Route};
use proptest::prelude::*;

use crate::{are_doors_in_order, cases, deque, edge_side, is_walk, offset, oracle, place};
use crate::{seeded, solvers, walled_in};

/// Checks a route step by step, and by a flood.
pub fn checked(route: &Route, grid: &Grid, from: &[Place], to: &[Place]) {
    let (cells, doors) = (route.cells(), route.doors());
    if oracle::stays_outside(from, to) {
        return assert_eq!((cells, doors, route.total(), route.steps()), (&[][..], &[][..], 0, 0));
    }
    let is_in = |places: &[Place], at| {
        places.contains(&Place::At(at)) || (places.contains(&Place::Outside) && grid.on_border(at))
    };
    assert!(is_in(from, cells[0]) && is_in(to, cells[cells.len() - 1]));
    assert_eq!((doors.len(), cells.len() - 1), (route.cost() as usize, route.steps() as usize));
    assert!(are_doors_in_order(grid, doors) && is_walk(grid, cells, doors));
    assert!(oracle::leads(grid, doors, from, to));
}

fn checked_cost(solver: &mut Driver, grid: &Grid, from: &[Place], to: &[Place]) -> Option<u32> {
    let route = solver.route(grid, from, to)?;
    checked(&route, grid, from, to);
    Some(route.cost())
}

fn least_in_field(solver: &mut Driver, grid: &Grid, from: &[Place], to: &[Place]) -> Option<u32> {
    let field = solver.field(grid, from);
    let ends = to.iter().flat_map(|&target| grid.cells_of(target)).filter_map(|at| field.get(at));
    ends.chain(oracle::stays_outside(from, to).then_some(0)).min()
}

pub fn choices() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(any::<u32>(), 0..4)
}

pub fn places(grid: &Grid, choices: &[u32]) -> Vec<Place> {
    choices.iter().map(|&choice| place(grid, choice)).collect()
}

#[test]
fn small_maps_match_the_oracle_alone_and_across_tile_edges() {
    let solvers = RefCell::new(solvers());
    proptest!(seeded(1500), |(case in cases(1..=5_usize), from in choices(), to in choices(), corner in (offset(), offset()), moved: bool)| {
        let (mut grid, mut from, mut to) = (case.grid().clone(), places(case.grid(), &from), places(case.grid(), &to));
        if moved {
            from.retain(|&place| place != Place::Outside);
            to.retain(|&place| place != Place::Outside);
        }
        let expected = oracle::fewest_doors(&grid, |open| oracle::leads(&grid, open, &from, &to));
        if moved {
            to = walled_in(&grid, corner, &to).1;
            (grid, from) = walled_in(&grid, corner, &from);
        }
        for (name, solver) in &mut *solvers.borrow_mut() {
            prop_assert_eq!(checked_cost(solver, &grid, &from, &to), expected, "{}", name);
            prop_assert_eq!(least_in_field(solver, &grid, &from, &to), expected, "{}", name);
        }
    });
}

#[test]
fn larger_maps_match_a_whole_field() {
    let solvers = RefCell::new(solvers());
    proptest!(seeded(200), |(case in cases(edge_side()), from in choices(), to in choices())| {
        let (grid, from, to) = (case.grid(), places(case.grid(), &from), places(case.grid(), &to));
        let expected = least_in_field(&mut deque(), grid, &from, &to);
        for (name, solver) in &mut *solvers.borrow_mut() {
            prop_assert_eq!(checked_cost(solver, grid, &from, &to), expected, "{}", name);
        }
    });
}

/// In a maze, the best way between near cells often leads far away.
#[test]
fn near_cells_of_a_large_map_get_the_best_route() {
    for family in jailbreak_families::families().filter(|family| family.realistic) {
        let case = family.generate(Problem::Jailbreak, (600, 700), 1, 0).unwrap();
        let (grid, mut solver) = (case.grid(), jailbreak::DEFAULT.solver());
        for source in [(1, 1), (301, 351), (599, 65), (63, 697)] {
            let field = deque().distances(grid, Place::At(source));
            for step in 0..12 {
                let target = (source.0.abs_diff(step * 2), source.1.abs_diff(step * step % 23));
                let cost =
                    checked_cost(&mut solver, grid, &[Place::At(source)], &[Place::At(target)]);
                assert_eq!(cost, field.get(target), "{} {source:?} {target:?}", family.name);
            }
        }
    }
}
