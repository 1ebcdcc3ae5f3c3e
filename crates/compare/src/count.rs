//! Counts and traces a solver's work. That would slow the timed solver, so another one does it.

use std::time::Duration;

use anyhow::Result;
use jailbreak::{Algorithm, Field};
use jailbreak_core::Counter;
use jailbreak_core::unstable::{Meter, Trace};

use crate::clock::Clock;
use crate::heat::Heat;
use crate::search::Chosen;
use crate::workload::Workload;

/// What a solver did in one pass.
#[derive(Debug, Default)]
pub(crate) struct Work {
    pub(crate) steps: u64,
    /// For each map, the cells that it reached at all, added up.
    pub(crate) cells_reached: u64,
    /// The steps that it ascribed to some cell.
    pub(crate) steps_on_cells: u64,
    /// These two are of the map that the page draws.
    pub(crate) heat: Option<Heat>,
    pub(crate) choice: Option<Chosen>,
}

/// How far a count may go.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// Only a solver with a hazard is bound to give up.
    pub(crate) steps_for_task: u64,
    pub(crate) time: Duration,
}

/// What ran out before the count was done.
pub(crate) enum Overrun {
    Steps,
    Time,
}

/// Counts one pass. With `is_traced` it also finds where the steps were taken, which is slower.
pub(crate) fn count(
    workload: &Workload,
    algorithm: Algorithm,
    limits: Limits,
    is_traced: bool,
) -> Result<Result<Work, Overrun>> {
    let mut solver = algorithm.solver();
    let mut field = Field::default();
    let mut work = Work::default();
    let mut time = Duration::ZERO;
    let drawn = workload.largest();
    for (index, task) in workload.timed().iter().enumerate() {
        if time > limits.time {
            return Ok(Err(Overrun::Time));
        }
        let meter = if is_traced { Meter::tracing(task.grid()) } else { Meter::default() };
        solver.set_meter(meter.clone());
        let run = || workload.run(task, algorithm.name(), &mut solver, &mut field);
        let (answer, taken) =
            Clock::for_one_thread().time(|| meter.within(limits.steps_for_task, run));
        let Some(answer) = answer else { return Ok(Err(Overrun::Steps)) };
        answer?;
        time += taken;
        work.steps += meter.read();
        meter.note(|trace| {
            work.add(trace);
            if index == drawn {
                work.heat = Heat::new(task.grid(), trace);
                work.choice = solver.choice().map(Chosen::from);
            }
        });
    }
    Ok(Ok(work))
}

impl Work {
    fn add(&mut self, trace: &Trace) {
        self.cells_reached += trace.reached.iter().filter(|&&is_reached| is_reached).count() as u64;
        self.steps_on_cells += trace.heat.iter().copied().map(u64::from).sum::<u64>();
    }
}
