//! The cheapest way from any of some places to any of some others.

mod nearby;
pub(crate) mod way_back;

use crate::{Grid, Place, Point, Solver};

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

pub(crate) fn route<S: Solver + ?Sized>(
    solver: &mut S,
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

/// The doors among `cells`, each once and in reading order.
pub(crate) fn doors_among(grid: &Grid, cells: &[Point]) -> Vec<Point> {
    in_reading_order(grid, cells.iter().copied().filter(|&at| grid.is_door(at)).collect())
}

/// Sorts `points` and drops repeats.
pub(crate) fn in_reading_order(grid: &Grid, mut points: Vec<Point>) -> Vec<Point> {
    let per_row = grid.words_per_row();
    // Many points are sorted fastest by setting a bit for each, and reading the bits back.
    if points.len() * 16 < grid.words().len() {
        points.sort_unstable();
        points.dedup();
        return points;
    }
    let mut marks = vec![0_u64; grid.words().len()];
    for (row, column) in points.drain(..) {
        marks[row * per_row + column / 64] |= 1 << (column % 64);
    }
    for (row, words) in marks.chunks_exact(per_row).enumerate() {
        for (index, &word) in words.iter().enumerate() {
            points.extend(crate::grid::bits(word).map(|bit| (row, 64 * index + bit as usize)));
        }
    }
    points
}
