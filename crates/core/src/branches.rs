//! The shortest walks that a set of opened doors allows. A plan is drawn with them.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::fmt;
use std::sync::OnceLock;

use crate::{Cell, Grid, Mask, Place, Point};

/// Branches from some cells to one place. Most callers want only the doors, so they are found on demand.
#[derive(Clone)]
pub(crate) struct Branches {
    grid: Grid,
    /// In reading order.
    pub(crate) doors: Vec<Point>,
    from: Vec<Point>,
    to: Place,
    branches: OnceLock<Vec<Vec<Point>>>,
}

impl Branches {
    /// With `doors` open, every cell of `from` must be connected with `to`.
    pub(crate) fn new(grid: &Grid, doors: Vec<Point>, from: Vec<Point>, to: Place) -> Self {
        Self { grid: grid.clone(), doors, from, to, branches: OnceLock::new() }
    }

    /// One walk from each cell. It ends at the place, or on the first cell of an earlier walk.
    pub(crate) fn branches(&self) -> &[Vec<Point>] {
        self.branches.get_or_init(|| {
            let (doors, from) = (self.doors.iter().copied(), self.from.iter().copied());
            let mut marks = Marks::new(&self.grid, doors, from.clone());
            let Ok(()) = marks.search(self.grid.cells_of(self.to), || Ok::<(), Infallible>(()));
            from.map(|from| marks.walk(from).collect()).collect()
        })
    }
}

/// Those of `doors` that the walks from the cells of `from` pass. An error of `go_on` ends it.
pub fn doors_passed<E>(
    grid: &Grid,
    doors: &Mask,
    from: &Mask,
    to: Place,
    mut go_on: impl FnMut() -> Result<(), E>,
) -> Result<Mask, E> {
    let (mut marks, mut passed) = (Marks::new(grid, doors.iter(), from.iter()), Mask::new(grid));
    marks.search(grid.cells_of(to), &mut go_on)?;
    for (nth, from) in from.iter().enumerate() {
        marks.walk(from).for_each(|cell| passed.insert(cell));
        if nth % BETWEEN_QUESTIONS == 0 {
            go_on()?;
        }
    }
    Ok(passed.among(grid, |word| word.door))
}

const BETWEEN_QUESTIONS: usize = 1 << 14;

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

struct Marks {
    marks: Vec<Mark>,
    /// A spare row above and below, and a spare column, keep the search on the map.
    stride: usize,
    wanted: usize,
}

impl Marks {
    fn new(
        grid: &Grid,
        doors: impl Iterator<Item = Point>,
        from: impl Iterator<Item = Point>,
    ) -> Self {
        let stride = grid.width() + 1;
        let marks = vec![Mark::Closed; (grid.height() + 2) * stride];
        let mut marks = Self { marks, stride, wanted: 0 };
        let floor = Mask::of(grid, Cell::Floor);
        floor.iter().chain(doors).for_each(|open| *marks.at(open) = Mark::Unseen);
        for from in from {
            *marks.at(from) = Mark::Wanted;
            marks.wanted += 1;
        }
        marks
    }

    fn at(&mut self, point: Point) -> &mut Mark {
        &mut self.marks[index(self.stride, point)]
    }

    fn search<E>(
        &mut self,
        ends: impl Iterator<Item = Point>,
        mut go_on: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { marks, stride, wanted } = self;
        let mut queue = VecDeque::new();
        let mut reach = |at: usize, mark: Mark, queue: &mut VecDeque<u32>| {
            if matches!(marks[at], Mark::Unseen | Mark::Wanted) {
                *wanted -= usize::from(std::mem::replace(&mut marks[at], mark) == Mark::Wanted);
                queue.push_back(at as u32);
            }
            *wanted == 0
        };
        for end in ends {
            reach(index(*stride, end), Mark::End, &mut queue);
        }
        for nth in 1.. {
            let Some(at) = queue.pop_front().map(|at| at as usize) else { break };
            if reach(at - *stride, Mark::Down, &mut queue)
                || reach(at - 1, Mark::Right, &mut queue)
                || reach(at + 1, Mark::Left, &mut queue)
                || reach(at + *stride, Mark::Up, &mut queue)
            {
                break;
            }
            if nth % BETWEEN_QUESTIONS == 0 {
                go_on()?;
            }
        }
        Ok(())
    }

    /// Follows the marks, and leaves each cell as an end for the walks to come.
    fn walk(&mut self, from: Point) -> impl Iterator<Item = Point> {
        let step = move |&(row, column): &Point| match std::mem::replace(
            self.at((row, column)),
            Mark::End,
        ) {
            Mark::Up => Some((row - 1, column)),
            Mark::Left => Some((row, column - 1)),
            Mark::Right => Some((row, column + 1)),
            Mark::Down => Some((row + 1, column)),
            _ => None,
        };
        std::iter::successors(Some(from), step)
    }
}

fn index(stride: usize, (row, column): Point) -> usize {
    (row + 1) * stride + column
}

impl fmt::Debug for Branches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Branches").field("doors", &self.doors).finish_non_exhaustive()
    }
}
