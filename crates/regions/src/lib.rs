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
mod graph;
mod paint;
mod runs;
mod search;
mod sweep;

use fearless_simd::dispatch;
use jailbreak_core::internal::{Counter, Entry, UNREACHED, Vectors, fused_jailbreak};
use jailbreak_core::{Algorithm, Field, Grid, Maze, Place, Prison, Scratch, Solver};

use crate::balls::GraphBalls;

/// Region contraction, named `regions`.
pub const ALGORITHM: Algorithm = Algorithm::of(&Entry {
    name: "regions",
    method: "Joins runs of floor into regions by union-find, then searches the graph of regions and \
             doors. It always contracts the whole map. For Jailbreak it does so once, writes no \
             fields, and skips the third search when the first two do not overlap.",
    work: "runs and arcs",
    quadratic: false,
    build: |vectors| Box::new(Regions::new(vectors, ())),
    build_metered: |vectors, steps| Box::new(Regions::new(vectors, steps)),
});

struct Regions<C> {
    vectors: Vectors,
    balls: GraphBalls<C>,
    scratch: Scratch,
}

impl<C: Counter> Regions<C> {
    fn new(vectors: Vectors, steps: C) -> Self {
        Self { vectors, balls: GraphBalls::new(steps), scratch: Scratch::default() }
    }

    /// The wider levels bring the instructions that count bits, which is most of this work.
    fn contract(&mut self, grid: &Grid, source: Place) {
        let balls = &mut self.balls;
        dispatch!(self.vectors.level(), _ => balls.load(grid, source));
    }
}

impl<C: Counter> Solver for Regions<C> {
    fn search(&mut self, grid: &Grid, source: Place, _targets: &[Place], field: &mut Field) {
        field.reset(grid);
        if grid.starts(source).next().is_some() {
            self.contract(grid, source);
            self.balls.search(source, &[], UNREACHED);
            let graph = &self.balls.graph;
            dispatch!(self.vectors.level(), _ => paint::paint(graph, grid, field));
        }
    }

    fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        self.contract(prison.grid(), Place::Outside);
        let balls = &mut self.balls;
        dispatch!(self.vectors.level(), _ => fused_jailbreak(balls, prison))
    }

    fn algospot(&mut self, maze: &Maze) -> u32 {
        let [start, goal] = maze.corners().map(Place::At);
        self.contract(maze.grid(), start);
        let stop = self.balls.search(start, &[goal], UNREACHED);
        stop.expect("a maze has no solid walls").distance
    }
}
