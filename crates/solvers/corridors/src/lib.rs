//! Dijkstra's algorithm that slides along straight corridors and stops only where they end.
//!
//! In a straight corridor there is nothing to decide, however many doors it has. Other solvers
//! spend a level on each of those doors. Here a bit scan finds the far end and a bit count adds up
//! the doors. Where the map has no corridors, this is plain Dijkstra with extra steps.
//!
//! ```text
//! . # # . # .      a ---3--- b
//! * * * * * #                |1
//! * * * * * .                c
//! ```

mod paint;
mod search;
mod stops;

use fearless_simd::{Simd, dispatch};
use jailbreak_core::unstable::{Shortcut, ThreeSearches, Vectors, Waves};
use jailbreak_core::{
    Algorithm, Counter, Driver, Field, Grid, Mask, Maze, Plan, Point, Prison, Query, Solver,
    UNREACHED,
};

use crate::search::{FAR, Memory, Slides};

/// Sliding along corridors, named `corridors`.
pub const ALGORITHM: Algorithm = Algorithm::new("corridors", driver)
    .described(
        "Dijkstra's algorithm on the cells where a way turns, forks or ends. It slides along \
         straight corridors in one step, and stops the moment that the answer is certain.",
    )
    .counting("queue pops");

fn driver() -> Driver {
    Driver::new(Corridors::default())
}

#[derive(Default)]
struct Corridors {
    /// The wider levels bring the instructions that count and scan bits.
    vectors: Vectors,
    memory: Memory,
}

impl Corridors {
    /// Searches may start and end only on the border and on `terminals`.
    #[inline(always)]
    fn slides<'a, S: Simd, C: Counter>(
        &'a mut self,
        simd: S,
        grid: &'a Grid,
        terminals: impl Iterator<Item = Point>,
        pops: &'a C,
    ) -> Slides<'a, S, C> {
        self.memory.stops.pin(terminals);
        Slides::new(simd, &mut self.memory, grid, pops)
    }
}

impl Solver for Corridors {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, pops: &impl Counter) {
        let (waves, mut targets) = (Waves::new(grid, query), Mask::new(grid));
        query.targets(grid).for_each(|cell| targets.insert(cell));
        let terminals = waves.starts().map(|(cell, _)| cell).chain(query.targets.cells(grid));
        let mut until = query.limit.saturating_add(1).min(FAR);
        field.reset(grid);
        dispatch!(self.vectors.level(), simd => {
            let mut slides = self.slides(simd, grid, terminals, pops);
            slides.start(waves.starts());
            if let Some((distance, _)) = slides.advance(until, |cell| targets.contains(cell)) {
                until = distance + 1;
                slides.advance(until, |_| false);
            }
            slides.paint(until, field);
        });
    }

    fn load(&mut self, grid: &Grid) {
        dispatch!(self.vectors.level(), simd => self.memory.stops.load(simd, grid));
    }

    fn jailbreak(&mut self, prison: &Prison, pops: &impl Counter) -> Shortcut<Option<u32>> {
        let (grid, ends) = (prison.grid(), prison.prisoners().into_iter());
        Ok(
            dispatch!(self.vectors.level(), simd => self.slides(simd, grid, ends, pops).answer(prison)),
        )
    }

    fn algospot(&mut self, maze: &Maze, pops: &impl Counter) -> Shortcut<u32> {
        let [start, goal] = maze.corners();
        let met = dispatch!(self.vectors.level(), simd => {
            let mut slides = self.slides(simd, maze.grid(), std::iter::empty(), pops);
            slides.start(std::iter::once((start, 0)));
            slides.advance(UNREACHED, |at| at == goal)
        });
        // A maze has no solid walls, so only a search that is out of budget misses the goal.
        Ok(met.map_or(0, |(distance, _)| distance))
    }

    fn plan(&mut self, prison: &Prison, pops: &impl Counter) -> Shortcut<Option<Plan>> {
        let (grid, ends) = (prison.grid(), prison.prisoners().into_iter());
        Ok(
            dispatch!(self.vectors.level(), simd => self.slides(simd, grid, ends, pops).plan(prison)),
        )
    }

    fn set_vectors(&mut self, vectors: Vectors) {
        self.vectors = vectors;
    }
}
