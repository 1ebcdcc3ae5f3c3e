//! What is timed: one job, such as finding a route, on a pool of maps.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jailbreak::{Case, Field, Grid, Place, Point, Problem, Solver};
use jailbreak_families::Family;
use sha2::{Digest, Sha256};

use crate::results::{Job, Row};
use crate::rounds::Runner;

/// The seed of all generated maps.
pub(crate) const SEED: u64 = 1;
/// The side of the judges' largest maps, at which the solvers are ranked.
pub const RANKED_SIDE: usize = 100;
/// So many cells make a pool too long for a branch predictor to learn.
const POOL_CELLS: usize = 1_000_000;
/// A sample covers at least so many cells, or reading the clock would be a visible part of it.
const SAMPLE_CELLS: usize = 10_000;
/// The places that the `join` job connects.
pub(crate) const JOINED_PLACES: usize = 5;

/// One question about one map.
#[derive(Debug)]
pub(crate) enum Task {
    Solve(Case),
    Field(Arc<Grid>, Point),
    Route(Grid, [Point; 2]),
    Join(Grid, Vec<Point>),
}

impl Task {
    /// The answer, or for a field nothing: that is left in `field`.
    pub(crate) fn run(&self, solver: &mut dyn Solver, field: &mut Field) -> Option<u32> {
        match self {
            Self::Solve(case) => solver.solve(case),
            Self::Field(grid, source) => {
                solver.search(grid, Place::At(*source), &[], field);
                None
            }
            Self::Route(grid, [from, to]) => {
                solver.route(grid, &[Place::At(*from)], &[Place::At(*to)]).map(|route| route.cost())
            }
            Self::Join(grid, points) => {
                let places: Vec<Place> = points.iter().copied().map(Place::At).collect();
                let tree = solver.join(grid, &places).expect("few places on a small map fit");
                tree.map(|tree| tree.cost())
            }
        }
    }

    pub(crate) fn grid(&self) -> &Grid {
        match self {
            Self::Solve(case) => case.grid(),
            Self::Field(grid, _) => grid,
            Self::Route(grid, _) | Self::Join(grid, _) => grid,
        }
    }

    fn points(&self) -> Vec<Point> {
        match self {
            Self::Solve(case) => case.ends().to_vec(),
            Self::Field(_, source) => vec![*source],
            Self::Route(_, ends) => ends.to_vec(),
            Self::Join(_, points) => points.clone(),
        }
    }
}

/// The tasks that every solver gets. The first `row.pool_maps` are timed, and the rest warm it up.
#[derive(Debug)]
pub struct Workload {
    /// What all its rows of results have in common.
    pub row: Row,
    tasks: Vec<Task>,
}

impl Workload {
    /// Seeded square maps of one family.
    pub fn generated(job: Job, family: &Family, side: usize) -> Result<Self> {
        let pool = (POOL_CELLS / (side * side)).max(4);
        let task = |index| {
            let case = family.generate(job.problem(), (side, side), SEED, index as u64)?;
            let grid = case.grid().clone();
            Ok(match job {
                Job::Jailbreak | Job::Algospot | Job::Parse | Job::Batch => Task::Solve(case),
                Job::Field => Task::Field(Arc::new(grid), case.ends()[0]),
                Job::Route => Task::Route(grid, case.ends()),
                Job::Join => {
                    let points = spread_out(&grid, JOINED_PLACES)?;
                    Task::Join(grid, points)
                }
            })
        };
        let tasks = (0..pool).map(task).collect::<Result<_>>()?;
        // A round must stay short. One join takes many searches, and the traps are all alike.
        let timed = match (job, family.name) {
            (Job::Parse | Job::Batch, _) => pool,
            (Job::Join, _) => pool / 25,
            (_, "relax-trap") => 2,
            _ => pool / 5,
        };
        let mut workload = Self::new(job, family.name, tasks, timed.max(2));
        (workload.row.realistic, workload.row.from_file) = (family.realistic, false);
        Ok(workload)
    }

    /// Somebody's cases, all of one problem.
    pub(crate) fn of_cases(name: &str, cases: Vec<Case>) -> Result<Self> {
        let problem = cases.first().context("it has no cases")?.problem();
        ensure!(cases.iter().all(|case| case.problem() == problem), "it mixes the two problems");
        let job = [Job::Jailbreak, Job::Algospot].into_iter().find(|job| job.problem() == problem);
        let timed = cases.len();
        let tasks = cases.into_iter().map(Task::Solve).collect();
        Ok(Self::new(job.context("no job is known for its problem")?, name, tasks, timed))
    }

