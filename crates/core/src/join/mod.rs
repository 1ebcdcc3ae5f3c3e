//! The fewest doors that connect any number of places: a node-weighted Steiner tree.
//!
//! Jailbreak is the case of three places, one of which is the outside. [`exact`] finds a best tree
//! in time exponential in the places, and [`quick`] finds a good one for any number of them.

mod exact;
mod quick;
mod table;

use crate::mask::doors_among;
use crate::searcher::Searcher;
use crate::walks::Walks;
use crate::{Cell, Grid, Place, Point};

/// The most separate places that an exact join takes.
const MAX_PLACES: usize = 16;
/// The most memory that an exact join may use.
const BUDGET_GIB: u64 = 2;

/// Doors that connect some places, once they are open.
///
/// ```
/// use jailbreak::Place;
///
/// let case = &jailbreak::parse("3 3\n$#$\n*#*\n*.*\n")?[0];
/// let places = [(0, 0), (0, 2), (2, 1)].map(Place::At);
/// let tree = jailbreak::join(case.grid(), &places)?.expect("there is a way");
/// assert_eq!((tree.cost(), tree.doors()), (2, &[(0, 1), (1, 1)][..]));
/// assert!(tree.is_exact());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    walks: Walks,
    exact: bool,
}

impl Tree {
    /// The number of doors to open.
    pub fn cost(&self) -> u32 {
        self.doors().len() as u32
    }

    /// The doors to open, in reading order. A door under a place is among them.
    pub fn doors(&self) -> &[Point] {
        &self.walks.doors
    }

    /// Whether it is proven that no fewer doors will do.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// Cell by cell, a walk from each place to an earlier walk, or to the border if the outside is
    /// a place. They are worked out on the first call, in time linear in the map.
    pub fn ways(&self) -> impl Iterator<Item = &[Point]> {
        self.walks.branches().iter().map(Vec::as_slice)
    }
}

/// Why a best tree is out of reach. `join_quick` still finds a good one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// There are more than 16 separate places. Those that floor alone connects count once.
    #[error(
        "there are more than {MAX_PLACES} separate places, which is too many for an exact join"
    )]
    TooManyPlaces,
    /// The search would need more than 2 GiB.
    #[error("an exact join of these places needs more than {BUDGET_GIB} GiB of memory")]
    TooMuchMemory,
}

pub(crate) fn exact(
    solver: &mut dyn Searcher,
    grid: &Grid,
    places: &[Place],
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Option<Tree>, JoinError> {
    let Some(task) = Task::new(grid, places) else { return Ok(None) };
    let doors = exact::doors(solver, &task.grid, &task.places, BUDGET_GIB << 30, progress)?;
    Ok(doors.map(|doors| task.tree(&doors, true)))
}

/// The tree of `jailbreak::join_quick`, which needs no solver.
pub fn quick(grid: &Grid, places: &[Place]) -> Option<Tree> {
    let task = Task::new(grid, places)?;
    let doors = quick::doors(&task.grid, &task.places)?;
    let mut tree = task.tree(&doors, false);
    // Doors that opened late can make an earlier one needless. No walk passes such a door.
    tree.walks.doors = doors_among(grid, &tree.walks.branches().concat());
    Some(tree)
}

/// The question in its plainest form, in which every place is one floor cell.
struct Task<'a> {
    original: &'a Grid,
    /// The user's places other than the outside.
    cells: Vec<Point>,
    outside: bool,
    /// The doors under places are open here. A ring of floor stands for the outside.
    grid: Grid,
    places: Vec<Point>,
}

impl<'a> Task<'a> {
    /// There is none if a place is a wall or lies off the map.
    fn new(original: &'a Grid, places: &[Place]) -> Option<Self> {
        let outside = places.contains(&Place::Outside);
        let mut cells = Vec::new();
        for &place in places {
            if let Place::At(point) = place {
                cells.push(Some(point).filter(|&point| original.is_open(point))?);
            }
        }
        cells.sort_unstable();
        cells.dedup();
        let (mut grid, ring) = if outside { (original.ringed(), 1) } else { (original.clone(), 0) };
        let mut places: Vec<Point> = outside.then_some((0, 0)).into_iter().collect();
        places.extend(cells.iter().map(|&(row, column)| (row + ring, column + ring)));
        places.iter().try_for_each(|&place| grid.set(place, Cell::Floor)).ok()?;
        Some(Self { original, cells, outside, grid, places })
    }

    fn tree(self, opened: &[Point], exact: bool) -> Tree {
        let ring = usize::from(self.outside);
        let mut doors: Vec<_> =
            opened.iter().map(|&(row, column)| (row - ring, column - ring)).collect();
        doors.extend(&self.cells);
        let first = self.cells.first().filter(|_| !self.outside);
        let root = first.map_or(Place::Outside, |&cell| Place::At(cell));
        let doors = doors_among(self.original, &doors);
        Tree { walks: Walks::new(self.original, doors, self.cells, root), exact }
    }
}
