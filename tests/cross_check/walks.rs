//! Steps, door costs and limits, against a plain Dijkstra over (cell, doors).

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::ControlFlow;
use std::time::Duration;

use jailbreak::{ALGORITHMS, Cell, FindError, Finder, Grid, Mask, Options};
use jailbreak::{Place, PlaceError, Places, Point, Problem, Route};
use proptest::prelude::*;

use crate::routes::{checked, choices, places};
use crate::{cases, edge_side, oracle, seeded, solvers};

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
    if oracle::stays_outside(from, to) {
        return Some((0, 0));
    }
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

/// Those that a `Finder` takes.
fn open_places(grid: &Grid, choices: &[u32]) -> Vec<Place> {
    let mut places = places(grid, choices);
    places.retain(|&place| !matches!(place, Place::At(at) if !grid.is_open(at)));
    places
}

/// The same places, with their cells in a mask.
fn masked(grid: &Grid, places: &[Place]) -> Places {
    let (mut mask, mut all) = (Mask::new(grid), Places::default());
    for &place in places {
        match place {
            Place::At(at) => mask.insert(at),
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
        for target in near.chain(grid.points().step_by(1999)).filter(|&at| grid.is_open(at)) {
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
        let open_cells = || case.grid().points().filter(|&at| case.grid().is_open(at));
        for from in open_cells() {
            for to in open_cells() {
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
        let (grid, from, to) = (case.grid(), open_places(case.grid(), &from), open_places(case.grid(), &to));
        let expected = best_way(grid, &from, &to, cost.unwrap_or(DOORS_FIRST), limit);
        let options = Options::new().door_cost(cost).limit(limit);
        let mut finder = Finder::with_algorithm(grid.clone(), ALGORITHMS[nth % ALGORITHMS.len()]);
        prop_assert_eq!(finder.measure(masked(grid, &from), masked(grid, &to), options), Ok(expected));
        let route = finder.route(&from[..], &to[..], options).unwrap();
        prop_assert_eq!(route.as_ref().map(counts), expected);
        if let Some(route) = route {
            checked(&route, grid, &from, &to);
            let (doors, steps) = (u64::from(route.cost()), u64::from(route.steps()));
            let total = cost.map_or(doors, |cost| steps + u64::from(cost) * doors);
            prop_assert_eq!(route.total(), total);
            prop_assert_eq!(finder.route(&from, &to, options.within(total)), Ok(Some(route)));
            if let Some(less) = total.checked_sub(1) {
                prop_assert_eq!(finder.route(&from, &to, options.within(less)), Ok(None));
            }
        }
    });
}

#[test]
fn fields_hold_the_least_sum_or_stop_at_the_limit() {
    proptest!(seeded(150), |(case in cases(sides()), from in choices(), cost in 0..20_u32, limit in 0..9_u32)| {
        let (grid, from) = (case.grid(), open_places(case.grid(), &from));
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
fn a_range_holds_the_near_cells_of_a_field_whatever_was_asked_before() {
    let rules = prop::sample::select(vec![
        (None, None),
        (None, Some(2)),
        (Some(3), None),
        (Some(0), Some(0)),
    ]);
    proptest!(seeded(60), |(case in cases(sides()), questions in prop::collection::vec((choices(), rules, 0..30_u32), 3))| {
        let (grid, mut finder) = (case.grid(), Finder::new(case.grid().clone()));
        for (from, (cost, limit), within) in questions {
            let from = open_places(grid, &from);
            let ways = best_ways(grid, &from, cost.unwrap_or(DOORS_FIRST), limit);
            let total = |(doors, steps): Counts| cost.map_or(doors, |cost| steps + cost * doors);
            let near = ways.iter().map(|way| way.map(total).filter(|&total| total <= within));
            let options = Options::new().door_cost(cost).limit(limit).within(u64::from(within));
            prop_assert!(finder.field(&from, options).unwrap().rows().flatten().eq(near.clone()));
            let mut reached = finder.reachable(&from, options).unwrap();
            prop_assert!(reached.is_sorted_by_key(|&(_, total)| total));
            reached.sort_unstable();
            prop_assert!(grid.points().zip(near).filter_map(|(at, total)| Some((at, total?))).eq(reached));
        }
    });
}

#[test]
fn a_field_with_starting_values_is_the_least_of_its_sources_fields() {
    let starts = prop::collection::vec((any::<usize>(), 0..12_u32), 1..6);
    proptest!(seeded(150), |(case in cases(1..20_usize), starts in starts, cost in prop::option::of(0..5_u32))| {
        let (grid, mut finder) = (case.grid(), Finder::new(case.grid().clone()));
        let open = Vec::from_iter(grid.points().filter(|&at| grid.is_open(at)));
        let starts = Vec::from_iter(starts.iter().map(|&(nth, value)| (open[nth % open.len()], value)));
        let options = Options::new().door_cost(cost);
        let each = Vec::from_iter(starts.iter().map(|&(at, value)| (finder.field(at, options).unwrap(), value)));
        let least = |at| each.iter().filter_map(|(field, value)| Some(field.get(at)? + value)).min();
        prop_assert!(finder.field_from(&starts, options).unwrap().rows().flatten().eq(grid.points().map(least)));
    });
}

#[test]
fn a_batch_gives_each_pair_its_own_route_before_and_after_an_edit() {
    let mut finder = Finder::new(
        Grid::from_fn(40, 50, |(row, column)| {
            if (row * row + 3 * column) % 7 < 3 { Cell::Door } else { Cell::Floor }
        })
        .unwrap(),
    );
    let pairs = Vec::from_iter((0..300).map(|nth| [(nth % 40, nth % 23), (nth * 7 % 40, 49)]));
    for options in [Options::new(), Options::new().door_cost(2)] {
        let each = pairs.iter().map(|&[from, to]| finder.route(from, to, options).unwrap());
        let each: Vec<_> = each.collect();
        // Only a batch that takes a while gets more threads.
        let dawdle = |done| {
            std::thread::sleep(Duration::from_millis(if done == 1 { 10 } else { 0 }));
            ControlFlow::Continue(())
        };
        assert_eq!(finder.batch(&pairs).watch(dawdle).routes(options).unwrap(), each);
        let lengths = finder.batch(&pairs).measure(options).unwrap();
        assert!(each.iter().map(|route| route.as_ref().map(counts)).eq(lengths));
        finder.set_all((1..40).map(|row| ((row, 30), Cell::Wall))).unwrap();
    }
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
                let cell = cells[place as usize % cells.len()];
                let kinds = if [from, to].contains(&cell) { 2 } else { 3 };
                finder.set(cell, [Cell::Floor, Cell::Door, Cell::Wall][kind as usize % kinds]).unwrap();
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
    for options in [Options::new(), Options::new().door_cost(1)] {
        assert_eq!(finder.field_from(&[((0, 0), u32::MAX)], options), Err(FindError::Overflow));
    }
}

#[test]
fn a_place_off_the_map_or_on_a_wall_is_an_error_of_every_question() {
    let grid = jailbreak::parse_grid(".#*\n").unwrap();
    let (mut finder, options) = (Finder::new(grid.clone()), Options::new());
    let off_map = PlaceError::OffMap { height: 1, width: 3 };
    for (point, fault) in [((0, 2), PlaceError::OnWall), ((2, 0), off_map)] {
        let places = [(0, 0), point];
        for error in [
            finder.route(places, (0, 0), options).err(),
            finder.measure((0, 0), places, options.door_cost(1)).err(),
            finder.field(places, options).err(),
            finder.field_from(&[(point, 1)], options).err(),
            finder.reachable(places, options).err(),
            finder.batch(&[[(0, 0); 2], places]).measure(options).err(),
            finder.join(places, jailbreak::JoinOptions::new()).err(),
        ] {
            assert_eq!(error, Some(FindError::Place(point, fault)));
        }
        assert_eq!(jailbreak::route(&grid, &[Place::At((0, 0))], &[Place::At(point)]), None);
    }
    let walls = Mask::of(&grid, Cell::Wall);
    assert_eq!(finder.field(walls, options), Err(PlaceError::OnWall.at((0, 2))));
}
