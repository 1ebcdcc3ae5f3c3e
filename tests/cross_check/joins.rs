//! `join` against the oracle, against `solve`, and against the algorithm without its pruning.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use jailbreak::{Case, Cell, Driver, Field, FindError, Finder, Grid, JoinOptions, Mask};
use jailbreak::{Place, Point, Problem, Query, Tree};
use jailbreak_families::{Sampler, families};
use proptest::prelude::*;

use crate::{are_doors_in_order, cases, deque, is_walk, offset, oracle, place};
use crate::{seeded, solvers, walled_in};

/// With up to eight places, this is the exact search.
fn join_with(solver: &mut Driver, grid: &Grid, places: &[Place]) -> Option<Tree> {
    jailbreak_join::join(solver, grid, &places.into(), JoinOptions::new()).unwrap()
}

/// The cost of a tree, once its doors have been checked by a flood and its ways step by step.
fn checked_cost(grid: &Grid, places: &[Place], tree: Option<Tree>) -> Option<u32> {
    let tree = tree?;
    assert!(are_doors_in_order(grid, tree.doors()) && oracle::joins(grid, tree.doors(), places));
    assert!(tree.ways().all(|way| is_walk(grid, way, tree.doors())));
    assert!(tree.doors().iter().all(|door| tree.ways().any(|way| way.contains(door))));
    assert!(tree.bound() <= tree.cost());
    assert_ways_form_a_tree(grid, places.contains(&Place::Outside), &tree);
    let cells = tree.cells();
    assert!(places.iter().all(|&place| !matches!(place, Place::At(at) if !cells.contains(at))));
    Some(tree.cost())
}

/// Each way ends on an earlier one or the border, and only its last new cell touches an earlier one.
fn assert_ways_form_a_tree(grid: &Grid, has_outside: bool, tree: &Tree) {
    let mut walked = HashSet::<Point>::new();
    for way in tree.ways() {
        let end = way[way.len() - 1];
        let is_root = walked.is_empty() && !has_outside;
        assert!(is_root || walked.contains(&end) || has_outside && grid.on_border(end));
        let touches = |&at: &Point| grid.neighbours(at).any(|next| walked.contains(&next));
        assert!(!way[..way.len().saturating_sub(2)].iter().any(touches), "{way:?} in {grid:?}");
        walked.extend(way);
    }
}

/// Solid rock with so many scattered places, which is too hard to be proven at once.
fn hard_map(count: usize) -> (Finder, Vec<Place>) {
    let place = |nth: usize| Place::At((nth * nth * 31 % 89, nth * nth * nth * 17 % 83));
    (Finder::new(Grid::from_fn(89, 83, |_| Cell::Door).unwrap()), (0..count).map(place).collect())
}

/// Dreyfus–Wagner as it is taught, on whole fields.
fn unpruned(grid: &Grid, places: &[Point]) -> Option<u32> {
    let (mut solver, mut fields) = (deque(), vec![Field::default()]);
    for set in 1..1_usize << (places.len() - 1) {
        let mut starts = Vec::new();
        if set.is_power_of_two() {
            let place = places[set.ilog2() as usize];
            starts.push((place, grid.is_door(place).into()));
        }
        let parts: Vec<usize> =
            (1..set).filter(|&part| part & set == part && part < set ^ part).collect();
        starts.extend(grid.points().filter_map(|at| {
            let sum = |&part: &usize| Some(fields[part].get(at)? + fields[set ^ part].get(at)?);
            Some((at, parts.iter().filter_map(sum).min()? - u32::from(grid.is_door(at))))
        }));
        let mut field = Field::default();
        solver.search(grid, &Query::from_starts(&starts), &mut field);
        fields.push(field);
    }
    fields.last()?.get(*places.last()?)
}

/// Cells that the first prisoner can reach, spread over the map.
fn scattered(case: &Case, count: usize) -> Vec<Point> {
    let field = deque().distances(case.grid(), Place::At(case.ends()[0]));
    let cells: Vec<Point> = case.grid().points().filter(|&at| field.get(at).is_some()).collect();
    let mut places: Vec<Point> =
        (1..=count).map(|nth| cells[nth * nth * 7919 % cells.len()]).collect();
    places.sort_unstable();
    places.dedup();
    places
}

