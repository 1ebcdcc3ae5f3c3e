//! Joins any number of places, by the means that suits their number.
//!
//! The exact search takes a few places at once, but each one more can make it three times as slow.
//! Branch and bound takes any number, but may end with a gap. So between the two, that gets a short
//! try if the map shrinks to a smaller graph, and the exact search finishes what it leaves open.

use std::time::Instant;

use jailbreak_core::{Driver, FindError, Grid, Mask, Places};

use crate::effort::{Effort, Stopped};
use crate::graph::MAX_NODES;
use crate::graph::window::count_nodes;
use crate::improve::tiles;
use crate::task::Task;
use crate::{JoinOptions, Tree, branch_and_bound, exact, first_tree};

/// Up to so many places, the exact search is done before the other has a first bound.
const ALWAYS_EXACT: usize = 8;

/// Few doors that connect all of `places`, with a proven bound, or `None` if no doors do.
///
/// This is `jailbreak::Finder::join` without its checks. The exact search runs `solver`.
///
/// # Panics
///
/// If a mask of `places` has another shape than `grid`.
pub fn join(
    solver: &mut Driver,
    grid: &Grid,
    places: &Places,
    options: JoinOptions,
) -> Result<Option<Tree>, FindError> {
    let JoinOptions { time_limit, quick, watch } = options;
    let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let Some(task) = Task::new(grid, places) else { return Ok(None) };
    let mut schedule = Schedule {
        solver,
        grid: &task.grid,
        places: &task.places,
        has_time_limit: time_limit.is_some(),
        deadline,
        effort: Effort::new(watch, task.doors_under_places),
    };
    let doors = if quick { schedule.first_tree() } else { schedule.best_tree() };
    let doors = doors.map_err(|Stopped| FindError::Cancelled)?;
    let bound = (!quick).then_some(schedule.effort.bound);
    Ok(doors.map(|doors| task.tree(&doors, bound)))
}

/// One join under way.
struct Schedule<'a, 'w> {
    solver: &'a mut Driver,
    grid: &'a Grid,
    places: &'a Mask,
    has_time_limit: bool,
    deadline: Option<Instant>,
    effort: Effort<'w>,
}

impl Schedule<'_, '_> {
    fn best_tree(&mut self) -> Result<Option<Mask>, Stopped> {
        let places = self.places.count();
        let has_few_places = places <= exact::MAX_PLACES;
        let shrinks = count_nodes(self.grid) <= self.grid.area() / 4 * 3;
        let exact_comes_first = places <= ALWAYS_EXACT || (has_few_places && !shrinks);
        if exact_comes_first && let Ok(best) = self.exact() {
            return Ok(best);
        }
        let Some(mut doors) = self.first_tree()? else { return Ok(None) };
        if has_few_places && !exact_comes_first {
            self.improve(&mut doors, exact_work(self.grid, places).min(usual_work(self.grid)));
            if !self.effort.is_proven()
                && let Ok(best) = self.exact()
            {
                return Ok(best);
            }
        }
        let work = if self.has_time_limit { u64::MAX } else { usual_work(self.grid) };
        self.improve(&mut doors, work);
        Ok(Some(doors))
    }

    /// It fails only if it is cancelled.
    fn first_tree(&mut self) -> Result<Option<Mask>, Stopped> {
        self.begin(None, u64::MAX)?;
        let doors = first_tree::dig(self.grid, self.places, &mut self.effort)?;
        self.effort.doors = doors.as_ref().map_or(u32::MAX, |doors| doors.count() as u32);
        Ok(doors)
    }

    fn exact(&mut self) -> Result<Option<Mask>, Stopped> {
        self.begin(self.deadline, u64::MAX)?;
        let Self { solver, grid, places, effort, .. } = self;
        let doors = exact::fewest_doors(solver, grid, places, exact::MAX_BYTES, effort)?;
        effort.raise_bound(doors.as_ref().map_or(0, Mask::count) as u32);
        Ok(doors)
    }

    fn improve(&mut self, doors: &mut Mask, work: u64) {
        if self.effort.is_proven() || self.begin(self.deadline, work).is_err() {
            return;
        }
        let Self { grid, places, effort, .. } = self;
        // Stopped or not, the doors and the bound are the best so far.
        let (Ok(()) | Err(Stopped)) = if count_nodes(grid) <= MAX_NODES {
            branch_and_bound::search(grid, places, doors, effort)
        } else {
            tiles::search(grid, places, doors, tiles::SIDES, effort)
        };
    }

    /// Sets the limits of the next stage.
    fn begin(&mut self, deadline: Option<Instant>, work: u64) -> Result<(), Stopped> {
        self.effort.groups = None;
        self.effort.deadline = deadline;
        self.effort.limit_work(work);
        self.effort.ask()
    }
}

/// The work that a search of `grid` gets if nobody sets a time. That is a few seconds' worth, and on
/// a large map enough for a first bound.
fn usual_work(grid: &Grid) -> u64 {
    let nodes = count_nodes(grid);
    let for_size = if nodes <= MAX_NODES { 120 * nodes as u64 } else { 56 * grid.area() as u64 };
    400_000_000 + for_size
}

/// About as many steps as the exact search takes where it prunes well. It then searches few sets of
/// places, but still looks at every way to split each.
fn exact_work(grid: &Grid, places: usize) -> u64 {
    grid.area() as u64 * (places * places) as u64 / 2 + 3u64.pow(places as u32) / 4
}
