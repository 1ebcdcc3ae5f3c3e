//! A route as its first cell and its moves, which take a byte each.

use std::fmt;
use std::sync::OnceLock;

use super::moves::{Move, cells_along};
use super::straighten::straighten;
use crate::query::Ends;
use crate::{Grid, Point};

/// The counts of a best way.
#[derive(Debug)]
pub struct Walk {
    /// The doors on it.
    pub doors: u32,
    /// Its moves.
    pub steps: u32,
    /// Its cells, if they were wanted.
    pub route: Option<Route>,
}

/// A best way from a source to a target.
#[derive(Clone)]
pub struct Route {
    start: Point,
    moves: Vec<Move>,
    /// For each cell, whether it is a door to open.
    opens: Vec<bool>,
    cost: u32,
    // A route can fill half of a map, and most callers want at most one of these lists.
    doors: OnceLock<Vec<Point>>,
    cells: OnceLock<Vec<Point>>,
}

impl Route {
    /// The way that `moves` take from one of `sources`, made as straight as its cost allows.
    pub(crate) fn new(grid: &Grid, sources: Ends, start: Point, mut moves: Vec<Move>) -> Self {
        straighten(grid, start, &mut moves);
        let mut opens = Vec::with_capacity(moves.len() + 1);
        cells_along(start, &moves).for_each(|cell| opens.push(grid.is_door(cell)));
        // Only a way that comes in from outside pays for its first cell.
        opens[0] &= !sources.has_cell(start);
        let cost = opens.iter().map(|&opens| u32::from(opens)).sum();
        Self { start, moves, opens, cost, doors: OnceLock::new(), cells: OnceLock::new() }
    }

    /// The number of doors to open.
    pub fn cost(&self) -> u32 {
        self.cost
    }

    /// The number of moves, which is one less than the number of cells.
    pub fn steps(&self) -> u32 {
        self.moves.len() as u32
    }

    /// The doors to open, in reading order.
    pub fn doors(&self) -> &[Point] {
        self.doors.get_or_init(|| {
            let cells = self.walk().zip(&self.opens);
            let mut doors = Vec::with_capacity(self.cost as usize);
            doors.extend(cells.filter_map(|(cell, &opens)| opens.then_some(cell)));
            doors.sort_unstable();
            doors
        })
    }

    /// Every cell of the way, from the source to the target. At the outside, the way begins or
    /// ends on the border.
    pub fn cells(&self) -> &[Point] {
        self.cells.get_or_init(|| self.walk().collect())
    }

    /// The same as [`cells`](Self::cells), without the memory for a list.
    pub fn walk(&self) -> impl Iterator<Item = Point> + Clone {
        cells_along(self.start, &self.moves)
    }
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        (self.start, &self.moves, &self.opens) == (other.start, &other.moves, &other.opens)
    }
}

impl Eq for Route {}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route").field("doors", &self.doors()).field("cells", &self.cells()).finish()
    }
}
