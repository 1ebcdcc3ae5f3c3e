//! Seeded maps and questions, under every combination of rules, against a plain Dijkstra.

mod cases;
mod oracle;

use fastrand::Rng;
use jailbreak_core::unstable::Vectors;
use jailbreak_core::{Costs, Place, Places, Point};

use self::oracle::Oracle;
use crate::{CostRoute, Moves, Search, Sources, Step, Terrain};

const KINDS_OF_COSTS: u64 = 8;
const KINDS_OF_MOVES: u64 = 12;

/// Consecutive seeds go through every kind of costs with every kind of moves.
fn map(seed: u64, longest_side: usize) -> (Oracle, Rng) {
    let mut rng = Rng::with_seed(seed);
    let (height, width) = (rng.usize(1..=longest_side), rng.usize(1..=longest_side));
    let walls = [0.0, 0.05, 0.3][rng.usize(..3)];
    let mut last = 1.0;
    let costs = (0..height * width).map(|_| {
        let wide = (40.0 * rng.f64() - 20.0).exp2();
        last = match seed % KINDS_OF_COSTS {
            0 => 3.0,
            1 => f64::from(rng.u8(0..2)),
            2 => f64::from(1.0 + 9.0 * rng.f32()),
            3 => wide,
            4 => [0.1, 0.7, 33.3][rng.usize(..3)],
            5 => f64::from(if rng.bool() { 0.0 } else { wide as f32 }),
            6 => [wide, last, last, last, last, last][rng.usize(..6)],
            _ => [1.0, 1.0, 1.0, 1.0, 1.0, 5.0][rng.usize(..6)],
        };
        if rng.f64() < walls { f64::INFINITY } else { last }
    });
    let mut costs: Vec<f64> = costs.collect();
    if costs.iter().all(|cost| cost.is_infinite()) {
        costs[0] = 3.0;
    }
    let rules = seed / KINDS_OF_COSTS % KINDS_OF_MOVES;
    let [x, y] =
        if rules / 6 == 0 { [[1.0, 1.0], [30.0, 30.0]][rng.usize(..2)] } else { [0.3, 2.0] };
    let moves = Moves::new()
        .diagonal(!rules.is_multiple_of(3))
        .cut_corners(rules % 3 == 2)
        .step([Step::Entered, Step::Mean][rules as usize / 3 % 2])
        .cell_size(x, y);
    (Oracle { height, width, costs, moves }, rng)
}

fn maps(rounds: u64, longest_side: usize) -> impl Iterator<Item = (u64, Oracle, Rng)> {
    (0..rounds * KINDS_OF_COSTS * KINDS_OF_MOVES).map(move |seed| {
        let (oracle, rng) = map(seed, longest_side);
        (seed, oracle, rng)
    })
}

fn terrain(oracle: &Oracle) -> Terrain {
    let costs = Costs::new(oracle.height, oracle.width, oracle.costs.clone()).unwrap();
    Terrain::new(costs, oracle.moves).unwrap()
}

fn at_every_width(oracle: &Oracle) -> Vec<Terrain> {
    let with = |vectors| {
        let mut terrain = terrain(oracle);
        terrain.vectors = vectors;
        terrain
    };
    Vectors::available().into_iter().map(with).collect()
}

fn open_cell(oracle: &Oracle, rng: &mut Rng) -> Point {
    let cells = std::iter::repeat_with(|| (rng.usize(..oracle.height), rng.usize(..oracle.width)));
    cells.into_iter().find(|&cell| oracle.cost(cell).is_finite()).unwrap()
}

/// Mostly one cell. Otherwise a few places, perhaps with the outside and with starting values.
fn places(oracle: &Oracle, rng: &mut Rng, has_values: bool) -> Vec<(Place, f64)> {
    let count = [1, 1, 2, 5][rng.usize(..4)];
    let place = |_| {
        let place =
            if rng.u8(..8) == 0 { Place::Outside } else { Place::At(open_cell(oracle, rng)) };
        (place, if has_values && rng.u8(..3) == 0 { 20.0 * rng.f64() - 10.0 } else { 0.0 })
    };
    (0..count).map(place).collect()
}

fn sources(places: &[(Place, f64)]) -> Sources {
    let mut sources = Sources::new();
    places.iter().zip(1..).for_each(|(&(place, value), label)| sources.push(place, label, value));
    sources
}

fn targets(places: &[(Place, f64)]) -> Places {
    places.iter().map(|&(place, _)| place).collect()
}

/// No limit, or just the cost of some cell.
fn limit(field: &[f64], rng: &mut Rng) -> f64 {
    if rng.bool() { f64::INFINITY } else { field[rng.usize(..field.len())] }
}

