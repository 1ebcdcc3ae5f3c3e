//! What `route` and `join` ask of a solver.

use crate::route::Way;
use crate::{Field, Grid, Place, Point, Solver};

/// Two methods of [`Solver`] as a trait object, so that the code on top is compiled only once.
///
/// `dyn Solver` cannot serve: a provided method cannot turn its `self` into one.
pub(crate) trait Searcher {
    fn search_from(
        &mut self,
        grid: &Grid,
        starts: &[(Point, u32)],
        targets: &[Place],
        limit: u32,
        field: &mut Field,
    );

    fn way(&mut self, grid: &Grid, starts: &[(Point, u32)], targets: &[Place]) -> Option<Way>;
}

pub(crate) struct Borrowed<'a, S: ?Sized>(pub(crate) &'a mut S);

impl<S: Solver + ?Sized> Searcher for Borrowed<'_, S> {
    fn search_from(
        &mut self,
        grid: &Grid,
        starts: &[(Point, u32)],
        targets: &[Place],
        limit: u32,
        field: &mut Field,
    ) {
        self.0.search_from(grid, starts, targets, limit, field);
    }

    fn way(&mut self, grid: &Grid, starts: &[(Point, u32)], targets: &[Place]) -> Option<Way> {
        self.0.way(grid, starts, targets)
    }
}
