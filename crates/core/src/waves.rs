//! Searching from many cells, each with a distance of its own.
//!
//! The starts that share a distance are a *wave*. A search takes in one wave, runs up to the
//! distance of the next, and takes in that one. So a cell's first label is still final.

use smallvec::SmallVec;

use crate::field::UNREACHED;
use crate::query::{Ends, Query};
use crate::{Grid, Place, Point};

/// Starts this far away reach nothing, so that no distance can grow to [`UNREACHED`].
const TOO_FAR: u32 = UNREACHED / 2;

/// The starts of one search that can reach anything, the nearest first.
#[derive(Debug)]
pub struct Waves<'a> {
    grid: &'a Grid,
    sorted: SmallVec<[(Point, u32); 1]>,
    /// Its mask belongs to the wave at distance 0, and may be too large to list.
    sources: Ends<'a>,
}

/// The starts at one distance.
#[derive(Clone, Copy, Debug)]
pub struct Wave<'a> {
    /// Their distance.
    pub distance: u32,
    /// The distance of the next wave, or [`UNREACHED`] if this is the last.
    pub until: u32,
    grid: &'a Grid,
    starts: &'a [(Point, u32)],
    sources: Ends<'a>,
}

impl<'a> Waves<'a> {
    /// Every start of `query`.
    pub fn new(grid: &'a Grid, query: &Query<'a>) -> Self {
        let mut waves = Self::apart_from_outside(grid, query);
        if query.sources.has_outside() {
            grid.starts(Place::Outside).for_each(|start| waves.sorted.push(start));
            waves.sorted.sort_unstable_by_key(|&(_, distance)| distance);
        }
        waves
    }

    /// For a solver that has its own way in from outside.
    #[inline]
    pub fn apart_from_outside(grid: &'a Grid, query: &Query<'a>) -> Self {
        let mut sorted = SmallVec::from_slice(query.starts);
        sorted.retain(|&mut (point, distance)| distance < TOO_FAR && grid.is_open(point));
        sorted.extend(query.sources.listed_cells(grid).map(|cell| (cell, 0)));
        sorted.sort_unstable_by_key(|&(_, distance)| distance);
        Self { grid, sorted, sources: query.sources }
    }

    /// Every start with its distance.
    #[inline]
    pub fn starts(&self) -> impl Iterator<Item = (Point, u32)> {
        let masked = self.sources.masked_cells(self.grid).map(|cell| (cell, 0));
        masked.chain(self.sorted.iter().copied())
    }

    #[inline]
    pub(crate) fn into_starts(self) -> impl Iterator<Item = (Point, u32)> {
        self.sources.masked_cells(self.grid).map(|cell| (cell, 0)).chain(self.sorted)
    }

    /// Each wave in turn. The first is at distance 0, and may be empty.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Wave<'_>> {
        let (mut rest, mut sources, mut next) = (&self.sorted[..], self.sources, Some(0));
        std::iter::from_fn(move || {
            let distance = next?;
            let starts = rest.split_off(..rest.partition_point(|start| start.1 == distance))?;
            next = rest.first().map(|start| start.1);
            let (until, sources) = (next.unwrap_or(UNREACHED), std::mem::take(&mut sources));
            Some(Wave { distance, until, grid: self.grid, starts, sources })
        })
    }
}

impl Wave<'_> {
    /// Its cells. One may come twice.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.cells_apart_from_mask().chain(self.sources.masked_cells(self.grid))
    }

    /// For a solver that takes in a mask many cells at a time.
    #[inline]
    pub fn cells_apart_from_mask(&self) -> impl Iterator<Item = Point> {
        self.starts.iter().map(|&(point, _)| point)
    }
}
