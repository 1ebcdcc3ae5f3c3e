//! Decides whether a solver can be timed on a workload, within the time and the memory of the run.

use std::time::Duration;

use anyhow::Result;
use jailbreak::{Algorithm, Field};
use jailbreak_core::Hazard;

use crate::check::{Checker, baseline};
use crate::clock::{Clock, Usage};
use crate::count::{Overrun, Work, count, steps};
use crate::job::Job;
use crate::results::{Entry, Skip};
use crate::rounds::Runner;
use crate::search::Search;
use crate::statistics::rounded;
use crate::task::Task;
use crate::words::{bytes, duration};
use crate::workload::{Workload, searches_in};

/// On a larger map, a solver of quadratic time could run for minutes.
const QUADRATIC_CELLS: usize = 1 << 17;
/// A search cannot be interrupted. So where a task covers more cells, a miniature is tried first.
const LARGE_CELLS: usize = 1 << 18;
const MINIATURE_SIDE: usize = 160;
/// No solver's step is quicker, so a budget of steps can stand for one of time.
const QUICKEST_STEP: Duration = Duration::from_nanos(3);
/// What a solver with [`Hazard::Memory`] may store for each step.
const BYTES_FOR_STEP: u64 = 100;

/// Whether `algorithm` is left out on maps of `cells` cells without being tried.
pub fn is_hopeless(algorithm: Algorithm, cells: usize) -> bool {
    algorithm.hazard() == Some(Hazard::Time) && cells > QUADRATIC_CELLS
}

/// A contender that was tried.
#[derive(Debug)]
pub(crate) struct Entrant<'a> {
    pub(crate) entry: Entry,
    /// Nothing if it is skipped.
    pub(crate) runner: Option<Runner<'a>>,
    pub(crate) search: Option<Search>,
}

/// What one solver may take on one workload.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The whole run.
    pub(crate) run: Duration,
    pub(crate) turn: Duration,
    pub(crate) bytes: u64,
    /// Whether its work is wanted even if it is too slow to time.
    pub(crate) must_count: bool,
}

impl Limits {
    /// The longest pass that is of any use.
    fn pass(self) -> Duration {
        if self.must_count { self.run.max(self.turn) } else { self.turn }
    }

    /// Counting is slower than the work that it counts.
    fn counting(self) -> Duration {
        self.pass() * 4
    }
}

fn too_slow_for(run: Duration, what: &str, time: Duration) -> String {
    let [time, run] = [time, run].map(|time| duration(time.as_nanos() as f64));
    format!("{what} about {time}, which is too slow for a run of {run}")
}

/// The reason for a turn of `turn`, which holds `maps` maps.
pub(crate) fn too_slow(turn: Duration, maps: usize, run: Duration) -> Skip {
    let trial_ns = rounded(turn.as_nanos() as f64 / maps as f64, 1).max(0.1);
    Skip { reason: too_slow_for(run, "one turn takes", turn), trial_ns: Some(trial_ns) }
}

/// Tries solvers on one workload.
pub(crate) struct Trial<'a> {
    workload: &'a Workload,
    checker: Checker<'a>,
    miniature: Option<Task>,
}

impl<'a> Trial<'a> {
    pub(crate) fn new(workload: &'a Workload) -> Self {
        let (job, largest) = (workload.subject.job, workload.largest_task());
        let is_large = largest.grid().area() * searches_in(job) > LARGE_CELLS;
        let miniature = is_large.then(|| largest.miniature(job, MINIATURE_SIDE)).flatten();
        Self { workload, checker: Checker::new(workload), miniature }
    }

