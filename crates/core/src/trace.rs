//! Where a solver worked, for those who explain a comparison. Timed code keeps none.

use crate::{Grid, Point};

/// What a solver did on one map. Both lists hold the cells in reading order.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The steps that the solver took on each cell.
    pub heat: Vec<u32>,
    /// Whether the solver came to each cell. One step may come to many.
    pub reached: Vec<bool>,
    /// Whether the solver is at work on a transposed copy of the map.
    pub is_transposed: bool,
    width: usize,
}

impl Trace {
    pub(crate) fn new(grid: &Grid) -> Self {
        Self {
            heat: vec![0; grid.area()],
            reached: vec![false; grid.area()],
            is_transposed: false,
            width: grid.width(),
        }
    }

    /// Notes one step on a cell.
    pub fn work_on(&mut self, cell: Point) {
        if let Some(index) = self.index(cell) {
            self.heat[index] = self.heat[index].saturating_add(1);
            self.reached[index] = true;
        }
    }

    /// Notes that the solver came to a cell, at no cost of its own.
    pub fn reach(&mut self, cell: Point) {
        if let Some(index) = self.index(cell) {
            self.reached[index] = true;
        }
    }

    fn index(&self, (row, column): Point) -> Option<usize> {
        let (row, column) = if self.is_transposed { (column, row) } else { (row, column) };
        Some(row * self.width + column)
            .filter(|&index| column < self.width && index < self.heat.len())
    }
}
