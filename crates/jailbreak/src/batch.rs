//! Many routes on one shared map, on every core.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use jailbreak_core::unstable::{BUDGET_GIB, Walk, share_out};

use crate::searcher::Searcher;
use crate::{FindError, Finder, Grid, Options, Point, Route};

/// About the most memory that a route takes for each cell of the map, with any solver.
const BYTES_PER_CELL: u64 = 16;

/// A route with a door cost and a limit is refused beyond this.
const MOST_BYTES: u64 = (BUDGET_GIB as u64) << 30;

/// Many routes that are about to be found. [`Finder::batch`] makes one, and has an example.
#[must_use = "nothing is searched before `routes` or `measure`"]
pub struct Batch<'a> {
    finder: &'a mut Finder,
    pairs: &'a [[Point; 2]],
    threads: Option<NonZeroUsize>,
    watch: Box<dyn FnMut(usize) -> ControlFlow<()> + 'a>,
}

impl Finder {
    /// Prepares a route from the first cell of each pair to the second, on every core.
    ///
    /// The threads share the map. Each needs memory for a search, so there are fewer where memory
    /// is short. The finder keeps what they have loaded for its next batch.
    ///
    /// ```
    /// use jailbreak::{Finder, Options};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid(".#.*.\n")?);
    /// let pairs = [[(0, 0), (0, 2)], [(0, 0), (0, 4)]];
    /// assert_eq!(finder.batch(&pairs).measure(Options::new())?, [Some((1, 2)), None]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn batch<'a>(&'a mut self, pairs: &'a [[Point; 2]]) -> Batch<'a> {
        Batch { finder: self, pairs, threads: None, watch: Box::new(|_| ControlFlow::Continue(())) }
    }
}

impl<'a> Batch<'a> {
    /// Uses at most so many threads, and not one for each core.
    pub fn threads(self, threads: impl Into<Option<NonZeroUsize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Has `watch` told often, on the calling thread, about how many routes are done.
    ///
    /// If it breaks, the batch ends with [`FindError::Cancelled`].
    pub fn watch(self, watch: impl FnMut(usize) -> ControlFlow<()> + 'a) -> Self {
        Self { watch: Box::new(watch), ..self }
    }

    /// What [`Finder::route`] gives for each pair, in order.
    pub fn routes(self, options: Options) -> Result<Vec<Option<Route>>, FindError> {
        self.run(options, true, |walk| walk.route)
    }

    /// What [`Finder::measure`] gives for each pair, in order.
    pub fn measure(self, options: Options) -> Result<Vec<Option<(u32, u32)>>, FindError> {
        self.run(options, false, |walk| Some((walk.doors, walk.steps)))
    }

    fn run<T: Send>(
        self,
        options: Options,
        wants_cells: bool,
        answer: fn(Walk) -> Option<T>,
    ) -> Result<Vec<Option<T>>, FindError> {
        let Self { finder, pairs, threads, mut watch } = self;
        finder.check(pairs.iter().flatten().copied())?;
        let Finder { grid, algorithm, searchers } = finder;
        let loaded = searchers.len();
        let most_workers = || {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let wanted = threads.map_or(cores, usize::from).min(cores);
            if wanted <= loaded {
                return wanted;
            }
            let bytes_left = jailbreak_memory::bytes_left().unwrap_or(u64::MAX);
            workers_that_fit(bytes_left, grid, options).clamp(loaded, wanted)
        };
        let work = |searcher: &mut Searcher, &[from, to]: &[Point; 2]| {
            let walk = searcher.walk(grid, &from.into(), &to.into(), options, wants_cells)?;
            Ok(walk.and_then(answer))
        };
        share_out(searchers, most_workers, || Searcher::new(*algorithm), pairs, &mut watch, work)
    }
}

/// The workers so far count in full, since their longest route may be yet to come.
fn workers_that_fit(bytes_left: u64, grid: &Grid, options: Options) -> usize {
    // Under a limit, a way with a door cost may enter a cell once for each number of doors.
    let visits = options.door_cost.and(options.limit).map_or(1, |limit| u64::from(limit) + 2);
    let bytes_each = (grid.area() as u64 * BYTES_PER_CELL).saturating_mul(visits).min(MOST_BYTES);
    (bytes_left / bytes_each).try_into().unwrap_or(usize::MAX)
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Batch of {} routes on {:?}", self.pairs.len(), self.finder)
    }
}
