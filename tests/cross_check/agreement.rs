//! Maps too large for the oracle: the solvers against each other, and pruned against unpruned.

use std::cell::RefCell;

use jailbreak::{Case, Cell, Driver, Field, Grid, Place, Point, Problem, Query};
use jailbreak_families::{Sampler, families_for, family};
use proptest::prelude::*;

use crate::{case_of, cases, deque, edge_side, place, seeded, solvers};

fn textbook() -> Driver {
    jailbreak::algorithm("relax").unwrap().solver()
}

/// The reduction as it is taught: a ring of floor, three whole fields, and every cell tried.
fn unpruned(case: &Case) -> Option<u32> {
    let (grid, ends, mut solver) = (case.grid(), case.ends(), textbook());
    if case.problem() == Problem::Algospot {
        return solver.distances(grid, Place::At(ends[0])).get(ends[1]);
    }
    let cell = |(row, column): Point| grid.get((row.wrapping_sub(1), column.wrapping_sub(1)));
    let ringed =
        Grid::from_fn(grid.height() + 2, grid.width() + 2, |at| cell(at).unwrap_or(Cell::Floor))
            .unwrap();
    let [a, b] = ends.map(|(row, column)| (row + 1, column + 1));
    let fields = [a, b, (0, 0)].map(|source| solver.distances(&ringed, Place::At(source)));
    let sum = |at: Point| fields.iter().map(|field| field.get(at)).sum::<Option<u32>>();
    ringed.points().filter_map(|at| Some(sum(at)? - 2 * u32::from(ringed.is_door(at)))).min()
}

fn assert_all_match_unpruned(solvers: &mut [(String, Driver)], case: &Case) {
    let expected = unpruned(case);
    for (name, solver) in solvers {
        assert_eq!(solver.solve(case), expected, "{name}: {case:?}");
    }
}

#[test]
fn legs_of_tens_of_thousands_of_doors_add_up() {
    let (width, fork) = (90_000, 20_000);
    let is_door = |(row, column): Point| {
        (row == 2 && (1..width - 1).contains(&column)) || (row < 2 && column == fork)
    };
    let cell = |at| if is_door(at) { Cell::Door } else { Cell::Wall };
    let case = case_of(Problem::Jailbreak, (4, width), [(2, 1), (2, width - 2)], cell);
    for (name, solver) in &mut solvers() {
        assert_eq!(solver.solve(&case), Some(width as u32 - 2), "{name}");
    }
}

#[test]
fn whole_fields_agree_and_pruned_ones_hold_what_they_promise() {
    let solvers = RefCell::new(solvers());
    proptest!(seeded(250), |(case in cases(edge_side()), choices: [u32; 4])| {
        let grid = case.grid();
        let [source, targets @ ..] = choices.map(|choice| place(grid, choice));
        let whole = textbook().distances(grid, source);
        let nearest = targets.iter().flat_map(|&target| grid.cells_of(target)).filter_map(|at| whole.get(at)).min();
        let mut pruned = Field::default();
        for (name, solver) in &mut *solvers.borrow_mut() {
            prop_assert!(solver.distances(grid, source) == whole, "{}", name);
            solver.search(grid, &Query::from(&source).to(&targets[..]), &mut pruned);
            for at in grid.points() {
                let may_be_missed = pruned.get(at).is_none() && nearest.is_some() && whole.get(at) > nearest;
                prop_assert!(may_be_missed || pruned.get(at) == whole.get(at), "{} at {:?}", name, at);
            }
        }
    });
}

#[test]
fn a_search_from_many_starts_gives_the_least_of_their_own_searches() {
    let solvers = RefCell::new(solvers());
    let starts = prop::collection::vec((any::<u32>(), 0..12_u32), 0..7);
    proptest!(seeded(250), |(case in cases(edge_side()), starts in starts, target: Option<u32>, limit in 0..30_u32)| {
        let (grid, limit) = (case.grid(), if limit < 15 { limit } else { u32::MAX });
        let cell = |choice: u32| if let Place::At(at) = place(grid, choice) { at } else { case.ends()[0] };
        let starts: Vec<(Point, u32)> = starts.iter().map(|&(choice, distance)| (cell(choice), distance)).collect();
        let fields: Vec<_> = starts.iter().map(|&(at, distance)| (deque().distances(grid, Place::At(at)), distance)).collect();
        let least = |at: Point| fields.iter().filter_map(|(field, distance)| Some(field.get(at)? + distance)).min();
        let targets = Vec::from_iter(target.map(|choice| place(grid, choice)));
        let nearest = targets.iter().flat_map(|&target| grid.cells_of(target)).filter_map(least).min();
        let (reach, expected) = (limit.min(nearest.unwrap_or(limit)), Vec::from_iter(grid.points().map(least)));
        let mut field = Field::default();
        for (name, solver) in &mut *solvers.borrow_mut() {
            solver.search(grid, &Query::from_starts(&starts).to(&targets[..]).within(limit), &mut field);
            for ((at, label), &expected) in grid.points().zip(field.rows().flatten()).zip(&expected) {
                prop_assert!(label == expected || (label.is_none() && expected > Some(reach)), "{} at {:?}", name, at);
            }
        }
    });
}

