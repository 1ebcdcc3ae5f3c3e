//! Each part against the exact search, on small seeded maps.

use fastrand::Rng;
use jailbreak_core::unstable::flood;
use jailbreak_core::{Cell, Grid, Mask, Place, Places, Problem};
use jailbreak_families::{Sampler, families_for};

use crate::bound::ascent::on_graph::ascend;
use crate::bound::ascent::on_map;
use crate::bound::detours::Detours;
use crate::bound::relaxation::Relaxation;
use crate::bound::{Dual, Potential, check};
use crate::branch_and_bound::{StallLimits, prove};
use crate::effort::{Effort, Stopped};
use crate::exact::on_graph::{self, Outcome};
use crate::graph::Graph;
use crate::graph::reduce::{RULES, Reduction};
use crate::graph::window::{Window, cell_id, mask};
use crate::improve::Best;
use crate::improve::tiles;
use crate::task::Task;
use crate::{JoinOptions, exact, first_tree, join};

/// A map whose places can be joined. Many lie on doors, and on every third map one is the outside.
struct Sample<'a> {
    task: Task<'a>,
    graph: Graph,
    quick: Mask,
    /// What the exact search finds, without the doors under places.
    fewest: u32,
    rng: Rng,
}

/// Runs `test` on so many maps, with an effort that starts from the quick tree.
fn on_maps(
    count: u64,
    (side, places): (u32, u32),
    mut test: impl FnMut(Sample, &mut Effort) -> Result<(), Stopped>,
) {
    let mut solver = jailbreak_deque::ALGORITHM.solver();
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed);
        let [height, width] = [0; 2].map(|_| rng.u32(side / 3..=side));
        let (walls, doors) = (rng.u32(..3) * 12, rng.u32(40..=100));
        let grid = Grid::from_fn(height as usize, width as usize, |_| match rng.u32(..100) {
            roll if roll < walls => Cell::Wall,
            roll if roll < doors => Cell::Door,
            _ => Cell::Floor,
        });
        let grid = grid.unwrap();
        let cells = (0..places).map(|_| (rng.u32(..height) as usize, rng.u32(..width) as usize));
        let mut places: Vec<Place> = cells.filter(|&at| grid.is_open(at)).map(Place::At).collect();
        if seed % 3 == 0 {
            places.pop();
            places.push(Place::Outside);
        }
        let task = Task::new(&grid, &places[..].into()).unwrap();
        let (map, ends) = (&task.grid, &task.places);
        let best = exact::fewest_doors(&mut solver, map, ends, u64::MAX, &mut Effort::default());
        let Some(best) = best.unwrap().filter(|_| !places.is_empty()) else { continue };
        let fewest = best.count() as u32;

        let quick = first_tree::dig(map, ends, &mut Effort::default()).unwrap().unwrap();
        let effort = &mut Effort::default();
        effort.doors = quick.count() as u32;
        let (builder, _) = Window::whole(map).read(ends, effort).unwrap();
        let (graph, _) = builder.finish(effort).unwrap();
        println!("seed {seed}");
        test(Sample { task, graph, quick, fewest, rng }, effort).unwrap();
    }
}

const SMALL: (u32, u32) = (12, 5);

/// Dreyfus–Wagner with no tricks, for graphs that are no longer maps.
fn fewest_doors(graph: &Graph) -> Option<u32> {
    const FAR: u32 = 1 << 20;
    let mut tables = vec![vec![FAR; graph.nodes()]; 1 << graph.places.len()];
    for set in 1..tables.len() {
        let mut table = tables[set].clone();
        if set.is_power_of_two() {
            table[graph.places[set.ilog2() as usize]] = 0;
        }
        for part in (1..set).filter(|part| part & set == *part) {
            for (node, least) in table.iter_mut().enumerate() {
                *least = (tables[part][node] + tables[set ^ part][node]).min(*least);
            }
        }
        let mut changed: Vec<usize> = (0..graph.nodes()).collect();
        while let Some(node) = changed.pop() {
            for (_, next) in graph.neighbours(node) {
                if table[node] + graph.cost(node) < table[next] {
                    table[next] = table[node] + graph.cost(node);
                    changed.push(next);
                }
            }
        }
        tables[set] = table;
    }
    let fewest = tables[tables.len() - 1][graph.places[0]];
    (fewest < FAR).then_some(fewest + graph.opened.len() as u32)
}

