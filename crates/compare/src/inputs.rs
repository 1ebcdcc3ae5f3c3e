//! Turns what the user gave into workloads, and notes what there is no time for.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use jailbreak::{Case, Grid};

use crate::job::{Job, RANKED_SIDE};
use crate::machine::LeftOut;
use crate::race::longest_round;
use crate::sample::{self, NOT_IN_SAMPLE};
use crate::workload::{SAMPLE_CELLS, Workload, searches_in, tasks_on_map};

/// Getting ready may always take this long, so that a very short run still has its files.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub(crate) enum Input {
    Cases(Vec<Case>),
    Map(Grid),
}

impl Input {
    /// About how many cells a solver covers in a turn.
    fn cells(&self, job: Job) -> usize {
        let cells = match self {
            Self::Cases(cases) => cases.iter().map(|case| case.grid().area()).sum(),
            Self::Map(grid) => grid.area() * tasks_on_map(grid.area(), job) * searches_in(job),
        };
        cells.max(SAMPLE_CELLS)
    }
}

/// The time of a run, and what it had to leave out.
pub(crate) struct Schedule {
    pub(crate) start: Instant,
    pub(crate) budget: Duration,
    pub(crate) left_out: Vec<LeftOut>,
}

impl Schedule {
    /// Whether less than `share` of the budget has passed. If not, `name` is left out.
    pub(crate) fn has_time_for(&mut self, name: &str, share: f64) -> bool {
        let has_time = self.start.elapsed() < self.budget.mul_f64(share).max(GRACE);
        if !has_time {
            self.left_out.push(LeftOut::new(name, "the time ran out"));
        }
        has_time
    }

    /// The workloads of `inputs` for so many solvers, or with no inputs the realistic families.
    pub(crate) fn workloads(
        &mut self,
        inputs: &[(String, Input)],
        job: Job,
        solvers: usize,
    ) -> Result<Vec<Workload>> {
        if inputs.is_empty() {
            let realistic = jailbreak_families::families().filter(|family| family.realistic);
            return realistic
                .map(|it| Workload::generated(Job::Jailbreak, it, RANKED_SIDE))
                .collect();
        }
        let files: Vec<(&str, usize)> =
            inputs.iter().map(|(name, input)| (&**name, solvers * input.cells(job))).collect();
        let mut workloads = Vec::new();
        for ((name, input), is_taken) in
            inputs.iter().zip(sample::taken(&files, longest_round(self.budget)))
        {
            if !is_taken {
                self.left_out.push(LeftOut::new(name, NOT_IN_SAMPLE));
            } else if workloads.is_empty() || self.has_time_for(name, 0.4) {
                let workload = match input.clone() {
                    Input::Cases(cases) => Workload::of_cases(name, cases),
                    Input::Map(grid) => Workload::of_map(name, grid, job),
                };
                workloads.push(workload.with_context(|| format!("cannot compare on {name}"))?);
            }
        }
        Ok(workloads)
    }
}
