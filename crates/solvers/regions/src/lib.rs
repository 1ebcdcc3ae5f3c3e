//! Contract each stretch of floor to one node, then search the small graph that is left.
//!
//! Walking over floor is free, yet every grid search spends most of its time on it, and Jailbreak
//! needs three searches. Here the floor is walked once, a run of a row at a time. That wins where
//! doors are few or corridors long, and loses where nearly every cell is a door.
//!
//! ```text
//! . . # . *      a a - b *
//! . * * # *      a * * | *      a --- b --- c
//! . * . . .      a * c c c
//! ```

mod edges;
mod formulas;
mod graph;
mod paint;
mod route;
mod runs;
mod search;
mod sweep;
mod three_searches;

use fearless_simd::dispatch;
use jailbreak_core::unstable::{
    NoShortcut, RouteQuery, Shortcut, Spent, ThreeSearches, Vectors, Walk, Waves,
};
use jailbreak_core::{
    Algorithm, Counter, Driver, Field, Grid, Hazard, Maze, Place, Plan, Point, Prison, Query,
    Solver,
};

use crate::graph::Graph;
use crate::route::Crossings;
use crate::search::{Chore, Search};
use crate::three_searches::GraphSearches;

/// Region contraction, named `regions`.
pub const ALGORITHM: Algorithm = Algorithm::new("regions", driver)
    .described(
        "Turns each connected area of floor into one node, and searches the small graph of \
         areas and doors. It builds that graph for the whole map, once for all searches.",
    )
    .counting("runs and half-edges")
    .risking(Hazard::Memory);

fn driver() -> Driver {
    Driver::new(Regions::default())
}

#[derive(Default)]
struct Regions {
    vectors: Vectors,
    graph: Graph,
    /// Whether the graph is that of the loaded map.
    is_built: bool,
    /// For each of three searches, the label of each node.
    labels: [Vec<u32>; 3],
    queue: Vec<Chore>,
    crossings: Crossings,
}

impl Regions {
    /// Builds the graph, unless the one at hand will do: it is of this map, and `will_do` says so.
    fn contract(
        &mut self,
        grid: &Grid,
        pinned: impl Iterator<Item = Point>,
        will_do: impl FnOnce(&Graph) -> bool,
        steps: &impl Counter,
    ) -> Result<(), Spent> {
        let Self { vectors, graph, is_built, .. } = self;
        if !*is_built || !will_do(graph) {
            *is_built = false;
            graph.runs.pin(grid, pinned);
            dispatch!(vectors.level(), simd => graph.load(simd, grid, steps))?;
            *is_built = true;
            steps.note(|trace| {
                grid.points().filter(|&at| grid.is_open(at)).for_each(|at| trace.reach(at))
            });
        }
        Ok(())
    }

