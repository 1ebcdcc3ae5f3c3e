//! Cheapest paths on grids where a cell costs 0 or 1: Jailbreak (BOJ 9376) and Algospot (BOJ 1261).
//!
//! Read cases with [`parse`] or a [`Reader`], or build a [`Grid`] and make a [`Prison`] or a
//! [`Maze`] of it. Then call [`solve`] or [`solve_batch`], or take a [`Solver`] from one of the
//! [`ALGORITHMS`] for distance fields and plans.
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

mod auto;
mod maps;
mod stream;
mod transpose;

/// What this workspace's commands share. Like every hidden item, it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use jailbreak_core::internal::{Entry, Meter, Rules, Vectors, counted, printable};
    pub use jailbreak_format::{case_text, read_answers};

    pub use crate::stream::run_in_order;
}

pub use jailbreak_core::{
    Algorithm, Case, Cell, Field, Grid, MapError, Maze, Place, Plan, Point, Prison, Problem,
    Scratch, Solver, UnknownProblem,
};
pub use maps::*;
use rayon::prelude::*;

/// Every algorithm. The commands, the cross-checks and the benchmarks all read this list.
///
/// See [`Algorithm`] for an example. Later releases may add to it.
pub const ALGORITHMS: &[Algorithm] = &[
    DEFAULT,
    jailbreak_bitset::ALGORITHM,
    jailbreak_regions::ALGORITHM,
    jailbreak_corridors::ALGORITHM,
    jailbreak_deque::ALGORITHM,
    jailbreak_dijkstra::ALGORITHM,
    jailbreak_relax::ALGORITHM,
];

/// The fastest choice overall: `auto`, which picks a method from counts of each map.
///
/// ```
/// assert_eq!(jailbreak::DEFAULT.name(), "auto");
/// ```
pub const DEFAULT: Algorithm = auto::ALGORITHM;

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
/// For many cases, keep a [`Solver`] or use [`solve_batch`]: both reuse their memory.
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
