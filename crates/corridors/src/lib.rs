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
use jailbreak_core::internal::{Balls, Counter, Entry, UNREACHED, Vectors, Waves, Way};
use jailbreak_core::{
    Algorithm, Field, Grid, Mask, Maze, Place, Plan, Point, Prison, Scratch, Solver,
};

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

impl<C> Corridors<C> {
    fn new(vectors: Vectors, pops: C) -> Self {
        Self { vectors, memory: Memory::default(), scratch: Scratch::default(), pops }
    }
}

/// The cells that have to be stops for one search.
fn terminals<'a>(
    grid: &'a Grid,
    starts: &'a Waves,
    targets: &'a [Place],
) -> impl Iterator<Item = Point> {
    starts.starts().map(|(cell, _)| cell).chain(grid.single_cells(targets))
}

/// A test for the cells of `targets`, which is quick however many they are.
fn membership(grid: &Grid, targets: &[Place]) -> impl Fn(Point) -> bool + use<> {
    let mut marks = Mask::new(grid);
    targets.iter().flat_map(|&target| grid.cells_of(target)).for_each(|cell| marks.insert(cell));
    move |cell| marks.contains(cell)
}

impl<C: Counter> Solver for Corridors<C> {
    fn search(&mut self, grid: &Grid, source: Place, targets: &[Place], field: &mut Field) {
        self.search_from(grid, &grid.starts_of(&[source]), targets, u32::MAX, field);
    }

    fn search_from(
        &mut self,
        grid: &Grid,
        starts: &[(Point, u32)],
        targets: &[Place],
        limit: u32,
        field: &mut Field,
    ) {
        let (Self { vectors, memory, pops, .. }, starts) = (self, Waves::new(grid, starts));
        let mut until = limit.saturating_add(1).min(UNREACHED);
        dispatch!(vectors.level(), simd => {
            let mut slides = Slides::new(simd, memory, grid, terminals(grid, &starts, targets), pops);
            slides.start(starts.starts());
            if let Some((distance, _)) = slides.advance(until, membership(grid, targets)) {
                until = distance + 1;
                slides.advance(until, |_| false);
            }
            if !pops.is_spent() {
                field.reset(grid);
                slides.paint(until, field);
            }
        });
    }

    fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        let (Self { vectors, memory, pops, .. }, ends) = (self, prison.prisoners().into_iter());
        dispatch!(vectors.level(), simd => {
            Slides::new(simd, memory, prison.grid(), ends, pops).answer(prison)
        })
    }

    fn jailbreak_plan(&mut self, prison: &Prison) -> Option<Plan> {
        let (Self { vectors, memory, pops, .. }, ends) = (self, prison.prisoners().into_iter());
        dispatch!(vectors.level(), simd => {
            Slides::new(simd, memory, prison.grid(), ends, pops).plan(prison)
        })
    }

    fn algospot(&mut self, maze: &Maze) -> u32 {
        let (Self { vectors, memory, pops, .. }, [start, goal]) = (self, maze.corners());
        let met = dispatch!(vectors.level(), simd => {
            let mut slides = Slides::new(simd, memory, maze.grid(), std::iter::empty(), pops);
            slides.start(std::iter::once((start, 0)));
            slides.advance(UNREACHED, |at| at == goal)
        });
        // A maze has no solid walls, so only a search that is out of budget misses the goal.
        met.map_or(0, |(distance, _)| distance)
    }

    fn way(&mut self, grid: &Grid, starts: &[(Point, u32)], targets: &[Place]) -> Option<Way> {
        let (Self { vectors, memory, pops, .. }, starts) = (self, Waves::new(grid, starts));
        dispatch!(vectors.level(), simd => {
            let mut slides = Slides::new(simd, memory, grid, terminals(grid, &starts, targets), pops);
            slides.start(starts.starts());
            let (distance, end) = slides.advance(UNREACHED, membership(grid, targets))?;
            let mut cells = Vec::new();
            slides.way_back(0, end, |cell| cells.push(cell));
            cells.reverse();
            Some(Way { distance, cells })
        })
    }
}
