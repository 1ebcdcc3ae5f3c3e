use std::cell::RefCell;

use jailbreak::{Case, Driver, Place, Problem};
use jailbreak_families::Sampler;
use proptest::prelude::*;

use crate::{are_doors_in_order, cases, deque, is_walk, oracle, seeded, solvers};

fn assert_sound(name: &str, solver: &mut Driver, case: &Case) {
    let (grid, plan) = (case.grid(), solver.plan(case));
    assert_eq!(
        plan.as_ref().map(|plan| plan.doors().len() as u32),
        solver.solve(case),
        "{name}: {case:?}"
    );
    let Some(plan) = plan else { return };
    assert!(are_doors_in_order(grid, plan.doors()));
    assert!(oracle::works(case, plan.doors()), "{name}: {case:?}");

    let is_maze = case.problem() == Problem::Algospot;
    assert_eq!(plan.routes().count(), if is_maze { 1 } else { 2 });
    for (route, start) in plan.routes().zip(case.ends()) {
        let end = route[route.len() - 1];
        assert!(
            route[0] == start && if is_maze { end == case.ends()[1] } else { grid.on_border(end) }
        );
        assert!(is_walk(grid, route, plan.doors()));
    }
    if let Some(meeting) = plan.meeting() {
        let terminals = [Place::At(case.ends()[0]), Place::At(case.ends()[1]), Place::Outside];
        let legs = terminals.map(|from| deque().distances(grid, from).get(meeting).unwrap());
        let cost = legs.iter().sum::<u32>() - 2 * u32::from(grid.is_door(meeting));
        assert_eq!(cost as usize, plan.doors().len(), "{name}: {case:?}");
    }
}

#[test]
fn plans_for_random_maps_open_as_many_doors_as_the_answer_and_work() {
    let solvers = RefCell::new(solvers());
    proptest!(seeded(1500), |(case in cases(1..=18_usize))| {
        for (name, solver) in &mut *solvers.borrow_mut() {
            assert_sound(name, solver, &case);
        }
    });
}

#[test]
fn so_do_plans_for_every_family() {
    let mut solvers = solvers();
    for problem in Problem::ALL {
        let mut sampler = Sampler::new(problem, 1, "plans");
        for (count, sides) in [(1000, 1..=12), (60, 13..=100)] {
            for case in (0..count).map(|_| sampler.any(sides.clone())) {
                solvers.iter_mut().for_each(|(name, solver)| assert_sound(name, solver, &case));
            }
        }
    }
}
