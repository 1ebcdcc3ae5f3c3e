//! The cost of the best way to each cell.

use std::fmt;

use jailbreak_core::Point;

use crate::distances::{Distances, decode, encode};
use crate::layout::Layout;

/// A cost for each cell of a [`Terrain`](crate::Terrain) that a search has reached.
///
/// A field that reaches few cells holds only those.
#[derive(Clone)]
pub struct CostField {
    layout: Layout,
    cells: Cells,
}

#[derive(Clone)]
enum Cells {
    /// The search's own array.
    All(Vec<u64>),
    /// Indices in order, each with its cost.
    Few(Vec<(u32, f64)>),
}

impl CostField {
    pub(crate) fn take(layout: Layout, distances: &mut Distances) -> Self {
        let Some(listed) = distances.listed() else {
            return Self { layout, cells: Cells::All(std::mem::take(&mut distances.bits)) };
        };
        let mut few: Vec<_> = listed.iter().map(|&at| (at, distances.get(at as usize))).collect();
        few.sort_unstable_by_key(|&(index, _)| index);
        Self { layout, cells: Cells::Few(few) }
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.layout.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.layout.width
    }

    /// The cost at `point`, or `None` if there is no way to it.
    #[inline]
    pub fn get(&self, point: Point) -> Option<f64> {
        let index = self.layout.contains(point).then(|| self.layout.index(point))?;
        Some(self.at(index)).filter(|cost| cost.is_finite())
    }

    /// Fills `costs` with a row, and with infinity where there is no way.
    ///
    /// # Panics
    ///
    /// If there is no such row, or `costs` is not as long as one.
    pub fn read_row(&self, row: usize, costs: &mut [f64]) {
        assert_eq!(costs.len(), self.width(), "a row needs room for each column");
        let row = self.layout.row(row);
        match &self.cells {
            Cells::All(all) => {
                costs.iter_mut().zip(&all[row]).for_each(|(cost, &bits)| *cost = decode(bits));
            }
            Cells::Few(few) => {
                costs.fill(f64::INFINITY);
                let position = |index| few.partition_point(|&(own, _)| (own as usize) < index);
                for &(index, cost) in &few[position(row.start)..position(row.end)] {
                    costs[index as usize - row.start] = cost;
                }
            }
        }
    }

    /// The cells that have a way, in reading order, each with its cost.
    pub fn reached(&self) -> impl Iterator<Item = (Point, f64)> {
        let (all, few): (&[_], &[_]) = match &self.cells {
            Cells::All(all) => (all, &[]),
            Cells::Few(few) => (&[], few),
        };
        let all = all.iter().map(|&bits| decode(bits)).enumerate();
        let cells = all.chain(few.iter().map(|&(index, cost)| (index as usize, cost)));
        cells.filter(|(_, cost)| cost.is_finite()).map(|(at, cost)| (self.layout.point(at), cost))
    }

    /// The costs in reading order, with infinity where there is no way.
    pub fn into_vec(self) -> Vec<f64> {
        if let Cells::All(all) = self.cells {
            return bytemuck::cast_vec(self.layout.unpad(all, |bits| decode(bits).to_bits()));
        }
        let mut costs = vec![f64::INFINITY; self.layout.area()];
        self.reached().for_each(|((row, column), cost)| costs[row * self.width() + column] = cost);
        costs
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> f64 {
        match &self.cells {
            Cells::All(all) => decode(all[index]),
            Cells::Few(few) => few
                .binary_search_by_key(&index, |&(own, _)| own as usize)
                .map_or(f64::INFINITY, |position| few[position].1),
        }
    }

    /// Replaces the cost of each cell that has one.
    pub(crate) fn update(&mut self, mut new: impl FnMut(usize, f64) -> f64) {
        match &mut self.cells {
            Cells::All(all) => {
                for (index, bits) in all.iter_mut().enumerate().filter(|(_, bits)| **bits != 0) {
                    *bits = encode(new(index, decode(*bits)));
                }
            }
            Cells::Few(few) => {
                few.iter_mut().for_each(|(at, cost)| *cost = new(*at as usize, *cost))
            }
        }
    }
}

impl PartialEq for CostField {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout && self.reached().eq(other.reached())
    }
}

impl fmt::Debug for CostField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CostField {}x{}", self.height(), self.width())
    }
}
