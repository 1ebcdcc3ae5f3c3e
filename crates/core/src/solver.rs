//! The trait that every algorithm implements.

use std::fmt;

use crate::vectors::Vectors;

use crate::grid::Stamp;
use crate::plain_search::plain_search;
use crate::query::Query;
use crate::route::{self, Steps, Walk};
use crate::trace::Choice;
use crate::waves::Waves;
use crate::work::Spent;
use crate::{Case, Field, Grid, JoinError, Maze, Place, Plan, Point, Prison, Route, Tree};
use crate::{join, reduction};

/// Memory that the provided methods of a [`Solver`] keep between cases. Start with its default.
///
/// This is a whole solver:
///
/// ```
/// use jailbreak::{Field, Grid, Place, Scratch, Solver};
///
/// /// Lowers distances until none can be lowered. It ignores the targets, which is allowed.
/// struct Stack(Scratch);
///
/// impl Solver for Stack {
///     fn search(&mut self, grid: &Grid, source: Place, _: &[Place], field: &mut Field) {
///         field.reset(grid);
///         let mut offers: Vec<_> = grid.starts(source).collect();
///         while let Some((at, distance)) = offers.pop() {
///             if field.get(at).is_none_or(|known| distance < known) {
///                 field.set(at, distance);
///                 let offer = |to| (to, distance + u32::from(grid.is_door(to)));
///                 offers.extend(grid.neighbours(at).map(offer));
///             }
///         }
///     }
///
///     fn scratch(&mut self) -> &mut Scratch {
///         &mut self.0
///     }
/// }
///
/// let mut solver = Stack(Scratch::default());
/// assert_eq!(solver.solve(&jailbreak::parse("3 1\n010\n")?[0]), Some(1));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
#[derive(Debug, Default)]
pub struct Scratch {
    fields: [Field; 3],
    steps: Steps,
    /// The map that the solver has loaded.
    loaded: Option<Stamp>,
    /// For the provided methods, if not the widest.
    pub(crate) vectors: Option<Vectors>,
}

#[doc(hidden)]
impl Scratch {
    /// Whether the solver has yet to load `grid`. It counts as loaded from now on.
    #[inline]
    pub fn is_new(&mut self, grid: &Grid) -> bool {
        self.loaded.replace(grid.stamp()) != Some(grid.stamp())
    }

    /// Makes the solver load its next map, even if it is the same. Benchmarks need that.
    pub fn forget_map(&mut self) {
        self.loaded = None;
    }

    pub fn vectors(&self) -> Vectors {
        self.vectors.unwrap_or_else(Vectors::detect)
    }

    pub fn steps(&mut self) -> &mut Steps {
        &mut self.steps
    }
}

