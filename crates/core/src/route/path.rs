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

impl From<Route> for Walk {
    fn from(route: Route) -> Self {
        Self { doors: route.cost(), steps: route.steps(), route: Some(route) }
    }
}

/// A best way from a source to a target.
#[derive(Clone)]
pub struct Route {
    /// A way from outside to outside has no cell.
    start: Option<Point>,
    moves: Vec<Move>,
    /// For each cell, whether it is a door to open.
    opens: Vec<bool>,
    cost: u32,
    total: u64,
    // A route can fill half of a map, and most callers want at most one of these lists.
    doors: OnceLock<Vec<Point>>,
    cells: OnceLock<Vec<Point>>,
}

impl Route {
    /// The way that `moves` take from one of `sources`, made as straight as its cost allows.
    #[doc(hidden)]
    pub fn new(grid: &Grid, sources: Ends, start: Point, mut moves: Vec<Move>) -> Self {
        straighten(grid, start, &mut moves);
        let mut opens = Vec::with_capacity(moves.len() + 1);
        cells_along(start, &moves).for_each(|cell| opens.push(grid.is_door(cell)));
        // Only a way that comes in from outside pays for its first cell.
        opens[0] &= !sources.has_cell(start);
        let cost = opens.iter().map(|&opens| u32::from(opens)).sum();
        let total = u64::from(cost);
        Self { start: Some(start), moves, opens, cost, total, ..Self::staying_outside() }
    }

    /// The way from outside to outside, which never enters the map.
    #[doc(hidden)]
    pub fn staying_outside() -> Self {
        Self {
            start: None,
            moves: Vec::new(),
            opens: Vec::new(),
            cost: 0,
            total: 0,
            doors: OnceLock::new(),
            cells: OnceLock::new(),
        }
    }

    /// The same way, as the answer to a question with this cost of a door.
    #[doc(hidden)]
    pub fn with_door_cost(self, door_cost: u32) -> Self {
        let total = u64::from(self.steps()) + u64::from(door_cost) * u64::from(self.cost);
        Self { total, ..self }
    }

    /// The sum that was made least: the doors, or with a door cost, steps + that cost × doors.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The number of doors to open.
    pub fn cost(&self) -> u32 {
        self.cost
    }

    /// The number of moves from one cell to the next.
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
    /// ends on the border. From outside to outside it has no cell.
    pub fn cells(&self) -> &[Point] {
        self.cells.get_or_init(|| {
            let mut cells = Vec::with_capacity(self.opens.len());
            self.walk().for_each(|cell| cells.push(cell));
            cells
        })
    }

    /// The same as [`cells`](Self::cells), without the memory for a list.
    pub fn walk(&self) -> impl Iterator<Item = Point> + Clone {
        self.start.into_iter().flat_map(|start| cells_along(start, &self.moves))
    }
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        (self.start, &self.moves, &self.opens, self.total)
            == (other.start, &other.moves, &other.opens, other.total)
    }
}

impl Eq for Route {}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route").field("doors", &self.doors()).field("cells", &self.cells()).finish()
    }
}
