//! The best way from some places to some others: the fewest doors, and then the fewest steps.
//!
//! 1. A solver finds the distances in doors. A move is *tight* if the distance grows by just what
//!    the next cell costs. The ways with the fewest doors are those with only tight moves.
//! 2. [`steps`] searches over the tight moves for the fewest steps.
//! 3. A walk follows its result, and [`straighten`] pulls that way taut.
//!
//! Only the first part is the solver's, and the last looks at nothing but the set of best ways.
//! So every solver gives the same cells.

mod moves;
mod path;
mod steps;
mod straighten;
mod tight;

use crate::vectors::Vectors;

pub(crate) use self::moves::{Move, manhattan, off_line};
pub use self::path::{Route, Walk};
pub use self::steps::{StepQuery, Steps};
pub use self::tight::TightEdges;
use crate::query::Query;
use crate::{Field, Grid};

/// The best way for `query`, which `field` must hold the answer to.
pub(crate) fn along_field(
    vectors: Vectors,
    steps: &mut Steps,
    grid: &Grid,
    query: &Query,
    field: &Field,
    wants_cells: bool,
) -> Option<Walk> {
    let (doors, _) =
        field.nearest(grid, query.targets).filter(|&(doors, _)| doors <= query.limit)?;
    let tight = &mut |corner| TightEdges::in_field(vectors, grid, field, doors, corner);
    steps.walk(vectors, StepQuery { grid, query, doors, tight, wants_cells })
}
