//! Joins any number of places, by the means that suits their number.
//!
//! The exact search takes a few places at once, but each one more can make it three times as slow.
//! The `steiner` crate takes any number, but may end with a gap. So between the two, that gets a
//! short try if the map shrinks to a smaller graph, and the exact search finishes what it leaves open.

use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use jailbreak_core::unstable::{Draft, GaveUp, Task};
use jailbreak_join::{Status, improve, shrinks, usual_work};

use crate::{Driver, FindError, Finder, Grid, Places, Tree};

/// Up to so many places, the exact search is done before the other has a first bound.
const ALWAYS_EXACT: usize = 8;

/// How long a join may take, and who hears of it meanwhile. See [`Finder::join`] for examples.
#[derive(Default)]
pub struct JoinOptions<'a> {
    time_limit: Option<Duration>,
    quick: bool,
    watch: Option<Box<dyn FnMut(JoinProgress) -> ControlFlow<()> + 'a>>,
}

impl<'a> JoinOptions<'a> {
    /// A search that ends by a count of work, so that the same map always gives the same doors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches until the tree is proven or this time is up. A first tree is finished in any case.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: limit.into(), ..self }
    }

    /// Takes the first tree, which digs again and again to the nearest place, and proves nothing.
    pub fn quick(self, quick: bool) -> Self {
        Self { quick, ..self }
    }

    /// Has `watch` called often while the search runs, on the calling thread.
    ///
    /// If it breaks, it is not called again, and the join ends with the best tree so far. Before there
    /// is one, it ends with [`FindError::Cancelled`].
    pub fn watch(self, watch: impl FnMut(JoinProgress) -> ControlFlow<()> + 'a) -> Self {
        Self { watch: Some(Box::new(watch)), ..self }
    }
}

impl fmt::Debug for JoinOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("JoinOptions");
        fields.field("time_limit", &self.time_limit).field("quick", &self.quick);
        fields.finish_non_exhaustive()
    }
}

/// How far a join has come. See [`Finder::join`] for an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct JoinProgress {
    /// The doors of the best tree so far, once there is one.
    pub cost: Option<u32>,
    /// No tree has fewer doors than this.
    pub bound: u32,
    /// While the exact search runs: how many groups of places it has joined, and out of how many.
    pub groups: Option<(usize, usize)>,
}

impl Finder {
    /// Few doors that connect all of `places`, with a proven bound, or `None` if no doors do.
    ///
    /// A door under a place is charged. Ways leave the map only if the outside is one of the places.
    /// With no time limit, the tree is a best one wherever [`join`](crate::join) would find one. With some
    /// hundred places it mostly still is, and otherwise [`Tree::bound`] tells how far off it can be.
    ///
    /// ```
    /// use jailbreak::{Cell, Finder, JoinOptions, Mask};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid(&".#".repeat(50))?);
    /// let caves = Mask::of(finder.grid(), Cell::Floor);
    /// let tree = finder.join(caves, JoinOptions::new())?.expect("there is no wall");
    /// assert_eq!((tree.bound(), tree.cost(), tree.is_exact()), (49, 49, true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// This search ends as soon as its tree is within a tenth of the best, or after a minute:
    ///
    /// ```
    /// use std::ops::ControlFlow::{Break, Continue};
    /// use std::time::Duration;
    ///
    /// use jailbreak::{Cell, Finder, Grid, JoinOptions, Place, Places};
    ///
    /// let mut finder = Finder::new(Grid::from_fn(100, 100, |_| Cell::Door)?);
    /// let places: Places = (0..300).map(|nth| Place::At((nth * nth % 97, nth * 7 % 100))).collect();
    /// let options = JoinOptions::new().time_limit(Duration::from_secs(60)).watch(|so_far| {
    ///     let is_close = so_far.cost.is_some_and(|cost| 10 * cost <= 11 * so_far.bound);
    ///     if is_close { Break(()) } else { Continue(()) }
    /// });
    /// let tree = finder.join(places, options)?.expect("there is no wall");
    /// assert!(10 * tree.cost() <= 11 * tree.bound());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn join(
        &mut self,
        places: impl Into<Places>,
        options: JoinOptions,
    ) -> Result<Option<Tree>, FindError> {
        let (start, places, quick) = (Instant::now(), places.into(), options.quick);
        places.check(&self.grid)?;
        let Some(task) = Task::new(&self.grid, &places) else { return Ok(None) };
        let progress = JoinProgress { bound: task.doors_under_places, ..JoinProgress::default() };
        let mut run = Run { task: &task, options, start, progress, is_cancelled: false };
        let draft =
            if quick { run.first_tree() } else { run.best_tree(&mut self.searchers[0].solver) };
        let draft = draft.map_err(|GaveUp| FindError::Cancelled)?;
        Ok(draft.map(|Draft { doors, bound }| task.tree(&doors, (!quick).then_some(bound))))
    }
}

