//! Grids whose cells cost 0 or 1, the questions that can be asked of them, and the [`Solver`] trait.
//!
//! Programs depend on the `jailbreak` crate, which re-exports these items beside the solvers.

mod algorithm;
mod board;
mod branches;
mod buffer;
mod error;
mod field;
mod flood;
mod grid;
mod join;
mod mask;
mod places;
mod plain_search;
mod priced;
mod problem;
mod query;
mod reduction;
mod route;
mod rules;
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

pub use algorithm::Algorithm;
pub use error::FindError;
pub use field::Field;
pub use grid::{Cell, Grid, MapError, Place, Point};
pub use join::{JoinError, Tree};
pub use mask::Mask;
pub use places::Places;
pub use problem::{Case, Maze, Prison, Problem, UnknownProblem};
pub use reduction::plan::Plan;
pub use route::Route;
pub use solver::{Scratch, Solver};
pub use trace::Choice;

/// What the sibling crates share. Like every hidden item, it may change in any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::algorithm::{Entry, Hazard};
    pub use crate::board::Board;
    pub use crate::buffer::{Zeroed, prefetch, refill};
    pub use crate::field::UNREACHED;
    pub use crate::flood::{can_escape, flood};
    pub use crate::grid::{Block, Plane, Stamp, Word, bits, check_size};
    pub use crate::join::{Draft, GaveUp, Task};
    pub use crate::priced::{PricedRouter, priced_field};
    pub use crate::query::{Ends, Query};
    pub use crate::reduction::three_searches::{Contact, ThreeSearches};
    pub use crate::route::{StepQuery, Steps, TightEdges, Walk};
    pub use crate::rules::Rules;
    pub use crate::solver::walk_by_field;
    pub use crate::tiles::{TileSet, Tiling, square};
    pub use crate::trace::Trace;
    pub use crate::vectors::Vectors;
    pub use crate::waves::Waves;
    pub use crate::work::{Counter, Meter, Spent};
}
