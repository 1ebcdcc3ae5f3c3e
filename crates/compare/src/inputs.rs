//! Turns what the user gave into workloads, and notes what there is no time for.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use jailbreak::{Case, Grid};

use crate::against::Earlier;
use crate::budget::GRACE;
use crate::job::{Job, RANKED_SIDE, SEED};
use crate::machine::LeftOut;
use crate::rounds::ENOUGH_ROUNDS;
use crate::sample::{self, NOT_IN_SAMPLE};
use crate::workload::{SAMPLE_CELLS, Workload, searches_in, tasks_on_map};

/// Making the workloads may take this share of the run.
const SHARE_OF_TIME: f64 = 0.4;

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

/// Chooses the workloads of a run.
pub(crate) struct Selection<'a> {
    pub(crate) start: Instant,
    pub(crate) time: Duration,
    pub(crate) solvers: usize,
    /// The files of this run are taken whatever the time.
    pub(crate) earlier: Option<&'a Earlier>,
}

impl Selection<'_> {
    /// The workloads of `inputs`, or with no inputs the realistic families, and what is left out.
    pub(crate) fn workloads(
        &self,
        inputs: &[(String, Input)],
        job: Job,
    ) -> Result<(Vec<Workload>, Vec<LeftOut>)> {
        if inputs.is_empty() {
            let realistic = jailbreak_families::families().filter(|family| family.realistic);
            let workloads =
                realistic.map(|it| Workload::generated(Job::Jailbreak, it, RANKED_SIDE, SEED));
            return Ok((workloads.collect::<Result<_>>()?, Vec::new()));
        }
        let files: Vec<(&str, usize)> =
            inputs.iter().map(|(name, input)| (&**name, self.solvers * input.cells(job))).collect();
        let taken = sample::taken(&files, self.time / ENOUGH_ROUNDS);
        let mut workloads = Vec::new();
        let mut left_out = Vec::new();
        for ((name, input), is_in_sample) in inputs.iter().zip(taken) {
            let is_gated = self.earlier.is_some_and(|earlier| earlier.has_file(name));
            let is_late = self.start.elapsed() > self.time.mul_f64(SHARE_OF_TIME).max(GRACE);
            if !is_gated && !is_in_sample {
                left_out.push(LeftOut::new(name, NOT_IN_SAMPLE));
            } else if !is_gated && is_late && !workloads.is_empty() {
                left_out.push(LeftOut::new(name, "the time ran out"));
            } else {
                let workload = match input.clone() {
                    Input::Cases(cases) => Workload::of_cases(name, cases),
                    Input::Map(grid) => Workload::of_map(name, grid, job),
                };
                workloads.push(workload.with_context(|| format!("cannot compare on {name}"))?);
            }
        }
        Ok((workloads, left_out))
    }
}
