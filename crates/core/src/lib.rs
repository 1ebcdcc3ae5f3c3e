//! Grids whose cells cost 0 or 1, the questions that can be asked of them, and the [`Solver`] trait.
//!
//! Programs depend on the `jailbreak` crate, which re-exports these items beside the solvers.

mod algorithm;
mod board;
mod branches;
mod buffer;
mod choice;
mod costs;
mod driver;
mod error;
mod field;
mod flood;
mod grid;
mod mask;
mod places;
mod problem;
mod query;
mod reduction;
mod route;
mod rules;
mod share;
mod solver;
mod text;
mod tiles;
mod trace;
mod vectors;
mod waves;
mod way_back;
#[doc(hidden)]
pub mod words;
mod work;

pub use algorithm::{Algorithm, Hazard};
pub use board::Board;
pub use choice::{Choice, Reason};
pub use costs::{CostError, Costs, Values};
pub use driver::Driver;
pub use error::{FindError, PlaceError};
pub use field::{Field, UNREACHED};
pub use grid::{Cell, Grid, MapError, Place, Point};
pub use mask::Mask;
pub use places::Places;
pub use problem::{Case, Maze, Prison, Problem, UnknownProblem};
pub use query::Query;
pub use reduction::plan::Plan;
pub use route::Route;
pub use solver::Solver;
pub use work::Counter;

/// What the shortcuts of solvers are built from, and what the sibling crates share.
///
/// Anything here may change in any release.
pub mod unstable {
    pub use crate::branches::doors_passed;
    pub use crate::buffer::{
        Zeroed, ask_for_huge_pages, prefetch, prefetch_head, refill, reserve, zeros,
    };
    pub use crate::costs::check_costs_size;
    pub use crate::error::BUDGET_GIB;
    pub use crate::flood::{can_escape, flood};
    pub use crate::grid::{Stamp, Word, bits, check_size};
    pub use crate::query::Ends;
    pub use crate::reduction::three_searches::{Contact, ThreeSearches};
    pub use crate::route::{Move, RouteQuery, TightEdges, Walk, manhattan, off_line};
    pub use crate::rules::Rules;
    pub use crate::share::share_out;
    pub use crate::solver::{NoShortcut, Shortcut};
    pub use crate::tiles::{TileSet, Tiling, square};
    pub use crate::trace::Trace;
    pub use crate::vectors::Vectors;
    pub use crate::waves::Waves;
    pub use crate::way_back::way_back;
    pub use crate::work::{Meter, Spent};

    /// A map in strips of 64 columns, for bit formulas and for walks along its columns.
    pub mod strips {
        pub use crate::grid::plane::{Around, Plane};
        pub use crate::grid::strips::{BLOCK, Block, Cells, Spot, Strips};
    }
}