#[test]
fn pruned_answers_equal_unpruned_ones_and_survive_mirroring() {
    let solvers = RefCell::new(solvers());
    proptest!(seeded(250), |(case in cases(edge_side()))| {
        let (height, width) = (case.grid().height(), case.grid().width());
        let moved = |size: Point, swap: &dyn Fn(Point) -> Point| {
            case_of(case.problem(), size, case.ends().map(swap), |at| case.grid().get(swap(at)).unwrap())
        };
        let mut images = vec![case.clone(), moved((width, height), &|(row, column)| (column, row))];
        if case.problem() == Problem::Jailbreak {
            images.push(moved((height, width), &|(row, column)| (height - 1 - row, column)));
            images.push(moved((height, width), &|(row, column)| (row, width - 1 - column)));
        } else if case.grid().get(case.ends()[0]) == case.grid().get(case.ends()[1]) {
            // Only mirroring both ways keeps a maze's corners.
            images.push(moved((height, width), &|(row, column)| (height - 1 - row, width - 1 - column)));
        }
        let expected = unpruned(&case);
        for (name, solver) in &mut *solvers.borrow_mut() {
            for image in &images {
                prop_assert_eq!(solver.solve(image), expected, "{}", name);
            }
        }
    });
}

/// The families include ties, meetings on a door, and prisoners side by side or on the border.
#[test]
fn fused_answers_equal_unpruned_ones_on_every_family() {
    let mut solvers = solvers();
    for problem in Problem::ALL {
        for family in families_for(problem) {
            let mut sampler = Sampler::new(problem, 1, family.name);
            for (count, sides) in [(2000, 3..=12), (150, 13..=40), (10, 60..=100)] {
                for case in (0..count).map(|_| sampler.of(family, sides.clone())) {
                    assert_all_match_unpruned(&mut solvers, &case);
                }
            }
        }
    }
}

/// `auto` transposes the tall ones.
#[test]
fn long_thin_prisons_of_every_family_get_the_unpruned_answer() {
    let mut solvers = solvers();
    for family in families_for(Problem::Jailbreak) {
        for size in [(64, 12), (65, 31), (200, 32), (200, 33), (13, 200)] {
            for index in 0..20 {
                let case = family.generate(Problem::Jailbreak, size, 5, index).unwrap();
                assert_all_match_unpruned(&mut solvers, &case);
            }
        }
    }
}

#[test]
fn fields_agree_on_every_family() {
    let mut solvers = solvers();
    for family in families_for(Problem::Jailbreak) {
        for size in [(17, 65), (65, 129), (130, 63)] {
            let case = family.generate(Problem::Jailbreak, size, 3, 0).unwrap();
            let door =
                case.grid().points().filter(|&at| case.grid().is_door(at)).nth(5).unwrap_or((0, 0));
            for source in [Place::Outside, Place::At(case.ends()[0]), Place::At(door)] {
                let expected = textbook().distances(case.grid(), source);
                for (name, solver) in &mut solvers {
                    assert!(
                        solver.distances(case.grid(), source) == expected,
                        "{name}: {} {size:?}",
                        family.name
                    );
                }
            }
        }
    }
}

#[test]
fn a_field_that_is_used_again_keeps_nothing_of_its_last_search() {
    // With a door on each cell of a winding way, one tile sees hundreds of levels.
    let maps = ["door-corridor", "maze", "noise", "rooms"]
        .map(|name| family(name).unwrap().generate(Problem::Jailbreak, (70, 201), 3, 0).unwrap());
    for (name, solver) in &mut solvers() {
        let mut field = Field::default();
        for case in &maps {
            for source in [Place::At(case.ends()[0]), Place::Outside, Place::At((0, 200))] {
                solver.search(case.grid(), &Query::from(&source), &mut field);
                assert!(field == textbook().distances(case.grid(), source), "{name}");
            }
        }
    }
}