    /// Pinned doors would change which of several best plans is found, so there are none.
    fn searches<'a, C: Counter>(
        &'a mut self,
        grid: &'a Grid,
        steps: &'a C,
    ) -> Option<GraphSearches<'a, C>> {
        self.contract(grid, std::iter::empty(), |graph| !graph.runs.has_pins(), steps).ok()?;
        let Self { graph, labels, queue, .. } = self;
        Some(GraphSearches { grid, graph, labels, queue, steps, grown: 0 })
    }

    /// Runs one search of the graph. Returns the distance of a target, if it met one.
    fn label_nodes(
        &mut self,
        grid: &Grid,
        query: &Query,
        steps: &impl Counter,
    ) -> Result<Option<u32>, Spent> {
        let waves = Waves::apart_from_outside(grid, query);
        let doors = || {
            let ends = waves.starts().map(|(cell, _)| cell).chain(query.targets.cells(grid));
            ends.filter(|&cell| grid.is_door(cell))
        };
        self.contract(grid, doors(), |graph| doors().all(|door| graph.runs.is_hub(door)), steps)?;
        let Self { graph, labels: [labels, ..], queue, .. } = self;
        Ok(Search::new(graph, grid, labels, queue, query)
            .run(&waves, steps)
            .map(|met| met.distance))
    }

    /// The fewest doors between two different cells, if they are within `limit`. It notes the
    /// crossings of the best ways.
    ///
    /// An end on a gate stands for the nodes on both its sides, so any graph of the map will do.
    fn cross(
        &mut self,
        grid: &Grid,
        ends: [Point; 2],
        limit: u32,
        steps: &impl Counter,
    ) -> Result<Option<u32>, Spent> {
        self.contract(grid, std::iter::empty(), |_| true, steps)?;
        let Self { graph, labels: [labels, ..], queue, crossings, .. } = self;
        let [sources @ [source, beside_source], targets @ [target, beside_target]] =
            ends.map(|end| [end, graph.runs.before_gate(grid, end).unwrap_or(end)]);
        let (starts, goals) = (sources.map(Place::At), targets.map(Place::At));
        let query = Query::from(&starts[..]).to(&goals[..]).within(limit);
        let waves = Waves::apart_from_outside(grid, &query);
        let Some(met) = Search::new(graph, grid, labels, queue, &query).run(&waves, steps) else {
            return Ok(None);
        };

        crossings.clear(grid);
        if beside_source != source {
            crossings.add(source, beside_source);
        }
        let is_nearest = targets.map(|cell| labels[graph.node_at(cell) as usize] == met.distance);
        if is_nearest[0] {
            crossings.add_ways_to(graph.node_at(target), graph, labels);
        }
        if is_nearest[1] && beside_target != target {
            crossings.add(beside_target, target);
            crossings.add_ways_to(graph.node_at(beside_target), graph, labels);
        }
        Ok(Some(met.distance + u32::from(beside_target != target)).filter(|&doors| doors <= limit))
    }
}

impl Solver for Regions {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, steps: &impl Counter) {
        let searched = self.label_nodes(grid, query, steps);
        let Self { graph, labels: [by_node, by_run, _], .. } = self;
        field.reset(grid);
        if searched.is_ok() {
            dispatch!(self.vectors.level(), simd => paint::paint(simd, graph, by_node, by_run, grid, field));
        }
    }

    /// The graph depends on the first question, and building it counts as work.
    fn load(&mut self, _: &Grid) {
        self.is_built = false;
    }

    fn jailbreak(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<u32>> {
        let level = self.vectors.level();
        let Some(mut searches) = self.searches(prison.grid(), steps) else { return Ok(None) };
        Ok(dispatch!(level, _ => searches.answer(prison)))
    }

    fn algospot(&mut self, maze: &Maze, steps: &impl Counter) -> Shortcut<u32> {
        let [start, goal] = maze.corners().map(Place::At);
        let met = self.label_nodes(maze.grid(), &Query::from(&start).to(&goal), steps);
        // A maze has no solid walls, so only a search that is out of budget misses the goal.
        Ok(met.ok().flatten().unwrap_or(0))
    }

    fn plan(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<Plan>> {
        let level = self.vectors.level();
        let Some(mut searches) = self.searches(prison.grid(), steps) else { return Ok(None) };
        Ok(dispatch!(level, _ => searches.plan(prison)))
    }

    fn route(&mut self, route: RouteQuery, steps: &impl Counter) -> Shortcut<Option<Walk>> {
        let RouteQuery { grid, query, .. } = route;
        let ends = query.lone_ends(grid).filter(|[source, target]| source != target);
        let doors = self.cross(grid, ends.ok_or(NoShortcut)?, query.limit, steps);
        let Ok(Some(doors)) = doors else { return Ok(None) };
        let Self { vectors, graph, crossings, .. } = self;
        Ok(route.along(
            doors,
            &mut |corner| dispatch!(vectors.level(), _ => crossings.tight(graph, grid, corner)),
        ))
    }

    fn set_vectors(&mut self, vectors: Vectors) {
        self.vectors = vectors;
    }
}
