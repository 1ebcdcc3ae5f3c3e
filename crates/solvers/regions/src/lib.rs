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
    Counter, Entry, Hazard, Query, Spent, StepQuery, ThreeSearches, Vectors, Walk, Waves,
    walk_by_field,
};
use jailbreak_core::{Algorithm, Field, Grid, Maze, Place, Plan, Point, Prison, Scratch, Solver};

use crate::graph::Graph;
use crate::route::Crossings;
use crate::search::{Chore, Search};
use crate::three_searches::GraphSearches;

/// Region contraction, named `regions`.
pub const ALGORITHM: Algorithm = Algorithm::of(&ENTRY);

static ENTRY: Entry = Entry {
    name: "regions",
    method: "Turns each connected area of floor into one node, and searches the small graph of \
             areas and doors. It builds that graph for the whole map, once for all searches.",
    work: "runs and half-edges",
    hazard: Some(Hazard::Memory),
    build: |vectors| Box::new(Regions::new(vectors, ())),
    build_metered: |vectors, steps| Box::new(Regions::new(vectors, steps)),
};

struct Regions<C> {
    vectors: Vectors,
    graph: Graph,
    /// For each of three searches, the label of each node.
    labels: [Vec<u32>; 3],
    queue: Vec<Chore>,
    crossings: Crossings,
    scratch: Scratch,
    steps: C,
}

impl<C: Counter> Regions<C> {
    fn new(vectors: Vectors, steps: C) -> Self {
        let (graph, labels, queue, crossings, scratch) = Default::default();
        Self { vectors, graph, labels, queue, crossings, scratch, steps }
    }

    /// Builds the graph, unless the one at hand will do: it is of this map, and `will_do` says so.
    fn contract(
        &mut self,
        grid: &Grid,
        pinned: impl Iterator<Item = Point>,
        will_do: impl FnOnce(&Graph) -> bool,
    ) -> Result<(), Spent> {
        let Self { graph, steps, scratch, .. } = self;
        if scratch.is_new(grid) || !will_do(graph) {
            graph.runs.pin(grid, pinned);
            dispatch!(self.vectors.level(), simd => graph.load(simd, grid, steps))
                .inspect_err(|_| scratch.forget_map())?;
            steps.note(|trace| graph.describe(grid, trace));
        }
        Ok(())
    }

    /// Pinned doors would change which of several best plans is found, so there are none.
    fn searches<'a>(&'a mut self, grid: &'a Grid) -> Option<GraphSearches<'a, C>> {
        self.contract(grid, std::iter::empty(), |graph| !graph.runs.has_pins()).ok()?;
        let Self { graph, labels, queue, steps, .. } = self;
        Some(GraphSearches { grid, graph, labels, queue, steps, grown: 0 })
    }

    /// Runs one search of the graph. Returns the distance of a target, if it met one.
    fn label_nodes(&mut self, grid: &Grid, query: &Query) -> Result<Option<u32>, Spent> {
        let waves = Waves::apart_from_outside(grid, query);
        let doors = || {
            let ends = waves.starts().map(|(cell, _)| cell).chain(query.targets.cells(grid));
            ends.filter(|&cell| grid.is_door(cell))
        };
        self.contract(grid, doors(), |graph| doors().all(|door| graph.runs.is_hub(door)))?;
        let Self { graph, labels: [labels, ..], queue, steps, .. } = self;
        Ok(Search::new(graph, grid, labels, queue, query)
            .run(&waves, steps)
            .map(|met| met.distance))
    }

    /// The fewest doors between two different cells, if they are within `limit`. It notes the
    /// crossings of the best ways.
    ///
    /// An end on a gate stands for the nodes on both its sides, so any graph of the map will do.
    fn cross(&mut self, grid: &Grid, ends: [Point; 2], limit: u32) -> Result<Option<u32>, Spent> {
        self.contract(grid, std::iter::empty(), |_| true)?;
        let Self { graph, labels: [labels, ..], queue, crossings, steps, .. } = self;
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

impl<C: Counter> Solver for Regions<C> {
    fn label(&mut self, grid: &Grid, query: &Query, field: &mut Field) {
        let searched = self.label_nodes(grid, query);
        let Self { graph, labels: [by_node, by_run, _], .. } = self;
        field.reset(grid);
        if searched.is_ok() {
            dispatch!(self.vectors.level(), simd => paint::paint(simd, graph, by_node, by_run, grid, field));
        }
    }

    fn walk(
        &mut self,
        grid: &Grid,
        query: &Query,
        wants_cells: bool,
    ) -> Result<Option<Walk>, Spent> {
        let Some(ends) = query.lone_ends(grid).filter(|[source, target]| source != target) else {
            return Ok(walk_by_field(self, grid, query, wants_cells));
        };
        let Some(doors) = self.cross(grid, ends, query.limit)? else { return Ok(None) };
        let Self { vectors, graph, crossings, scratch, .. } = self;
        let tight =
            &mut |corner| dispatch!(vectors.level(), _ => crossings.tight(graph, grid, corner));
        Ok(scratch.steps().walk(*vectors, StepQuery { grid, query, doors, tight, wants_cells }))
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        let (level, mut searches) = (self.vectors.level(), self.searches(prison.grid())?);
        dispatch!(level, _ => searches.answer(prison))
    }

    fn jailbreak_plan(&mut self, prison: &Prison) -> Option<Plan> {
        let (level, mut searches) = (self.vectors.level(), self.searches(prison.grid())?);
        dispatch!(level, _ => searches.plan(prison))
    }

    fn algospot(&mut self, maze: &Maze) -> u32 {
        let (grid, [start, goal]) = (maze.grid(), maze.corners().map(Place::At));
        // A maze has no solid walls, so only a search that is out of budget misses the goal.
        self.label_nodes(grid, &Query::from(&start).to(&goal)).ok().flatten().unwrap_or(0)
    }

    jailbreak_core::searches_by_label!();
}
