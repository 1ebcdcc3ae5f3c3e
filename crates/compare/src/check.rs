//! Before a solver is timed, its results are compared with those of the baseline.

use std::time::{Duration, Instant};

use jailbreak::{Algorithm, Field, Solver};

use crate::workload::{Task, Workload};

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
    baseline: Box<dyn Solver>,
    right: Vec<(Option<u32>, Field)>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(workload: &'a Workload) -> Self {
        Self { workload, baseline: baseline().solver(), right: Vec::new() }
    }

    /// The time of a pass. Once that exceeds `limit`, the rest is estimated and not checked.
    pub(crate) fn check(
        &mut self,
        name: &'static str,
        solver: &mut dyn Solver,
        limit: Duration,
    ) -> Result<Duration, Wrong> {
        let tasks = self.workload.timed();
        let (mut field, mut time) = (Field::default(), Duration::ZERO);
        for (task, number) in tasks.iter().zip(1..) {
            let start = Instant::now();
            let answer = task.run(solver, &mut field);
            time += start.elapsed();
            if self.right.len() < number {
                let mut field = Field::default();
                self.right.push((task.run(&mut *self.baseline, &mut field), field));
            }
            if let Some(difference) = difference(task, (answer, &field), &self.right[number - 1]) {
                let workload = self.workload.row.label();
                return Err(Wrong { solver: name, workload, task: number, difference });
            }
            if time > limit {
                return Ok(time.mul_f64(tasks.len() as f64 / number as f64));
            }
        }
        Ok(time)
    }
}

fn difference(
    task: &Task,
    (answer, field): (Option<u32>, &Field),
    (right_answer, right_field): &(Option<u32>, Field),
) -> Option<String> {
    let contrast = |own: Option<u32>, right: Option<u32>| {
        let [own, right] = [own, right].map(|doors| doors.map_or(-1, i64::from));
        (own != right).then(|| format!("it gives {own}, and {BASELINE} gives {right}"))
    };
    match task {
        Task::Field(..) if field == right_field => None,
        Task::Field(grid, source) => grid.points().find_map(|point| {
            let contrast = contrast(field.get(point), right_field.get(point))?;
            Some(format!("from {source:?} to {point:?} {contrast}"))
        }),
        _ => contrast(answer, *right_answer),
    }
}
