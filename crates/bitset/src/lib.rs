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
mod tiles;
mod work_list;

use fearless_simd::dispatch;
use jailbreak_core::internal::{Counter, Entry, UNREACHED, Vectors, fused_jailbreak};
use jailbreak_core::{Algorithm, Field, Grid, Maze, Place, Prison, Scratch, Solver};

use crate::balls::{Ledger, TileBalls};
use crate::flood::Flood;

/// The tile flood, named `bitset`.
pub const ALGORITHM: Algorithm = Algorithm::of(&Entry {
    name: "bitset",
    method: "Vector flood fill on 16×16 tiles, with a work list per level. For Jailbreak it writes \
             no fields, stops in mid-level, and skips the third search when the first two do not \
             overlap.",
    work: "tile visits",
    quadratic: false,
    build: |vectors| Box::new(Bitset::new(vectors, ())),
    build_metered: |vectors, visits| Box::new(Bitset::new(vectors, visits)),
});

struct Bitset<C> {
    vectors: Vectors,
    flood: Flood<C>,
    ledger: Ledger,
    scratch: Scratch,
}

impl<C: Counter> Bitset<C> {
    fn new(vectors: Vectors, visits: C) -> Self {
        let (ledger, scratch) = Default::default();
        Self { vectors, flood: Flood::new(visits), ledger, scratch }
    }
}

impl<C: Counter> Solver for Bitset<C> {
    fn search(&mut self, grid: &Grid, source: Place, targets: &[Place], field: &mut Field) {
        let flood = &mut self.flood;
        dispatch!(self.vectors.level(), simd => {
            paint::search(simd, flood, grid, source, targets, field)
        });
    }

    fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        let Self { flood, ledger, .. } = self;
        dispatch!(self.vectors.level(), simd => {
            fused_jailbreak(&mut TileBalls::new(simd, flood, ledger, prison.grid()), prison)
        })
    }

    fn algospot(&mut self, maze: &Maze) -> u32 {
        let (flood, [start, goal]) = (&mut self.flood, maze.corners());
        let level = dispatch!(self.vectors.level(), simd => {
            flood.tiles.load(simd, maze.grid());
            flood.run(simd, Place::At(start), &[Place::At(goal)], UNREACHED, &mut ())
        });
        level.expect("a maze has no solid walls")
    }
}
