//! The searches behind a [`Finder`](crate::Finder), with the memory that one thread needs for them.

use jailbreak_core::unstable::Walk;
use jailbreak_terrain::unstable::{PricedRouter, PricedSearch};

use crate::{Algorithm, Driver, Field, FindError, Grid, Options, Places, Point, Query};

/// A 0-1 solver takes no start from this distance on.
const TOO_FAR: u32 = 1 << 28;

#[derive(Debug)]
pub(crate) struct Searcher {
    pub(crate) solver: Driver,
    priced_router: PricedRouter,
    priced_search: PricedSearch,
    /// For routes with a door cost and a limit: the fewest doors from each cell to the targets.
    doors_left: Field,
}

impl Searcher {
    pub(crate) fn new(algorithm: Algorithm) -> Self {
        Self {
            solver: algorithm.solver(),
            priced_router: PricedRouter::default(),
            priced_search: PricedSearch::default(),
            doors_left: Field::default(),
        }
    }

    pub(crate) fn walk(
        &mut self,
        grid: &Grid,
        sources: &Places,
        targets: &Places,
        options: Options,
        wants_cells: bool,
    ) -> Result<Option<Walk>, FindError> {
        let query = Query::from(sources).to(targets).within(options.most_doors());
        let Some(cost) = options.door_cost else {
            return Ok(self.solver.walk(grid, &query, wants_cells));
        };
        let within = options.within.unwrap_or(u64::MAX);
        let mut route = self.priced_router.route(grid, &query, cost, within, None)?;
        if route.as_ref().is_some_and(|route| route.cost() > query.limit) {
            let backwards = Query::from(targets).within(query.limit);
            self.solver.search(grid, &backwards, &mut self.doors_left);
            route = self.priced_router.route(grid, &query, cost, within, Some(&self.doors_left))?;
        }
        Ok(route.map(Walk::from))
    }

    pub(crate) fn field(
        &mut self,
        grid: &Grid,
        query: Query,
        options: Options,
    ) -> Result<Field, FindError> {
        if options.door_cost.is_some() {
            return self.priced_search.field(grid, &query, options.prices()?);
        }
        if query.starts.iter().any(|&(_, distance)| distance >= TOO_FAR) {
            return Err(FindError::Overflow);
        }
        let limit = options.most_doors();
        let mut field = Field::default();
        self.solver.search(grid, &query.within(limit), &mut field);
        if limit < u32::MAX {
            field.cut_off(limit);
        }
        Ok(field)
    }

    pub(crate) fn reachable(
        &mut self,
        grid: &Grid,
        sources: &Places,
        options: Options,
    ) -> Result<Vec<(Point, u32)>, FindError> {
        self.priced_search.reachable(grid, sources, options.prices()?)
    }
}