/// About as many steps of the `steiner` crate as the exact search takes where it prunes well. It then
/// searches few sets of places, but still looks at every way to split each.
fn exact_work(grid: &Grid, places: usize) -> u64 {
    grid.area() as u64 * (places * places) as u64 / 2 + 3u64.pow(places as u32) / 4
}

/// One join under way.
struct Run<'t, 'o> {
    task: &'t Task<'t>,
    options: JoinOptions<'o>,
    start: Instant,
    progress: JoinProgress,
    is_cancelled: bool,
}

impl Run<'_, '_> {
    fn best_tree(&mut self, solver: &mut Driver) -> Result<Option<Draft>, GaveUp> {
        let (grid, places) = (&self.task.grid, self.task.places.count());
        let has_few_places = self.task.has_few_places();
        let exact_comes_first = places <= ALWAYS_EXACT || (has_few_places && !shrinks(grid));
        if exact_comes_first && let Ok(best) = self.exact(solver) {
            return Ok(best);
        }
        let Some(mut draft) = self.first_tree()? else { return Ok(None) };
        if has_few_places && !exact_comes_first {
            self.improve(&mut draft, exact_work(grid, places).min(usual_work(grid)));
            if draft.bound < draft.doors.count() as u32
                && let Ok(best) = self.exact(solver)
            {
                return Ok(best);
            }
        }
        let work = if self.options.time_limit.is_some() { u64::MAX } else { usual_work(grid) };
        self.improve(&mut draft, work);
        Ok(Some(draft))
    }

    /// It fails only if it is cancelled.
    fn first_tree(&mut self) -> Result<Option<Draft>, GaveUp> {
        self.progress.groups = None;
        self.report()?;
        self.task.quick(&mut || self.report())
    }

    fn exact(&mut self, solver: &mut Driver) -> Result<Option<Draft>, GaveUp> {
        self.report_and_check_time()?;
        self.task.exact(solver, &mut |done, all| {
            self.progress.groups = Some((done, all));
            self.report_and_check_time()
        })
    }

    fn improve(&mut self, draft: &mut Draft, most_work: u64) {
        if self.report_and_check_time().is_err() {
            return;
        }
        let Task { grid, places, doors_under_places, .. } = self.task;
        improve(grid, places, draft, &mut |Status { doors, bound, work }| {
            let (cost, bound) = (Some(doors + doors_under_places), bound + doors_under_places);
            self.progress = JoinProgress { cost, bound, groups: None };
            let goes_on = self.report_and_check_time().is_ok() && work < most_work;
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }

    fn report(&mut self) -> Result<(), GaveUp> {
        if let Some(watch) = self.options.watch.as_mut().filter(|_| !self.is_cancelled) {
            self.is_cancelled = watch(self.progress).is_break();
        }
        if self.is_cancelled { Err(GaveUp) } else { Ok(()) }
    }

    fn report_and_check_time(&mut self) -> Result<(), GaveUp> {
        self.report()?;
        let is_late = self.options.time_limit.is_some_and(|limit| self.start.elapsed() >= limit);
        if is_late { Err(GaveUp) } else { Ok(()) }
    }
}
