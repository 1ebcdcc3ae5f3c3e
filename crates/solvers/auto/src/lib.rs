//! The default solver, which hands each map to `bitset`, `regions` or `corridors`.
//!
//! `bitset` works only where its search goes, and is fastest wherever the frontier is wide. In
//! narrow passages a whole vector moves one cell, and there the other two win. Their cost follows
//! from counts of the map, but that of `bitset` depends on where the search starts and ends.
//!
//! So `bitset` gets a try, on a budget that is set by what the cheaper of the other two would cost.
//! If it runs out, that one takes over as the *fallback*. The module `strategy` lists the tries.

mod census;
mod costs;
mod history;
mod method;
mod narrow;
mod solvers;
mod strategy;

use jailbreak_core::unstable::{RouteQuery, Shortcut, Vectors, Walk};
use jailbreak_core::{
    Algorithm, Choice, Counter, Driver, Field, Grid, Maze, Plan, Prison, Query, Reason, Solver,
};

use crate::costs::Output;
use crate::history::History;
use crate::method::Method;
use crate::strategy::Auto;

/// The default solver, named `auto`.
pub const ALGORITHM: Algorithm = Algorithm::new("auto", driver)
    .described(
        "The default. It tries bitset, and changes to regions or corridors if that takes too \
         long, as it does in narrow passages. It counts each of their steps at the nanoseconds \
         that such a step usually takes.",
    )
    .counting("estimated nanoseconds");

fn driver() -> Driver {
    Driver::new(Auto::default())
}

impl Auto {
    /// Answers one question, and tells `steps` what all the tries have cost.
    fn counted<T>(&mut self, steps: &impl Counter, answer: impl FnOnce(&mut Self) -> T) -> T {
        self.solvers.begin(steps);
        let answer = answer(self);
        steps.count(self.solvers.cost as usize);
        answer
    }
}

