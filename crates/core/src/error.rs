//! What can go wrong with a question.

use crate::Point;
use crate::field::UNREACHED;

/// The most memory that a route with a door cost and a limit may take.
pub const BUDGET_GIB: usize = 2;

/// Why a route, a field or a tree cannot be found. That there is no way is no error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FindError {
    /// No way can start or end at this cell.
    #[error("{0:?} is {1}")]
    Place(Point, PlaceError),
    /// Some cell of a field costs 2²⁹ or more, or a starting value comes near that.
    #[error(
        "the door cost or a starting value is too high for this map: a field holds sums below \
         {UNREACHED}"
    )]
    Overflow,
    /// A route with a door cost and a limit would need more than 2 GiB.
    #[error("a route with this door cost and limit needs more than {BUDGET_GIB} GiB of memory")]
    TooMuchMemory,
    /// A field was given both a door cost and a limit above 0.
    #[error("a field takes a door cost or a limit, not both, unless the limit is 0")]
    CostAndLimit,
    /// The cost of the way to this cell of a terrain is more than an `f64` holds.
    #[error("the cost of the way to row {}, column {} is too large to hold", .0.0, .0.1)]
    SumTooLarge(crate::Point),
    /// The machine lacks the memory for a search on a terrain.
    #[error("this needs {} MiB of memory, but only {} MiB are left", .needed.div_ceil(1 << 20), .available >> 20)]
    Memory {
        /// The bytes that it would take.
        needed: u64,
        /// The bytes that this process can still get.
        available: u64,
    },
    /// A source's starting value is NaN or infinite.
    #[error("a starting value must be a finite number")]
    StartNotFinite,
    /// The greatest cost to search is NaN.
    #[error("the cost to stay within must be a number")]
    BadWithin,
    /// A mask has this height and width, which are not those of the map.
    #[error("a mask of height {0} and width {1} does not fit the map")]
    MaskShape(usize, usize),
    /// The caller stopped a search before it had an answer.
    #[error("the search was cancelled")]
    Cancelled,
}

/// Why no way can start or end at a cell. See [`Grid::check`](crate::Grid::check) for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaceError {
    /// The cell is not on the map.
    #[error("off the map, which has rows 0 to {} and columns 0 to {}", height - 1, width - 1)]
    OffMap {
        /// The map's number of rows.
        height: usize,
        /// The map's number of columns.
        width: usize,
    },
    /// The cell is a wall.
    #[error("on a wall")]
    OnWall,
}

impl PlaceError {
    /// The error that names the cell too.
    pub fn at(self, point: Point) -> FindError {
        FindError::Place(point, self)
    }
}
