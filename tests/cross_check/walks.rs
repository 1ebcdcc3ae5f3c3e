//! Steps, door costs and limits, against a plain Dijkstra over (cell, doors).

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use jailbreak::{ALGORITHMS, Cell, FindError, Finder, Grid, Mask, Options};
use jailbreak::{Place, Places, Point, Problem, Route};
use proptest::prelude::*;

use crate::routes::{checked, choices, places};
use crate::{cases, edge_side, seeded, solvers};

/// Doors and steps.
type Counts = (u32, u32);

/// More than any number of steps, so that doors come first.
const DOORS_FIRST: u32 = u32::MAX;

/// The counts of the best way to each cell, in reading order.
fn best_ways(
    grid: &Grid,
    from: &[Place],
    door_cost: u32,
    limit: Option<u32>,
) -> Vec<Option<Counts>> {
    let offer = |at: Point, doors: u32, steps: u32| {
        Reverse((u64::from(steps) + u64::from(door_cost) * u64::from(doors), doors, steps, at))
    };
    let starts = from.iter().flat_map(|&source| grid.starts(source));
    let mut heap: BinaryHeap<_> = starts.map(|(at, doors)| offer(at, doors, 0)).collect();
    let (mut best, mut seen) = (vec![None; grid.area()], HashSet::new());
    while let Some(Reverse((_, doors, steps, at))) = heap.pop() {
        if limit.is_none_or(|limit| doors <= limit) && seen.insert((at, limit.map(|_| doors))) {
            best[at.0 * grid.width() + at.1].get_or_insert((doors, steps));
            heap.extend(
                grid.neighbours(at)
                    .map(|to| offer(to, doors + u32::from(grid.is_door(to)), steps + 1)),
            );
        }
    }
    best
}

fn best_way(
    grid: &Grid,
    from: &[Place],
    to: &[Place],
    door_cost: u32,
    limit: Option<u32>,
) -> Option<Counts> {
    let ways = best_ways(grid, from, door_cost, limit);
    let ends = to.iter().flat_map(|&target| grid.cells_of(target));
    let ways = ends.filter_map(|at| ways[at.0 * grid.width() + at.1]);
    ways.min_by_key(|&(doors, steps)| {
        (u64::from(steps) + u64::from(door_cost) * u64::from(doors), doors)
    })
}

fn counts(route: &Route) -> Counts {
    (route.cost(), route.steps())
}

fn sides() -> impl Strategy<Value = usize> + Clone {
    prop_oneof![1..7_usize, 14..52_usize, edge_side().prop_map(|side| side.min(129))]
}

/// One cell at each end half of the time, since that is searched in another way.
fn ends() -> impl Strategy<Value = [Vec<u32>; 2]> {
    prop_oneof![
        [choices(), choices()],
        any::<[u32; 2]>().prop_map(|ends| ends.map(|end| vec![end | 1]))
    ]
}

/// The same places, with their cells in a mask.
fn masked(grid: &Grid, places: &[Place]) -> Places {
    let (mut mask, mut all) = (Mask::new(grid), Places::default());
    for &place in places {
        match place {
            Place::At(at) if grid.get(at).is_some() => mask.insert(at),
            other => all.push(other),
        }
    }
    all.push_mask(mask);
    all
}

#[test]
fn every_solver_walks_the_same_cells_with_the_fewest_doors_and_then_steps() {
    let solvers = RefCell::new(solvers());
    proptest!(seeded(700), |(case in cases(sides()), [from, to] in ends())| {
        let (grid, from, to) = (case.grid(), places(case.grid(), &from), places(case.grid(), &to));
        let (expected, mut first) = (best_way(grid, &from, &to, DOORS_FIRST, None), None);
        for (name, solver) in &mut *solvers.borrow_mut() {
            let route = solver.route(grid, &from, &to);
            prop_assert_eq!(route.as_ref().map(counts), expected, "{}", name);
            let first = first.get_or_insert_with(|| route.clone().inspect(|route| checked(route, grid, &from, &to)));
            prop_assert_eq!(&route, first, "{}", name);
        }
    });
}

#[test]
fn far_and_near_routes_on_every_family_are_best_whatever_was_asked_before() {
    for family in jailbreak_families::families().filter(|family| family.realistic) {
        let case = family.generate(Problem::Jailbreak, (200, 300), 1, 0).unwrap();
        let (grid, source) = (case.grid(), case.ends()[0]);
        let ways = best_ways(grid, &[Place::At(source)], DOORS_FIRST, None);
        let mut finder = Finder::new(grid.clone());
        let near =
            (0..20).map(|step| (source.0.abs_diff(step), source.1.abs_diff(step * step % 23)));
        for target in near.chain(grid.points().step_by(1999)) {
            let expected = ways[target.0 * grid.width() + target.1];
            assert_eq!(
                finder.measure(source, target, Options::new()),
                Ok(expected),
                "{}",
                family.name
            );
            let route = finder.route(source, target, Options::new()).unwrap();
            assert_eq!(route, jailbreak::route(grid, &[Place::At(source)], &[Place::At(target)]));
            assert_eq!(route.as_ref().map(counts), expected, "{}", family.name);
        }
    }
}

/// `regions` has no node for a door in a corridor, unless an earlier field started there.
#[test]
fn routes_between_all_cells_of_narrow_maps_are_the_same_on_the_graph_of_regions() {
    proptest!(seeded(60), |(case in cases(3..10_usize), limit in prop::option::of(0..6_u32))| {
        let [mut regions, mut deque] = ["regions", "deque"]
            .map(|name| Finder::with_algorithm(case.grid().clone(), jailbreak::algorithm(name).unwrap()));
        let options = Options::new().limit(limit);
        for from in case.grid().points() {
            for to in case.grid().points() {
                prop_assert_eq!(regions.route(from, to, options), deque.route(from, to, options));
            }
            prop_assert!(regions.field(from, options) == deque.field(from, options));
        }
    });
}

