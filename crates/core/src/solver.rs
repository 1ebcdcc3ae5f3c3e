//! The trait that every algorithm implements.

use crate::route::{RouteQuery, Walk};
use crate::vectors::Vectors;
use crate::{Choice, Counter, Field, Grid, Maze, Plan, Prison, Query};

/// An algorithm for cheapest paths. It needs one method, [`search`](Self::search).
///
/// A [`Driver`](crate::Driver) builds every answer on that search: prisons, mazes, plans, routes and
/// fields. This is a whole solver:
///
/// ```
/// # use jailbreak_core as jailbreak;
/// use jailbreak::{Algorithm, Cell, Counter, Driver, Field, Grid, Maze, Query, Solver};
///
/// const STACK: Algorithm = Algorithm::new("stack", || Driver::new(Stack));
///
/// /// Lowers distances until none can be lowered. It never stops early, which is allowed.
/// struct Stack;
///
/// impl Solver for Stack {
///     fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, steps: &impl Counter) {
///         field.reset(grid);
///         let mut offers: Vec<_> = query.starts(grid).collect();
///         while let Some((at, distance)) = offers.pop() {
///             steps.step_on(|| at);
///             if field.get(at).is_none_or(|known| distance < known) {
///                 field.set(at, distance);
///                 let offer = |to| (to, distance + u32::from(grid.is_door(to)));
///                 offers.extend(grid.neighbours(at).map(offer));
///             }
///         }
///     }
/// }
///
/// let maze = Maze::new(Grid::from_cells(1, 3, &[Cell::Floor, Cell::Door, Cell::Floor])?)?;
/// assert_eq!(STACK.solver().algospot(&maze), 1);
/// # Ok::<(), jailbreak::MapError>(())
/// ```
///
/// # Shortcuts
///
/// The methods after [`load`](Self::load) are for solvers that can answer some question faster than
/// by filling a field. They are built from the `unstable` module of `jailbreak-core`, and like that
/// module they may change in any release.
pub trait Solver: Send {
    /// Resets `field`, and labels it with the fewest doors from the [starts](Query::starts) of `query`.
    ///
    /// A step costs 1 if it enters a door. The search must label every cell that is no farther than
    /// the [limit](Query::limit), and no farther than the nearest [target](Query::targets). It may
    /// label more, but every label must be exact.
    ///
    /// So a search that stops early must not return at the first target. It finishes all cells at
    /// that distance, since routes and prisons need them too. It can do so by lowering its copy of
    /// `query.limit` to the target's distance, as the solver `deque` does.
    ///
    /// Tell `steps` of each unit of work. That gives the solver its counts and pictures in a
    /// comparison, and compiles to nothing where it is timed.
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, steps: &impl Counter);

    /// Tells of a new or edited map, before the first question about it. Prepare here what several
    /// searches can share.
    fn load(&mut self, _grid: &Grid) {}

    /// A shortcut to [`Driver::jailbreak`](crate::Driver::jailbreak).
    fn jailbreak(&mut self, _prison: &Prison, _steps: &impl Counter) -> Shortcut<Option<u32>> {
        Err(NoShortcut)
    }

    /// A shortcut to [`Driver::algospot`](crate::Driver::algospot).
    fn algospot(&mut self, _maze: &Maze, _steps: &impl Counter) -> Shortcut<u32> {
        Err(NoShortcut)
    }

    /// A shortcut to the [plan](crate::Driver::plan) of a prison.
    fn plan(&mut self, _prison: &Prison, _steps: &impl Counter) -> Shortcut<Option<Plan>> {
        Err(NoShortcut)
    }

    /// A shortcut to [`Driver::route`](crate::Driver::route).
    fn route(&mut self, _route: RouteQuery, _steps: &impl Counter) -> Shortcut<Option<Walk>> {
        Err(NoShortcut)
    }

    /// Tells a solver with vector code to use these instructions, and not the widest.
    fn set_vectors(&mut self, _vectors: Vectors) {}

    /// To which other solver this one gave the last question, if it does such a thing.
    fn choice(&self) -> Option<Choice> {
        None
    }
}

/// The answer of a shortcut, if the solver has one for this question.
pub type Shortcut<T> = Result<T, NoShortcut>;

/// In place of an answer: the driver must build it on [`Solver::search`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoShortcut;
