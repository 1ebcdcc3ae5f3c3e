//! All that a solver needs round its search: memory, knowing a new map, and the reductions.

mod any_solver;

use std::fmt;

use self::any_solver::AnySolver;
use crate::grid::Stamp;
use crate::route::{RouteQuery, Steps, Walk};
use crate::vectors::Vectors;
use crate::work::Meter;
use crate::{
    Case, Choice, Field, Grid, Maze, Place, Plan, Prison, Query, Route, Solver, reduction,
};

/// Answers questions with a [`Solver`]. It keeps its memory, so use one driver for many cases.
///
/// [`Algorithm::solver`](crate::Algorithm::solver) makes one.
pub struct Driver {
    solver: Box<dyn AnySolver>,
    meter: Option<Meter>,
    vectors: Vectors,
    /// The map that the solver has loaded.
    loaded: Option<Stamp>,
    fields: [Field; 3],
    step_search: Steps,
}

impl Driver {
    /// Takes a solver.
    pub fn new(solver: impl Solver + 'static) -> Self {
        Self {
            solver: Box::new(solver),
            meter: None,
            vectors: Vectors::detect(),
            loaded: None,
            fields: Default::default(),
            step_search: Steps::default(),
        }
    }

    /// The answer to a case of either problem.
    pub fn solve(&mut self, case: &Case) -> Option<u32> {
        match case {
            Case::Jailbreak(prison) => self.jailbreak(prison),
            Case::Algospot(maze) => Some(self.algospot(maze)),
        }
    }

    /// The fewest doors that let both prisoners out, or `None` if one of them is walled in.
    pub fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        self.load(prison.grid());
        self.solver.jailbreak(prison, self.meter.as_ref()).unwrap_or_else(|_| {
            self.with_fields(|driver, fields| reduction::fields::answer(driver, prison, fields))
        })
    }

    /// The fewest walls to break. Since every wall of a maze breaks, there is always a way.
    pub fn algospot(&mut self, maze: &Maze) -> u32 {
        self.load(maze.grid());
        self.solver.algospot(maze, self.meter.as_ref()).unwrap_or_else(|_| {
            let [start, goal] = maze.corners();
            self.with_fields(|driver, [field, ..]| {
                let ends = [start, goal].map(Place::At);
                driver.search(maze.grid(), &Query::from(&ends[0]).to(&ends[1]), field);
                // Only a search that ran out of its budget leaves the goal without a label.
                field.get(goal).unwrap_or_default()
            })
        })
    }

    /// The doors and routes behind the answer, if there is one.
    pub fn plan(&mut self, case: &Case) -> Option<Plan> {
        match case {
            Case::Jailbreak(prison) => self.plan_escape(prison),
            Case::Algospot(maze) => Plan::of_maze(self, maze),
        }
    }

    /// The distance from `source` to every cell. A source on a wall or off the map reaches nothing.
    pub fn distances(&mut self, grid: &Grid, source: Place) -> Field {
        self.field(grid, &[source])
    }

    /// The distance to every cell from the nearest of `sources`.
    pub fn field(&mut self, grid: &Grid, sources: &[Place]) -> Field {
        let mut field = Field::default();
        self.search(grid, &Query::from(sources), &mut field);
        field
    }

    /// A way from any of `sources` to any of `targets` with the fewest doors, and among those with
    /// the fewest steps. All solvers give the same cells.
    ///
    /// Its last cell is charged. Its first is not, unless it comes in from outside.
    pub fn route(&mut self, grid: &Grid, sources: &[Place], targets: &[Place]) -> Option<Route> {
        self.walk(grid, &Query::from(sources).to(targets), true)?.route
    }

    /// Runs the solver's own [search](Solver::search), into a field whose memory it reuses.
    pub fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field) {
        self.load(grid);
        self.solver.search(grid, query, field, self.meter.as_ref());
    }

    /// To which other solver this one gave the last question, if it does such a thing.
    pub fn choice(&self) -> Option<Choice> {
        self.solver.choice()
    }

    fn load(&mut self, grid: &Grid) {
        if self.loaded.replace(grid.stamp()) != Some(grid.stamp()) {
            self.solver.load(grid);
        }
    }

    /// Moves the fields out of the driver for a while, so that it can search into them.
    fn with_fields<T>(&mut self, job: impl FnOnce(&mut Self, &mut [Field; 3]) -> T) -> T {
        let mut fields = std::mem::take(&mut self.fields);
        let result = job(self, &mut fields);
        self.fields = fields;
        result
    }
}

#[doc(hidden)]
impl Driver {
    /// The [`plan`](Self::plan) of a prison.
    pub fn plan_escape(&mut self, prison: &Prison) -> Option<Plan> {
        self.load(prison.grid());
        self.solver.plan(prison, self.meter.as_ref()).unwrap_or_else(|_| {
            self.with_fields(|driver, fields| reduction::fields::plan(driver, prison, fields))
        })
    }

    /// The best way from the sources to the targets, with its cells if they are wanted.
    pub fn walk(&mut self, grid: &Grid, query: &Query, wants_cells: bool) -> Option<Walk> {
        if query.stays_outside() {
            return Some(Route::staying_outside().into());
        }
        self.load(grid);
        let Self { solver, meter, vectors, step_search, fields: [field, ..], .. } = self;
        let route = RouteQuery { grid, query, wants_cells, vectors: *vectors, step_search };
        solver.route(route, meter.as_ref()).unwrap_or_else(|_| {
            solver.search(grid, query, field, meter.as_ref());
            RouteQuery { grid, query, wants_cells, vectors: *vectors, step_search }
                .along_field(field)
        })
    }

    /// Makes the solver load its next map, even if it is the same. Benchmarks need that.
    pub fn forget_map(&mut self) {
        self.loaded = None;
    }

    pub fn vectors(&self) -> Vectors {
        self.vectors
    }

    pub fn set_vectors(&mut self, vectors: Vectors) {
        self.vectors = vectors;
        self.solver.set_vectors(vectors);
    }

    /// From now on the solver counts its work on `meter`.
    pub fn set_meter(&mut self, meter: Meter) {
        self.meter = Some(meter);
    }
}

impl fmt::Debug for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Driver").finish_non_exhaustive()
    }
}
