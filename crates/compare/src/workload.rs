//! What is timed: one job, such as finding a route, on a pool of maps.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jailbreak::{Case, Driver, Field, Grid};
use jailbreak_families::Family;
use jailbreak_output::sha256;

use crate::failure::catching_panic;
use crate::job::{JOINED_PLACES, Job};
use crate::results::{Origin, WorkloadInfo};
use crate::rounds::Runner;
use crate::task::{Answer, Task, spread_out};

/// So many cells make a pool too long for a branch predictor to learn.
const POOL_CELLS: usize = 1_000_000;
/// With fewer maps of a family, a speed would depend too much on their choice.
const LEAST_MAPS: usize = 16;
const LEAST_WARM_UP_MAPS: usize = 4;
/// A family's maps are also timed in up to so many batches, to see how much they differ.
const MOST_BATCHES: usize = 20;
/// A sample covers at least so many cells, or reading the clock would be a visible part of it.
pub(crate) const SAMPLE_CELLS: usize = 10_000;
/// On a map of more cells, one task is all that a round has time for.
const HUGE_CELLS: usize = 1 << 24;
/// A join takes about as long as this many searches.
const SEARCHES_IN_JOIN: usize = 8;

/// The tasks that every solver gets. The first `info.maps` are timed, and the rest warm it up.
#[derive(Debug)]
pub struct Workload {
    /// Which one it is.
    pub info: WorkloadInfo,
    tasks: Vec<Task>,
}

impl Workload {
    /// Seeded square maps of one family.
    pub fn generated(job: Job, family: &Family, side: usize, seed: u64) -> Result<Self> {
        let pool = POOL_CELLS / (side * side);
        let timed = match job {
            // The traps are all alike, and take `relax` long.
            _ if family.name == "relax-trap" => 2,
            Job::Parse | Job::Batch => pool.max(LEAST_MAPS),
            Job::Jailbreak | Job::Algospot | Job::Field | Job::Route => (pool / 5).max(LEAST_MAPS),
            _ => LEAST_MAPS,
        };
        let all = if job.compares_solvers() { pool.max(timed + LEAST_WARM_UP_MAPS) } else { timed };
        let task = |index| {
            let case = family.generate(job.problem(), (side, side), seed, index as u64)?;
            let grid = || Arc::new(case.grid().clone());
            Ok(match job {
                Job::Field => Task::Field(grid(), case.ends()[0]),
                Job::Route => Task::Route(grid(), case.ends()),
                Job::Join => Task::Join(grid(), spread_out(case.grid(), JOINED_PLACES)?),
                _ => Task::Solve(case),
            })
        };
        let tasks = (0..all).map(task).collect::<Result<_>>()?;
        let origin =
            if family.realistic { Origin::RealisticFamily } else { Origin::AdversarialFamily };
        Ok(Self::new(job, family.name, origin, tasks, timed))
    }

    /// Somebody's cases, all of one problem.
    pub(crate) fn of_cases(name: &str, cases: Vec<Case>) -> Result<Self> {
        let problem = cases.first().context("it has no cases")?.problem();
        ensure!(cases.iter().all(|case| case.problem() == problem), "it mixes the two problems");
        let job = [Job::Jailbreak, Job::Algospot].into_iter().find(|job| job.problem() == problem);
        let timed = cases.len();
        let tasks = cases.into_iter().map(Task::Solve).collect();
        Ok(Self::new(
            job.context("no job is known for its problem")?,
            name,
            Origin::File,
            tasks,
            timed,
        ))
    }

    /// Tasks from all over somebody's map.
    pub(crate) fn of_map(name: &str, grid: Grid, job: Job) -> Result<Self> {
        let timed = tasks_on_map(grid.area(), job);
        let all = Task::all_over(grid, job, 2 * timed)?;
        // Every other task is timed, so that both halves cover the map.
        let tasks = all.iter().step_by(2).chain(all[1..].iter().step_by(2));
        Ok(Self::new(job, name, Origin::File, tasks.cloned().collect(), timed))
    }

