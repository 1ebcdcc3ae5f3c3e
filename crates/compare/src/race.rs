//! One run from start to end: check the contenders, leave out the slow ones, and time the rest.

use std::time::{Duration, Instant};

use anyhow::Result;
use jailbreak::Algorithm;
use jailbreak::internal::{Hazard, Meter, Vectors};

use crate::check::Checker;
use crate::machine::Machine;
use crate::report::words::duration;
use crate::results::{Results, Row, rounded};
use crate::rounds::{self, LEAST_ROUNDS, Runner};
use crate::statistics::timings;
use crate::workload::Workload;

/// On a larger map, a solver of quadratic time could run for minutes, and cannot be interrupted.
const QUADRATIC_CELLS: usize = 1 << 17;
/// Checking an entrant and counting its work take about as long as this many rounds.
const ROUNDS_OF_CHECKING: u32 = 2;

/// Whether `algorithm` is left out on maps of `cells` cells without being tried.
pub fn is_hopeless(algorithm: Algorithm, cells: usize) -> bool {
    algorithm.hazard() == Some(Hazard::Time) && cells > QUADRATIC_CELLS
}

#[derive(Debug)]
struct Entrant<'a> {
    row: Row,
    /// Nothing if it is skipped.
    runner: Option<Runner<'a>>,
}

impl Entrant<'_> {
    fn pass_time(&self) -> Duration {
        self.runner.as_ref().map_or(Duration::ZERO, |runner| runner.pass_time)
    }

    fn skip_as_too_slow(&mut self, budget: Duration) {
        let pass = self.pass_time().as_nanos() as f64;
        self.row.trial_ns_per_map = Some(rounded(pass / self.row.pool_maps as f64, 1));
        self.row.skipped = format!(
            "one turn takes about {}, which is too slow for a run of {}",
            duration(pass),
            duration(budget.as_nanos() as f64)
        );
        (self.runner, self.row.work_steps_per_cell) = (None, None);
    }
}

/// Contenders that were checked and wait to be timed.
#[derive(Debug)]
pub struct Race<'a> {
    entrants: Vec<Entrant<'a>>,
    budget: Duration,
    /// The slowest entrants are skipped until a round takes no longer than this.
    longest_round: Duration,
    start: Instant,
}

impl<'a> Race<'a> {
    /// Starts the clock. Checking and timing together are to take about `budget`.
    pub fn new(budget: Duration) -> Self {
        let longest_round = budget / (LEAST_ROUNDS + ROUNDS_OF_CHECKING);
        Self { entrants: Vec::new(), budget, longest_round, start: Instant::now() }
    }

    /// Rather overruns the budget than skips an entrant, while a round takes at most this long.
    pub fn with_longest_round(self, longest_round: Duration) -> Self {
        Self { longest_round, ..self }
    }

    /// Checks each of `algorithms` on `workload`, and counts its work. A wrong one is an error.
    pub fn enter(&mut self, workload: &'a Workload, algorithms: &[Algorithm]) -> Result<()> {
        let mut checker = Checker::new(workload);
        let limit = self.longest_round / 2;
        let largest = workload.timed().iter().map(|task| task.grid().area()).max().unwrap_or(0);
        for &algorithm in algorithms {
            let row = Row { contender: algorithm.name().to_owned(), ..workload.row.clone() };
            let mut entrant = Entrant { row, runner: None };
            if is_hopeless(algorithm, largest) {
                entrant.row.skipped = format!(
                    "its time can grow with the square of the cells, \
                     so it is not tried on more than {QUADRATIC_CELLS} of them"
                );
            } else {
                let mut solver = algorithm.solver();
                let pass_time = checker.check(algorithm.name(), &mut *solver, limit)?;
                entrant.runner.insert(workload.runner(solver)).pass_time = pass_time;
                if pass_time > limit {
                    entrant.skip_as_too_slow(self.budget);
                } else {
                    entrant.row.work_steps_per_cell = work_per_cell(workload, algorithm);
                }
            }
            self.entrants.push(entrant);
        }
        Ok(())
    }

    /// Enters something other than a solver. The caller has checked it.
    pub fn enter_runner(&mut self, row: Row, runner: Runner<'a>) {
        self.entrants.push(Entrant { row, runner: Some(runner) });
    }

    /// Times all in rounds. `progress` gets the number of the round.
    pub fn run(mut self, machine: Machine, progress: &mut dyn FnMut(u32)) -> Results {
        let budget = self.budget.saturating_sub(self.start.elapsed()).max(self.budget / 2);
        self.shorten_round();

        let workloads = self.entrants.chunk_by_mut(|a, b| a.row.workload() == b.row.workload());
        let mut groups: Vec<Vec<&mut Runner>> = workloads
            .map(|group| group.iter_mut().filter_map(|entrant| entrant.runner.as_mut()).collect())
            .collect();
        let mut control = rounds::control();
        groups.push(vec![&mut control]);
        let mut times = rounds::run(&mut groups, budget, progress).into_iter().flatten();

        let measured = self.entrants.into_iter().map(|Entrant { row, runner }| {
            let passes = runner.and_then(|_| times.next()).unwrap_or_default();
            let samples = passes.iter().map(|pass| pass / row.pool_maps as f64).collect();
            (row, samples)
        });
        let measured = measured.collect();
        let control = times.next().unwrap_or_default();
        let control_ns = timings(&[&control])[0].map(|timing| rounded(timing.time.mid, 1));
        let machine = Machine { rounds: control.len(), control_ns, ..machine };
        Results::new(machine, measured)
    }

    fn shorten_round(&mut self) {
        let mut round: Duration = self.entrants.iter().map(Entrant::pass_time).sum();
        let mut by_time: Vec<&mut Entrant> = self.entrants.iter_mut().collect();
        by_time.sort_by_key(|entrant| entrant.pass_time());
        while round > self.longest_round
            && let Some(slowest) = by_time.pop()
        {
            round -= slowest.pass_time();
            slowest.skip_as_too_slow(self.budget);
        }
    }
}

/// Counting would slow the timed solver, so a second one does it.
fn work_per_cell(workload: &Workload, algorithm: Algorithm) -> Option<f64> {
    algorithm.work()?;
    let meter = Meter::default();
    workload.runner(algorithm.metered(Vectors::detect(), meter.clone())).pass();
    Some(rounded(meter.read() as f64 / workload.row.cells(), 6))
}
