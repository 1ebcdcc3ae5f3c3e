//! The distances that a search finds, in a flat array with a sentinel border.
//!
//! ```text
//! - - - -     One spare column serves as the left and the right border,
//! 0 0 1 -     so the neighbours of index i are i ± 1 and i ± stride,
//! 1 - 1 -     and a search never asks whether it has left the map.
//! - - - -
//! ```

use crate::buffer::refill;
use crate::query::Ends;
use crate::{Grid, Point};

/// The distance of a cell that has none yet. It is above every other, yet small enough that three
/// of them add up without overflow.
pub const UNREACHED: u32 = 1 << 29;

/// Lets a vector store that begins in the last row run past its end.
const SLACK: usize = 16;

/// The fewest doors on a way from a source to each cell, that cell included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Field {
    height: usize,
    width: usize,
    labels: Vec<u32>,
}

impl Field {
    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The distances row by row, which is the fast way to read them all.
    pub fn rows(
        &self,
    ) -> impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = Option<u32>>> {
        let distance = |&label: &u32| (label < UNREACHED).then_some(label);
        (0..self.height).map(move |row| self.row(row).iter().map(distance))
    }

    /// The distances in reading order, with −1 for a cell that has none. It needs no more memory.
    pub fn into_vec(mut self) -> Vec<i32> {
        for row in 0..self.height {
            let (from, to) = (self.index((row, 0)), row * self.width);
            let (earlier, labels) = self.labels.split_at_mut(from);
            for (number, &label) in earlier[to..to + self.width].iter_mut().zip(&*labels) {
                *number = if label < UNREACHED { label } else { u32::MAX };
            }
        }
        self.labels.truncate(self.height * self.width);
        bytemuck::cast_vec(self.labels)
    }

    /// The distance to `point`, or `None` if the search did not get there.
    #[inline]
    pub fn get(&self, point: Point) -> Option<u32> {
        let label = self.labels[self.checked_index(point)?];
        (label < UNREACHED).then_some(label)
    }

    /// For writers of a [`Solver`](crate::Solver): takes the shape of `grid`, with no cell labelled.
    pub fn reset(&mut self, grid: &Grid) {
        (self.height, self.width) = (grid.height(), grid.width());
        refill(&mut self.labels, Self::size_for(grid), UNREACHED);
    }

    /// For writers of a [`Solver`](crate::Solver): labels `point` with a distance below 2²⁹.
    ///
    /// # Panics
    ///
    /// If `point` is off the grid of the last [`reset`](Self::reset).
    #[inline]
    pub fn set(&mut self, point: Point, distance: u32) {
        let index = self
            .checked_index(point)
            .expect("a search must reset its field to the grid, and label only cells of that");
        self.labels[index] = distance;
    }

    #[inline]
    fn checked_index(&self, point: Point) -> Option<usize> {
        (point.0 < self.height && point.1 < self.width).then(|| self.index(point))
    }

    /// The labelled cell of `targets` with the least distance.
    pub(crate) fn nearest(&self, grid: &Grid, targets: Ends) -> Option<(u32, Point)> {
        targets.cells_and_border(grid).filter_map(|point| Some((self.get(point)?, point))).min()
    }

    pub(crate) fn stride_for(grid: &Grid) -> usize {
        grid.width() + 1
    }

    pub(crate) fn size_for(grid: &Grid) -> usize {
        (grid.height() + 2) * Self::stride_for(grid) + SLACK
    }

    #[doc(hidden)]
    #[inline]
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// The inverse of [`index`](Self::index). Indices fit 32 bits, which divide faster.
    #[doc(hidden)]
    #[inline]
    pub fn point(&self, index: usize) -> Point {
        let (index, stride) = (index as u32, self.stride() as u32);
        ((index / stride - 1) as usize, (index % stride) as usize)
    }
}

#[doc(hidden)]
impl Field {
    /// Takes the shape of `grid`, for a solver that will write every cell.
    pub fn reshape(&mut self, grid: &Grid) {
        if (self.height, self.width) != (grid.height(), grid.width()) {
            self.reset(grid);
        }
    }

    /// Takes the label from every cell that is farther than `limit`.
    pub fn cut_off(&mut self, limit: u32) {
        for label in &mut self.labels {
            *label = if *label > limit { UNREACHED } else { *label };
        }
    }

    pub fn row(&self, row: usize) -> &[u32] {
        &self.labels[self.index((row, 0))..][..self.width]
    }

    #[inline]
    pub fn stride(&self) -> usize {
        self.width + 1
    }

    #[inline]
    pub fn index(&self, (row, column): Point) -> usize {
        (row + 1) * self.stride() + column
    }

    #[inline]
    pub fn labels_mut(&mut self) -> &mut [u32] {
        &mut self.labels
    }
}
