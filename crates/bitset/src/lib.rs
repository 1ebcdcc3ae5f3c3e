//! Flood fill on 16×16 tiles, each held in one 256-bit vector.
//!
//! A few shifts move every cell of a tile one step at once. Sweeping the whole map like that costs
//! levels × area, which corridors make ruinous, and a row at a time gains nothing on a way that
//! runs down the map. So the map is cut into squares, and a work list holds those that the
//! frontier is in. The cost follows the frontier, whichever way it goes.
//!
//! ```text
//! +----+----+----+
//! |    | .o |    |    o  the frontier: only its four tiles are visited
//! +----+o..o+----+
//! |   o|....|o   |    .  reached at an earlier level
//! +----+o..o+----+
//! |    | oo |    |
//! +----+----+----+
//! ```

mod balls;
mod flood;
mod paint;
mod square;
mod sums;
mod tiles;
mod trail;
mod work_list;

use fearless_simd::dispatch;
use jailbreak_core::internal::{Balls, Counter, Entry, UNREACHED, Vectors, Waves, Way};
use jailbreak_core::{Algorithm, Field, Grid, Maze, Place, Plan, Point, Prison, Scratch, Solver};

use crate::balls::TileBalls;
use crate::flood::{Flood, Question};
use crate::paint::{Pages, Painter};
use crate::sums::Sums;
use crate::trail::{Recorder, Trail};

/// The tile flood, named `bitset`.
pub const ALGORITHM: Algorithm = Algorithm::of(&ENTRY);

static ENTRY: Entry = Entry {
    name: "bitset",
    method: "Floods tiles of 16×16 cells with vector instructions, and visits only the tiles that \
             the search has come to. It stops the moment that the answer is certain.",
    work: "tile visits and flood rounds",
    hazard: None,
    build: |vectors| Box::new(Bitset::new(vectors, ())),
    build_metered: |vectors, steps| Box::new(Bitset::new(vectors, steps)),
};

struct Bitset<C> {
    vectors: Vectors,
    flood: Flood<C>,
    pages: Pages,
    sums: Sums,
    trails: [Trail; 3],
    scratch: Scratch,
}

impl<C: Counter> Bitset<C> {
    fn new(vectors: Vectors, steps: C) -> Self {
        let (pages, sums, trails, scratch) = Default::default();
        Self { vectors, flood: Flood::new(steps), pages, sums, trails, scratch }
    }

    fn paint(&mut self, grid: &Grid, question: Question, field: &mut Field) {
        let Self { flood, pages, .. } = self;
        field.reset(grid);
        dispatch!(self.vectors.level(), simd => {
            flood.tiles.load(simd, grid);
            let mut painter = Painter::new(pages, &flood.tiles, field);
            flood.run(simd, question, &mut painter, &mut ());
            painter.finish(simd, &flood.tiles);
        });
    }
}

impl<C: Counter> Solver for Bitset<C> {
    fn search(&mut self, grid: &Grid, source: Place, targets: &[Place], field: &mut Field) {
        let (starts, from_outside) = &Waves::apart_from_outside(grid, source);
        let question = Question { starts, from_outside: *from_outside, targets, until: UNREACHED };
        self.paint(grid, question, field);
    }

    fn search_from(
        &mut self,
        grid: &Grid,
        starts: &[(Point, u32)],
        targets: &[Place],
        limit: u32,
        field: &mut Field,
    ) {
        let (starts, until) = (&Waves::new(grid, starts), limit.saturating_add(1));
        self.paint(grid, Question { starts, from_outside: false, targets, until }, field);
    }

    fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        let Self { flood, sums, .. } = self;
        dispatch!(self.vectors.level(), simd => {
            TileBalls::new(simd, prison.grid(), flood, sums, &mut [(); 3]).answer(prison)
        })
    }

    fn jailbreak_plan(&mut self, prison: &Prison) -> Option<Plan> {
        let Self { flood, sums, trails, .. } = self;
        dispatch!(self.vectors.level(), simd => {
            TileBalls::new(simd, prison.grid(), flood, sums, trails).plan(prison)
        })
    }

    fn algospot(&mut self, maze: &Maze) -> u32 {
        let (flood, [start, goal]) = (&mut self.flood, maze.corners());
        let (starts, targets) = (&Waves::new(maze.grid(), &[(start, 0)]), &[Place::At(goal)]);
        let question = Question { starts, from_outside: false, targets, until: UNREACHED };
        let met = dispatch!(self.vectors.level(), simd => {
            flood.tiles.load(simd, maze.grid());
            flood.run(simd, question, &mut (), &mut ())
        });
        // A maze has no solid walls, so only a search that is out of budget misses the goal.
        met.map_or(0, |(distance, _)| distance)
    }

    fn way(&mut self, grid: &Grid, starts: &[(Point, u32)], targets: &[Place]) -> Option<Way> {
        let Self { flood, trails: [trail, ..], .. } = self;
        let starts = &Waves::new(grid, starts);
        let question = Question { starts, from_outside: false, targets, until: UNREACHED };
        let (distance, end) = dispatch!(self.vectors.level(), simd => {
            flood.tiles.load(simd, grid);
            flood.run(simd, question, &mut (), trail)
        })?;
        let mut cells = Vec::new();
        trail.way_back(&flood.tiles, end, |cell| cells.push(cell));
        cells.reverse();
        Some(Way { distance, cells })
    }
}