    /// Checks a solver and counts its work, or finds a reason to skip it. A wrong one is an error.
    pub(crate) fn admit(&mut self, algorithm: Algorithm, limits: Limits) -> Result<Entrant<'a>> {
        let (runner, work) = match self.rule_out(algorithm, limits) {
            Err(reason) => (Err(Skip { reason, trial_ns: None }), None),
            Ok(work) => {
                let runner = self.check(algorithm, limits)?;
                let is_wanted = runner.is_ok() || limits.must_count;
                let count = || count(self.workload, algorithm, u64::MAX, limits.counting()).ok();
                (runner, work.or_else(|| is_wanted.then(count)?))
            }
        };
        let mut entry = match &runner {
            Ok(_) => Entry::timed(algorithm.name(), Vec::new()),
            Err(skip) => Entry::skipped(algorithm.name(), skip.clone()),
        };
        entry.steps_per_cell = work.as_ref().map(|work| work.steps_per_cell);
        Ok(Entrant { entry, runner: runner.ok(), search: work.map(|work| work.search) })
    }

    /// Fails with the reason if running the solver freely could break the run. One with a hazard is
    /// counted here under a budget of steps, which shows that it is safe.
    fn rule_out(&self, algorithm: Algorithm, limits: Limits) -> Result<Option<Work>, String> {
        let (subject, hazard) = (&self.workload.subject, algorithm.hazard());
        if is_hopeless(algorithm, subject.area()) {
            return Err(format!(
                "its time can grow with the square of the cells, \
                 so it is not tried on more than {QUADRATIC_CELLS} of them"
            ));
        }
        let too_large =
            || format!("it would not fit in memory, of which {} are left", bytes(limits.bytes));
        let spare = limits.bytes.checked_sub(self.bytes_of_any_solver()).ok_or_else(too_large)?;
        let most_steps = match hazard {
            None => u64::MAX,
            Some(Hazard::Time) => limits.pass().div_duration_f64(QUICKEST_STEP) as u64,
            // A join stores one graph, and searches it many times.
            Some(Hazard::Memory) => spare / BYTES_FOR_STEP * searches_in(subject.job) as u64,
        };

        if let Some(miniature) = &self.miniature {
            let scale = subject.area() as f64 / miniature.grid().area() as f64;
            let stores_steps = hazard == Some(Hazard::Memory);
            if stores_steps && steps(miniature, algorithm) as f64 * scale > most_steps as f64 {
                return Err(too_large());
            }
            let [turn, checking] = [algorithm, baseline()].map(|it| self.forecast(miniature, it));
            if turn > limits.pass() {
                return Err(too_slow_for(limits.run, "one turn would take", turn));
            }
            if checking > limits.pass().max(limits.run / 2) {
                return Err(too_slow_for(limits.run, "checking it would take", checking));
            }
        }

        let Some(hazard) = hazard else { return Ok(None) };
        let run = duration(limits.run.as_nanos() as f64);
        count(self.workload, algorithm, most_steps, limits.counting()).map(Some).map_err(
            |overrun| match (overrun, hazard) {
                (Overrun::Steps, Hazard::Memory) => too_large(),
                _ => format!("it takes too many steps for a run of {run}"),
            },
        )
    }

    /// A bound on what one more solver needs: its labels, those of its check, and its trace.
    fn bytes_of_any_solver(&self) -> u64 {
        let for_cell = match self.workload.subject.job {
            Job::Join => 120,
            Job::Jailbreak => 32,
            _ => 20,
        };
        for_cell * self.workload.subject.area() as u64
    }

    /// The time of a pass, if it grows with the cells.
    fn forecast(&self, miniature: &Task, algorithm: Algorithm) -> Duration {
        let (mut solver, mut field) = (algorithm.solver(), Field::default());
        let mut time = || Clock::for_one_thread().time(|| miniature.run(&mut solver, &mut field)).1;
        let scale = self.workload.subject.cells as f64 / miniature.grid().area() as f64;
        time().min(time()).mul_f64(scale)
    }

    /// The checked solver, ready for its turns, or the reason why they would be too long.
    fn check(&mut self, algorithm: Algorithm, limits: Limits) -> Result<Result<Runner<'a>, Skip>> {
        let passes = self.workload.passes_in_sample() as u32;
        let limit = limits.turn / passes;
        let (mut solver, mut field) = (algorithm.solver(), Field::default());
        let mut check = || self.checker.check(algorithm.name(), (&mut solver, &mut field), limit);
        let usage = Usage::start();
        let mut pass = check()?;
        // A first pass is cold, and anything may have disturbed it.
        if pass > limit {
            pass = check()?;
        }
        if pass > limit {
            let maps = self.workload.subject.maps * passes as usize;
            return Ok(Err(too_slow(pass * passes, maps, limits.run)));
        }
        let mut runner = self.workload.runner(solver, field);
        runner.pass_time = pass;
        // A solver may use threads, whose work this thread's clock would miss.
        let has_helpers = usage.had_helpers();
        Ok(Ok(if has_helpers { runner.on_wall_clock() } else { runner }))
    }
}