fn at(cells: &[Point]) -> Vec<Place> {
    cells.iter().copied().map(Place::At).collect()
}

#[test]
fn small_maps_match_the_oracle_alone_and_across_tile_edges() {
    let solvers = RefCell::new(solvers());
    let choices = prop::collection::vec(any::<u32>(), 0..9);
    let few_doors =
        |case: &Case| case.grid().points().filter(|&at| case.grid().is_door(at)).count() <= 14;
    proptest!(seeded(1200), |(case in cases(1..=5_usize).prop_filter("few doors", few_doors), choices in choices, corner in (offset(), offset()), style in 0..8)| {
        let mut grid = case.grid().clone();
        let mut places: Vec<Place> = choices.iter().map(|&choice| place(&grid, choice)).collect();
        let (moved, with_walls) = (style < 2, style == 7);
        places.retain(|&place| if let Place::At(at) = place { with_walls || grid.is_open(at) } else { !moved });
        let expected = oracle::fewest_doors(&grid, |open| oracle::joins(&grid, open, &places));
        if moved {
            (grid, places) = walled_in(&grid, corner, &places);
        }
        for (name, solver) in &mut *solvers.borrow_mut() {
            prop_assert_eq!(checked_cost(&grid, &places, join_with(solver, &grid, &places)), expected, "{}", name);
        }
        let quick = checked_cost(&grid, &places, jailbreak::join_quick(&grid, &places));
        prop_assert!(quick.is_some() == expected.is_some() && quick >= expected);
    });
}

#[test]
fn two_prisoners_and_the_outside_are_jailbreak() {
    let (mut solvers, mut sampler) = (solvers(), Sampler::new(Problem::Jailbreak, 1, "join"));
    for (count, sides) in [(600, 2..=12), (40, 13..=100)] {
        for case in (0..count).map(|_| sampler.any(sides.clone())) {
            let places = [at(&case.ends()), vec![Place::Outside]].concat();
            for (name, solver) in &mut solvers {
                let tree = join_with(solver, case.grid(), &places);
                assert_eq!(
                    checked_cost(case.grid(), &places, tree),
                    solver.solve(&case),
                    "{name}: {case:?}"
                );
            }
        }
    }
}

#[test]
fn pruning_changes_no_answer_on_any_family() {
    let mut solvers = solvers();
    for family in jailbreak_families::families_for(Problem::Jailbreak) {
        let mut sampler = Sampler::new(Problem::Jailbreak, 2, family.name);
        for round in 0..60 {
            let case = sampler.of(family, 6..=22);
            let (grid, cells) = (case.grid(), scattered(&case, 4 + round % 5));
            let (places, count) = (at(&cells), solvers.len());
            let (name, solver) = &mut solvers[round % count];
            let cost = checked_cost(grid, &places, join_with(solver, grid, &places));
            assert!(
                cells.len() == 1 || cost == unpruned(grid, &cells),
                "{name}: {cells:?} in {grid:?}"
            );
        }
    }
}

#[test]
fn quick_is_within_fifteen_percent_on_every_realistic_family() {
    for family in families().filter(|family| family.realistic) {
        let (mut best, mut quick) = (0, 0);
        for index in 0..10 {
            let case = family.generate(Problem::Jailbreak, (100, 100), 1, index).unwrap();
            let (grid, places) = (case.grid(), at(&scattered(&case, 10)));
            best += jailbreak::join(grid, &places).unwrap().unwrap().cost();
            quick += checked_cost(grid, &places, jailbreak::join_quick(grid, &places)).unwrap();
        }
        println!("{}: {quick} doors for {best}", family.name);
        assert!(best <= quick && 100 * quick <= 115 * best, "{}: {quick} for {best}", family.name);
    }
}

