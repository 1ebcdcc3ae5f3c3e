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

use fearless_simd::dispatch;
use jailbreak_core::internal::{Counter, Entry, UNREACHED, Vectors, fused_jailbreak};
use jailbreak_core::{Algorithm, Field, Grid, Maze, Place, Prison, Scratch, Solver};

use crate::search::{Memory, Slides};

/// Sliding along corridors, named `corridors`.
pub const ALGORITHM: Algorithm = Algorithm::of(&Entry {
    name: "corridors",
    method: "Dijkstra's algorithm on the cells where a way turns, forks or ends, sliding along \
             straight corridors between them. For Jailbreak it writes no fields, and skips the \
             third search when the first two do not overlap.",
    work: "queue pops",
    quadratic: false,
    build: |vectors| Box::new(Corridors::new(vectors, ())),
    build_metered: |vectors, pops| Box::new(Corridors::new(vectors, pops)),
});

struct Corridors<C> {
    /// The wider levels bring the instructions that count and scan bits.
    vectors: Vectors,
    memory: Memory,
    scratch: Scratch,
    pops: C,
}

impl<C> Corridors<C> {
    fn new(vectors: Vectors, pops: C) -> Self {
        Self { vectors, memory: Memory::default(), scratch: Scratch::default(), pops }
    }
}

impl<C: Counter> Solver for Corridors<C> {
    fn search(&mut self, grid: &Grid, source: Place, _targets: &[Place], field: &mut Field) {
        let Self { memory, pops, .. } = self;
        dispatch!(self.vectors.level(), simd => {
            let mut slides = Slides::new(simd, memory, grid, &[source], pops);
            slides.search(source, &[], UNREACHED);
            slides.paint(field);
        });
    }

    fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        let Self { memory, pops, .. } = self;
        let ends = prison.prisoners().map(Place::At);
        dispatch!(self.vectors.level(), simd => {
            fused_jailbreak(&mut Slides::new(simd, memory, prison.grid(), &ends, pops), prison)
        })
    }

    fn algospot(&mut self, maze: &Maze) -> u32 {
        let Self { memory, pops, .. } = self;
        let [start, goal] = maze.corners().map(Place::At);
        let stop = dispatch!(self.vectors.level(), simd => {
            Slides::new(simd, memory, maze.grid(), &[], pops).search(start, &[goal], UNREACHED)
        });
        stop.expect("a maze has no solid walls").distance
    }
}
