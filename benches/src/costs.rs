//! The engine for maps of costs, beside the `pathfinding` crate. Both get their maps beforehand.

use jailbreak::{Case, Costs, Grid, Moves, Point, Search, Terrain};
use pathfinding::prelude::{astar, dijkstra_reach};

use crate::uses::{Checked, checked};

/// `pathfinding` needs costs that can be ordered, so it counts in millionths.
const STRAIGHT: u64 = 1_000_000;
const DIAGONAL: u64 = 1_414_214;
const DOOR_COST: u8 = 20;

/// A map with a cost in each cell, where 0 is a wall, and the two ends of its question.
struct Land {
    costs: Vec<u8>,
    side: usize,
    ends: [Point; 2],
}

/// A field or a route on each map. It is right if the other engine finds the same costs.
pub(crate) fn searches(cases: &[Case], is_route: bool, by_terrain: bool) -> Checked {
    let lands: Vec<Land> = cases.iter().map(Land::new).collect();
    let mut terrains: Vec<_> = lands.iter().map(|land| (land.terrain(), land.ends)).collect();
    let mut ours = move || -> Vec<Vec<f64>> {
        let search = |(terrain, [from, to]): &mut (Terrain, [Point; 2])| match is_route {
            true => {
                let route = terrain.route(*from, *to, Search::new()).expect("the ends are open");
                vec![route.map_or(f64::INFINITY, |route| route.cost())]
            }
            false => terrain.field(*from, Search::new()).expect("the source is open").into_vec(),
        };
        terrains.iter_mut().map(search).collect()
    };
    let theirs = move || -> Vec<Vec<f64>> {
        lands.iter().map(|land| if is_route { vec![land.route()] } else { land.field() }).collect()
    };
    if by_terrain {
        checked(ours, |costs| agree(&costs.concat(), &theirs().concat()))
    } else {
        checked(theirs, |costs| agree(&costs.concat(), &ours().concat()))
    }
}

fn agree(own: &[f64], other: &[f64]) -> bool {
    let is_close = |(own, other): (&f64, &f64)| own == other || (own / other - 1.0).abs() < 1e-6;
    own.len() == other.len() && own.iter().zip(other).all(is_close)
}

impl Land {
    fn new(case: &Case) -> Self {
        let grid = case.grid();
        let costs = grid.points().map(|at| cost_of(grid, at)).collect();
        Self { costs, side: grid.width(), ends: case.ends() }
    }

    fn terrain(&self) -> Terrain {
        let cost = |&cost: &u8| if cost == 0 { f32::INFINITY } else { f32::from(cost) };
        let costs: Vec<f32> = self.costs.iter().map(cost).collect();
        let costs = Costs::new(self.side, self.side, costs).expect("the map is square");
        Terrain::new(costs, Moves::new().diagonal(true)).expect("its cells have the usual size")
    }

    fn cost(&self, (row, column): Point) -> Option<u64> {
        let cost = (row.max(column) < self.side).then(|| self.costs[row * self.side + column])?;
        (cost > 0).then_some(cost.into())
    }

    /// A diagonal step needs both cells beside it to be open.
    fn steps(&self, (row, column): Point) -> impl Iterator<Item = (Point, u64)> {
        let moves = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
        moves.into_iter().filter_map(move |(down, right)| {
            let to = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
            if down == 0 || right == 0 {
                return Some((to, STRAIGHT * self.cost(to)?));
            }
            self.cost((row, to.1)).and(self.cost((to.0, column)))?;
            Some((to, DIAGONAL * self.cost(to)?))
        })
    }

    fn field(&self) -> Vec<f64> {
        let mut field = vec![f64::INFINITY; self.costs.len()];
        for reached in dijkstra_reach(&self.ends[0], |&at| self.steps(at)) {
            let (row, column) = reached.node;
            field[row * self.side + column] = reached.total_cost as f64 / STRAIGHT as f64;
        }
        field
    }

    fn route(&self) -> f64 {
        let [from, to] = self.ends;
        let at_least = |at: &Point| {
            let [rows, columns] = [at.0.abs_diff(to.0), at.1.abs_diff(to.1)].map(|it| it as u64);
            DIAGONAL * rows.min(columns) + STRAIGHT * rows.abs_diff(columns)
        };
        let found = astar(&from, |&at| self.steps(at), at_least, |&at| at == to);
        found.map_or(f64::INFINITY, |(_, cost)| cost as f64 / STRAIGHT as f64)
    }
}

/// Floor costs 1 to 9, in rolling hills.
fn cost_of(grid: &Grid, at: Point) -> u8 {
    let height = (at.0 as f64 / 13.0).sin() + (at.1 as f64 / 17.0).cos();
    match (grid.is_open(at), grid.is_door(at)) {
        (false, _) => 0,
        (true, true) => DOOR_COST,
        (true, false) => (5.0 + 2.0 * height).round() as u8,
    }
}
