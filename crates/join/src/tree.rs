//! The answer of a join.

use std::fmt;
use std::sync::OnceLock;

use jailbreak_core::{Grid, Mask, Point};

use crate::task::given::Given;
use crate::ways::Ways;

/// Doors that connect some places, once they are open.
///
/// `jailbreak::join` has an example.
#[derive(Clone)]
pub struct Tree {
    doors: Vec<Point>,
    /// A quick tree has none.
    bound: Option<u32>,
    grid: Grid,
    given: Given,
    /// Most callers want only the doors, so these are found on demand.
    ways: OnceLock<Ways>,
}

impl Tree {
    pub(crate) fn new(grid: &Grid, doors: Vec<Point>, bound: Option<u32>, given: Given) -> Self {
        Self { doors, bound, grid: grid.clone(), given, ways: OnceLock::new() }
    }

    /// The number of doors to open.
    pub fn cost(&self) -> u32 {
        self.doors.len() as u32
    }

    /// It is proven that no tree has fewer doors than this. For a quick tree it is 0.
    pub fn bound(&self) -> u32 {
        self.bound.unwrap_or(0)
    }

    /// The doors to open, in reading order. A door under a place is among them.
    pub fn doors(&self) -> &[Point] {
        &self.doors
    }

    /// Whether it is proven that no fewer doors will do. A quick tree never is.
    pub fn is_exact(&self) -> bool {
        self.bound == Some(self.cost())
    }

    /// Cell by cell, a walk from each place to the nearest earlier walk, or to the border if the
    /// outside is a place and is nearer. They are worked out on the first call.
    ///
    /// Where three or more cells of a [`Mask`] of places hang together, one walk serves them all.
    pub fn ways(&self) -> impl Iterator<Item = &[Point]> {
        self.ways.get_or_init(|| Ways::new(&self.grid, &self.doors, &self.given)).iter()
    }

    /// The cells of all the [`ways`](Self::ways).
    pub fn cells(&self) -> Mask {
        let mut cells = Mask::new(&self.grid);
        self.ways().flatten().for_each(|&cell| cells.insert(cell));
        cells
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        (&self.doors, self.bound) == (&other.doors, other.bound) && self.ways().eq(other.ways())
    }
}

impl Eq for Tree {}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { doors, bound, .. } = self;
        f.debug_struct("Tree").field("doors", doors).field("bound", bound).finish_non_exhaustive()
    }
}
