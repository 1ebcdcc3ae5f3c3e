//! Tries the solvers on a workload: checks them, counts their work, or finds a reason to skip them.

use std::time::Duration;

use anyhow::Result;
use jailbreak::{Algorithm, Field};
use jailbreak_core::Hazard;
use jailbreak_core::unstable::Meter;

use crate::budget::Budget;
use crate::check::{Checker, baseline};
use crate::clock::{Clock, Usage};
use crate::count::{Limits, Overrun, Work, count};
use crate::job::Job;
use crate::results::Skip;
use crate::rounds::Runner;
use crate::statistics::rounded;
use crate::task::Task;
use crate::words::{bytes, duration};
use crate::workload::{Workload, searches_in};

/// On a larger map, a solver of quadratic time could run for minutes.
const QUADRATIC_CELLS: usize = 1 << 17;
/// A search cannot be interrupted, so its time is forecast on a part of the map with this side.
const PROBE_SIDE: usize = 160;
/// A solver of quadratic time is stopped on that part after so many steps for a cell and a search.
const PROBE_STEPS: u64 = 32;
/// No solver's step is quicker, so a budget of steps can stand for one of time.
const QUICKEST_STEP: Duration = Duration::from_nanos(3);
/// What a solver with [`Hazard::Memory`] may store for each step.
const BYTES_FOR_STEP: u64 = 100;
/// On a smaller map, no solver needs enough memory to ask the system first.
const HARMLESS_CELLS: usize = 1 << 16;
/// A traced count takes about so many turns, and then this long for each cell.
const TURNS_OF_COUNT: u32 = 3;
const TIME_FOR_TRACED_CELL: Duration = Duration::from_nanos(8);

/// Whether `algorithm` is left out on maps of `cells` cells, however long the run.
pub fn is_never_tried(algorithm: Algorithm, cells: usize) -> bool {
    algorithm.hazard() == Some(Hazard::Time) && cells > QUADRATIC_CELLS
}

/// What a solver is likely to need on a workload.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Forecast {
    pub(crate) turn: Duration,
    steps_on_largest_map: u64,
}

/// A solver that is right, and ready for its turns.
pub(crate) struct Admitted<'a> {
    pub(crate) runner: Runner<'a>,
    pub(crate) work: Work,
}

/// The trials on one workload.
pub(crate) struct Trial<'a> {
    workload: &'a Workload,
    checker: Checker<'a>,
    /// The largest task, or the same job on a part of its map.
    probe: Option<Task>,
    baseline_turn: Duration,
}

impl<'a> Trial<'a> {
    pub(crate) fn new(workload: &'a Workload) -> Result<Self> {
        let largest = workload.largest_task();
        let probe = match largest.grid().area() > PROBE_SIDE * PROBE_SIDE {
            true => largest.cropped(workload.info.job, PROBE_SIDE),
            false => Some(largest.clone()),
        };
        let checker = Checker::new(workload);
        let trial = Self { workload, checker, probe, baseline_turn: Duration::ZERO };
        Ok(Self { baseline_turn: trial.forecast(baseline())?.turn, ..trial })
    }

    /// Times the probe, and takes it that time and steps grow with the cells.
    pub(crate) fn forecast(&self, algorithm: Algorithm) -> Result<Forecast> {
        let (workload, info) = (self.workload, &self.workload.info);
        let Some(probe) = self.probe.as_ref().filter(|_| !is_never_tried(algorithm, info.area()))
        else {
            return Ok(Forecast::default());
        };
        let probe_cells = probe.grid().area();
        let most_steps = match algorithm.hazard() {
            Some(Hazard::Time) => PROBE_STEPS * (probe_cells * searches_in(info.job)) as u64,
            _ => u64::MAX,
        };
        let meter = Meter::default();
        let mut solver = algorithm.solver();
        if algorithm.hazard().is_some() {
            solver.set_meter(meter.clone());
        }
        let mut field = Field::default();
        let mut time = || -> Result<Duration> {
            let run = || workload.run(probe, algorithm.name(), &mut solver, &mut field);
            let (answer, taken) = Clock::for_one_thread().time(|| meter.within(most_steps, run));
            answer.transpose()?;
            Ok(taken)
        };
        // The first try is cold, and anything may have disturbed it.
        let best = time()?.min(time()?);
        let cells_in_turn = info.cells * workload.passes_in_sample();
        Ok(Forecast {
            turn: best.mul_f64(cells_in_turn as f64 / probe_cells as f64),
            steps_on_largest_map: meter.read() / 2 * info.area() as u64 / probe_cells as u64,
        })
    }

