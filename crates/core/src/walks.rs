//! The shortest walks that a set of opened doors allows. Plans and trees are drawn with them.

use std::collections::VecDeque;
use std::fmt;
use std::sync::OnceLock;

use crate::{Cell, Grid, Place, Point};

/// Walks from some cells to one place. Most callers want only the doors, so they are found on demand.
#[derive(Clone)]
pub(crate) struct Walks {
    grid: Grid,
    /// In reading order.
    pub(crate) doors: Vec<Point>,
    from: Vec<Point>,
    to: Place,
    branches: OnceLock<Vec<Vec<Point>>>,
}

/// What the breadth-first search knows of a cell.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Closed,
    Unseen,
    /// Not seen yet, and a walk begins here.
    Wanted,
    // The step that leads on from here.
    Up,
    Left,
    Right,
    Down,
    End,
}

impl Walks {
    /// With `doors` open, every cell of `from` must be connected with `to`.
    pub(crate) fn new(grid: &Grid, doors: Vec<Point>, from: Vec<Point>, to: Place) -> Self {
        Self { grid: grid.clone(), doors, from, to, branches: OnceLock::new() }
    }

    /// One walk from each cell. It ends at the place, or on the first cell of an earlier walk.
    pub(crate) fn branches(&self) -> &[Vec<Point>] {
        self.branches.get_or_init(|| {
            let mut marks = self.search();
            let branch = |&from: &Point| {
                let step = |&(row, column): &Point| match std::mem::replace(
                    &mut marks[self.index((row, column))],
                    Mark::End,
                ) {
                    Mark::Up => Some((row - 1, column)),
                    Mark::Left => Some((row, column - 1)),
                    Mark::Right => Some((row, column + 1)),
                    Mark::Down => Some((row + 1, column)),
                    _ => None,
                };
                std::iter::successors(Some(from), step).collect()
            };
            self.from.iter().map(branch).collect()
        })
    }

    /// A spare row above and below, and a spare column, keep the search on the map.
    fn index(&self, (row, column): Point) -> usize {
        (row + 1) * (self.grid.width() + 1) + column
    }

    fn search(&self) -> Vec<Mark> {
        let (grid, stride) = (&self.grid, self.grid.width() + 1);
        let mut marks = vec![Mark::Closed; (grid.height() + 2) * stride];
        grid.points().for_each(|at| {
            let is_floor = grid.get(at) == Some(Cell::Floor);
            marks[self.index(at)] = if is_floor { Mark::Unseen } else { Mark::Closed };
        });
        self.doors.iter().for_each(|&door| marks[self.index(door)] = Mark::Unseen);
        self.from.iter().for_each(|&from| marks[self.index(from)] = Mark::Wanted);

        let (mut queue, mut wanted) = (VecDeque::new(), self.from.len());
        let mut reach = |at: usize, mark: Mark, queue: &mut VecDeque<u32>| {
            if matches!(marks[at], Mark::Unseen | Mark::Wanted) {
                wanted -= usize::from(std::mem::replace(&mut marks[at], mark) == Mark::Wanted);
                queue.push_back(at as u32);
            }
            wanted == 0
        };
        for end in grid.cells_of(self.to) {
            reach(self.index(end), Mark::End, &mut queue);
        }
        while let Some(at) = queue.pop_front().map(|at| at as usize) {
            if reach(at - stride, Mark::Down, &mut queue)
                || reach(at - 1, Mark::Right, &mut queue)
                || reach(at + 1, Mark::Left, &mut queue)
                || reach(at + stride, Mark::Up, &mut queue)
            {
                break;
            }
        }
        marks
    }
}

impl PartialEq for Walks {
    fn eq(&self, other: &Self) -> bool {
        self.doors == other.doors && self.branches() == other.branches()
    }
}

impl Eq for Walks {}

impl fmt::Debug for Walks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Walks").field("doors", &self.doors).finish_non_exhaustive()
    }
}