fn cut_off(field: &[f64], limit: f64) -> Vec<f64> {
    field.iter().map(|&cost| if cost <= limit { cost } else { f64::INFINITY }).collect()
}

fn is_close(one: f64, other: f64) -> bool {
    one == other || (one - other).abs() <= 1e-12 * one.abs().min(other.abs()).max(10.0)
}

fn best_cost(oracle: &Oracle, from: &[(Place, f64)], to: &[(Place, f64)]) -> f64 {
    let ends = oracle.points().zip(oracle.field(from, false));
    let inside = ends.map(|(cell, cost)| cost + oracle.end_cost(to, cell, true));
    let around =
        from.iter().filter(|(place, _)| *place == Place::Outside && to.contains(&(*place, 0.0)));
    inside.chain(around.map(|&(_, value)| value)).fold(f64::INFINITY, f64::min)
}

fn check_steps(oracle: &Oracle, from: &[(Place, f64)], to: &[(Place, f64)], route: &CostRoute) {
    let cells = route.cells();
    let (Some(&first), Some(&last)) = (cells.first(), cells.last()) else {
        return assert!(from.contains(&(Place::Outside, route.cost())));
    };
    let steps = cells.windows(2).map(|step| oracle.step(step[0], step[1]).expect("it is allowed"));
    let sum = steps.fold(oracle.end_cost(from, first, false), |sum, step| sum + step);
    assert!(is_close(sum + oracle.end_cost(to, last, true), route.cost()), "{route:?}");
    let length = cells.windows(2).map(|step| oracle.length(step[0], step[1])).sum();
    assert!(is_close(length, route.length()));
    assert_eq!(std::collections::HashSet::<&Point>::from_iter(cells).len(), route.steps() + 1);
}

#[test]
fn fields_are_those_of_a_heap_to_the_last_bit() {
    for (seed, oracle, mut rng) in maps(4, 24).chain(maps(1, 120)) {
        let mut terrains = at_every_width(&oracle);
        for _ in 0..2 {
            let from = places(&oracle, &mut rng, true);
            let whole = oracle.field(&from, false);
            let limit = limit(&whole, &mut rng);
            let expected = cut_off(&whole, limit);
            for terrain in &mut terrains {
                let field = terrain.field(sources(&from), Search::new().within(limit)).unwrap();
                let mut rows = vec![0.0; expected.len()];
                for (row, costs) in rows.chunks_mut(oracle.width).enumerate() {
                    field.read_row(row, costs);
                }
                assert_eq!(rows, expected, "seed {seed}");
                let reached = oracle.points().zip(rows).filter(|(_, cost)| cost.is_finite());
                assert!(
                    field
                        .reached()
                        .inspect(|&(at, cost)| assert_eq!(field.get(at), Some(cost)))
                        .eq(reached)
                );
                assert_eq!(field.into_vec(), expected, "seed {seed}");
            }
        }
    }
}

#[test]
fn routes_are_cheapest_add_up_and_do_not_depend_on_the_width_or_the_past() {
    for (seed, oracle, mut rng) in maps(6, 20).chain(maps(1, 90)) {
        let mut terrains = at_every_width(&oracle);
        for _ in 0..3 {
            let (from, to) = (places(&oracle, &mut rng, true), places(&oracle, &mut rng, false));
            let best = best_cost(&oracle, &from, &to);
            let limit = [f64::INFINITY, f64::INFINITY, best, best.next_down()][rng.usize(..4)];
            let search = || Search::new().within(limit);
            let route = terrain(&oracle).route(sources(&from), targets(&to), search()).unwrap();
            assert_eq!(route.is_some(), best.is_finite() && best <= limit, "seed {seed}");
            if let Some(route) = &route {
                assert!(is_close(route.cost(), best), "seed {seed}: {route:?} against {best}");
                check_steps(&oracle, &from, &to, route);
            }
            for terrain in &mut terrains {
                assert_eq!(terrain.route(sources(&from), targets(&to), search()).unwrap(), route);
                let cost = terrain.measure(sources(&from), targets(&to), search()).unwrap();
                assert_eq!(cost, route.as_ref().map(CostRoute::cost));
            }
        }
    }
}

