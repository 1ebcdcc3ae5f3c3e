//! Cheapest paths on grids where a cell costs 0 or 1: Jailbreak (BOJ 9376) and Algospot (BOJ 1261).
//!
//! Ask a [`Grid`] for a [`route`], a distance [`field`], or the fewest doors that [`join`] some
//! places. Build one from its cells, or read a file with [`read_map`]. A [`Finder`] answers many
//! questions about one map, and has more [`Options`].
//!
//! Where cells have other costs, or a walker may step diagonally, make a [`Terrain`] of [`Costs`].
//!
//! For the two contest problems, read cases with [`parse`] or a [`Reader`], or make a [`Prison`] or
//! a [`Maze`] of a grid. Then call [`solve`] or [`solve_batch`], or take a [`Driver`] from one of
//! the [`ALGORITHMS`] for plans.
//!
//! ```
//! let text = "1
//! 3 7
//! ***#***
//! *$#.#$*
//! *******
//! ";
//! let cases = jailbreak::parse(text)?;
//! assert_eq!(jailbreak::solve(&cases[0]), Some(3));
//! # Ok::<(), jailbreak::ReadError>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/maps.md")]
struct MapsPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/costs.md")]
struct CostsPage;

mod batch;
mod downhill;
mod finder;
mod join;
mod options;
mod searcher;

/// The distance to every cell.
///
/// ```
/// use jailbreak::Place;
///
/// let grid = jailbreak::parse_grid(".#\n*.\n")?;
/// let field = jailbreak::field(&grid, &[Place::At((0, 0))]);
/// assert_eq!((field.get((0, 1)), field.get((1, 0))), (Some(1), None));
/// let rows: Vec<Vec<_>> = field.rows().map(Iterator::collect).collect();
/// assert_eq!(rows, [[Some(0), Some(1)], [None, Some(1)]]);
/// assert_eq!(field.into_vec(), [0, 1, -1, 1]);
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
///
pub use jailbreak_core::Field;
/// The doors and the routes behind an answer.
///
/// ```
/// let case = &jailbreak::parse("3 4\n****\n#$$*\n****\n")?[0];
/// let plan = jailbreak::DEFAULT.solver().plan(case).expect("there is a way out");
/// assert_eq!(plan.doors(), [(1, 0)]);
/// assert_eq!(plan.routes().last(), Some(&[(1, 2), (1, 1), (1, 0)][..]));
/// assert_eq!(plan.meeting(), Some((1, 1)));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
///
pub use jailbreak_core::Plan;
/// A way between two places.
///
/// ```
/// use jailbreak::Place;
///
/// let case = &jailbreak::parse("2 4\n$#.$\n.*#.\n")?[0];
/// let route = jailbreak::route(case.grid(), &[Place::At((1, 0))], &[Place::At((0, 3))]);
/// let route = route.expect("there is a way");
/// assert_eq!((route.cost(), route.steps(), route.doors()), (1, 4, &[(0, 1)][..]));
/// assert_eq!(route.cells(), [(1, 0), (0, 0), (0, 1), (0, 2), (0, 3)]);
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
///
pub use jailbreak_core::Route;
pub use jailbreak_core::{
    Algorithm, Board, Case, Cell, Choice, CostError, Costs, Counter, Driver, FindError, Grid,
    Hazard, MapError, Mask, Maze, Place, PlaceError, Places, Point, Prison, Problem, Query, Reason,
    Solver, UNREACHED, UnknownProblem, Values,
};
pub use jailbreak_format::{
    CostMap, Flags, Georeferencing, Label, Legend, LegendError, Map, ReadError, Reader, open_costs,
    open_map, parse, parse_grid, read_costs, read_map, validate, write,
};
pub use jailbreak_join::{JoinOptions, JoinProgress, Joinable, Tree};
pub use jailbreak_terrain::{
    CostField, CostRoute, Moves, Nearest, Search, SearchProgress, Sources, Step, Terrain,
};
use rayon::prelude::*;

pub use crate::batch::Batch;
pub use crate::downhill::Downhill;
pub use crate::finder::Finder;
pub use crate::options::Options;

