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

use fearless_simd::dispatch;
use jailbreak_core::unstable::{RouteQuery, Shortcut, ThreeSearches, Tiling, Vectors, Walk};
use jailbreak_core::{
    Algorithm, Counter, Driver, Field, Grid, Maze, Place, Plan, Prison, Query, Solver,
};

use crate::flood::Flood;
use crate::paint::{Pages, Painter};
use crate::search::search;
use crate::sums::Sums;
use crate::three_searches::TileSearches;
use crate::trail::Trail;
use crate::two_ends::TwoEnds;

/// The tile flood, named `bitset`.
pub const ALGORITHM: Algorithm = Algorithm::new("bitset", driver)
    .described(
        "Floods tiles of 16×16 cells with vector instructions, and visits only the tiles that \
         the search has come to. It stops the moment that the answer is certain. Taking up a \
         tile is one step, and so is each pass of the flood over it.",
    )
    .counting("tile steps");

fn driver() -> Driver {
    Driver::new(Bitset::default())
}

#[derive(Default)]
struct Bitset {
    vectors: Vectors,
    flood: Flood,
    two_ends: TwoEnds,
    pages: Pages,
    sums: Sums,
    trails: [Trail; 3],
}

/// A flood tells its counter only when it stops. So these take any counter, and are compiled once.
impl Bitset {
    fn paint(&mut self, grid: &Grid, query: &Query, field: &mut Field, counter: &dyn Counter) {
        let Self { vectors, flood, pages, .. } = self;
        // A search that cannot stop early writes every tile.
        if query.is_whole() {
            field.reshape(grid)
        } else {
            field.reset(grid)
        }
        dispatch!(vectors.level(), simd => {
            let mut painter = Painter::new(pages, Tiling::of(grid), field);
            search(simd, flood, (grid, query), &mut painter, &mut (), counter);
            painter.finish(simd, &flood.tiles.touches);
        });
    }

    fn solve_prison(&mut self, prison: &Prison, counter: &dyn Counter) -> Option<u32> {
        let Self { vectors, flood, sums, .. } = self;
        let grid = prison.grid();
        let trails = &mut [(); 3];
        dispatch!(vectors.level(), simd => {
            TileSearches { simd, grid, flood, sums, trails, counter, grown: 0 }.answer(prison)
        })
    }

    fn solve_maze(&mut self, maze: &Maze, counter: &dyn Counter) -> u32 {
        let Self { vectors, flood, .. } = self;
        let [start, goal] = maze.corners().map(Place::At);
        let question = (maze.grid(), &Query::from(&start).to(&goal));
        let met = dispatch!(vectors.level(), simd => {
            search(simd, flood, question, &mut (), &mut (), counter)
        });
        // A maze has no solid walls, so only a search that is out of budget misses the goal.
        met.map_or(0, |(distance, _)| distance)
    }

    fn plan_prison(&mut self, prison: &Prison, counter: &dyn Counter) -> Option<Plan> {
        let Self { vectors, flood, sums, trails, .. } = self;
        let grid = prison.grid();
        dispatch!(vectors.level(), simd => {
            TileSearches { simd, grid, flood, sums, trails, counter, grown: 0 }.plan(prison)
        })
    }

    fn walk(&mut self, route: RouteQuery, counter: &dyn Counter) -> Option<Walk> {
        let Self { vectors, flood, two_ends, .. } = self;
        let RouteQuery { grid, query, .. } = route;
        let doors = dispatch!(vectors.level(), simd => {
            two_ends.search(simd, flood, (grid, query), counter)
        });
        route.along(doors.ok()??, &mut |corner| {
            dispatch!(vectors.level(), simd => two_ends.tight(simd, flood, grid, corner))
        })
    }
}

impl Solver for Bitset {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, steps: &impl Counter) {
        self.paint(grid, query, field, steps);
    }

    /// A tile is loaded only when a search first comes to it.
    fn load(&mut self, _: &Grid) {
        self.flood.tiles.forget_map();
        self.two_ends.backward.tiles.forget_map();
    }

    fn jailbreak(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<u32>> {
        Ok(self.solve_prison(prison, steps))
    }

    fn algospot(&mut self, maze: &Maze, steps: &impl Counter) -> Shortcut<u32> {
        Ok(self.solve_maze(maze, steps))
    }

    fn plan(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<Plan>> {
        Ok(self.plan_prison(prison, steps))
    }

    fn route(&mut self, route: RouteQuery, steps: &impl Counter) -> Shortcut<Option<Walk>> {
        Ok(self.walk(route, steps))
    }

    fn set_vectors(&mut self, vectors: Vectors) {
        self.vectors = vectors;
    }
}
