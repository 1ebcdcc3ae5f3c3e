//! Many questions about one map, which is loaded only once.

use std::fmt;
use std::sync::Arc;

use jailbreak_core::unstable::{PricedRouter, Stamp, Walk, priced_field};
use jailbreak_core::{Board, Query};

use crate::{
    Algorithm, Cell, Choice, DEFAULT, Driver, Field, FindError, Grid, MapError, Places, Point,
    Route,
};

/// What a door costs, and how many a way may open. The default asks for the fewest doors.
///
/// See [`Finder::route`] and [`Finder::field`] for examples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    door_cost: Option<u32>,
    limit: Option<u32>,
}

impl Options {
    /// The fewest doors, with no limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks for the least of steps + `cost` × doors, and on a tie for the fewest doors.
    pub fn door_cost(self, cost: impl Into<Option<u32>>) -> Self {
        Self { door_cost: cost.into(), ..self }
    }

    /// Allows only ways through at most so many doors.
    pub fn limit(self, doors: impl Into<Option<u32>>) -> Self {
        Self { limit: doors.into(), ..self }
    }
}

/// A map and a solver, for many questions about that map.
///
/// The solver keeps what it has loaded, so a second question pays nothing for that. With the
/// default solver, a route costs only the part of the map that it searches, also after an edit.
/// The same question gives the same cells, whatever was asked before.
///
/// ```
/// use jailbreak::{Cell, Finder, Options};
///
/// let mut finder = Finder::new(jailbreak::parse_grid(".#.\n.*.\n")?);
/// assert_eq!(finder.measure((1, 0), (1, 2), Options::new())?, Some((1, 4)));
/// finder.set((1, 1), Cell::Floor)?;
/// assert_eq!(finder.measure((1, 0), (1, 2), Options::new())?, Some((0, 2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A clone shares the map until one of the two edits it, and has a solver of its own. So give each
/// thread a clone.
pub struct Finder {
    pub(crate) grid: Arc<Grid>,
    pub(crate) solver: Driver,
    algorithm: Algorithm,
    router: PricedRouter,
    /// For fields with a door cost, and the map that it holds.
    board: (Board, Option<Stamp>),
    /// For routes with a door cost and a limit.
    doors_left: Field,
}

impl Finder {
    /// Takes a map for the default solver.
    pub fn new(grid: Grid) -> Self {
        Self::with_algorithm(grid, DEFAULT)
    }

    /// Takes a map for a solver of `algorithm`. All give the same routes and fields.
    pub fn with_algorithm(grid: Grid, algorithm: Algorithm) -> Self {
        Self::sharing(Arc::new(grid), algorithm)
    }

    fn sharing(grid: Arc<Grid>, algorithm: Algorithm) -> Self {
        let (router, board, doors_left) = Default::default();
        Self { grid, solver: algorithm.solver(), algorithm, router, board, doors_left }
    }

    /// The map, with its edits.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Replaces the cell at `point`.
    pub fn set(&mut self, point: Point, cell: Cell) -> Result<(), MapError> {
        Arc::make_mut(&mut self.grid).set(point, cell)
    }

    /// The best way from any of `sources` to any of `targets`, if there is one.
    ///
    /// Without a door cost it has the fewest doors, and among those the fewest steps. Its last cell
    /// is charged. Its first is not, unless it comes in from outside. A place that is a wall or lies
    /// off the map is never reached.
    ///
    /// ```
    /// use jailbreak::{Finder, Options};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid(".#.\n.*.\n...\n")?);
    /// let mut ask = |options| {
    ///     let route = finder.route((0, 0), (0, 2), options).expect("the map is small");
    ///     route.map(|route| (route.cost(), route.steps()))
    /// };
    /// assert_eq!(ask(Options::new()), Some((0, 6)));
    /// assert_eq!(ask(Options::new().door_cost(3)), Some((1, 2)));
    /// assert_eq!(ask(Options::new().door_cost(3).limit(0)), Some((0, 6)));
    /// # Ok::<(), jailbreak::ReadError>(())
    /// ```
    pub fn route(
        &mut self,
        sources: impl Into<Places>,
        targets: impl Into<Places>,
        options: Options,
    ) -> Result<Option<Route>, FindError> {
        let walk = self.walk(&sources.into(), &targets.into(), options, true)?;
        Ok(walk.and_then(|walk| walk.route))
    }

