//! The cheapest way from any of some places to any of some others.

mod nearby;
pub(crate) mod way_back;

use crate::mask::doors_among;
use crate::searcher::Searcher;
use crate::{Grid, Place, Point};

/// A cheapest way from a source to a target.
///
/// ```
/// use jailbreak::Place;
///
/// let case = &jailbreak::parse("2 4\n$#.$\n.*#.\n")?[0];
/// let route = jailbreak::route(case.grid(), &[Place::At((1, 0))], &[Place::At((0, 3))]);
/// let route = route.expect("there is a way");
/// assert_eq!((route.cost(), route.doors()), (1, &[(0, 1)][..]));
/// assert_eq!(route.cells(), [(1, 0), (0, 0), (0, 1), (0, 2), (0, 3)]);
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    doors: Vec<Point>,
    cells: Vec<Point>,
}

impl Route {
    /// The number of doors to open.
    pub fn cost(&self) -> u32 {
        self.doors.len() as u32
    }

    /// The doors to open, in reading order.
    pub fn doors(&self) -> &[Point] {
        &self.doors
    }

    /// Every cell of the way, from the source to the target. No other way has fewer doors, but one
    /// may have fewer cells. At the outside, the way begins or ends on the border.
    pub fn cells(&self) -> &[Point] {
        &self.cells
    }
}

/// A cheapest way from one of a search's starts to one of its targets.
#[derive(Debug)]
pub struct Way {
    /// The distance of its start, plus the doors after that.
    pub distance: u32,
    /// Its cells, from the start to the target.
    pub cells: Vec<Point>,
}

pub(crate) fn route(
    solver: &mut dyn Searcher,
    grid: &Grid,
    sources: &[Place],
    targets: &[Place],
) -> Option<Route> {
    let Way { cells, .. } = match nearby::way(solver, grid, sources, targets) {
        nearby::Outcome::Settled(way) => way,
        nearby::Outcome::NeedsWholeMap => solver.way(grid, &grid.starts_of(sources), targets),
    }?;
    // Only a way that comes in from outside pays for its first cell.
    let free = usize::from(sources.contains(&Place::At(cells[0])));
    Some(Route { doors: doors_among(grid, &cells[free..]), cells })
}
