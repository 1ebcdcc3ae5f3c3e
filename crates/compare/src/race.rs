//! One run from start to end: try the contenders, the quickest first, and time those that fit.

use std::time::Duration;

use anyhow::Result;
use jailbreak::Algorithm;

use crate::against::{Gated, is_added_solver};
use crate::budget::Budget;
use crate::clock::Usage;
use crate::count::Work;
use crate::heat::map_picture;
use crate::machine::Machine;
use crate::results::{Entry, Line, Results, Skip, WorkloadInfo};
use crate::rounds::{self, LEAST_ROUNDS, Runner};
use crate::search::{Search, Searches};
use crate::statistics::{rounded, spread_between_maps, timings};
use crate::trial::{Admitted, Trial, count_for_gate};
use crate::workload::Workload;

/// Workloads and their contenders.
#[derive(Debug)]
pub struct Race<'a> {
    groups: Vec<Group<'a>>,
    budget: Budget,
}

#[derive(Debug)]
struct Group<'a> {
    workload: &'a Workload,
    contenders: Vec<Contender<'a>>,
}

#[derive(Debug, Default)]
struct Contender<'a> {
    name: &'a str,
    /// Nothing for a contender that is no solver.
    algorithm: Option<Algorithm>,
    gated: Gated,
    /// Once it has been tried, it has one of these two.
    runner: Option<Runner<'a>>,
    skip: Option<Skip>,
    work: Work,
}

impl<'a> Race<'a> {
    /// A race with no contenders yet.
    pub fn new(budget: Budget) -> Self {
        Self { groups: Vec::new(), budget }
    }

    /// Enters `algorithms` on `workload`.
    pub fn enter(&mut self, workload: &'a Workload, algorithms: &[Algorithm]) {
        self.enter_gated(workload, algorithms, |_| Gated::default());
    }

    /// The same, where `gated` tells what a gate needs to know of the solver of that name.
    pub(crate) fn enter_gated(
        &mut self,
        workload: &'a Workload,
        algorithms: &[Algorithm],
        gated: impl Fn(&str) -> Gated,
    ) {
        let contender = |&algorithm: &Algorithm| Contender {
            name: algorithm.name(),
            algorithm: Some(algorithm),
            gated: gated(algorithm.name()),
            ..Contender::default()
        };
        self.groups
            .push(Group { workload, contenders: algorithms.iter().map(contender).collect() });
    }

    /// Enters contenders other than solvers, by name. The caller has checked them.
    pub fn enter_runners(&mut self, workload: &'a Workload, runners: Vec<(&'a str, Runner<'a>)>) {
        let contender =
            |(name, runner)| Contender { name, runner: Some(runner), ..Contender::default() };
        self.groups
            .push(Group { workload, contenders: runners.into_iter().map(contender).collect() });
    }

    /// Checks the solvers and counts their work. A wrong one is an error.
    ///
    /// The quickest of all workloads go first, so it is the slowest that find the time used up.
    pub fn check(&mut self, progress: &mut dyn FnMut(&str)) -> Result<()> {
        let mut trials = Vec::new();
        let mut waiting = Vec::new();
        let groups = self.groups.iter_mut().filter(|it| it.workload.info.job.compares_solvers());
        for Group { workload, contenders } in groups {
            progress(&format!("trying {}", workload.info.label()));
            let trial = Trial::new(workload)?;
            for contender in contenders {
                let Some(algorithm) = contender.algorithm else { continue };
                let forecast = trial.forecast(algorithm)?;
                waiting.push((contender, algorithm, forecast, trials.len()));
            }
            trials.push((trial, workload.info.label()));
        }
        waiting.sort_by_key(|(contender, _, forecast, _)| (!contender.gated.time, forecast.turn));
        for (contender, algorithm, forecast, index) in waiting {
            let (trial, label) = &mut trials[index];
            progress(&format!("checking {} on {label}", contender.name));
            match trial.admit(algorithm, forecast, &self.budget, contender.gated.time)? {
                Ok(Admitted { runner, work }) => {
                    self.budget.add_turn(runner.sample_time());
                    contender.runner = Some(runner);
                    contender.work = work;
                }
                Err(skip) => contender.skip = Some(skip),
            }
        }
        Ok(())
    }

    /// Checks the contenders, and times them in rounds. `progress` hears what is going on.
    pub fn run(&mut self, machine: Machine, progress: &mut dyn FnMut(&str)) -> Result<Results> {
        self.check(progress)?;
        let mut groups: Vec<&mut Group> = self.groups.iter_mut().collect();
        let (time, least_rounds) = (self.budget.time_for_rounds(), self.budget.least_rounds());
        let mut on_round = |round| progress(&format!("timing round {round}"));
        let mut results = time_groups(&mut groups, time, least_rounds, machine, &mut on_round)?;

        let baseline = results.baseline().to_owned();
        for (group, line) in self.groups.iter_mut().zip(&mut results.lines) {
            group.count_for_gate(&self.budget, progress)?;
            group.add_details(line, &baseline);
        }
        Ok(results)
    }

