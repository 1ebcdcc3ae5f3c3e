//! The trait that every algorithm implements.

use crate::reduction::{self, plan};
use crate::{Case, Field, Grid, Maze, Place, Plan, Prison};

/// Memory that the provided methods of a [`Solver`] keep between cases. Start with its default.
///
/// ```
/// use jailbreak::{Field, Grid, Place, Scratch, Solver};
///
/// /// Labels whole fields whatever the targets, which is allowed.
/// struct Unpruned(Box<dyn Solver>, Scratch);
///
/// impl Solver for Unpruned {
///     fn search(&mut self, grid: &Grid, source: Place, _: &[Place], field: &mut Field) {
///         self.0.search(grid, source, &[], field);
///     }
///
///     fn scratch(&mut self) -> &mut Scratch {
///         &mut self.1
///     }
/// }
///
/// let mut solver = Unpruned(jailbreak::DEFAULT.solver(), Scratch::default());
/// assert_eq!(solver.solve(&jailbreak::parse("3 1\n010\n")?[0]), Some(1));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
#[derive(Debug, Default)]
pub struct Scratch {
    fields: [Field; 3],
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
        with_fields(self, |solver, fields| reduction::fields::jailbreak(solver, prison, fields))
    }

    /// The fewest walls to break. Since every wall of a maze breaks, there is always a way.
    fn algospot(&mut self, maze: &Maze) -> u32 {
        let [start, goal] = maze.corners();
        with_fields(self, |solver, [field, ..]| {
            solver.search(maze.grid(), Place::At(start), &[Place::At(goal)], field);
            field.get(goal).expect("a search labels its nearest target")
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
    ///
    /// Beyond the solver's own searches, this takes time linear in the map.
    fn plan(&mut self, case: &Case) -> Option<Plan> {
        with_fields(self, |solver, fields| plan::derive(solver, case, fields))
    }
}

/// Moves the fields out of the solver for a while, so that it can search into them.
fn with_fields<S: Solver + ?Sized, T>(
    solver: &mut S,
    job: impl FnOnce(&mut S, &mut [Field; 3]) -> T,
) -> T {
    let mut scratch = std::mem::take(solver.scratch());
    let result = job(solver, &mut scratch.fields);
    *solver.scratch() = scratch;
    result
}