    /// Checks and counts a solver, if `budget` has room for that and its turns. A wrong one is an
    /// error. `is_gated` says that an earlier run's time waits to be compared with it.
    pub(crate) fn admit(
        &mut self,
        algorithm: Algorithm,
        forecast: Forecast,
        budget: &Budget,
        is_gated: bool,
    ) -> Result<Result<Admitted<'a>, Skip>> {
        let skip = |reason| Ok(Err(Skip { reason, trial_ns: None }));
        let steps_in_memory = match steps_in_memory(self.workload, algorithm, budget) {
            Ok(steps) if steps >= forecast.steps_on_largest_map => steps,
            Ok(_) => return skip(too_large(budget)),
            Err(reason) => return skip(reason),
        };
        let tracing = TIME_FOR_TRACED_CELL.mul_f64(self.workload.info.cells as f64);
        let answering = self.baseline_turn.mul_f64(self.checker.share_unanswered());
        let longest = budget.longest_turn(tracing + answering, TURNS_OF_COUNT + 1, is_gated);
        if forecast.turn > longest {
            let needed = format!("one turn would take about {}", in_words(forecast.turn));
            return skip(no_time_for(&needed, budget));
        }

        // A count can be stopped, so it shows first whether a solver with a hazard is safe to run.
        let mut work = None;
        if let Some(hazard) = algorithm.hazard() {
            let steps_for_task = match hazard {
                Hazard::Time => longest.div_duration_f64(QUICKEST_STEP) as u64,
                Hazard::Memory => steps_in_memory,
            };
            let limits = Limits { steps_for_task, time: (tracing + longest) * TURNS_OF_COUNT * 2 };
            work = match (count(self.workload, algorithm, limits, true)?, hazard) {
                (Ok(work), _) => Some(work),
                (Err(Overrun::Steps), Hazard::Memory) => return skip(too_large(budget)),
                (Err(_), _) => return skip(no_time_for("it takes very many steps", budget)),
            };
        }

        let runner = self.check(algorithm, longest)?;
        let turn = runner.sample_time();
        if turn > longest {
            let maps = self.workload.info.maps * self.workload.passes_in_sample();
            let trial_ns = rounded(turn.as_nanos() as f64 / maps as f64, 1).max(0.1);
            let reason = no_time_for(&format!("one turn takes about {}", in_words(turn)), budget);
            return Ok(Err(Skip { reason, trial_ns: Some(trial_ns) }));
        }
        let work = match work {
            Some(work) => work,
            None => count(self.workload, algorithm, UNLIMITED, true)?.unwrap_or_default(),
        };
        Ok(Ok(Admitted { runner, work }))
    }

    /// The checked solver. If its turn is longer than `longest`, the check may be cut short.
    fn check(&mut self, algorithm: Algorithm, longest: Duration) -> Result<Runner<'a>> {
        let limit = longest / self.workload.passes_in_sample() as u32;
        let mut solver = algorithm.solver();
        let mut field = Field::default();
        let mut check = || self.checker.check(algorithm.name(), &mut solver, &mut field, limit);
        let usage = Usage::start();
        let mut pass = check()?;
        // A first pass is cold. Unless it was far too long, a second one decides.
        if pass > limit && pass < (4 * limit).max(Duration::from_millis(50)) {
            pass = check()?;
        }
        // This thread's clock would miss the work of a solver's other threads.
        let has_helpers = usage.time_of_helpers() > pass / 5;
        let mut runner = self.workload.runner(algorithm.name(), solver, field);
        runner.pass_time = pass;
        Ok(if has_helpers { runner.on_wall_clock() } else { runner })
    }
}

const UNLIMITED: Limits = Limits { steps_for_task: u64::MAX, time: Duration::MAX };

/// The count of a solver that was not timed, however long it takes. Only memory can prevent it.
pub(crate) fn count_for_gate(
    workload: &Workload,
    algorithm: Algorithm,
    budget: &Budget,
) -> Result<Option<Work>> {
    let Ok(steps_for_task) = steps_in_memory(workload, algorithm, budget) else { return Ok(None) };
    Ok(count(workload, algorithm, Limits { steps_for_task, ..UNLIMITED }, false)?.ok())
}

/// How many steps a solver may take on a task before memory runs out, or why it cannot run at all.
fn steps_in_memory(
    workload: &Workload,
    algorithm: Algorithm,
    budget: &Budget,
) -> Result<u64, String> {
    let info = &workload.info;
    if is_never_tried(algorithm, info.area()) {
        return Err(format!(
            "its time can grow with the square of the cells, \
             so it is not tried on more than {QUADRATIC_CELLS} of them"
        ));
    }
    if info.area() <= HARMLESS_CELLS {
        return Ok(u64::MAX);
    }
    // Any solver needs its labels, those of its check, and its trace.
    let bytes_for_cell = match info.job {
        Job::Join => 120,
        Job::Jailbreak => 33,
        _ => 21,
    };
    let spare = budget.bytes_left().checked_sub(bytes_for_cell * info.area() as u64);
    let spare = spare.ok_or_else(|| too_large(budget))?;
    Ok(match algorithm.hazard() {
        // A join stores one graph, and searches it many times.
        Some(Hazard::Memory) => spare / BYTES_FOR_STEP * searches_in(info.job) as u64,
        _ => u64::MAX,
    })
}

fn too_large(budget: &Budget) -> String {
    format!("it would not fit in memory, of which {} are left", bytes(budget.bytes_left()))
}

fn no_time_for(what: &str, budget: &Budget) -> String {
    format!("{what}, and a run of {} has no time left for that", in_words(budget.time()))
}

fn in_words(time: Duration) -> String {
    duration(time.as_nanos() as f64)
}
