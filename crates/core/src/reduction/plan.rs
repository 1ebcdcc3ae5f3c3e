//! From distances to the doors to open and the routes to walk.
//!
//! A cheapest way is read backwards off a field: step to any neighbour whose distance, plus the
//! cost of the cell just left, is that cell's distance. On level floor such steps can go round in
//! circles, so they are explored breadth first, which also keeps the routes short.

use std::collections::VecDeque;

use super::fields::meeting_below;
use crate::{Case, Field, Grid, Place, Point, Prison, Solver};

/// One best way to solve a case.
///
/// ```
/// let case = &jailbreak::parse("3 4\n****\n#$$*\n****\n")?[0];
/// let plan = jailbreak::DEFAULT.solver().plan(case).expect("there is a way out");
/// assert_eq!(plan.doors(), [(1, 0)]);
/// assert_eq!(plan.routes().last(), Some(&[(1, 2), (1, 1), (1, 0)][..]));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    doors: Vec<Point>,
    routes: Vec<Vec<Point>>,
}

impl Plan {
    /// The doors to open, in reading order. There are as many as the answer.
    pub fn doors(&self) -> &[Point] {
        &self.doors
    }

    /// Cell by cell, each prisoner's way to the border, or a maze's one way from start to goal.
    pub fn routes(&self) -> impl Iterator<Item = &[Point]> {
        self.routes.iter().map(Vec::as_slice)
    }
}

pub(crate) fn derive<S: Solver + ?Sized>(
    solver: &mut S,
    case: &Case,
    fields: &mut [Field; 3],
) -> Option<Plan> {
    match case {
        Case::Jailbreak(prison) => escape(solver, prison, fields),
        Case::Algospot(maze) => {
            let (grid, [start, goal]) = (maze.grid(), maze.corners());
            solver.search(grid, Place::At(start), &[Place::At(goal)], &mut fields[0]);
            let mut route = way_back(grid, &fields[0], goal, Place::At(start))?;
            route.reverse();
            Some(Plan { doors: doors_among(grid, &route[1..]), routes: vec![route] })
        }
    }
}

fn escape<S: Solver + ?Sized>(
    solver: &mut S,
    prison: &Prison,
    fields: &mut [Field; 3],
) -> Option<Plan> {
    let (grid, [a, b]) = (prison.grid(), prison.prisoners());
    let terminals = [Place::At(a), Place::At(b), Place::Outside];
    for (&terminal, field) in terminals.iter().zip(&mut *fields) {
        solver.search(grid, terminal, &[], field);
    }
    let apart = fields[2].get(a)? + fields[2].get(b)?;
    let legs = match meeting_below(apart, grid, fields) {
        Some((_, meeting)) => vec![(0, meeting), (1, meeting), (2, meeting)],
        None => vec![(2, a), (2, b)],
    };
    let mut walked = Vec::new();
    for (terminal, from) in legs {
        walked.extend(way_back(grid, &fields[terminal], from, terminals[terminal])?);
    }
    let doors = doors_among(grid, &walked);

    // Legs may double back at the meeting cell, so each route is found afresh through those doors.
    let mut opened = vec![false; grid.area()];
    doors.iter().for_each(|&(row, column)| opened[row * grid.width() + column] = true);
    let passable = |_, to: Point| !grid.is_door(to) || opened[to.0 * grid.width() + to.1];
    let route = |prisoner| fewest_steps(grid, prisoner, passable, |at| grid.on_border(at));
    Some(Plan { routes: vec![route(a)?, route(b)?], doors })
}

fn doors_among(grid: &Grid, points: &[Point]) -> Vec<Point> {
    let mut doors: Vec<Point> = points.iter().copied().filter(|&at| grid.is_door(at)).collect();
    doors.sort_unstable();
    doors.dedup();
    doors
}

/// A cheapest way from `from` back to the source of `field`.
fn way_back(grid: &Grid, field: &Field, from: Point, source: Place) -> Option<Vec<Point>> {
    let before = |at: Point| field.get(at)?.checked_sub(u32::from(grid.is_door(at)));
    let arrived = |at: Point| match source {
        Place::At(point) => at == point,
        Place::Outside => grid.on_border(at) && before(at) == Some(0),
    };
    fewest_steps(grid, from, |at, to| field.get(to) == before(at), arrived)
}

/// Breadth-first search over the steps that are `allowed`. Both ends are part of the result.
fn fewest_steps(
    grid: &Grid,
    from: Point,
    allowed: impl Fn(Point, Point) -> bool,
    arrived: impl Fn(Point) -> bool,
) -> Option<Vec<Point>> {
    // For each cell reached, the step that leads back: each coordinate's change, plus 1.
    let mut back: Vec<Option<[u8; 2]>> = vec![None; grid.area()];
    let index = |(row, column): Point| row * grid.width() + column;
    let (mut at, mut queue) = (from, VecDeque::new());
    while !arrived(at) {
        for to in grid.neighbours(at) {
            if to != from && back[index(to)].is_none() && allowed(at, to) {
                back[index(to)] = Some([(at.0 + 1 - to.0) as u8, (at.1 + 1 - to.1) as u8]);
                queue.push_back(to);
            }
        }
        at = queue.pop_front()?;
    }
    let step_back = |&at: &Point| {
        back[index(at)].map(|[down, right]| (at.0 + down as usize - 1, at.1 + right as usize - 1))
    };
    let mut way: Vec<Point> = std::iter::successors(Some(at), step_back).collect();
    way.reverse();
    Some(way)
}
