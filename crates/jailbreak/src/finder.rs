//! Many questions about one map, which is loaded only once.

use std::fmt;
use std::sync::Arc;

use jailbreak_core::unstable::Walk;

use crate::searcher::Searcher;
use crate::{
    Algorithm, Cell, Choice, DEFAULT, Field, FindError, Grid, MapError, Options, Places, Point,
    Query, Route,
};

/// A map and a solver, for many questions about that map.
///
/// The solver keeps what it has loaded, so a second question pays nothing for that. With the
/// default solver, a route costs only the part of the map that it searches, also after an edit.
/// The same question gives the same cells, whatever was asked before.
///
/// A place that lies off the map or on a wall is an error. That there is no way is not.
///
/// ```
/// use jailbreak::{Cell, Finder, Options};
///
/// let mut finder = Finder::new(jailbreak::parse_grid(".#.\n.*.\n")?);
/// assert_eq!(finder.measure((1, 0), (1, 2), Options::new())?, Some((1, 4)));
/// let error = finder.measure((1, 0), (1, 1), Options::new()).unwrap_err();
/// assert_eq!(error.to_string(), "(1, 1) is on a wall");
/// finder.set((1, 1), Cell::Floor)?;
/// assert_eq!(finder.measure((1, 0), (1, 2), Options::new())?, Some((0, 2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A clone shares the map until one of the two edits it, and has a solver of its own. So give each
/// thread a clone, or let a [`batch`](Self::batch) do that.
pub struct Finder {
    pub(crate) grid: Arc<Grid>,
    pub(crate) algorithm: Algorithm,
    /// The first serves the calling thread. A batch adds one for each other thread.
    pub(crate) searchers: Vec<Searcher>,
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
        Self { grid, algorithm, searchers: vec![Searcher::new(algorithm)] }
    }

    /// The map, with its edits.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Replaces the cell at `point`.
    pub fn set(&mut self, point: Point, cell: Cell) -> Result<(), MapError> {
        self.set_all([(point, cell)])
    }

    /// Replaces many cells. If one lies off the map, none is replaced.
    ///
    /// ```
    /// use jailbreak::{Cell, Finder};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid("....\n")?);
    /// finder.set_all((1..3).map(|column| ((0, column), Cell::Wall)))?;
    /// assert!(finder.set_all((0..5).map(|column| ((0, column), Cell::Door))).is_err());
    /// assert_eq!(finder.grid().to_string(), ".**.\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_all(
        &mut self,
        edits: impl IntoIterator<Item = (Point, Cell), IntoIter: Clone>,
    ) -> Result<(), MapError> {
        let mut edits = edits.into_iter();
        if let Some((point, _)) = edits.clone().find(|&(point, _)| self.grid.get(point).is_none()) {
            return Err(MapError::OffMap(point));
        }
        let grid = Arc::make_mut(&mut self.grid);
        edits.try_for_each(|(point, cell)| grid.set(point, cell))
    }

    /// The best way from any of `sources` to any of `targets`, if there is one.
    ///
    /// Without a door cost it has the fewest doors, and among those the fewest steps. Its last cell
    /// is charged. Its first is not, unless it comes in from outside.
    ///
    /// ```
    /// use jailbreak::{Finder, Options};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid(".#.\n.*.\n...\n")?);
    /// let mut ask = |options| {
    ///     let route = finder.route((0, 0), (0, 2), options).expect("both cells are open");
    ///     route.map(|route| (route.cost(), route.steps(), route.total()))
    /// };
    /// assert_eq!(ask(Options::new()), Some((0, 6, 0)));
    /// assert_eq!(ask(Options::new().door_cost(3)), Some((1, 2, 5)));
    /// assert_eq!(ask(Options::new().door_cost(3).limit(0)), Some((0, 6, 6)));
    /// assert_eq!(ask(Options::new().door_cost(3).within(4)), None);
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
    /// have no distance. A door cost goes with no limit but 0, which counts steps with the doors shut.
    ///
    /// ```
    /// use jailbreak::{Finder, Options};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid("..#.#\n")?);
    /// let mut ask = |options| finder.field((0, 0), options).map(|field| field.into_vec());
    /// assert_eq!(ask(Options::new().limit(1))?, [0, 0, 1, 1, -1]);
    /// assert_eq!(ask(Options::new().door_cost(10))?, [0, 1, 12, 13, 24]);
    /// assert_eq!(ask(Options::new().door_cost(0).limit(0))?, [0, 1, -1, -1, -1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn field(
        &mut self,
        sources: impl Into<Places>,
        options: Options,
    ) -> Result<Field, FindError> {
        let sources = sources.into();
        sources.check(&self.grid)?;
        self.searchers[0].field(&self.grid, Query::from(&sources), options)
    }

    /// Like [`field`](Self::field), but each source has a starting value.
    ///
    /// A goal that starts higher draws walkers from less far away. This one is worth three steps less:
    ///
    /// ```
    /// use jailbreak::{Finder, Options};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid("......\n")?);
    /// let field = finder.field_from(&[((0, 0), 0), ((0, 5), 3)], Options::new().door_cost(0))?;
    /// assert_eq!(field.into_vec(), [0, 1, 2, 3, 4, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn field_from(
        &mut self,
        starts: &[(Point, u32)],
        options: Options,
    ) -> Result<Field, FindError> {
        self.check(starts.iter().map(|&(point, _)| point))?;
        self.searchers[0].field(&self.grid, Query::from_starts(starts), options)
    }

    /// The cells that have a distance in [`field`](Self::field), each with it, the nearest first.
    ///
    /// A field must be filled to the size of the map, but this list costs only the cells in it.
    ///
    /// ```
    /// use jailbreak::{Finder, Options};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid("..#..\n")?);
    /// let in_range = finder.reachable((0, 0), Options::new().door_cost(2).within(4))?;
    /// assert_eq!(in_range, [((0, 0), 0), ((0, 1), 1), ((0, 2), 4)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reachable(
        &mut self,
        sources: impl Into<Places>,
        options: Options,
    ) -> Result<Vec<(Point, u32)>, FindError> {
        let sources = sources.into();
        sources.check(&self.grid)?;
        self.searchers[0].reachable(&self.grid, &sources, options)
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
        self.searchers[0].solver.choice()
    }

    fn walk(
        &mut self,
        sources: &Places,
        targets: &Places,
        options: Options,
        wants_cells: bool,
    ) -> Result<Option<Walk>, FindError> {
        sources.check(&self.grid)?;
        targets.check(&self.grid)?;
        self.searchers[0].walk(&self.grid, sources, targets, options, wants_cells)
    }

    pub(crate) fn check(&self, mut points: impl Iterator<Item = Point>) -> Result<(), FindError> {
        points.try_for_each(|point| self.grid.check(point).map_err(|fault| fault.at(point)))
    }
}

impl Clone for Finder {
    fn clone(&self) -> Self {
        Self::sharing(self.grid.clone(), self.algorithm)
    }
}

impl fmt::Debug for Finder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let solver = self.algorithm.name();
        write!(f, "Finder {}x{} with {solver}", self.grid.height(), self.grid.width())
    }
}
