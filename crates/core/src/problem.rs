//! The two problems. Each type checks its rules once, so solvers need not.

use std::fmt;
use std::str::FromStr;

use crate::rules::{self, Rules};
use crate::{Cell, Grid, MapError, Point};

/// Which of the two problems a case belongs to.
///
/// ```
/// # use jailbreak_core as jailbreak;
/// use jailbreak::Problem;
///
/// assert_eq!(Problem::Jailbreak.to_string(), "jailbreak");
/// assert_eq!("algospot".parse(), Ok(Problem::Algospot));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// BOJ 9376: see [`Prison`].
    Jailbreak,
    /// BOJ 1261: see [`Maze`].
    Algospot,
}

impl Problem {
    #[doc(hidden)]
    pub const ALL: [Self; 2] = [Self::Jailbreak, Self::Algospot];

    #[doc(hidden)]
    pub fn rules(self) -> &'static Rules {
        match self {
            Self::Jailbreak => &rules::JAILBREAK,
            Self::Algospot => &rules::ALGOSPOT,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.rules().name)
    }
}

/// A name that is not a [`Problem`]'s.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the problems are jailbreak and algospot")]
#[non_exhaustive]
pub struct UnknownProblem;

impl FromStr for Problem {
    type Err = UnknownProblem;

    fn from_str(name: &str) -> Result<Self, UnknownProblem> {
        let is_named = |problem: &Self| problem.rules().name.eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(is_named).ok_or(UnknownProblem)
    }
}

/// A Jailbreak case: open the fewest doors so that both prisoners can leave the map.
///
/// ```
/// # use jailbreak_core as jailbreak;
/// use jailbreak::{Cell, Grid, Prison};
///
/// let grid = Grid::from_fn(3, 4, |point| match point {
///     (1, 1 | 2) => Cell::Floor,
///     _ => Cell::Door,
/// })?;
/// let prison = Prison::new(grid, [(1, 1), (1, 2)])?;
/// assert_eq!(prison.prisoners(), [(1, 1), (1, 2)]);
/// # Ok::<(), jailbreak::MapError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Prison {
    grid: Grid,
    prisoners: [Point; 2],
}

impl Prison {
    /// Puts the prisoners on two different floor cells of `grid`.
    pub fn new(grid: Grid, mut prisoners: [Point; 2]) -> Result<Self, MapError> {
        for point in prisoners {
            if grid.get(point).ok_or(MapError::OffMap(point))? != Cell::Floor {
                return Err(MapError::NotOnFloor(point));
            }
        }
        if prisoners[0] == prisoners[1] {
            return Err(MapError::SameCell(prisoners[0]));
        }
        prisoners.sort_unstable();
        Ok(Self { grid, prisoners })
    }

    /// The map.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Where the prisoners stand, in reading order.
    pub fn prisoners(&self) -> [Point; 2] {
        self.prisoners
    }
}

/// An Algospot case: break the fewest walls ([`Cell::Door`]) from the top left to the bottom right.
///
/// The start cell is never charged, and the way stays on the map.
///
/// ```
/// # use jailbreak_core as jailbreak;
/// use jailbreak::{Cell, Grid, Maze};
///
/// let grid = Grid::from_fn(2, 3, |(_, column)| if column == 1 { Cell::Door } else { Cell::Floor })?;
/// assert_eq!(Maze::new(grid)?.corners(), [(0, 0), (1, 2)]);
/// # Ok::<(), jailbreak::MapError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Maze {
    grid: Grid,
}

impl Maze {
    /// Takes a grid of floor and doors.
    pub fn new(grid: Grid) -> Result<Self, MapError> {
        let open: usize = grid.words().iter().map(|word| word.open().count_ones() as usize).sum();
        if open < grid.area()
            && let Some(wall) = grid.points().find(|&point| !grid.is_open(point))
        {
            return Err(MapError::SolidWall(wall));
        }
        Ok(Self { grid })
    }

    /// The map.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The start and the goal: the top left and the bottom right cell.
    pub fn corners(&self) -> [Point; 2] {
        [(0, 0), (self.grid.height() - 1, self.grid.width() - 1)]
    }
}

/// A case of either problem.
///
/// ```
/// # use jailbreak_core as jailbreak;
/// use jailbreak::{Case, Cell, Grid, Maze};
///
/// let case = Case::from(Maze::new(Grid::from_fn(1, 3, |_| Cell::Door)?)?);
/// assert_eq!(case.problem(), jailbreak::Problem::Algospot);
/// assert_eq!(case.grid().width(), 3);
/// # Ok::<(), jailbreak::MapError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Case {
    /// A Jailbreak case.
    Jailbreak(Prison),
    /// An Algospot case.
    Algospot(Maze),
}

impl Case {
    /// The problem that this is a case of.
    pub fn problem(&self) -> Problem {
        match self {
            Self::Jailbreak(_) => Problem::Jailbreak,
            Self::Algospot(_) => Problem::Algospot,
        }
    }

    /// The map.
    pub fn grid(&self) -> &Grid {
        match self {
            Self::Jailbreak(prison) => prison.grid(),
            Self::Algospot(maze) => maze.grid(),
        }
    }

    /// The two cells that the case is about: its prisoners, or its start and its goal.
    #[doc(hidden)]
    pub fn ends(&self) -> [Point; 2] {
        match self {
            Self::Jailbreak(prison) => prison.prisoners(),
            Self::Algospot(maze) => maze.corners(),
        }
    }

    /// Where the prisoners stand. A maze has none.
    #[doc(hidden)]
    pub fn prisoners(&self) -> &[Point] {
        match self {
            Self::Jailbreak(prison) => &prison.prisoners,
            Self::Algospot(_) => &[],
        }
    }

    /// The inverse of [`ends`](Self::ends). A maze has no choice of them.
    #[doc(hidden)]
    pub fn assemble(problem: Problem, grid: Grid, ends: [Point; 2]) -> Result<Self, MapError> {
        Ok(match problem {
            Problem::Jailbreak => Prison::new(grid, ends)?.into(),
            Problem::Algospot => Maze::new(grid)?.into(),
        })
    }
}

impl From<Prison> for Case {
    fn from(prison: Prison) -> Self {
        Self::Jailbreak(prison)
    }
}

impl From<Maze> for Case {
    fn from(maze: Maze) -> Self {
        Self::Algospot(maze)
    }
}