    /// Whole distance fields of somebody's map. The larger it is, the fewer.
    pub(crate) fn of_map(name: &str, grid: Grid) -> Result<Self> {
        let timed = (POOL_CELLS / grid.area()).clamp(2, 16);
        let sources = spread_out(&grid, 2 * timed)?;
        // Every other source is timed, so that both halves cover the map.
        let sources = sources.iter().step_by(2).chain(sources[1..].iter().step_by(2));
        let grid = Arc::new(grid);
        let tasks = sources.map(|&source| Task::Field(grid.clone(), source)).collect();
        Ok(Self::new(Job::Field, name, tasks, timed))
    }

    fn new(job: Job, name: &str, tasks: Vec<Task>, timed: usize) -> Self {
        let grids = tasks[..timed].iter().map(Task::grid);
        let largest = grids.clone().max_by_key(|grid| grid.area()).expect("there is a task");
        let row = Row {
            from_file: true,
            height_cells: Some(largest.height()),
            width_cells: Some(largest.width()),
            pool_cells: Some(grids.map(Grid::area).sum()),
            pool_hash: fingerprint(&tasks[..timed]),
            ..Row::new(job, name, largest.height().max(largest.width()), timed)
        };
        Self { row, tasks }
    }

    pub(crate) fn timed(&self) -> &[Task] {
        &self.tasks[..self.row.pool_maps]
    }

    /// The cases of a workload whose job is to solve them.
    pub fn cases(&self) -> Vec<Case> {
        let case =
            |task: &Task| if let Task::Solve(case) = task { Some(case.clone()) } else { None };
        self.tasks.iter().filter_map(case).collect()
    }

    /// `solver` at work on these tasks, one a step.
    pub fn runner(&self, mut solver: Box<dyn Solver>) -> Runner<'_> {
        let mut field = Field::default();
        let runner = Runner::new(self.row.pool_maps, self.tasks.len(), move |index| {
            black_box((black_box(&self.tasks[index]).run(&mut *solver, &mut field), &field));
        });
        runner.with_passes_in_sample(SAMPLE_CELLS.div_ceil(self.row.cells() as usize))
    }
}

impl Job {
    /// The problem whose maps it is run on.
    pub(crate) fn problem(self) -> Problem {
        if self == Self::Algospot { Problem::Algospot } else { Problem::Jailbreak }
    }
}

/// `count` cells that are no walls, from all parts of the map. A crowded map may repeat some.
fn spread_out(grid: &Grid, count: usize) -> Result<Vec<Point>> {
    // Rows go in even steps. Columns go in steps of the golden ratio, which never line up.
    const GOLDEN: f64 = 0.618_033_988_75;
    let (height, width) = (grid.height(), grid.width());
    let near = |index: usize| {
        let row = (2 * index + 1) * height / (2 * count);
        let column = (((index + 1) as f64 * GOLDEN).fract() * width as f64) as usize;
        let open = grid.points().filter(|&point| grid.is_open(point));
        open.min_by_key(|point| point.0.abs_diff(row) + point.1.abs_diff(column))
    };
    (0..count).map(near).collect::<Option<_>>().context("it has only walls")
}

/// Tells whether two runs timed the same tasks. It must stay the same from release to release.
fn fingerprint(tasks: &[Task]) -> String {
    let mut hash = Sha256::new();
    let mut previous = None;
    for task in tasks {
        let grid = task.grid();
        for (row, column) in task.points().into_iter().chain([(grid.height(), grid.width())]) {
            hash.update(format!("{row},{column};"));
        }
        if previous.replace(grid) != Some(grid) {
            let kind = |point| u8::from(grid.is_open(point)) + u8::from(grid.is_door(point));
            hash.update(grid.points().map(kind).collect::<Vec<u8>>());
        }
    }
    // The letter keeps a spreadsheet from reading it as a number.
    hash.finalize()[..6].iter().fold("h".to_owned(), |text, byte| format!("{text}{byte:02x}"))
}

#[cfg(test)]
mod tests {
    use jailbreak::Cell;

    use super::*;

    #[test]
    fn sources_avoid_walls_and_reach_every_quarter() {
        let stripes = |(row, _): Point| if row % 2 == 0 { Cell::Floor } else { Cell::Wall };
        let grid = Grid::from_fn(40, 40, stripes).unwrap();
        let sources = spread_out(&grid, 8).unwrap();
        assert!(sources.iter().all(|&source| grid.is_open(source)));
        for quarter in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            assert!(sources.iter().any(|(row, column)| (row / 20, column / 20) == quarter));
        }
        assert!(spread_out(&Grid::from_fn(2, 2, |_| Cell::Wall).unwrap(), 1).is_err());
    }
}