#[test]
fn each_rule_keeps_the_optimum_alone_and_with_the_others() {
    let mut arcs_cut = [0; RULES.len()];
    on_maps(1500, SMALL, |Sample { graph, fewest, .. }, effort| {
        for (rule, arcs_cut) in RULES.into_iter().zip(&mut arcs_cut) {
            let mut reduction = Reduction::new(&graph);
            (0..graph.nodes()).for_each(|node| reduction.apply(rule, node));
            let (reduced, _) = reduction.into_graph(effort)?;
            assert_eq!(fewest_doors(&reduced), Some(fewest), "{rule:?}");
            *arcs_cut += graph.arcs() - reduced.arcs();
        }
        let mut reduction = Reduction::new(&graph);
        (0..graph.nodes()).for_each(|node| reduction.examine(node));
        assert_eq!(fewest_doors(&reduction.finish(effort)?.0), Some(fewest));
        Ok(())
    });
    assert!(arcs_cut.iter().all(|&arcs| arcs > 200), "a rule is hardly tried: {arcs_cut:?}");
}

#[test]
fn both_bounds_hold_and_what_they_rule_out_keeps_the_optimum() {
    let mut ruled_out = 0;
    on_maps(1000, SMALL, |Sample { graph, fewest, mut rng, .. }, effort| {
        let dual = ascend(&graph, graph.places[0], &mut rng, effort)?.unwrap();
        let (relaxed, _) = Relaxation::new(&dual).round(&graph, rng.u32(1..60), effort)?.unwrap();
        for dual in [dual, relaxed] {
            let proof = check(&graph, &dual, effort)?;
            assert!(proof.bound() <= fewest);
            let mut reduction = Reduction::new(&graph);
            let detours = Detours::new(&graph, &proof, fewest + 1, effort)?;
            for arc in detours.useless_edges(fewest + 1, effort)? {
                reduction.cut(arc);
                ruled_out += 1;
            }
            assert_eq!(fewest_doors(&reduction.into_graph(effort)?.0), Some(fewest));
        }
        Ok(())
    });
    assert!(ruled_out > 10_000);
}

#[test]
fn the_check_is_not_fooled_by_potentials_that_do_not_fit() {
    on_maps(1000, SMALL, |Sample { graph, fewest, mut rng, .. }, effort| {
        let honest = ascend(&graph, graph.places[0], &mut rng, effort)?.unwrap();
        let mut potentials = Vec::new();
        for Potential { place, heights } in &honest.potentials {
            let (factor, lift) = (rng.u32(1..4), rng.u32(..2));
            let ground = (0..graph.nodes() as u32).map(|node| (node, lift)).filter(|_| lift > 0);
            let raised = heights.iter().map(|&(node, height)| (node, height * factor + lift));
            potentials.push(Potential { place: *place, heights: ground.chain(raised).collect() });
        }
        assert!(check(&graph, &Dual { potentials, ..honest }, effort)?.bound() <= fewest);
        Ok(())
    });
}

#[test]
fn the_search_ends_with_a_best_tree_also_where_it_branches_at_once() {
    let usual = StallLimits::USUAL;
    let relaxing = StallLimits { ascents: 0, tries_exact: false, ..usual };
    let hasty = StallLimits { ascents: 0, rounds: 1, steps: 2, tries_exact: false };
    for (limits, maps, size) in
        [(usual, 400, (18, 12)), (relaxing, 800, (18, 12)), (hasty, 200, (30, 9))]
    {
        on_maps(maps, size, |Sample { task, graph, quick, fewest, .. }, effort| {
            let mut best =
                Best::new(&graph, quick.iter().map(|at| cell_id(&task.grid, at)).collect());
            prove(&graph, &mut best, limits, effort)?;
            assert_eq!((effort.bound, best.cost()), (fewest, fewest));
            let doors = mask(&task.grid, &best.doors);
            assert!(doors.count() as u32 == fewest && task.is_joined_by(&doors));
            Ok(())
        });
    }
}

#[test]
fn a_join_proves_what_the_exact_search_finds_on_every_family() {
    let mut solver = jailbreak_deque::ALGORITHM.solver();
    let mut rng = Rng::with_seed(0);
    for family in families_for(Problem::Jailbreak) {
        let mut sampler = Sampler::new(Problem::Jailbreak, 3, family.name);
        for round in 0..16 {
            let case = sampler.of(family, 12..=40);
            let grid = case.grid();
            let reached = flood(grid, Place::At(case.ends()[0]));
            let cells = (0..6 + round / 2).map(|_| Place::At(reached[rng.usize(..reached.len())]));
            let places: Places = cells.chain((round % 2 == 0).then_some(Place::Outside)).collect();

            let task = Task::new(grid, &places).unwrap();
            let effort = &mut Effort::default();
            let best = exact::fewest_doors(&mut solver, &task.grid, &task.places, u64::MAX, effort);
            let fewest = best.unwrap().map(|doors| doors.count() as u32 + task.doors_under_places);
            let tree = join(&mut solver, grid, &places, JoinOptions::new()).unwrap();
            let range = tree.map(|tree| (tree.bound(), tree.cost()));
            assert_eq!(range, fewest.zip(fewest), "{places:?} in {grid:?}");
        }
    }
}

