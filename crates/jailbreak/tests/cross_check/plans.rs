use std::cell::RefCell;

use jailbreak::{Case, Cell, Problem, Solver};
use jailbreak_families::Sampler;
use proptest::prelude::*;

use crate::{cases, oracle, seeded, solvers};

fn assert_sound(name: &str, solver: &mut dyn Solver, case: &Case) {
    let (grid, plan) = (case.grid(), solver.plan(case));
    assert_eq!(
        plan.as_ref().map(|plan| plan.doors().len() as u32),
        solver.solve(case),
        "{name}: {case:?}"
    );
    let Some(plan) = plan else { return };
    assert!(
        plan.doors().is_sorted_by(|a, b| a < b)
            && plan.doors().iter().all(|&at| grid.get(at) == Some(Cell::Door))
    );
    assert!(oracle::works(case, plan.doors()), "{name}: {case:?}");

    let is_maze = case.problem() == Problem::Algospot;
    assert_eq!(plan.routes().count(), if is_maze { 1 } else { 2 });
    for (route, start) in plan.routes().zip(case.ends()) {
        let end = route[route.len() - 1];
        assert!(
            route[0] == start && if is_maze { end == case.ends()[1] } else { grid.on_border(end) }
        );
        for pair in route.windows(2) {
            assert_eq!(pair[0].0.abs_diff(pair[1].0) + pair[0].1.abs_diff(pair[1].1), 1);
            assert!(
                grid.get(pair[1]) == Some(Cell::Floor)
                    || plan.doors().binary_search(&pair[1]).is_ok()
            );
        }
    }
}

#[test]
fn plans_for_random_maps_open_as_many_doors_as_the_answer_and_work() {
    let solvers = RefCell::new(solvers());
    proptest!(seeded(1500), |(case in cases(1..=18_usize))| {
        for (name, solver) in &mut *solvers.borrow_mut() {
            assert_sound(name, &mut **solver, &case);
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
                solvers
                    .iter_mut()
                    .for_each(|(name, solver)| assert_sound(name, &mut **solver, &case));
            }
        }
    }
}
