//! Reads a rectangle of the map into a graph.
//!
//! Each door is a node, and so is each run of floor in a row. The runs of one stretch merge later.
//!
//! ```text
//! . . # . .      0 0 1 2 2
//! # . . . *      3 4 4 4 *      0, 2 and 4 become one node
//! ```

use std::ops::Range;

use jailbreak_core::{Cell, Grid, Mask, Point};

use crate::effort::{Effort, Stopped};
use crate::graph::{CellId, GraphBuilder, Kind, NONE};

pub(crate) struct Window<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) rows: Range<usize>,
    pub(crate) columns: Range<usize>,
}

impl<'a> Window<'a> {
    pub(crate) fn whole(grid: &'a Grid) -> Self {
        Self { grid, rows: 0..grid.height(), columns: 0..grid.width() }
    }

    /// The nodes and edges within the window, and the nodes that touch the map beyond it.
    pub(crate) fn read(
        &self,
        places: &Mask,
        effort: &mut Effort,
    ) -> Result<(GraphBuilder, Vec<u32>), Stopped> {
        let mut builder = GraphBuilder::default();
        let mut rim = Vec::new();
        let mut row_above = vec![NONE; self.columns.len()];
        for row in self.rows.clone() {
            let mut left = NONE;
            let mut above_left = NONE;
            let mut in_run = false;
            for (column, above) in self.columns.clone().zip(&mut row_above) {
                let at = (row, column);
                let cell = self.grid.get(at);
                let node = match cell {
                    Some(Cell::Floor) if in_run => left,
                    Some(Cell::Floor) => builder.add(Kind::Floor, cell_id(self.grid, at)),
                    Some(Cell::Door) => builder.add(Kind::Door, cell_id(self.grid, at)),
                    _ => NONE,
                };
                if node != NONE {
                    if left != NONE && left != node {
                        builder.edges.push([left, node]);
                    }
                    if *above != NONE && (*above, node) != (above_left, left) {
                        builder.edges.push([*above, node]);
                    }
                    if places.contains(at) {
                        builder.kinds[node as usize] = Kind::Place;
                    }
                    if self.is_rim(at) && rim.last() != Some(&node) {
                        rim.push(node);
                    }
                }
                (left, above_left, in_run) = (node, *above, cell == Some(Cell::Floor));
                *above = node;
            }
            effort.spend(2 * self.columns.len())?;
        }
        Ok((builder, rim))
    }

    pub(crate) fn holds_any(&self, cells: &Mask, effort: &mut Effort) -> Result<bool, Stopped> {
        effort.spend(self.rows.len() * self.columns.len() / 8)?;
        let holds_any = |row| self.columns.clone().any(|column| cells.contains((row, column)));
        Ok(self.rows.clone().any(holds_any))
    }

    fn contains(&self, (row, column): Point) -> bool {
        self.rows.contains(&row) && self.columns.contains(&column)
    }

    #[inline]
    fn is_rim(&self, at @ (row, column): Point) -> bool {
        let is_last = |range: &Range<usize>, at| at == range.start || at + 1 == range.end;
        (is_last(&self.rows, row) || is_last(&self.columns, column))
            && self.grid.neighbours(at).any(|next| !self.contains(next))
    }
}

/// How many nodes the graph of the whole of `grid` has, at most.
pub(crate) fn count_nodes(grid: &Grid) -> usize {
    let firsts = grid.words().iter().map(|word| word.door | word.floor & !(word.floor << 1));
    firsts.map(|firsts| firsts.count_ones() as usize).sum()
}

#[inline]
pub(crate) fn cell_id(grid: &Grid, (row, column): Point) -> CellId {
    (row * grid.width() + column) as CellId
}

#[inline]
pub(crate) fn point(grid: &Grid, cell: CellId) -> Point {
    (cell as usize / grid.width(), cell as usize % grid.width())
}

pub(crate) fn mask(grid: &Grid, cells: &[CellId]) -> Mask {
    let mut mask = Mask::new(grid);
    cells.iter().for_each(|&cell| mask.insert(point(grid, cell)));
    mask
}
