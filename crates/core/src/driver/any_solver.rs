//! [`Solver`] in a form that fits in a box.
//!
//! Its methods are generic over their counter, which `dyn` does not allow. Here each is compiled
//! twice: with a meter, and with a counter that does nothing.

use crate::route::{RouteQuery, Walk};
use crate::solver::Shortcut;
use crate::vectors::Vectors;
use crate::work::Meter;
use crate::{Choice, Field, Grid, Maze, Plan, Prison, Query, Solver};

pub(super) trait AnySolver: Send {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, meter: Option<&Meter>);
    fn load(&mut self, grid: &Grid);
    fn jailbreak(&mut self, prison: &Prison, meter: Option<&Meter>) -> Shortcut<Option<u32>>;
    fn algospot(&mut self, maze: &Maze, meter: Option<&Meter>) -> Shortcut<u32>;
    fn plan(&mut self, prison: &Prison, meter: Option<&Meter>) -> Shortcut<Option<Plan>>;
    fn route(&mut self, route: RouteQuery, meter: Option<&Meter>) -> Shortcut<Option<Walk>>;
    fn set_vectors(&mut self, vectors: Vectors);
    fn choice(&self) -> Option<Choice>;
}

impl<S: Solver> AnySolver for S {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, meter: Option<&Meter>) {
        match meter {
            Some(meter) => Solver::search(self, grid, query, field, meter),
            None => Solver::search(self, grid, query, field, &()),
        }
    }

    fn load(&mut self, grid: &Grid) {
        Solver::load(self, grid);
    }

    fn jailbreak(&mut self, prison: &Prison, meter: Option<&Meter>) -> Shortcut<Option<u32>> {
        match meter {
            Some(meter) => Solver::jailbreak(self, prison, meter),
            None => Solver::jailbreak(self, prison, &()),
        }
    }

    fn algospot(&mut self, maze: &Maze, meter: Option<&Meter>) -> Shortcut<u32> {
        match meter {
            Some(meter) => Solver::algospot(self, maze, meter),
            None => Solver::algospot(self, maze, &()),
        }
    }

    fn plan(&mut self, prison: &Prison, meter: Option<&Meter>) -> Shortcut<Option<Plan>> {
        match meter {
            Some(meter) => Solver::plan(self, prison, meter),
            None => Solver::plan(self, prison, &()),
        }
    }

    fn route(&mut self, route: RouteQuery, meter: Option<&Meter>) -> Shortcut<Option<Walk>> {
        match meter {
            Some(meter) => Solver::route(self, route, meter),
            None => Solver::route(self, route, &()),
        }
    }

    fn set_vectors(&mut self, vectors: Vectors) {
        Solver::set_vectors(self, vectors);
    }

    fn choice(&self) -> Option<Choice> {
        Solver::choice(self)
    }
}