#[test]
fn the_number_of_places_has_no_limit() {
    // Stretches of three floor cells, with a door between one and the next.
    let row = |stretches: usize| {
        let cell = |(_, column): Point| if column % 4 == 3 { Cell::Door } else { Cell::Floor };
        let grid = Grid::from_fn(1, 4 * stretches, cell).unwrap();
        let places: Vec<Place> =
            grid.points().filter(|&at| !grid.is_door(at)).map(Place::At).collect();
        jailbreak::join(&grid, &places).unwrap().unwrap().cost()
    };
    assert_eq!([8, 16, 17, 100].map(row), [7, 15, 16, 99]);
}

#[test]
fn the_places_that_are_not_cut_off_are_the_most_that_can_be_joined() {
    let choices = prop::collection::vec(any::<u32>(), 1..9);
    proptest!(seeded(400), |(case in cases(2..=9_usize), choices in choices)| {
        let grid = case.grid();
        // Cells of one colour of a chessboard do not touch, so each is a place of its own.
        let is_fit = |place: &Place| !matches!(*place, Place::At(at) if !grid.is_open(at) || (at.0 + at.1) % 2 == 1);
        let places: HashSet<Place> = choices.iter().map(|&choice| place(grid, choice)).filter(is_fit).collect();
        let places = Vec::from_iter(places);
        let joinable = Finder::new(grid.clone()).joinable(&places[..]).unwrap();
        let largest: Vec<Place> = joinable.largest().iter().collect();

        let doors: Vec<Point> = Mask::of(grid, Cell::Door).iter().collect();
        let subset = |set: usize| (0..places.len()).filter(|nth| set >> nth & 1 == 1).map(|nth| places[nth]).collect();
        let subsets = (0..1 << places.len()).map(subset);
        let most = subsets.filter(|some: &Vec<Place>| oracle::joins(grid, &doors, some)).map(|some| some.len()).max();
        prop_assert!(oracle::joins(grid, &doors, &largest));
        prop_assert_eq!((Some(largest.len()), joinable.count()), (most, places.len()));
        prop_assert_eq!(largest.len() + joinable.cut_off().len(), places.len());
        prop_assert!(joinable.cut_off().iter().all(|place| places.contains(place) && !largest.contains(place)));
    });
}

#[test]
fn a_mask_is_joined_like_its_cells_and_its_ways_reach_every_patch() {
    proptest!(seeded(400), |(case in cases(3..=14_usize), has_outside: bool)| {
        let (grid, floor) = (case.grid(), Mask::of(case.grid(), Cell::Floor));
        let mut places = jailbreak::Places::from(floor.clone());
        if has_outside {
            places.push(Place::Outside);
        }
        let listed: Vec<Place> = places.iter().collect();
        let mut finder = Finder::new(grid.clone());
        let tree = finder.join(places, JoinOptions::new()).unwrap();
        let cost = checked_cost(grid, &listed, finder.join(&listed[..], JoinOptions::new()).unwrap());
        prop_assert_eq!(tree.as_ref().map(Tree::cost), cost);
        if let Some(tree) = tree {
            assert_ways_form_a_tree(grid, has_outside, &tree);
            let cells = tree.cells();
            prop_assert!(tree.is_exact() && tree.doors().iter().all(|&door| cells.contains(door)));
            let field = jailbreak::field(grid, &at(&cells.iter().collect::<Vec<_>>()));
            prop_assert!(floor.iter().all(|place| field.get(place) == Some(0)));
        }
    });
}

#[test]
fn ways_do_not_fan_out_from_the_first_place() {
    let grid = Grid::from_fn(9, 11, |_| Cell::Floor).unwrap();
    let tree = jailbreak::join(&grid, &at(&[(0, 0), (4, 10), (6, 8), (8, 6)])).unwrap().unwrap();
    assert_eq!(tree.cells().count(), 21);
}

