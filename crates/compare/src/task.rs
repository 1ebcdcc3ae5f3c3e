//! One question about one map, and where on a user's map it is asked.

use std::sync::Arc;

use anyhow::{Context, Result};
use jailbreak::{Case, Cell, Driver, Field, Grid, JoinOptions, Maze, Place, Point, Prison, Query};

use crate::job::{JOINED_PLACES, Job};

#[derive(Clone, Debug)]
pub(crate) enum Task {
    Solve(Case),
    Field(Arc<Grid>, Point),
    Route(Arc<Grid>, [Point; 2]),
    Join(Arc<Grid>, Vec<Point>),
}

/// The doors, and for a route its steps. A field has no answer but itself.
pub(crate) type Answer = Option<(u32, Option<u32>)>;

impl Task {
    /// A field is left in `field`. Each task pays for loading its map, even if the last had the same.
    pub(crate) fn run(&self, solver: &mut Driver, field: &mut Field) -> Answer {
        solver.forget_map();
        match self {
            Self::Solve(case) => solver.solve(case).map(|doors| (doors, None)),
            Self::Field(grid, source) => {
                solver.search(grid, &Query::from(&Place::At(*source)), field);
                None
            }
            Self::Route(grid, [from, to]) => {
                let route = solver.route(grid, &[Place::At(*from)], &[Place::At(*to)]);
                route.map(|route| (route.cost(), Some(route.steps())))
            }
            Self::Join(grid, points) => {
                let places = points.iter().copied().map(Place::At).collect();
                let tree = jailbreak_join::join(solver, grid, &places, JoinOptions::new());
                tree.ok()?.map(|tree| (tree.cost(), None))
            }
        }
    }

    pub(crate) fn grid(&self) -> &Grid {
        match self {
            Self::Solve(case) => case.grid(),
            Self::Field(grid, _) | Self::Route(grid, _) | Self::Join(grid, _) => grid,
        }
    }

    pub(crate) fn points(&self) -> Vec<Point> {
        match self {
            Self::Solve(case) => case.ends().to_vec(),
            Self::Field(_, source) => vec![*source],
            Self::Route(_, ends) => ends.to_vec(),
            Self::Join(_, points) => points.clone(),
        }
    }

    /// `count` tasks from all over `grid`. A route or a join is asked only where there is one.
    pub(crate) fn all_over(grid: Grid, job: Job, count: usize) -> Result<Vec<Self>> {
        let grid = Arc::new(grid);
        if job == Job::Field {
            let sources = spread_out(&grid, count)?;
            return Ok(sources.into_iter().map(|at| Self::Field(grid.clone(), at)).collect());
        }
        let places = if job == Job::Join { JOINED_PLACES } else { 2 };
        let points = connected(&grid, places * count)?;
        // Points go down the map, so those of one task are taken far apart.
        let task = |first: usize| {
            let points: Vec<Point> = points[first..].iter().copied().step_by(count).collect();
            match points[..] {
                [from, to] => Self::Route(grid.clone(), [from, to]),
                _ => Self::Join(grid.clone(), points),
            }
        };
        Ok((0..count).map(task).collect())
    }

    /// The same job on about `side` × `side` cells round its first point.
    pub(crate) fn cropped(&self, job: Job, side: usize) -> Option<Self> {
        let (whole, centre) = (self.grid(), self.points()[0]);
        let height = whole.height().min(side * side / whole.width().min(side));
        let width = whole.width().min(side * side / height);
        let top = centre.0.saturating_sub(height / 2).min(whole.height() - height);
        let left = centre.1.saturating_sub(width / 2).min(whole.width() - width);
        let cell = |(row, column)| whole.get((top + row, left + column)).unwrap_or(Cell::Wall);
        let mut grid = Grid::from_fn(height, width, cell).ok()?;
        let ends = match job {
            Job::Jailbreak => connected(&grid, 2).ok()?.try_into().ok()?,
            Job::Algospot => [(0, 0), (height - 1, width - 1)],
            _ => return Self::all_over(grid, job, 1).ok()?.pop(),
        };
        ends.iter().try_for_each(|&end| grid.set(end, Cell::Floor)).ok()?;
        Some(Self::Solve(match job {
            Job::Jailbreak => Prison::new(grid, ends).ok()?.into(),
            _ => Maze::new(grid).ok()?.into(),
        }))
    }
}

/// `count` cells that are no walls, from all parts of the map. A crowded map may repeat some.
pub(crate) fn spread_out(grid: &Grid, count: usize) -> Result<Vec<Point>> {
    spread_over(grid, count, |point| grid.is_open(point))
}

/// The same within one connected part of the map: the one that holds most of a few probes.
fn connected(grid: &Grid, count: usize) -> Result<Vec<Point>> {
    let mut probes = spread_out(grid, 16)?;
    let mut solver = jailbreak::DEFAULT.solver();
    let mut most_reached = 0;
    let mut best = Field::default();
    while probes.len() > most_reached {
        let field = solver.distances(grid, Place::At(probes[0]));
        let reached = probes.extract_if(.., |probe| field.get(*probe).is_some()).count();
        if reached > most_reached {
            most_reached = reached;
            best = field;
        }
    }
    spread_over(grid, count, |point| best.get(point).is_some())
}

fn spread_over(grid: &Grid, count: usize, is_fit: impl Fn(Point) -> bool) -> Result<Vec<Point>> {
    // Rows go in even steps. Columns go in steps of the golden ratio, which never line up.
    const GOLDEN: f64 = 0.618_033_988_75;
    let near = |index: usize| {
        let row = (2 * index + 1) * grid.height() / (2 * count);
        let column = (((index + 1) as f64 * GOLDEN).fract() * grid.width() as f64) as usize;
        nearest(grid, (row, column), &is_fit)
    };
    (0..count).map(near).collect::<Option<_>>().context("it has only walls")
}

/// Of those that are equally near, the first in reading order.
fn nearest(grid: &Grid, (row, column): Point, is_fit: impl Fn(Point) -> bool) -> Option<Point> {
    let mut best: Option<(usize, Point)> = None;
    for away in 0..grid.height() {
        if best.is_some_and(|(distance, _)| distance < away) {
            break;
        }
        let rows = [row.checked_sub(away), Some(row + away).filter(|&row| row < grid.height())];
        let cells = rows.into_iter().flatten().flat_map(|y| (0..grid.width()).map(move |x| (y, x)));
        let found = cells.filter(|&at| is_fit(at)).map(|at| (away + at.1.abs_diff(column), at));
        best = found.chain(best).min();
    }
    best.map(|(_, point)| point)
}

#[cfg(test)]
mod tests {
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

    #[test]
    fn routes_and_joins_keep_to_the_largest_connected_part() {
        let split = |(row, _): Point| if row == 8 { Cell::Wall } else { Cell::Door };
        for job in [Job::Route, Job::Join] {
            for task in Task::all_over(Grid::from_fn(40, 40, split).unwrap(), job, 4).unwrap() {
                assert!(task.points().iter().all(|&(row, _)| row > 8), "{:?}", task.points());
            }
        }
    }
}
