//! A pool of maps, and a contender's pass over it: once to check it, and then to time it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use jailbreak::{Algorithm, Case, DEFAULT, Field, Place, Reader, Solver};
use serde::{Deserialize, Serialize};

use crate::contenders::contender;
use crate::workload::{Job, Workload};

/// What a pass costs, other than time.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Footprint {
    pub peak_heap_bytes: usize,
    pub steps_per_cell: f64,
}

pub struct Pool {
    workload: Workload,
    cases: Vec<Case>,
}

fn solver_named(name: &str) -> Algorithm {
    contender(name).expect("names come from the list")
}

impl Pool {
    pub fn new(workload: Workload) -> Self {
        Self { workload, cases: workload.cases() }
    }

    /// One pass of a contender over the whole pool, ready to be repeated.
    pub fn pass(&self, name: &str) -> Box<dyn FnMut() + '_> {
        match self.workload.job {
            Job::Parse => {
                let text = self.text(name);
                Box::new(move || Reader::new(&text[..]).for_each(|case| drop(black_box(case))))
            }
            Job::Batch => {
                let threads = threads(name);
                Box::new(move || drop(black_box(self.batch(&threads))))
            }
            _ => Box::new(self.pass_of(solver_named(name).solver())),
        }
    }

    pub fn pass_of(&self, mut solver: Box<dyn Solver>) -> impl FnMut() + use<'_> {
        let mut field = Field::default();
        move || {
            for case in &self.cases {
                black_box((self.job(&mut *solver, black_box(case), &mut field), &field));
            }
        }
    }

    /// Fails unless the contender's results are right. Returns the time that a pass takes, which is
    /// an estimate from the first maps if those already take longer than `limit`.
    pub fn check(&self, name: &str, limit: Duration) -> Result<Duration> {
        let right = match self.workload.job {
            Job::Parse => jailbreak::parse(self.text(name))? == self.cases,
            Job::Batch => {
                self.batch(&threads(name))
                    == jailbreak::solve_batch(&self.cases, solver_named("deque"))
            }
            _ => return self.check_solver(name, &mut *solver_named(name).solver(), limit),
        };
        ensure!(right, "{name} is wrong on {}", self.workload.name());
        let (mut pass, start) = (self.pass(name), Instant::now());
        pass();
        Ok(start.elapsed())
    }

    fn check_solver(
        &self,
        name: &str,
        solver: &mut dyn Solver,
        limit: Duration,
    ) -> Result<Duration> {
        let mut reference = solver_named("deque").solver();
        let (mut field, mut right_field, mut time) =
            (Field::default(), Field::default(), Duration::ZERO);
        for (case, done) in self.cases.iter().zip(1..) {
            let start = Instant::now();
            let answer = self.job(solver, case, &mut field);
            time += start.elapsed();
            let right_answer = self.job(&mut *reference, case, &mut right_field);
            ensure!(
                answer == right_answer && field == right_field,
                "{name} is wrong on map {done} of {}",
                self.workload.name()
            );
            if time > limit {
                return Ok(time * self.cases.len() as u32 / done);
            }
        }
        Ok(time)
    }

    fn job(&self, solver: &mut dyn Solver, case: &Case, field: &mut Field) -> Option<u32> {
        if self.workload.job != Job::Field {
            return solver.solve(case);
        }
        solver.search(case.grid(), Place::At(case.ends()[0]), &[], field);
        None
    }

    fn batch(&self, threads: &rayon::ThreadPool) -> Vec<Option<u32>> {
        threads.install(|| jailbreak::solve_batch(&self.cases, DEFAULT))
    }

    fn text(&self, style: &str) -> Vec<u8> {
        let mut text = Vec::new();
        jailbreak::write(&mut text, &self.cases).expect("prisons make one input");
        let spaced = |&byte: &u8| [byte].into_iter().chain(b"*#.$".contains(&byte).then_some(b' '));
        if style == "clean" { text } else { text.iter().flat_map(spaced).collect() }
    }
}

fn threads(name: &str) -> rayon::ThreadPool {
    let count = if name == "one-thread" { 1 } else { 0 };
    rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("threads can be started")
}

#[cfg(test)]
mod tests {
    use jailbreak::{Grid, Scratch};

    use super::*;

    /// Right, but for the last cell that it labels.
    struct OffByOne(Box<dyn Solver>);

    impl Solver for OffByOne {
        fn search(&mut self, grid: &Grid, source: Place, _: &[Place], field: &mut Field) {
            self.0.search(grid, source, &[], field);
            let (at, distance) =
                grid.points().filter_map(|at| Some((at, field.get(at)?))).last().unwrap();
            field.set(at, distance + 1);
        }

        fn scratch(&mut self) -> &mut Scratch {
            self.0.scratch()
        }
    }

    #[test]
    fn every_contender_passes_the_check_and_a_wrong_one_fails_it() {
        for job in [Job::Jailbreak, Job::Algospot, Job::Field, Job::Parse, Job::Batch] {
            let workload =
                Workload { job, family: "cellblock", realistic: true, side: 9, maps: 300 };
            let pool = Pool::new(workload);
            for name in workload.contenders() {
                pool.check(name, Duration::MAX).unwrap();
            }
            if matches!(job, Job::Algospot | Job::Field) {
                assert!(
                    pool.check_solver("wrong", &mut OffByOne(DEFAULT.solver()), Duration::MAX)
                        .is_err()
                );
            }
        }
    }
}
