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

pub use self::moves::{Move, manhattan, off_line};
pub use self::path::{Route, Walk};
use self::steps::StepQuery;
pub(crate) use self::steps::Steps;
pub use self::tight::TightEdges;
use crate::query::Query;
use crate::{Field, Grid, Point};

/// A question for a route, with the memory of the search for its steps.
#[derive(Debug)]
pub struct RouteQuery<'a> {
    /// The map.
    pub grid: &'a Grid,
    /// The sources, the targets and the limit.
    pub query: &'a Query<'a>,
    /// Whether the counts are not enough.
    pub wants_cells: bool,
    pub(crate) vectors: Vectors,
    pub(crate) step_search: &'a mut Steps,
}

impl RouteQuery<'_> {
    /// The best way, given its doors and the tight edges of the tile at any corner.
    pub fn along(self, doors: u32, tight: &mut dyn FnMut(Point) -> TightEdges) -> Option<Walk> {
        let Self { grid, query, wants_cells, vectors, step_search } = self;
        step_search.walk(vectors, StepQuery { grid, query, doors, tight, wants_cells })
    }

    /// The best way, given the field of its query.
    pub(crate) fn along_field(self, field: &Field) -> Option<Walk> {
        let Self { grid, query, vectors, .. } = self;
        let (doors, _) =
            field.nearest(grid, query.targets).filter(|&(doors, _)| doors <= query.limit)?;
        self.along(doors, &mut |corner| TightEdges::in_field(vectors, grid, field, doors, corner))
    }
}