    fn new(job: Job, name: &str, origin: Origin, tasks: Vec<Task>, timed: usize) -> Self {
        let largest = tasks[largest(&tasks[..timed])].grid();
        let info = WorkloadInfo {
            job,
            name: name.to_owned(),
            origin,
            size: [largest.height(), largest.width()],
            maps: timed,
            cells: tasks[..timed].iter().map(|task| task.grid().area()).sum(),
            hash: Some(fingerprint(&tasks[..timed])),
        };
        Self { info, tasks }
    }

    pub(crate) fn timed(&self) -> &[Task] {
        &self.tasks[..self.info.maps]
    }

    /// Which of the timed tasks has the largest map. It is the one that the page draws.
    pub(crate) fn largest(&self) -> usize {
        largest(self.timed())
    }

    pub(crate) fn largest_task(&self) -> &Task {
        &self.tasks[self.largest()]
    }

    /// The cases of a workload whose job is to solve them.
    pub fn cases(&self) -> Vec<Case> {
        let case =
            |task: &Task| if let Task::Solve(case) = task { Some(case.clone()) } else { None };
        self.tasks.iter().filter_map(case).collect()
    }

    /// Has the solver of that name do `task`. If it panics, the error holds the task.
    pub(crate) fn run(
        &self,
        task: &Task,
        name: &str,
        solver: &mut Driver,
        field: &mut Field,
    ) -> Result<Answer> {
        catching_panic(name, || self.info.label(), task, || task.run(solver, field))
    }

    /// `solver` at work on these tasks, one a step. It leaves whole fields in `field`.
    pub fn runner<'a>(&'a self, name: &'a str, mut solver: Driver, mut field: Field) -> Runner<'a> {
        let runner = Runner::new(self.info.maps, self.tasks.len(), move |index| {
            let answer = self.run(black_box(&self.tasks[index]), name, &mut solver, &mut field)?;
            black_box((&answer, &field));
            Ok(())
        });
        // A user's maps are no sample of a family.
        let batches = if self.info.is_file() { 0 } else { self.info.maps.min(MOST_BATCHES) };
        runner.with_passes_in_sample(self.passes_in_sample()).with_batches(batches)
    }

    pub(crate) fn passes_in_sample(&self) -> usize {
        SAMPLE_CELLS.div_ceil(self.info.cells * searches_in(self.info.job))
    }
}

/// How many tasks are timed on a user's map. The larger it is, the fewer.
pub(crate) fn tasks_on_map(area: usize, job: Job) -> usize {
    match area * searches_in(job) {
        cells if cells > HUGE_CELLS => 1,
        cells => (POOL_CELLS / cells).clamp(2, if job == Job::Join { 4 } else { 16 }),
    }
}

/// About how many times a task of `job` goes over its map.
pub(crate) fn searches_in(job: Job) -> usize {
    if job == Job::Join { SEARCHES_IN_JOIN } else { 1 }
}

fn largest(tasks: &[Task]) -> usize {
    (0..tasks.len()).max_by_key(|&index| tasks[index].grid().area()).expect("there is a task")
}

/// Tells whether two runs timed the same tasks. It must stay the same from release to release.
fn fingerprint(tasks: &[Task]) -> String {
    let mut bytes = Vec::new();
    let mut previous = None;
    for task in tasks {
        let grid = task.grid();
        for (row, column) in task.points().into_iter().chain([(grid.height(), grid.width())]) {
            bytes.extend(format!("{row},{column};").bytes());
        }
        if previous.replace(grid) != Some(grid) {
            for words in grid.rows() {
                let kind = |column: usize| {
                    let (word, bit) = (words[column / 64], column % 64);
                    (word.open() >> bit & 1) as u8 + (word.door >> bit & 1) as u8
                };
                bytes.extend((0..grid.width()).map(kind));
            }
        }
    }
    // The letter keeps a spreadsheet from reading it as a number.
    format!("h{}", &sha256(&bytes)[..12])
}