/// A way to find cheapest paths. It keeps its buffers, so use one solver for many cases.
///
/// An implementation supplies one algorithm, [`search`](Self::search). The rest is built on that,
/// with the same pruning for all, and may be overridden by something faster.
///
/// ```
/// let mut solver = jailbreak::DEFAULT.solver();
/// let cases = jailbreak::parse("2\n3 3\n*#*\n*$#\n**$\n3 4\n****\n*$$*\n****\n")?;
/// assert_eq!(solver.solve(&cases[0]), Some(1));
/// assert_eq!(solver.solve(&cases[1]), None);
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub trait Solver: Send {
    /// Resets `field` and labels it with distances from `source`.
    ///
    /// Every cell that is no farther than the nearest of `targets` is labelled, so with no
    /// targets every reachable cell is. More may be labelled, and every label is exact.
    /// Ways stay on the map. A source cell is not charged, and one that is a wall or lies off
    /// the map reaches nothing.
    ///
    /// ```
    /// use jailbreak::{Field, Place};
    ///
    /// let case = &jailbreak::parse("4 1\n0110\n")?[0];
    /// let (mut solver, mut field) = (jailbreak::DEFAULT.solver(), Field::default());
    /// solver.search(case.grid(), Place::At((0, 0)), &[Place::At((0, 1))], &mut field);
    /// assert_eq!(field.get((0, 1)), Some(1));
    /// # Ok::<(), jailbreak::ReadError>(())
    /// ```
    fn search(&mut self, grid: &Grid, source: Place, targets: &[Place], field: &mut Field);

    /// Lends the provided methods the [`Scratch`] that this solver owns.
    fn scratch(&mut self) -> &mut Scratch;

    /// The fewest doors that let both prisoners out, or `None` if one of them is walled in.
    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        with_fields(self, |solver, fields| reduction::fields::answer(solver, prison, fields))
    }

    /// The fewest walls to break. Since every wall of a maze breaks, there is always a way.
    fn algospot(&mut self, maze: &Maze) -> u32 {
        let [start, goal] = maze.corners();
        with_fields(self, |solver, [field, ..]| {
            solver.search(maze.grid(), Place::At(start), &[Place::At(goal)], field);
            // Only a search that ran out of its budget leaves the goal without a label.
            field.get(goal).unwrap_or_default()
        })
    }

    /// The answer to a case of either problem.
    fn solve(&mut self, case: &Case) -> Option<u32> {
        match case {
            Case::Jailbreak(prison) => self.jailbreak(prison),
            Case::Algospot(maze) => Some(self.algospot(maze)),
        }
    }

    /// The distance from `source` to every cell. See [`Field`] for an example.
    fn distances(&mut self, grid: &Grid, source: Place) -> Field {
        let mut field = Field::default();
        self.search(grid, source, &[], &mut field);
        field
    }

    /// The doors and routes behind the answer, if there is one. See [`Plan`] for an example.
    fn plan(&mut self, case: &Case) -> Option<Plan> {
        match case {
            Case::Jailbreak(prison) => self.jailbreak_plan(prison),
            Case::Algospot(maze) => Plan::of_maze(self, maze),
        }
    }

    /// Like [`search`](Self::search), but from many cells, each with a distance of its own.
    ///
    /// Every cell that is no farther than `limit`, and no farther than the nearest of `targets`,
    /// is labelled. Pass [`u32::MAX`] for no limit. A start is not charged for its own cell. One
    /// that is a wall, lies off the map or has a distance of 2²⁸ or more reaches nothing.
    ///
    /// [`field`](Self::field), [`route`](Self::route) and [`join`](Self::join) are built on this.
    /// As provided, it calls `search` for a lone start at distance 0, and otherwise runs a plain
    /// 0-1 BFS. Override it to have your own algorithm answer those questions too.
    ///
    /// ```
    /// let case = &jailbreak::parse("5 1\n01110\n")?[0];
    /// let (mut solver, mut field) = (jailbreak::DEFAULT.solver(), jailbreak::Field::default());
    /// solver.search_from(case.grid(), &[((0, 0), 5), ((0, 4), 4)], &[], u32::MAX, &mut field);
    /// assert!(field.rows().flatten().eq([5, 6, 6, 5, 4].map(Some)));
    /// # Ok::<(), jailbreak::ReadError>(())
    /// ```
    fn search_from(
        &mut self,
        grid: &Grid,
        starts: &[(Point, u32)],
        targets: &[Place],
        limit: u32,
        field: &mut Field,
    ) {
        match *starts {
            [(source, 0)] => self.search(grid, Place::At(source), targets, field),
            _ => plain_search(grid, &Query::from_starts(starts).to(targets).within(limit), field),
        }
    }

    /// The distance to every cell from the nearest of `sources`. See [`Field::rows`] for an example.
    fn field(&mut self, grid: &Grid, sources: &[Place]) -> Field {
        let mut field = Field::default();
        self.label(grid, &Query::from(sources), &mut field);
        field
    }

    /// A way from any of `sources` to any of `targets` with the fewest doors, and among those with
    /// the fewest steps. All solvers give the same cells.
    ///
    /// Its last cell is charged. Its first is not, unless it comes in from outside. See [`Route`]
    /// for an example.
    fn route(&mut self, grid: &Grid, sources: &[Place], targets: &[Place]) -> Option<Route> {
        self.walk(grid, &Query::from(sources).to(targets), true).ok()??.route
    }

    /// The fewest doors that connect all of `places`, or `None` if no doors do.
    ///
    /// A door under a place is charged. Ways leave the map only if the outside is one of the
    /// places. See [`Tree`] for an example, and [`JoinError`] for the limits, which
    /// `Finder::join` does not have.
    fn join(&mut self, grid: &Grid, places: &[Place]) -> Result<Option<Tree>, JoinError> {
        self.join_with_progress(grid, places, &mut |_, _| {})
    }

    /// Like [`join`](Self::join), and tells `progress` how many steps are done, and out of how many.
    ///
    /// ```
    /// use jailbreak::Place;
    ///
    /// let case = &jailbreak::parse("5 1\n01010\n")?[0];
    /// let (places, mut left) = ([0, 2, 4].map(|column| Place::At((0, column))), usize::MAX);
    /// let mut solver = jailbreak::DEFAULT.solver();
    /// solver.join_with_progress(case.grid(), &places, &mut |done, all| left = all - done)?;
    /// assert_eq!(left, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn join_with_progress(
        &mut self,
        grid: &Grid,
        places: &[Place],
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Option<Tree>, JoinError> {
        join::exact(self, grid, places, progress)
    }

    /// Any search. Our solvers build their documented searches on this, and others the reverse.
    #[doc(hidden)]
    fn label(&mut self, grid: &Grid, query: &Query, field: &mut Field) {
        let targets = query.targets.to_vec(grid);
        match (query.sources.listed, query.sources.mask, query.starts, query.limit) {
            (&[source], None, [], u32::MAX) => self.search(grid, source, &targets, field),
            _ => {
                let starts = Vec::from_iter(Waves::new(grid, query).starts());
                self.search_from(grid, &starts, &targets, query.limit, field);
            }
        }
    }

    /// The best way from the sources to the targets, with its cells if they are wanted. A solver
    /// that remembers its levels needs no field for it.
    #[doc(hidden)]
    fn walk(
        &mut self,
        grid: &Grid,
        query: &Query,
        wants_cells: bool,
    ) -> Result<Option<Walk>, Spent> {
        Ok(walk_by_field(self, grid, query, wants_cells))
    }

    /// To which other solver this one gave the last question, if it does such a thing.
    #[doc(hidden)]
    fn choice(&self) -> Option<Choice> {
        None
    }

    /// The plan of a prison. A solver that remembers its steps needs no fields for it.
    #[doc(hidden)]
    fn jailbreak_plan(&mut self, prison: &Prison) -> Option<Plan> {
        with_fields(self, |solver, fields| reduction::fields::plan(solver, prison, fields))
    }
}