#[test]
fn the_exact_search_on_a_graph_finds_a_best_tree_and_no_better_one_under_either_bound() {
    on_maps(600, (20, 9), |Sample { task, graph, quick, fewest, mut rng }, effort| {
        if fewest == 0 {
            return Ok(());
        }
        let dual = ascend(&graph, graph.places[0], &mut rng, effort)?.unwrap();
        let (relaxed, _) = Relaxation::new(&dual).round(&graph, rng.u32(1..60), effort)?.unwrap();
        for dual in [dual, relaxed] {
            let proof = check(&graph, &dual, effort)?;
            for doors in [fewest, fewest + 1, quick.count() as u32 + 2] {
                let detours = Detours::new(&graph, &proof, doors, effort)?;
                match on_graph::best_tree(&graph, &dual, &detours, doors, 1 << 40, effort)? {
                    Outcome::Better(nodes) => {
                        let found = graph.doors_of(nodes);
                        assert!(doors > fewest && found.len() as u32 == fewest);
                        assert!(task.is_joined_by(&mask(&task.grid, &found)));
                    }
                    outcome => assert!(matches!(outcome, Outcome::NoneBetter) && doors == fewest),
                }
            }
        }
        Ok(())
    });
}

#[test]
fn the_relaxation_reaches_nearly_every_optimum_that_the_ascent_misses() {
    let mut missed = [0; 2];
    on_maps(150, (24, 9), |Sample { graph, fewest, mut rng, .. }, effort| {
        let mut dual = ascend(&graph, graph.places[0], &mut rng, effort)?.unwrap();
        if check(&graph, &dual, effort)?.bound() < fewest {
            let mut relaxation = Relaxation::new(&dual);
            for _ in 0..6 {
                dual = relaxation.round(&graph, 120, effort)?.unwrap().0;
            }
            missed[0] += 1;
            missed[1] += u32::from(check(&graph, &dual, effort)?.bound() < fewest);
        }
        Ok(())
    });
    assert!(missed[0] > 20 && 10 * missed[1] < missed[0], "{missed:?}");
}

#[test]
fn the_bound_on_the_map_holds_and_is_close() {
    let (mut bounds, mut optima) = (0, 0);
    on_maps(500, (24, 8), |Sample { task, fewest, mut rng, .. }, _| {
        // With no tree known, nothing caps the bound.
        let effort = &mut Effort::default();
        on_map::ascend(&task.grid, &task.places, &mut rng, effort)?;
        assert!(effort.bound <= fewest);
        bounds += effort.bound;
        optima += fewest;
        Ok(())
    });
    assert!(10 * bounds > 9 * optima, "bounds {bounds} of {optima}");
}

#[test]
fn a_hall_is_not_flooded_from_every_cell_along_it() {
    // Each of 400 places has a ring of doors round it, and all else is one stretch of floor.
    let in_ring = |at: usize| (1..=3).contains(&(at % 5));
    let is_place = |(row, column): (usize, usize)| row % 5 == 2 && column % 5 == 2;
    let is_door = |at: (usize, usize)| in_ring(at.0) && in_ring(at.1) && !is_place(at);
    let grid = Grid::from_fn(100, 100, |at| if is_door(at) { Cell::Door } else { Cell::Floor });
    let grid = grid.unwrap();
    let mut places = Mask::new(&grid);
    grid.points().filter(|&at| is_place(at)).for_each(|at| places.insert(at));
    let effort = &mut Effort::default();
    on_map::ascend(&grid, &places, &mut Rng::with_seed(0), effort).unwrap();
    assert!((399..=400).contains(&effort.bound), "{}", effort.bound);
    assert!(effort.work < 300 * grid.area() as u64, "{}", effort.work);
}

#[test]
fn tiles_keep_the_tree_whole() {
    let mut saved = 0;
    on_maps(100, (70, 6), |Sample { task, quick, mut rng, .. }, effort| {
        let mut doors = quick.clone();
        for side in [4, 7, 25] {
            tiles::improve(&task.grid, &task.places, &mut doors, side, &mut rng, effort)?;
            assert!(task.is_joined_by(&doors) && effort.doors as usize == doors.count());
        }
        saved += quick.count() - doors.count();
        Ok(())
    });
    assert!(saved > 30, "{saved} saved");
}
