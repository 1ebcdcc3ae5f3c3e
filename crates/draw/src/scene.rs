//! What there is to draw on each cell, and what the legend calls it.

use jailbreak_core::{Case, Cell, Plan, Point, Problem};

/// A map and, if there is one, its plan.
pub struct Scene<'a> {
    pub(crate) case: &'a Case,
    pub(crate) plan: Option<&'a Plan>,
    pub(crate) height: usize,
    pub(crate) width: usize,
    marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    Floor,
    Wall,
    Door,
    Route,
    Opened,
    /// A prisoner, or the start or the goal of a maze.
    End,
}

impl<'a> Scene<'a> {
    /// Lays `plan` over the map of `case`.
    pub fn new(case: &'a Case, plan: Option<&'a Plan>) -> Self {
        let grid = case.grid();
        let (height, width) = (grid.height(), grid.width());
        let bare = |point: Point| match grid.get(point) {
            Some(Cell::Floor) => Mark::Floor,
            Some(Cell::Door) => Mark::Door,
            _ => Mark::Wall,
        };
        let mut marks: Vec<Mark> = grid.points().map(bare).collect();
        let mut put = |points: &[Point], mark: Mark| {
            points.iter().for_each(|&(row, column)| marks[row * width + column] = mark);
        };
        plan.into_iter().flat_map(Plan::routes).for_each(|route| put(route, Mark::Route));
        put(&case.ends(), Mark::End);
        put(plan.map_or(&[], Plan::doors), Mark::Opened);
        Self { case, plan, height, width, marks }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Mark]> {
        self.marks.chunks(self.width)
    }

    pub(crate) fn is_maze(&self) -> bool {
        self.case.problem() == Problem::Algospot
    }

    /// The routes. Those of prisoners go one step past the border, to -1 if need be.
    pub(crate) fn routes(&self) -> impl Iterator<Item = Vec<(isize, isize)>> {
        self.plan.into_iter().flat_map(Plan::routes).map(|route| {
            let mut steps: Vec<_> =
                route.iter().map(|&(row, column)| (row as isize, column as isize)).collect();
            if let (Some(&(row, column)), false) = (steps.last(), self.is_maze()) {
                steps.push(match (row, column) {
                    (0, _) => (-1, column),
                    (_, 0) => (row, -1),
                    _ if column as usize == self.width - 1 => (row, column + 1),
                    _ => (row + 1, column),
                });
            }
            steps
        })
    }

    pub(crate) fn legend(&self) -> &'static [(Mark, &'static str)] {
        use Mark::{Door, End, Floor, Opened, Route, Wall};
        if self.is_maze() {
            &[
                (End, "start and goal"),
                (Route, "route"),
                (Opened, "broken wall"),
                (Door, "wall"),
                (Floor, "floor"),
            ]
        } else {
            &[
                (End, "prisoner"),
                (Route, "route"),
                (Opened, "opened door"),
                (Door, "closed door"),
                (Wall, "wall"),
                (Floor, "floor"),
            ]
        }
    }

    /// The answer in words.
    pub fn verdict(&self) -> String {
        match (self.plan.map(|plan| plan.doors().len()), self.is_maze()) {
            (None, _) => "no way out".to_owned(),
            (Some(1), true) => "break 1 wall".to_owned(),
            (Some(1), false) => "open 1 door".to_owned(),
            (Some(walls), true) => format!("break {walls} walls"),
            (Some(doors), false) => format!("open {doors} doors"),
        }
    }
}