impl fmt::Debug for dyn Solver + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

/// The best way for `query`, along the distances in a field of the solver's.
pub fn walk_by_field<S: Solver + ?Sized>(
    solver: &mut S,
    grid: &Grid,
    query: &Query,
    wants_cells: bool,
) -> Option<Walk> {
    with_fields(solver, |solver, [field, ..]| {
        solver.label(grid, query, field);
        let scratch = solver.scratch();
        route::along_field(scratch.vectors(), &mut scratch.steps, grid, query, field, wants_cells)
    })
}

/// Moves the fields out of the solver for a while, so that it can search into them.
fn with_fields<S: Solver + ?Sized, T>(
    solver: &mut S,
    job: impl FnOnce(&mut S, &mut [Field; 3]) -> T,
) -> T {
    let mut fields = std::mem::take(&mut solver.scratch().fields);
    let result = job(solver, &mut fields);
    solver.scratch().fields = fields;
    result
}

/// The documented methods of a solver in this workspace, which only spell their question as a
/// [`Query`] for its own `label`. The solver keeps its [`Scratch`] in a field named `scratch`.
#[doc(hidden)]
#[macro_export]
macro_rules! searches_by_label {
    () => {
        fn search(
            &mut self,
            grid: &$crate::Grid,
            source: $crate::Place,
            targets: &[$crate::Place],
            field: &mut $crate::Field,
        ) {
            self.label(grid, &$crate::unstable::Query::from(&source).to(targets), field);
        }

        fn search_from(
            &mut self,
            grid: &$crate::Grid,
            starts: &[($crate::Point, u32)],
            targets: &[$crate::Place],
            limit: u32,
            field: &mut $crate::Field,
        ) {
            self.label(
                grid,
                &$crate::unstable::Query::from_starts(starts).to(targets).within(limit),
                field,
            );
        }

        fn scratch(&mut self) -> &mut $crate::Scratch {
            &mut self.scratch
        }
    };
}
