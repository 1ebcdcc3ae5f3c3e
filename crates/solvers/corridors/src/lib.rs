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

mod search;
mod stops;

use fearless_simd::{Simd, dispatch};
use jailbreak_core::unstable::{Counter, Entry, Query, ThreeSearches, UNREACHED, Vectors, Waves};
use jailbreak_core::{Algorithm, Field, Grid, Mask, Maze, Plan, Point, Prison, Scratch, Solver};

use crate::search::{Memory, Slides};

/// Sliding along corridors, named `corridors`.
pub const ALGORITHM: Algorithm = Algorithm::of(&ENTRY);

static ENTRY: Entry = Entry {
    name: "corridors",
    method: "Dijkstra's algorithm on the cells where a way turns, forks or ends. It slides along \
             straight corridors in one step, and stops the moment that the answer is certain.",
    work: "queue pops",
    hazard: None,
    build: |vectors| Box::new(Corridors::new(vectors, ())),
    build_metered: |vectors, pops| Box::new(Corridors::new(vectors, pops)),
};

struct Corridors<C> {
    /// The wider levels bring the instructions that count and scan bits.
    vectors: Vectors,
    memory: Memory,
    scratch: Scratch,
    pops: C,
}

impl<C: Counter> Corridors<C> {
    fn new(vectors: Vectors, pops: C) -> Self {
        Self { vectors, memory: Memory::default(), scratch: Scratch::default(), pops }
    }

    /// Searches may start and end only on the border and on `terminals`.
    #[inline(always)]
    fn slides<'a, S: Simd>(
        &'a mut self,
        simd: S,
        grid: &'a Grid,
        terminals: impl Iterator<Item = Point>,
    ) -> Slides<'a, S, C> {
        let Self { memory, scratch, pops, .. } = self;
        if scratch.is_new(grid) {
            memory.stops.load(grid);
        }
        memory.stops.pin(terminals);
        pops.note(|trace| trace.stops = memory.stops.count as u64);
        Slides::new(simd, memory, grid, pops)
    }
}

impl<C: Counter> Solver for Corridors<C> {
    fn label(&mut self, grid: &Grid, query: &Query, field: &mut Field) {
        let (waves, mut targets) = (Waves::new(grid, query), Mask::new(grid));
        query.targets.cells_and_border(grid).for_each(|cell| targets.insert(cell));
        let terminals = waves.starts().map(|(cell, _)| cell).chain(query.targets.cells(grid));
        let mut until = query.limit.saturating_add(1).min(UNREACHED);
        field.reset(grid);
        dispatch!(self.vectors.level(), simd => {
            let mut slides = self.slides(simd, grid, terminals);
            slides.start(waves.starts());
            if let Some((distance, _)) = slides.advance(until, |cell| targets.contains(cell)) {
                until = distance + 1;
                slides.advance(until, |_| false);
            }
            slides.paint(until, field);
        });
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        let ends = prison.prisoners().into_iter();
        dispatch!(self.vectors.level(), simd => self.slides(simd, prison.grid(), ends).answer(prison))
    }

    fn jailbreak_plan(&mut self, prison: &Prison) -> Option<Plan> {
        let ends = prison.prisoners().into_iter();
        dispatch!(self.vectors.level(), simd => self.slides(simd, prison.grid(), ends).plan(prison))
    }

    fn algospot(&mut self, maze: &Maze) -> u32 {
        let [start, goal] = maze.corners();
        let met = dispatch!(self.vectors.level(), simd => {
            let mut slides = self.slides(simd, maze.grid(), std::iter::empty());
            slides.start(std::iter::once((start, 0)));
            slides.advance(UNREACHED, |at| at == goal)
        });
        // A maze has no solid walls, so only a search that is out of budget misses the goal.
        met.map_or(0, |(distance, _)| distance)
    }

    jailbreak_core::searches_by_label!();
}
