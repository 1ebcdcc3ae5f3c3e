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

mod distances;
mod flood;
mod loader;
mod paint;
mod search;
mod sums;
mod three_searches;
mod tile;
mod tiles;
mod totals;
mod trail;
mod two_ends;

use fearless_simd::{Simd, dispatch};
use jailbreak_core::unstable::{
    Counter, Entry, Query, Spent, StepQuery, ThreeSearches, Tiling, Vectors, Walk,
};
use jailbreak_core::{Algorithm, Field, Grid, Maze, Place, Plan, Prison, Scratch, Solver};

use crate::flood::Flood;
use crate::paint::{Pages, Painter};
use crate::search::search;
use crate::sums::Sums;
use crate::three_searches::TileSearches;
use crate::trail::Trail;
use crate::two_ends::TwoEnds;

/// The tile flood, named `bitset`.
pub const ALGORITHM: Algorithm = Algorithm::of(&ENTRY);

static ENTRY: Entry = Entry {
    name: "bitset",
    method: "Floods tiles of 16×16 cells with vector instructions, and visits only the tiles that \
             the search has come to. It stops the moment that the answer is certain.",
    work: "tile visits and rounds",
    hazard: None,
    build: |vectors| Box::new(Bitset::new(vectors, ())),
    build_metered: |vectors, steps| Box::new(Bitset::new(vectors, steps)),
};

struct Bitset<C> {
    vectors: Vectors,
    flood: Flood,
    two_ends: TwoEnds,
    pages: Pages,
    sums: Sums,
    trails: [Trail; 3],
    scratch: Scratch,
    counter: C,
}

impl<C: Counter> Bitset<C> {
    fn new(vectors: Vectors, counter: C) -> Self {
        let (flood, two_ends, pages, sums, trails, scratch) = Default::default();
        Self { vectors, flood, two_ends, pages, sums, trails, scratch, counter }
    }

    fn turn_to(&mut self, grid: &Grid) {
        if self.scratch.is_new(grid) {
            self.flood.tiles.forget_map();
            self.two_ends.backward.tiles.forget_map();
        }
    }

    #[inline(always)]
    fn searches<'a, S: Simd, R>(
        &'a mut self,
        simd: S,
        grid: &'a Grid,
        trails: &'a mut [R; 3],
    ) -> TileSearches<'a, S, C, R> {
        self.turn_to(grid);
        let Self { flood, sums, counter, .. } = self;
        TileSearches { simd, grid, flood, sums, trails, counter, grown: 0 }
    }
}

impl<C: Counter> Solver for Bitset<C> {
    fn label(&mut self, grid: &Grid, query: &Query, field: &mut Field) {
        self.turn_to(grid);
        let Self { flood, pages, counter, .. } = self;
        field.reset(grid);
        dispatch!(self.vectors.level(), simd => {
            let mut painter = Painter::new(pages, Tiling::of(grid), field);
            search(simd, flood, (grid, query), &mut painter, &mut (), counter);
            painter.finish(simd, &flood.tiles.touches);
        });
    }

    fn walk(
        &mut self,
        grid: &Grid,
        query: &Query,
        wants_cells: bool,
    ) -> Result<Option<Walk>, Spent> {
        self.turn_to(grid);
        let Self { vectors, flood, two_ends, scratch, counter, .. } = self;
        let doors = dispatch!(vectors.level(), simd => two_ends.search(simd, flood, (grid, query), counter))?;
        let Some(doors) = doors else { return Ok(None) };
        let tight = &mut |corner| dispatch!(vectors.level(), simd => two_ends.tight(simd, flood, grid, corner));
        Ok(scratch.steps().walk(*vectors, StepQuery { grid, query, doors, tight, wants_cells }))
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        dispatch!(self.vectors.level(), simd => self.searches(simd, prison.grid(), &mut [(); 3]).answer(prison))
    }

    fn jailbreak_plan(&mut self, prison: &Prison) -> Option<Plan> {
        let mut trails = std::mem::take(&mut self.trails);
        let plan = dispatch!(self.vectors.level(), simd => self.searches(simd, prison.grid(), &mut trails).plan(prison));
        self.trails = trails;
        plan
    }

    fn algospot(&mut self, maze: &Maze) -> u32 {
        self.turn_to(maze.grid());
        let (Self { vectors, flood, counter, .. }, [start, goal]) =
            (self, maze.corners().map(Place::At));
        let question = (maze.grid(), &Query::from(&start).to(&goal));
        let met = dispatch!(vectors.level(), simd => search(simd, flood, question, &mut (), &mut (), counter));
        // A maze has no solid walls, so only a search that is out of budget misses the goal.
        met.map_or(0, |(distance, _)| distance)
    }

    jailbreak_core::searches_by_label!();
}