/// Every algorithm. The commands, the cross-checks and the benchmarks all read this list.
///
/// Later releases may add to it.
///
/// ```
/// let case = &jailbreak::parse("3 1\n010\n")?[0];
/// for algorithm in jailbreak::ALGORITHMS {
///     assert_eq!(algorithm.solver().solve(case), Some(1), "{}", algorithm.name());
/// }
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub const ALGORITHMS: &[Algorithm] = &[
    DEFAULT,
    jailbreak_bitset::ALGORITHM,
    jailbreak_regions::ALGORITHM,
    jailbreak_corridors::ALGORITHM,
    jailbreak_deque::ALGORITHM,
    jailbreak_dijkstra::ALGORITHM,
    jailbreak_relax::ALGORITHM,
];

/// The fastest choice overall: `auto`, which tries `bitset`, and changes over where that is slow.
///
/// ```
/// assert_eq!(jailbreak::DEFAULT.name(), "auto");
/// ```
pub const DEFAULT: Algorithm = jailbreak_auto::ALGORITHM;

/// The algorithm of that name, if there is one.
///
/// ```
/// let mut solver = jailbreak::algorithm("deque").expect("it is in the list").solver();
/// assert_eq!(solver.solve(&jailbreak::parse("3 1\n010\n")?[0]), Some(1));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn algorithm(name: &str) -> Option<Algorithm> {
    ALGORITHMS.iter().copied().find(|algorithm| algorithm.name() == name)
}

/// The answer to one case by the default solver, or `None` if a prisoner is walled in.
///
/// For many cases, keep a [`Driver`] or use [`solve_batch`]: both reuse their memory.
///
/// ```
/// assert_eq!(jailbreak::solve(&jailbreak::parse("2 2\n01\n10\n")?[0]), Some(1));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn solve(case: &Case) -> Option<u32> {
    DEFAULT.solver().solve(case)
}

/// The answers to `cases`, in order, worked out on the current rayon pool.
///
/// ```
/// let cases = jailbreak::parse("2\n1 2\n$$\n3 3\n*#*\n*$*\n$**\n")?;
/// assert_eq!(jailbreak::solve_batch(&cases, jailbreak::DEFAULT), [Some(0), Some(1)]);
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn solve_batch(cases: &[Case], algorithm: Algorithm) -> Vec<Option<u32>> {
    cases.par_iter().map_init(|| algorithm.solver(), |solver, case| solver.solve(case)).collect()
}

/// A way from any of `sources` to any of `targets` with the fewest doors, and then the fewest steps.
///
/// See [`Driver::route`] for the rules, and [`Route`] for an example.
pub fn route(grid: &Grid, sources: &[Place], targets: &[Place]) -> Option<Route> {
    DEFAULT.solver().route(grid, sources, targets)
}

/// The distance to every cell from the nearest of `sources`, by the default solver.
///
/// See [`Field`] for an example.
pub fn field(grid: &Grid, sources: &[Place]) -> Field {
    DEFAULT.solver().field(grid, sources)
}

/// Few doors that connect any number of `places`, and mostly the fewest. See [`Finder::join`].
///
/// ```
/// use jailbreak::Place;
///
/// let grid = jailbreak::parse_grid(".#.\n*#*\n*.*\n")?;
/// let places = [(0, 0), (0, 2), (2, 1)].map(Place::At);
/// let tree = jailbreak::join(&grid, &places)?.expect("there is a way");
/// assert_eq!((tree.cost(), tree.doors()), (2, &[(0, 1), (1, 1)][..]));
/// assert!(tree.is_exact());
/// assert_eq!((tree.bound(), tree.cells().count()), (2, 5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn join(grid: &Grid, places: &[Place]) -> Result<Option<Tree>, FindError> {
    Finder::new(grid.clone()).join(places, JoinOptions::new())
}

/// Like [`join`], but it only digs again and again to the nearest place, and proves nothing.
///
/// There is no tree if a place is a wall or lies off the map.
///
/// ```
/// use jailbreak::{Cell, Grid, Place};
///
/// let grid = Grid::from_fn(1, 99, |(_, column)| [Cell::Floor, Cell::Door][column % 2])?;
/// let places: Vec<Place> = grid.points().step_by(2).map(Place::At).collect();
/// let tree = jailbreak::join_quick(&grid, &places).expect("there is a way");
/// assert_eq!((tree.cost(), tree.is_exact()), (49, false));
/// # Ok::<(), jailbreak::MapError>(())
/// ```
pub fn join_quick(grid: &Grid, places: &[Place]) -> Option<Tree> {
    Finder::new(grid.clone()).join(places, JoinOptions::new().quick(true)).ok()?
}