    /// The doors and the steps of [`route`](Self::route), which are quicker to find than its cells.
    pub fn measure(
        &mut self,
        sources: impl Into<Places>,
        targets: impl Into<Places>,
        options: Options,
    ) -> Result<Option<(u32, u32)>, FindError> {
        let walk = self.walk(&sources.into(), &targets.into(), options, false)?;
        Ok(walk.map(|walk| (walk.doors, walk.steps)))
    }

    /// For every cell, the fewest doors on a way from the nearest of `sources`.
    ///
    /// With a door cost it holds steps + cost × doors instead. With a limit, the cells beyond it
    /// have no distance. It cannot have both.
    ///
    /// ```
    /// use jailbreak::{Finder, Options};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid(".#.#\n")?);
    /// let doors = finder.field((0, 0), Options::new().limit(1))?;
    /// assert!(doors.rows().flatten().eq([Some(0), Some(1), Some(1), None]));
    /// let effort = finder.field((0, 0), Options::new().door_cost(10))?;
    /// assert!(effort.rows().flatten().eq([0, 11, 12, 23].map(Some)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn field(
        &mut self,
        sources: impl Into<Places>,
        options: Options,
    ) -> Result<Field, FindError> {
        let (sources, grid, mut field) = (sources.into(), &*self.grid, Field::default());
        self.check_shape(&sources)?;
        match (options.door_cost, options.limit) {
            (Some(_), Some(_)) => return Err(FindError::CostAndLimit),
            (Some(cost), None) => {
                let (board, loaded) = &mut self.board;
                if loaded.replace(grid.stamp()) != Some(grid.stamp()) {
                    board.load(grid);
                }
                field = priced_field(grid, board, (&sources).into(), cost)?;
            }
            (None, Some(limit)) => {
                self.solver.search(grid, &Query::from(&sources).within(limit), &mut field);
                field.cut_off(limit);
            }
            (None, None) => self.solver.search(grid, &Query::from(&sources), &mut field),
        }
        Ok(field)
    }

    /// Which solver `auto` gave its last search to, and why. Other solvers make no choice.
    ///
    /// ```
    /// let mut finder = jailbreak::Finder::new(jailbreak::parse_grid(".#.\n")?);
    /// finder.field((0, 0), jailbreak::Options::new())?;
    /// assert_eq!(finder.choice().map(|choice| choice.solver), Some("bitset"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn choice(&self) -> Option<Choice> {
        self.solver.choice()
    }

    fn walk(
        &mut self,
        sources: &Places,
        targets: &Places,
        options: Options,
        wants_cells: bool,
    ) -> Result<Option<Walk>, FindError> {
        self.check_shape(sources).and(self.check_shape(targets))?;
        let Self { grid, solver, router, doors_left, .. } = self;
        let query = Query::from(sources).to(targets).within(options.limit.unwrap_or(u32::MAX));
        let Some(cost) = options.door_cost else {
            return Ok(solver.walk(grid, &query, wants_cells));
        };
        let mut route = router.route(grid, &query, cost, None)?;
        if route.as_ref().is_some_and(|route| route.cost() > query.limit) {
            solver.search(grid, &Query::from(targets).within(query.limit), doors_left);
            route = router.route(grid, &query, cost, Some(doors_left))?;
        }
        Ok(route.map(|route| Walk {
            doors: route.cost(),
            steps: route.steps(),
            route: Some(route),
        }))
    }

    pub(crate) fn check_shape(&self, places: &Places) -> Result<(), FindError> {
        match places.mask().map(|mask| mask.shape()) {
            Some((height, width)) if (height, width) != (self.grid.height(), self.grid.width()) => {
                Err(FindError::MaskShape(height, width))
            }
            _ => Ok(()),
        }
    }
}

impl Clone for Finder {
    fn clone(&self) -> Self {
        Self::sharing(self.grid.clone(), self.algorithm)
    }
}

impl fmt::Debug for Finder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (height, width, solver) =
            (self.grid.height(), self.grid.width(), self.algorithm.name());
        write!(f, "Finder {height}x{width} with {solver}")
    }
}
