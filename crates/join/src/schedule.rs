//! Decides what runs when, by the number of places, the size of the map and the time allowed.
//!
//! ```text
//! few places:    exact search
//! a dozen:       first tree -> a short try to close the gap -> exact search
//! many places:   first tree -> close the gap
//! ```
//!
//! The exact search has nothing to show until it ends. So under a time limit it starts only where
//! it is likely to end in time, and only after a good tree and bound unless that is all but sure.

use std::time::{Duration, Instant};

use fastrand::Rng;
use jailbreak_core::{Driver, FindError, Grid, Mask, Places};

use crate::bound::ascent;
use crate::effort::{Effort, Stopped};
use crate::graph::window::count_nodes;
use crate::graph::{MANY_NODES, MAX_NODES};
use crate::improve::tiles;
use crate::task::Task;
use crate::{JoinOptions, Tree, branch_and_bound, exact, first_tree};

/// Up to so many places, the exact search is done before a graph would give its first bound.
const FEW_PLACES: usize = 8;
/// Up to so many, it is done before a first tree would be.
const VERY_FEW_PLACES: usize = 4;
/// About the time of one step of work.
const STEP: Duration = Duration::from_nanos(6);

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
        allowed_work: time_limit.map(|limit| limit.div_duration_f64(STEP) as u64),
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
    /// About as many steps as fit the time limit.
    allowed_work: Option<u64>,
    deadline: Option<Instant>,
    effort: Effort<'w>,
}

impl Schedule<'_, '_> {
    fn best_tree(&mut self) -> Result<Option<Mask>, Stopped> {
        let places = self.places.count();
        let exact_work = exact_work(self.grid, places);
        let fits = |times: u64| {
            exact_work.is_some_and(|work| self.allowed_work.is_none_or(|all| times * work <= all))
        };
        let exact_comes_first = places <= VERY_FEW_PLACES || places <= FEW_PLACES && fits(2);
        let work_before_exact = match self.allowed_work {
            _ if exact_comes_first || !fits(2) => None,
            Some(allowed) if !fits(16) => Some(allowed / 3),
            _ => exact_work.map(|work| work_for_a_try(self.grid, work)),
        };

        if exact_comes_first && let Ok(best) = self.exact() {
            return Ok(best);
        }
        let Some(mut doors) = self.first_tree()? else { return Ok(None) };
        if let Some(work) = work_before_exact {
            self.close_gap(&mut doors, work);
            if !self.effort.is_proven()
                && let Ok(best) = self.exact()
            {
                return Ok(best);
            }
        }
        let work = if self.allowed_work.is_some() { u64::MAX } else { usual_work(self.grid) };
        self.close_gap(&mut doors, work);
        self.ensure_first_bound();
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

    fn close_gap(&mut self, doors: &mut Mask, work: u64) {
        if !self.effort.is_proven() && self.begin(self.deadline, work).is_ok() {
            // Stopped or not, the doors and the bound are the best so far.
            let (Ok(()) | Err(Stopped)) =
                close_gap(self.grid, self.places, doors, &mut self.effort);
        }
    }

    fn ensure_first_bound(&mut self) {
        if !self.effort.has_first_bound() && self.begin(None, u64::MAX).is_ok() {
            let Self { grid, places, effort, .. } = self;
            effort.deadline = self.deadline;
            let (Ok(()) | Err(Stopped)) =
                bound_on_map(grid, places, &mut Rng::with_seed(0), effort);
        }
    }

    /// Sets the limits of the next stage.
    fn begin(&mut self, deadline: Option<Instant>, work: u64) -> Result<(), Stopped> {
        self.effort.groups = None;
        self.effort.deadline = deadline;
        self.effort.limit_work(work);
        self.effort.ask()
    }
}

/// Improves the doors and the bound until they meet, or `effort` ends.
fn close_gap(
    grid: &Grid,
    places: &Mask,
    doors: &mut Mask,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    let nodes = count_nodes(grid);
    let mut rng = Rng::with_seed(0);
    for side in tiles::SIDES.into_iter().cycle() {
        // A good bound does not wait for a large graph to be made.
        if nodes > MANY_NODES && !effort.is_proven() {
            bound_on_map(grid, places, &mut rng, effort)?;
        }
        if effort.is_proven() {
            break;
        }
        if nodes <= MAX_NODES {
            return branch_and_bound::search(grid, places, doors, effort);
        }
        tiles::improve(grid, places, doors, side, &mut rng, effort)?;
    }
    Ok(())
}

/// Like the first tree, a first bound is finished whatever the time.
fn bound_on_map(
    grid: &Grid,
    places: &Mask,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    effort.wants_first_bound = true;
    let ended = ascent::on_map::ascend(grid, places, rng, effort);
    effort.wants_first_bound = false;
    ended
}

/// The work that a search of `grid` gets if nobody sets a time. That is a few seconds' worth, and on
/// a large map enough for a first bound.
fn usual_work(grid: &Grid) -> u64 {
    let nodes = count_nodes(grid);
    let for_size = if nodes <= MAX_NODES { 120 * nodes as u64 } else { 56 * grid.area() as u64 };
    400_000_000 + for_size
}

/// About as many steps as the exact search takes, if it takes so many `places` at all. It searches
/// the map for only a few sets of them, but looks at every way to split each set.
fn exact_work(grid: &Grid, places: usize) -> Option<u64> {
    let pairs = (places * places.saturating_sub(1) / 2) as u64;
    (places <= exact::MAX_PLACES).then(|| grid.area() as u64 * pairs + 3_u64.pow(places as u32) / 2)
}

/// The work that branch and bound gets before the exact search. It is mostly the faster one where
/// the map shrinks to a smaller graph, or where the exact search has many sets for few cells.
fn work_for_a_try(grid: &Grid, exact_work: u64) -> u64 {
    let shrinks = count_nodes(grid) <= grid.area() / 4 * 3;
    let is_small = exact_work > 1000 * grid.area() as u64;
    if shrinks || is_small { (3 * exact_work).min(usual_work(grid)) } else { 0 }
}