#[test]
fn jumps_on_even_ground_find_the_shortest_way_to_every_cell() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        // The long maps have scans of many words, and scans that are cut short.
        let (height, width) = [(30, 30), (70, 60), (5, 1100), (1100, 4)][seed as usize % 4];
        let walls = [0.001, 0.02, 0.1, 0.25, 0.4][seed as usize % 5];
        let cost = |_| if rng.f64() < walls { f64::INFINITY } else { 2.0 };
        let costs = (0..height * width).map(cost).collect();
        let oracle = Oracle { height, width, costs, moves: Moves::new().diagonal(true) };
        let mut terrain = terrain(&oracle);
        let source = open_cell(&oracle, &mut rng);
        let from = [(Place::At(source), 0.0)];
        let field = oracle.field(&from, false);
        let pairs: Vec<_> = (0..100).map(|_| [source, open_cell(&oracle, &mut rng)]).collect();
        for (&[_, target], cost) in pairs.iter().zip(terrain.routes(&pairs, Search::new()).unwrap())
        {
            let expected = field[oracle.number(target)];
            assert!(
                is_close(cost.unwrap_or(f64::INFINITY), expected),
                "seed {seed}, to {target:?}"
            );
        }
        for &[_, target] in &pairs[..5] {
            if let Some(route) = terrain.route(source, target, Search::new()).unwrap() {
                check_steps(&oracle, &from, &[(Place::At(target), 0.0)], &route);
            }
        }
    }
}

#[test]
fn each_cell_is_served_by_a_source_that_no_other_beats() {
    for (seed, oracle, mut rng) in maps(3, 20) {
        let from = places(&oracle, &mut rng, true);
        let each: Vec<_> = from.iter().map(|&source| oracle.field(&[source], false)).collect();
        let whole = oracle.field(&from, false);
        let limit = limit(&whole, &mut rng);
        let search = Search::new().within(limit);
        let (field, nearest) = terrain(&oracle).nearest(sources(&from), search).unwrap();
        assert_eq!(field.into_vec(), cut_off(&whole, limit));
        let labels: Vec<_> = oracle.points().map(|cell| nearest.get(cell)).collect();
        for (cell, (&label, cost)) in labels.iter().zip(cut_off(&whole, limit)).enumerate() {
            let own = if label == 0 { f64::INFINITY } else { each[label as usize - 1][cell] };
            assert_eq!(own, cost, "seed {seed}, cell {cell}");
        }
        assert_eq!(nearest.into_vec(), labels);
    }
}

#[test]
fn a_corridor_is_the_way_there_and_the_way_on() {
    for (seed, oracle, mut rng) in maps(3, 20) {
        let (from, to) = (places(&oracle, &mut rng, true), places(&oracle, &mut rng, false));
        let halves = oracle.field(&from, false).into_iter().zip(oracle.field(&to, true));
        let sums: Vec<_> = halves.map(|(there, onward)| there + onward).collect();
        let limit = limit(&sums, &mut rng) + 0.001;
        let mut terrain = terrain(&oracle);
        let search = || Search::new().within(limit);
        let corridor = terrain.corridor(sources(&from), targets(&to), search()).unwrap();
        let route = terrain.route(sources(&from), targets(&to), search()).unwrap();
        let least = corridor.reached().map(|(_, cost)| cost).reduce(f64::min);
        for &cell in route.iter().flat_map(CostRoute::cells) {
            assert_eq!(corridor.get(cell), least, "seed {seed}");
        }
        let mut costs = corridor.into_vec().into_iter().zip(cut_off(&sums, limit));
        assert!(costs.all(|(own, expected)| is_close(own, expected)), "seed {seed}");
    }
}

#[test]
fn an_edited_map_answers_as_a_new_one_and_its_clone_as_before() {
    for (seed, mut oracle, mut rng) in maps(1, 16) {
        let mut edited = terrain(&oracle);
        let ends = [open_cell(&oracle, &mut rng), open_cell(&oracle, &mut rng)];
        let ask = |terrain: &mut Terrain| terrain.route(ends[0], ends[1], Search::new()).unwrap();
        let (first_answer, mut clone) = (ask(&mut edited), edited.clone());
        for edit in 0..24 {
            let cell = (rng.usize(..oracle.height), rng.usize(..oracle.width));
            let other = oracle.costs[rng.usize(..oracle.costs.len())];
            let cost = [f64::INFINITY, other, 0.0, rng.f64()][rng.usize(..2 + edit / 10)];
            if !ends.contains(&cell) {
                oracle.costs[cell.0 * oracle.width + cell.1] = cost;
                edited.set(cell, if cost.is_finite() { cost } else { -1.0 }).unwrap();
            }
            assert_eq!(ask(&mut edited), ask(&mut terrain(&oracle)), "seed {seed}");
        }
        assert!(oracle.points().all(|cell| edited.get(cell) == Some(oracle.cost(cell))));
        assert_eq!(ask(&mut clone), first_answer);
    }
}
