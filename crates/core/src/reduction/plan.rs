//! The doors to open and the routes to walk.

use std::sync::OnceLock;

use crate::branches::Branches;
use crate::mask::Mask;
use crate::{Driver, Maze, Place, Point, Prison, Route};

/// One best way to solve a case.
#[derive(Clone, Debug)]
pub struct Plan(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Maze(Route),
    /// The second prisoner's branch ends on the first one's. The lock holds their whole route.
    Prison(Branches, OnceLock<Vec<Point>>),
}

impl Plan {
    /// The plan that opens the doors among `marks`.
    pub(crate) fn of_prison(prison: &Prison, marks: Mask) -> Self {
        let (grid, prisoners) = (prison.grid(), prison.prisoners().to_vec());
        let walks = Branches::new(grid, marks.doors(grid), prisoners, Place::Outside);
        Self(Kind::Prison(walks, OnceLock::new()))
    }

    pub(crate) fn of_maze(solver: &mut Driver, maze: &Maze) -> Option<Self> {
        let [start, goal] = maze.corners().map(Place::At);
        solver.route(maze.grid(), &[start], &[goal]).map(Kind::Maze).map(Self)
    }

    /// The doors to open, in reading order. There are as many as the answer.
    pub fn doors(&self) -> &[Point] {
        match &self.0 {
            Kind::Maze(route) => route.doors(),
            Kind::Prison(walks, _) => &walks.doors,
        }
    }

    /// Cell by cell, each prisoner's way to the border, or a maze's one way from start to goal.
    ///
    /// A prison's routes are worked out on the first call, in time linear in the map.
    pub fn routes(&self) -> impl Iterator<Item = &[Point]> {
        let routes = match &self.0 {
            Kind::Maze(route) => vec![route.cells()],
            Kind::Prison(walks, whole) => {
                let (first, second) = (&walks.branches()[0], &walks.branches()[1]);
                let shared = first.iter().skip_while(|&at| Some(at) != second.last()).skip(1);
                vec![
                    first,
                    &whole.get_or_init(|| second.iter().chain(shared).copied().collect())[..],
                ]
            }
        };
        routes.into_iter()
    }

    /// The cell from which two prisoners go on together. There is none if they leave apart, or in
    /// a maze.
    pub fn meeting(&self) -> Option<Point> {
        let Kind::Prison(walks, _) = &self.0 else { return None };
        walks.branches()[1].last().copied().filter(|end| walks.branches()[0].contains(end))
    }
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        self.doors() == other.doors() && self.routes().eq(other.routes())
    }
}

impl Eq for Plan {}