#[test]
fn door_costs_and_limits_give_the_best_route() {
    let costs = prop::option::of(prop_oneof![0..4_u32, 4..40_u32, Just(u32::MAX)]);
    proptest!(seeded(900), |(case in cases(1..36_usize), [from, to] in ends(), cost in costs, limit in prop::option::of(0..9_u32), nth: usize)| {
        let (grid, from, to) = (case.grid(), places(case.grid(), &from), places(case.grid(), &to));
        let expected = best_way(grid, &from, &to, cost.unwrap_or(DOORS_FIRST), limit);
        let options = Options::new().door_cost(cost).limit(limit);
        let mut finder = Finder::with_algorithm(grid.clone(), ALGORITHMS[nth % ALGORITHMS.len()]);
        prop_assert_eq!(finder.measure(masked(grid, &from), masked(grid, &to), options), Ok(expected));
        let route = finder.route(&from[..], &to[..], options).unwrap();
        prop_assert_eq!(route.as_ref().map(counts), expected);
        route.inspect(|route| checked(route, grid, &from, &to));
    });
}

#[test]
fn fields_hold_the_least_sum_or_stop_at_the_limit() {
    proptest!(seeded(150), |(case in cases(sides()), from in choices(), cost in 0..20_u32, limit in 0..9_u32)| {
        let (grid, from) = (case.grid(), places(case.grid(), &from));
        let sums = best_ways(grid, &from, cost, None).into_iter().map(|way| way.map(|(doors, steps)| steps + cost * doors));
        let field = Finder::new(grid.clone()).field(&from[..], Options::new().door_cost(cost)).unwrap();
        prop_assert!(field.rows().flatten().eq(sums));

        let ways = best_ways(grid, &from, DOORS_FIRST, None);
        let doors = ways.iter().map(|way| way.map(|(doors, _)| doors).filter(|&doors| doors <= limit));
        for &algorithm in ALGORITHMS {
            let mut finder = Finder::with_algorithm(grid.clone(), algorithm);
            let field = finder.field(masked(grid, &from), Options::new().limit(limit)).unwrap();
            prop_assert!(field.rows().flatten().eq(doors.clone()), "{}", algorithm.name());
        }
    });
}

#[test]
fn an_edit_reaches_every_solver_and_no_clone() {
    proptest!(seeded(40), |(case in cases(100..200_usize), edits in prop::collection::vec(any::<[u32; 2]>(), 1..5))| {
        let [from, to] = case.ends();
        for &algorithm in ALGORITHMS {
            let mut finder = Finder::with_algorithm(case.grid().clone(), algorithm);
            let (mut route, untouched) = (finder.route(from, to, Options::new()).unwrap(), finder.clone());
            for &[place, kind] in &edits {
                let cells = route.as_ref().map_or(&[from][..], Route::cells).to_vec();
                finder.set(cells[place as usize % cells.len()], [Cell::Floor, Cell::Door, Cell::Wall][kind as usize % 3]).unwrap();
                let mut fresh = Finder::new(finder.grid().clone());
                route = finder.route(from, to, Options::new()).unwrap();
                prop_assert_eq!(&route, &fresh.route(from, to, Options::new()).unwrap());
                for options in [Options::new(), Options::new().door_cost(2)] {
                    prop_assert!(finder.field(to, options) == fresh.field(to, options), "{}", algorithm.name());
                }
            }
            prop_assert!(untouched.grid() == case.grid());
        }
    });
}

#[test]
fn on_open_floor_a_route_keeps_within_a_cell_of_the_straight_line() {
    let mut finder = Finder::new(Grid::from_fn(70, 90, |_| Cell::Floor).unwrap());
    for (from, to) in
        [((0, 0), (69, 89)), ((60, 3), (50, 80)), ((5, 70), (66, 61)), ((69, 40), (2, 1))]
    {
        for options in [Options::new(), Options::new().door_cost(3)] {
            let offset = |at: Point| (at.0 as f64 - from.0 as f64, at.1 as f64 - from.1 as f64);
            let (down, right) = offset(to);
            for &cell in finder.route(from, to, options).unwrap().unwrap().cells() {
                let gap =
                    (offset(cell).0 * right - offset(cell).1 * down).abs() / down.hypot(right);
                assert!(gap < 1.0, "{cell:?} on the way from {from:?} to {to:?}");
            }
        }
    }
}

#[test]
fn questions_that_have_no_answer_in_range_are_errors() {
    let mut finder = Finder::new(jailbreak::parse_grid(".##\n").unwrap());
    let mut field = |options| finder.field((0, 0), options).map(|field| field.get((0, 2)));
    assert_eq!(field(Options::new().door_cost((1 << 28) - 2)), Ok(Some((1 << 29) - 2)));
    assert_eq!(field(Options::new().door_cost((1 << 28) - 1)), Err(FindError::Overflow));
    assert_eq!(field(Options::new().door_cost(u32::MAX)), Err(FindError::Overflow));
    assert_eq!(field(Options::new().door_cost(1).limit(1)), Err(FindError::CostAndLimit));
    let other = Mask::new(&jailbreak::parse_grid(".\n").unwrap());
    assert_eq!(finder.route((0, 0), other, Options::new()), Err(FindError::MaskShape(1, 1)));
}
