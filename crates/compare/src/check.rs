//! Before a solver is timed, its results are compared with those of the baseline.

use std::time::Duration;

use anyhow::{Context, Result};
use jailbreak::{Algorithm, Driver, Field};

use crate::clock::Clock;
use crate::task::{Answer, Task};
use crate::workload::Workload;

/// The solver that all others are checked and measured against.
pub const BASELINE: &str = "deque";

pub(crate) fn baseline() -> Algorithm {
    jailbreak::algorithm(BASELINE).expect("the library has it")
}

/// A solver gave another result than the baseline.
#[derive(Debug, thiserror::Error)]
#[error("{solver} is wrong on {workload}, task {task}: {difference}")]
pub(crate) struct Wrong {
    solver: &'static str,
    workload: String,
    task: usize,
    difference: String,
}

/// Checks solvers on one workload. The baseline does each task once, when it is first needed.
pub(crate) struct Checker<'a> {
    workload: &'a Workload,
    right: Vec<(Answer, Field)>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(workload: &'a Workload) -> Self {
        Self { workload, right: Vec::new() }
    }

    /// The time of a pass. Once that exceeds `limit`, the rest is estimated and not checked.
    pub(crate) fn check(
        &mut self,
        name: &'static str,
        (solver, field): (&mut Driver, &mut Field),
        limit: Duration,
    ) -> Result<Duration> {
        let subject = &self.workload.subject;
        let cannot = || format!("cannot compare on {}", subject.label());
        let (mut time, mut cells, mut own_baseline) = (Duration::ZERO, 0, None);
        for (index, task) in self.workload.timed().iter().enumerate() {
            let (answer, taken) = Clock::for_one_thread().time(|| task.run(solver, field));
            let answer = answer.with_context(cannot)?;
            if self.right.len() == index {
                let (baseline, mut field) =
                    (own_baseline.get_or_insert_with(|| baseline().solver()), Field::default());
                let answer = task.run(baseline, &mut field).with_context(cannot)?;
                self.right.push((answer, field));
            }
            if let Some(difference) = difference(task, (answer, field), &self.right[index]) {
                let (workload, task) = (subject.label(), index + 1);
                return Err(Wrong { solver: name, workload, task, difference }.into());
            }
            (time, cells) = (time + taken, cells + task.grid().area());
            if time > limit {
                return Ok(time.mul_f64(subject.cells as f64 / cells as f64));
            }
        }
        Ok(time)
    }
}

fn difference(
    task: &Task,
    (answer, field): (Answer, &Field),
    (right_answer, right_field): &(Answer, Field),
) -> Option<String> {
    let contrast = |own: Answer, right: Answer| {
        let words = |answer| match answer {
            None => "-1".to_owned(),
            Some((doors, None)) => format!("{doors}"),
            Some((doors, Some(steps))) => format!("{doors} in {steps} steps"),
        };
        (own != right)
            .then(|| format!("it gives {}, and {BASELINE} gives {}", words(own), words(right)))
    };
    match task {
        Task::Field(..) if field == right_field => None,
        Task::Field(grid, source) => grid.points().find_map(|point| {
            let [own, right] =
                [field, right_field].map(|it| it.get(point).map(|doors| (doors, None)));
            Some(format!("from {source:?} to {point:?} {}", contrast(own, right)?))
        }),
        _ => contrast(answer, *right_answer),
    }
}
