//! Before a solver is timed, its results are compared with those of the baseline.

use std::time::Duration;

use anyhow::Result;
use jailbreak::{Algorithm, Driver, Field};

use crate::clock::Clock;
use crate::failure::Failure;
use crate::task::{Answer, Task};
use crate::workload::Workload;

/// The solver that all others are checked and measured against.
pub const BASELINE: &str = "deque";

pub(crate) fn baseline() -> Algorithm {
    jailbreak::algorithm(BASELINE).expect("the library has it")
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

    /// The share of the tasks that the baseline has yet to do.
    pub(crate) fn share_unanswered(&self) -> f64 {
        1.0 - self.right.len() as f64 / self.workload.info.maps as f64
    }

    /// The time of a pass. Once that exceeds `limit`, the rest is estimated and not checked.
    pub(crate) fn check(
        &mut self,
        name: &str,
        solver: &mut Driver,
        field: &mut Field,
        limit: Duration,
    ) -> Result<Duration> {
        let workload = self.workload;
        let mut baseline = baseline().solver();
        let mut time = Duration::ZERO;
        let mut cells = 0;
        for (index, task) in workload.timed().iter().enumerate() {
            let run = || workload.run(task, name, solver, field);
            let (answer, taken) = Clock::for_one_thread().time(run);
            let answer = answer?;
            if self.right.len() == index {
                let mut right_field = Field::default();
                let right_answer = task.run(&mut baseline, &mut right_field);
                self.right.push((right_answer, right_field));
            }
            if let Some(difference) = difference(task, answer, field, &self.right[index]) {
                let (label, number) = (workload.info.label(), index + 1);
                let message = format!("{name} is wrong on {label}, task {number}: {difference}");
                return Err(Failure::new(message, task).into());
            }
            time += taken;
            cells += task.grid().area();
            if time > limit {
                return Ok(time.mul_f64(workload.info.cells as f64 / cells as f64));
            }
        }
        Ok(time)
    }
}

fn difference(
    task: &Task,
    answer: Answer,
    field: &Field,
    (right_answer, right_field): &(Answer, Field),
) -> Option<String> {
    let contrast = |own: Answer, right: Answer| {
        let words = |answer| match answer {
            None => "no way".to_owned(),
            Some((doors, None)) => format!("{doors}"),
            Some((doors, Some(steps))) => format!("{doors} doors in {steps} moves"),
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