impl Solver for Auto {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, steps: &impl Counter) {
        let output = if query.is_whole() { Output::WholeField } else { Output::Field };
        self.counted(steps, |auto| {
            auto.answer(grid, output, &mut |_, solver| solver.search(grid, query, field));
        });
    }

    fn load(&mut self, _: &Grid) {
        self.forget_map();
    }

    fn jailbreak(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<u32>> {
        Ok(self.counted(steps, |auto| {
            auto.answer(prison.grid(), Output::Doors, &mut |method, solver| {
                // Tiles are square, so they gain nothing from a turn.
                let turned =
                    (method != Method::Bitset).then(|| narrow::on_its_side(prison)).flatten();
                steps.note(|trace| trace.is_transposed = turned.is_some());
                solver.jailbreak(turned.as_ref().unwrap_or(prison))
            })
        }))
    }

    /// Without solid walls there are no narrow passages.
    fn algospot(&mut self, maze: &Maze, steps: &impl Counter) -> Shortcut<u32> {
        let cells = maze.grid().area() as u64;
        let reason = Reason::new("none of the maze's {} cells is a solid wall", [cells]);
        Ok(self.counted(steps, |auto| {
            auto.solvers.finish(Method::Bitset, reason, &mut |_, solver| solver.algospot(maze))
        }))
    }

    fn plan(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<Plan>> {
        // Of several best plans, each solver finds its own. So earlier maps must not sway the choice.
        self.history = History::default();
        Ok(self.counted(steps, |auto| {
            auto.answer(prison.grid(), Output::Doors, &mut |_, solver| solver.plan_escape(prison))
        }))
    }

    fn route(&mut self, route: RouteQuery, steps: &impl Counter) -> Shortcut<Option<Walk>> {
        let RouteQuery { grid, query, wants_cells, .. } = route;
        Ok(self.counted(steps, |auto| {
            auto.answer_route(grid, query, &mut |_, solver| solver.walk(grid, query, wants_cells))
        }))
    }

    fn set_vectors(&mut self, vectors: Vectors) {
        self.vectors = vectors;
        self.solvers.each().for_each(|solver| solver.set_vectors(vectors));
    }

    fn choice(&self) -> Option<Choice> {
        self.solvers.choice
    }
}

#[cfg(test)]
mod tests {
    use jailbreak_core::unstable::Meter;
    use jailbreak_core::{Cell, Place, Problem};
    use jailbreak_families::{cliffs, families_for, family};

    use super::*;

    type Job = fn(&mut Driver, &Prison);

    fn prison(name: &str, size: (usize, usize), index: u64) -> Prison {
        let case = family(name).unwrap().generate(Problem::Jailbreak, size, 1, index).unwrap();
        Prison::new(case.grid().clone(), case.ends()).unwrap()
    }

    /// The solver that `driver` chooses, and the numbers in its reason.
    fn choose(driver: &mut Driver, prison: &Prison) -> (&'static str, Vec<usize>) {
        driver.jailbreak(prison);
        let Choice { solver, reason, .. } = driver.choice().unwrap();
        (solver, reason.to_string().split(' ').filter_map(|word| word.parse().ok()).collect())
    }

    #[test]
    fn a_reason_gives_the_figures_of_this_map() {
        let maze = prison("maze", (100, 100), 0);
        let count =
            |cell| maze.grid().points().filter(|&at| maze.grid().get(at) == Some(cell)).count();
        let (solver, figures) = choose(&mut ALGORITHM.solver(), &maze);
        assert_eq!(solver, "regions");
        let open_and_doors = [count(Cell::Floor) + count(Cell::Door), count(Cell::Door)];
        assert!(figures.windows(2).any(|pair| pair == open_and_doors), "{figures:?}");

        let noise = prison("noise", (100, 100), 0);
        let meter = Meter::default();
        jailbreak_bitset::ALGORITHM.metered(Vectors::detect(), meter.clone()).jailbreak(&noise);
        let (solver, figures) = choose(&mut ALGORITHM.solver(), &noise);
        assert_eq!((solver, figures[0] as u64), ("bitset", meter.read()));
        assert!(figures[0] <= figures[1]);
    }

    #[test]
    fn a_run_of_mazes_does_not_keep_bitset_from_the_next_map() {
        let mut driver = ALGORITHM.solver();
        for index in 0..12 {
            choose(&mut driver, &prison("maze", (100, 100), index));
        }
        assert_eq!(driver.choice().unwrap().solver, "regions");
        assert_eq!(choose(&mut driver, &prison("noise", (100, 100), 0)).0, "bitset");
    }

    #[test]
    fn a_large_map_of_corridors_goes_straight_to_corridors() {
        let mut driver = ALGORITHM.solver();
        driver.jailbreak(&prison("door-corridor", (1000, 2000), 0));
        let choice = driver.choice().unwrap();
        assert_eq!((choice.solver, choice.after_failed_try), ("corridors", false));
    }

    /// The weights are rough, so this allows three times the best work where the design gives two.
    #[test]
    fn auto_never_works_much_more_than_the_best_of_its_solvers() {
        let all = Method::ALL;
        let jobs: [(&str, &[Method], Job); 3] = [
            ("solve", &all, |solver, prison| _ = solver.jailbreak(prison)),
            // Only these two count the work of writing a field.
            ("field", &all[..2], |solver, prison| {
                solver.distances(prison.grid(), Place::At(prison.prisoners()[0]));
            }),
            ("route", &[Method::Bitset, Method::Corridors], |solver, prison| {
                solver.route(prison.grid(), &[Place::At(prison.prisoners()[0])], &[Place::Outside]);
            }),
        ];
        for family in families_for(Problem::Jailbreak).chain(cliffs()) {
            for (size, index) in [((100, 100), 0), ((100, 100), 1), ((300, 400), 0)] {
                let case = family.generate(Problem::Jailbreak, size, 1, index).unwrap();
                let prison = Prison::new(case.grid().clone(), case.ends()).unwrap();
                for (name, methods, job) in jobs {
                    let work = |algorithm: Algorithm| {
                        let meter = Meter::default();
                        job(&mut algorithm.metered(Vectors::detect(), meter.clone()), &prison);
                        meter.read()
                    };
                    let costs = methods.iter().map(|&one| work(one.algorithm()) * one.step_cost());
                    let auto = work(ALGORITHM);
                    let best = costs.min().unwrap();
                    let floor = costs::reading(prison.grid());
                    assert!(
                        auto + floor <= 3 * (best + floor),
                        "{name} on {} {size:?}: {auto} against {best}",
                        family.name
                    );
                }
            }
        }
    }
}
