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

mod balls;
mod edges;
mod formulas;
mod graph;
mod paint;
mod runs;
mod search;
mod sweep;

use fearless_simd::dispatch;
use jailbreak_core::internal::{Balls, Counter, Entry, Hazard, UNREACHED, Vectors, Waves};
use jailbreak_core::{Algorithm, Field, Grid, Maze, Place, Plan, Point, Prison, Scratch, Solver};

use crate::balls::GraphBalls;
use crate::graph::Graph;
use crate::search::{Errand, Search};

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
    queue: Vec<Errand>,
    scratch: Scratch,
    steps: C,
}

impl<C: Counter> Regions<C> {
    fn new(vectors: Vectors, steps: C) -> Self {
        let (graph, labels, queue, scratch) = Default::default();
        Self { vectors, graph, labels, queue, scratch, steps }
    }

    fn contract(&mut self, grid: &Grid, pinned: &[Point]) -> Option<()> {
        let Self { graph, steps, .. } = self;
        dispatch!(self.vectors.level(), simd => graph.load(simd, grid, pinned, steps))
    }

    fn balls<'a>(&'a mut self, grid: &'a Grid) -> Option<GraphBalls<'a, C>> {
        self.contract(grid, &[])?;
        let Self { graph, labels, queue, steps, .. } = self;
        Some(GraphBalls { grid, graph, labels, queue, steps, grown: 0 })
    }

    /// Contracts `grid` and runs one search. Returns the distance of a target, if it met one.
    fn label(
        &mut self,
        grid: &Grid,
        starts: &(Waves, bool),
        targets: &[Place],
        limit: u32,
    ) -> Option<u32> {
        let ends = starts.0.starts().map(|start| start.0).chain(grid.single_cells(targets));
        self.contract(grid, &Vec::from_iter(ends.filter(|&cell| grid.is_door(cell))))?;
        let Self { graph, labels: [labels, ..], queue, steps, .. } = self;
        Some(Search::new(graph, grid, labels, queue, targets, limit).run(starts, steps)?.distance)
    }

    fn paint(&mut self, grid: &Grid, field: &mut Field) {
        let Self { graph, labels: [by_node, by_run, _], steps, .. } = self;
        field.reset(grid);
        if !steps.is_spent() {
            dispatch!(self.vectors.level(), simd => paint::paint(simd, graph, by_node, by_run, grid, field));
        }
    }
}

impl<C: Counter> Solver for Regions<C> {
    fn search(&mut self, grid: &Grid, source: Place, targets: &[Place], field: &mut Field) {
        self.label(grid, &Waves::apart_from_outside(grid, source), targets, UNREACHED);
        self.paint(grid, field);
    }

    fn search_from(
        &mut self,
        grid: &Grid,
        starts: &[(Point, u32)],
        targets: &[Place],
        limit: u32,
        field: &mut Field,
    ) {
        self.label(grid, &(Waves::new(grid, starts), false), targets, limit);
        self.paint(grid, field);
    }

    fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        let (level, mut balls) = (self.vectors.level(), self.balls(prison.grid())?);
        dispatch!(level, _ => balls.answer(prison))
    }

    fn jailbreak_plan(&mut self, prison: &Prison) -> Option<Plan> {
        let (level, mut balls) = (self.vectors.level(), self.balls(prison.grid())?);
        dispatch!(level, _ => balls.plan(prison))
    }

    fn algospot(&mut self, maze: &Maze) -> u32 {
        let (grid, [start, goal]) = (maze.grid(), maze.corners().map(Place::At));
        // A maze has no solid walls, so only a search that is out of budget misses the goal.
        self.label(grid, &Waves::apart_from_outside(grid, start), &[goal], UNREACHED).unwrap_or(0)
    }
}