#[test]
fn a_proven_tree_has_the_same_doors_whatever_the_time_limit() {
    for count in [5, 12, 25] {
        let (mut finder, places) = hard_map(count);
        let first = finder.join(&places[..], JoinOptions::new()).unwrap();
        let again = finder.join(&places[..], JoinOptions::new().time_limit(Duration::MAX)).unwrap();
        assert!(first.as_ref().is_some_and(Tree::is_exact) && first == again, "{count}");
    }
}

#[test]
fn a_dozen_places_have_a_tree_before_the_exact_search_and_need_none_if_the_map_shrinks() {
    let (doors, places) = hard_map(12);
    let room = |(row, column)| if row % 6 * (column % 6) == 0 { Cell::Door } else { Cell::Floor };
    let rooms = Finder::new(Grid::from_fn(89, 83, room).unwrap());
    for (mut finder, needs_exact) in [(doors, true), (rooms, false)] {
        let mut has_seen_exact = false;
        let options = JoinOptions::new().watch(|progress| {
            has_seen_exact |= progress.groups.is_some();
            assert!(progress.groups.is_none() || progress.cost.is_some());
            ControlFlow::Continue(())
        });
        let tree = finder.join(&places[..], options).unwrap().unwrap();
        assert_eq!((has_seen_exact, tree.is_exact()), (needs_exact, true));
    }
}

#[test]
fn with_no_time_there_is_still_a_tree_and_a_true_bound_of_half_of_it() {
    for count in [2, 5, 12, 16, 25, 1000] {
        let (mut finder, places) = hard_map(count);
        let mut join = |options| finder.join(&places[..], options).unwrap().unwrap();
        let quick = join(JoinOptions::new().quick(true));
        let tree = join(JoinOptions::new().time_limit(Duration::ZERO));
        assert!(tree.cost() <= quick.cost() && tree.cost() <= 2 * tree.bound(), "{count}");
        assert!(count > 12 || tree.bound() <= join(JoinOptions::new()).cost());
        assert_eq!(tree.is_exact(), tree.bound() == tree.cost());
        checked_cost(finder.grid(), &places, Some(tree));
    }
}

#[test]
fn an_exact_search_that_cannot_fit_the_time_is_not_begun() {
    let mut finder = Finder::new(Grid::from_fn(400, 400, |_| Cell::Door).unwrap());
    let places: Vec<Place> =
        (0..16).map(|nth| Place::At((nth * nth * 31 % 397, nth * 25))).collect();
    let options = JoinOptions::new().time_limit(Duration::from_millis(30)).watch(|progress| {
        assert_eq!(progress.groups, None);
        ControlFlow::Continue(())
    });
    let tree = finder.join(&places[..], options).unwrap().unwrap();
    assert!(tree.cost() <= 2 * tree.bound());
}

#[test]
fn a_watcher_sees_the_gap_close_and_can_stop_the_search() {
    let (mut finder, places) = hard_map(300);
    let mut seen = Vec::new();
    let options = JoinOptions::new().watch(|progress| {
        seen.extend(progress.cost.map(|cost| (progress.bound, cost)));
        if seen.len() < 40 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let tree = finder.join(&places[..], options).unwrap().unwrap();
    assert!(seen.is_sorted_by(|before, after| before.0 <= after.0 && before.1 >= after.1));
    assert!(seen.len() == 40 && seen[0].0 < seen[39].0 && seen[0].1 > seen[39].1, "{seen:?}");
    assert!(!tree.is_exact() && tree.bound() == seen[39].0 && tree.cost() <= seen[39].1);
    checked_cost(finder.grid(), &places, Some(tree));

    for places in [&places[..3], &places] {
        let at_once = JoinOptions::new().watch(|_| ControlFlow::Break(()));
        assert_eq!(finder.join(places, at_once), Err(FindError::Cancelled));
    }
}

#[test]
fn a_mask_of_another_shape_is_refused() {
    let (mut finder, _) = hard_map(0);
    let mask = Mask::new(&Grid::from_fn(2, 3, |_| Cell::Floor).unwrap());
    assert_eq!(finder.join(mask, JoinOptions::new()), Err(FindError::MaskShape(2, 3)));
}
