//! Where a solver worked and why, for those who explain a comparison. Timed code keeps none.

use crate::{Grid, Point};

/// What a solver did on one map.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// For each cell in reading order, how often the solver worked on it.
    pub heat: Vec<u32>,
    /// The cells that the floods of `bitset` reached, added up over its searches.
    pub cells_reached: u64,
    /// How often `bitset` took up a tile.
    pub tile_visits: u64,
    /// The areas of floor in the graph of `regions`.
    pub regions: u64,
    /// The doors that are nodes of that graph.
    pub door_nodes: u64,
    /// The cells at which `corridors` must stop.
    pub stops: u64,
    /// Whether the solver is at work on a transposed copy of the map.
    pub is_transposed: bool,
    width: usize,
}

impl Trace {
    pub(crate) fn new(grid: &Grid) -> Self {
        Self { heat: vec![0; grid.area()], width: grid.width(), ..Self::default() }
    }

    /// Notes some work on a cell.
    pub fn work_on(&mut self, (row, column): Point) {
        let (row, column) = if self.is_transposed { (column, row) } else { (row, column) };
        let heat = self.heat.get_mut(row * self.width + column);
        if let Some(heat) = heat.filter(|_| column < self.width) {
            *heat = heat.saturating_add(1);
        }
    }
}

/// Which solver `auto` gave a question to, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The name of the solver that answered.
    pub solver: &'static str,
    /// Words for people, which follow "because". They may change in any release.
    pub reason: &'static str,
    /// Whether another solver was tried first, and ran out of its budget.
    pub after_failed_try: bool,
}

impl Choice {
    #[doc(hidden)]
    pub fn new(solver: &'static str, reason: &'static str, after_failed_try: bool) -> Self {
        Self { solver, reason, after_failed_try }
    }
}
