//! Counts and traces a solver's work. That would slow the timed solver, so another one does it.

use std::time::Duration;

use jailbreak::{Algorithm, Field};
use jailbreak_core::unstable::{Meter, Vectors};

use crate::clock::Clock;
use crate::search::Search;
use crate::task::Task;
use crate::workload::Workload;

pub(crate) struct Work {
    pub(crate) steps_per_cell: f64,
    /// On the largest map.
    pub(crate) search: Search,
}

/// What ran out before the count was done.
pub(crate) enum Overrun {
    Steps,
    Time,
}

/// Counts one pass. A solver with a hazard gives up past `most_steps` on a task.
pub(crate) fn count(
    workload: &Workload,
    algorithm: Algorithm,
    most_steps: u64,
    most_time: Duration,
) -> Result<Work, Overrun> {
    let (tasks, drawn) = (workload.timed(), workload.largest());
    let meters = [Meter::default(), Meter::tracing(tasks[drawn].grid())];
    let mut solvers = meters.clone().map(|meter| algorithm.metered(Vectors::detect(), meter));
    let (mut field, mut time) = (Field::default(), Duration::ZERO);
    for (index, task) in tasks.iter().enumerate() {
        if time > most_time {
            return Err(Overrun::Time);
        }
        let which = usize::from(index == drawn);
        let run = || meters[which].within(most_steps, || task.run(&mut solvers[which], &mut field));
        let (answer, taken) = Clock::for_one_thread().time(run);
        let _ = answer.ok_or(Overrun::Steps)?;
        time += taken;
    }
    let choice = solvers[1].choice();
    drop((solvers, field));
    Ok(Work {
        steps_per_cell: meters.iter().map(Meter::read).sum::<u64>() as f64
            / workload.subject.cells as f64,
        search: Search::new(algorithm.name(), &tasks[drawn], &meters[1].trace(), choice),
    })
}

/// The steps of one task.
pub(crate) fn steps(task: &Task, algorithm: Algorithm) -> u64 {
    let meter = Meter::default();
    let mut solver = algorithm.metered(Vectors::detect(), meter.clone());
    let _ = task.run(&mut solver, &mut Field::default());
    meter.read()
}