    /// Times some of the workloads once more, for `time`.
    pub(crate) fn run_again(
        &mut self,
        is_wanted: impl Fn(&WorkloadInfo) -> bool,
        time: Duration,
        machine: Machine,
        progress: &mut dyn FnMut(u32),
    ) -> Result<Results> {
        let groups = self.groups.iter_mut().filter(|group| is_wanted(&group.workload.info));
        time_groups(&mut groups.collect::<Vec<_>>(), time, LEAST_ROUNDS, machine, progress)
    }
}

fn time_groups(
    groups: &mut [&mut Group],
    time: Duration,
    least_rounds: u32,
    machine: Machine,
    progress: &mut dyn FnMut(u32),
) -> Result<Results> {
    let runners = (groups.iter_mut())
        .map(|group| group.contenders.iter_mut().filter_map(|it| it.runner.as_mut()).collect());
    let usage = Usage::start();
    let samples = rounds::run(runners.collect(), time, least_rounds, progress)?;
    let machine = Machine {
        rounds: samples.of_control.len(),
        control_ns: timings(&[&samples.of_control])[0].map(|timing| rounded(timing.time.mid, 1)),
        processor_share: usage.share().map(|share| rounded(share, 2)),
        ..machine
    };
    let lines = groups.iter().zip(samples.of_groups).map(|(group, passes)| group.line(passes));
    Ok(Results { machine, lines: lines.collect() })
}

impl Group<'_> {
    /// `passes` has the nanoseconds of each round, for the contenders that have a runner.
    fn line(&self, passes: Vec<Vec<f64>>) -> Line {
        let info = &self.workload.info;
        let mut passes = passes.into_iter();
        let entries = self.contenders.iter().map(|contender| {
            let own = contender.runner.as_ref().and_then(|_| passes.next()).unwrap_or_default();
            let samples = own.iter().map(|pass| pass / info.maps as f64).collect();
            Entry {
                skip: contender.skip.clone(),
                is_wall_time: contender.runner.as_ref().is_some_and(Runner::is_on_wall_clock),
                ..Entry::timed(contender.name, samples)
            }
        });
        Line::new(info.clone(), entries.collect())
    }

    fn count_for_gate(&mut self, budget: &Budget, progress: &mut dyn FnMut(&str)) -> Result<()> {
        // A later gate will need the counts of a solver that the user added.
        let is_wanted = |it: &Contender| it.gated.work || is_added_solver(it.name);
        for contender in self.contenders.iter_mut().filter(|it| is_wanted(it) && it.skip.is_some())
        {
            let Some(algorithm) = contender.algorithm else { continue };
            progress(&format!("counting {} on {}", contender.name, self.workload.info.label()));
            contender.work = count_for_gate(self.workload, algorithm, budget)?.unwrap_or_default();
        }
        Ok(())
    }

    /// Adds the counts, the pictures, and how much the speeds depend on the maps.
    fn add_details(&self, line: &mut Line, baseline: &str) {
        let info = &self.workload.info;
        if !info.job.compares_solvers() {
            return;
        }
        let baseline = self.contenders.iter().find(|it| it.name == baseline);
        let baseline = baseline.and_then(|it| it.runner.as_ref());
        let mut searches = Vec::new();
        for (contender, entry) in self.contenders.iter().zip(&mut line.entries) {
            let work = &contender.work;
            let divided = |count: u64, by: usize| (count > 0).then(|| count as f64 / by as f64);
            entry.steps_per_cell = divided(work.steps, info.cells);
            entry.cells_reached = divided(work.cells_reached, info.maps);
            entry.maps_spread = (contender.runner.as_ref().zip(baseline))
                .and_then(|(own, other)| spread_between_maps(&own.batch_ns(), &other.batch_ns()))
                .map(|spread| rounded(spread, 4));
            if let (Some(heat), Some(time)) = (&work.heat, entry.time()) {
                let step_ns = time.mid * info.maps as f64 / work.steps_on_cells as f64;
                searches.push(Search {
                    solver: contender.name.to_owned(),
                    choice: work.choice.clone(),
                    heat_png: heat.picture(self.workload.largest_task().grid(), step_ns),
                });
            }
        }
        let task = self.workload.largest_task();
        let map_png = map_picture(task.grid(), &task.points());
        line.searches = Some(Searches { map_png, solvers: searches });
    }
}
