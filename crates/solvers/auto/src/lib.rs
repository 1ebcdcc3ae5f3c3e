//! The default solver, which hands each map to `bitset`, `regions` or `corridors`.
//!
//! `bitset` works only where its search goes, and is fastest wherever the frontier is wide. In
//! narrow passages a whole vector moves one cell, and there the other two win. Their cost follows
//! from counts of the map, but that of `bitset` depends on where the search starts and ends.
//!
//! So `bitset` gets a try, on a budget that is set by what the cheaper of the other two would cost.
//! If it runs out, that one takes over. `Auto::run` lists the steps.

mod census;
mod costs;
mod history;
mod method;
mod narrow;

use std::ops::ControlFlow::{self, Break, Continue};

use jailbreak_core::unstable::{Meter, RouteQuery, Shortcut, Vectors, Walk};
use jailbreak_core::{
    Algorithm, Choice, Counter, Driver, Field, Grid, Maze, Plan, Prison, Query, Reason, Solver,
};

use crate::census::{Census, Planes};
use crate::costs::{Estimate, Output};
use crate::history::History;
use crate::method::Method;

/// The default solver, named `auto`.
pub const ALGORITHM: Algorithm = Algorithm::new("auto", driver)
    .described(
        "The default. It tries bitset, and changes to regions or corridors if that takes too \
         long, as it does in narrow passages.",
    )
    .counting("weighted steps");

fn driver() -> Driver {
    Driver::new(Auto::default())
}

/// On a few tiles there is too little to gain to pay for the census.
const SMALL: usize = 512;
/// An easy map costs `bitset` at most this many times what any solver must pay.
const EASY: u64 = 6;
/// A first try may cost this part of what every solver must pay. The census costs about an eighth.
const FIRST_TRY_PARTS: u64 = 32;
/// A first try on a smaller budget would hardly get started.
const LEAST_FIRST_TRY: u64 = 20_000;
/// A long shot is left out only if the rival costs at most this many times what any solver must
/// pay. That bounds the loss on a map where `bitset` would have won.
const MAX_STAKE: u64 = 10;

/// A question, which any of the three solvers can be asked.
type Job<'a, T> = &'a mut dyn FnMut(Method, &mut Driver) -> T;

struct Auto {
    vectors: Vectors,
    /// In the order of [`Method`].
    solvers: [Driver; 3],
    /// Counts the steps of all three solvers.
    meter: Meter,
    /// That of the current map, once it has been needed.
    census: Option<Census>,
    /// What routes on that map have cost `bitset` beyond what they would cost its rival.
    rent_paid: u64,
    planes: Planes,
    history: History,
    has_failed: bool,
    choice: Option<Choice>,
    /// What the current question has cost so far, in rough nanoseconds.
    cost: u64,
}

impl Default for Auto {
    fn default() -> Self {
        let vectors = Vectors::detect();
        let meter = Meter::default();
        Self {
            vectors,
            solvers: Method::ALL.map(|method| method.algorithm().metered(vectors, meter.clone())),
            meter,
            census: None,
            rent_paid: 0,
            planes: Planes::default(),
            history: History::default(),
            has_failed: false,
            choice: None,
            cost: 0,
        }
    }
}

impl Auto {
    /// Answers one question, and tells `steps` what all the tries have cost.
    fn counted<T>(&mut self, steps: &impl Counter, answer: impl FnOnce(&mut Self) -> T) -> T {
        if steps.shared_trace().is_some() {
            self.meter = Meter::beside(steps);
            self.solvers.iter_mut().for_each(|solver| solver.set_meter(self.meter.clone()));
        }
        (self.has_failed, self.cost) = (false, 0);
        let answer = answer(self);
        steps.count(self.cost as usize);
        answer
    }

    /// What `job` gives with the first solver that gets through it within its budget.
    fn run<T>(&mut self, grid: &Grid, output: Output, job: Job<T>) -> T {
        let mut steps = || {
            self.small_map(grid, job)?;
            self.easy_like_the_last(grid, job)?;
            self.short_search(grid, output, job)?;
            let estimate = self.estimate(grid, output);
            self.along_corridors(grid, &estimate, job)?;
            self.favourite(grid, &estimate, job)?;
            self.long_shot(grid, &estimate, job)?;
            self.rival(&estimate, job)
        };
        steps().break_value().expect("the rival has no budget")
    }

    /// The same for a route, of which many may be asked on one map.
    fn run_route<T>(&mut self, grid: &Grid, query: &Query, job: Job<T>) -> T {
        let mut steps = || {
            self.small_map(grid, job)?;
            self.near_route(grid, job)?;
            let estimate = self.estimate(grid, Output::Field);
            if estimate.rival == Method::Regions && query.lone_ends(grid).is_some() {
                self.until_the_graph_pays(&estimate, job)?;
            } else {
                self.before_a_field(grid, &estimate, job)?;
            }
            self.rival(&estimate, job)
        };
        steps().break_value().expect("the rival has no budget")
    }

    fn small_map<T>(&mut self, grid: &Grid, job: Job<T>) -> ControlFlow<T> {
        if grid.area() > SMALL {
            return Continue(());
        }
        self.attempt(Method::Bitset, u64::MAX, "the map is small", job)
    }

    /// After an easy map the next is likely to be easy too, and a census would be a tenth of it.
    fn easy_like_the_last<T>(&mut self, grid: &Grid, job: Job<T>) -> ControlFlow<T> {
        if !self.history.last_was_easy || self.census.is_some() {
            return Continue(());
        }
        let budget = EASY * costs::unavoidable(grid);
        self.attempt(Method::Bitset, budget, "it was far ahead on the map before", job)?;
        self.history.last_was_easy = false;
        Continue(())
    }

    /// A search that ends near its start must not pay for a census of the whole map.
    fn short_search<T>(&mut self, grid: &Grid, output: Output, job: Job<T>) -> ControlFlow<T> {
        let budget = costs::unavoidable(grid) / FIRST_TRY_PARTS;
        if output != Output::Doors || budget < LEAST_FIRST_TRY {
            return Continue(());
        }
        self.attempt(Method::Bitset, budget, "the search is short", job)
    }

    /// Nor must a near route, of which one may follow each edit.
    fn near_route<T>(&mut self, grid: &Grid, job: Job<T>) -> ControlFlow<T> {
        if self.census.is_some() {
            return Continue(());
        }
        let unavoidable = costs::unavoidable(grid);
        let budget = (unavoidable / FIRST_TRY_PARTS).max(unavoidable.min(LEAST_FIRST_TRY));
        self.attempt(Method::Bitset, budget, "the search is short", job)
    }

    /// `regions` pays once for its graph, and then little for each route. So `bitset` goes on until
    /// it has lost as much as that graph costs, as one rents skis before buying any.
    fn until_the_graph_pays<T>(&mut self, estimate: &Estimate, job: Job<T>) -> ControlFlow<T> {
        let to_load = estimate.by_rival.saturating_sub(self.rent_paid);
        if to_load == 0 && self.history.skips_long_shot() {
            return Continue(());
        }
        let (budget, before) = (estimate.next_route + to_load, self.meter.read());
        let result = self.attempt(Method::Bitset, budget, "the two floods meet soon enough", job);
        let spent = (self.meter.read() - before) * Method::Bitset.step_cost();
        self.rent_paid += spent.saturating_sub(estimate.next_route);
        self.history.note_long_shot(result.is_break());
        result
    }

    /// For any other route the rival writes a field of the whole map, so `bitset` always gets a try.
    fn before_a_field<T>(
        &mut self,
        grid: &Grid,
        estimate: &Estimate,
        job: Job<T>,
    ) -> ControlFlow<T> {
        let long_shot = estimate.long_shot_budget.max(costs::unavoidable(grid) / 2);
        let budget = estimate.favourite_budget.unwrap_or(long_shot);
        self.attempt(Method::Bitset, budget, "the two floods meet soon enough", job)
    }

    fn estimate(&mut self, grid: &Grid, output: Output) -> Estimate {
        let census =
            self.census.get_or_insert_with(|| Census::of(self.vectors, grid, &mut self.planes));
        Estimate::new(grid, census, output)
    }

    fn along_corridors<T>(
        &mut self,
        grid: &Grid,
        estimate: &Estimate,
        job: Job<T>,
    ) -> ControlFlow<T> {
        if !estimate.may_slide {
            return Continue(());
        }
        let budget = costs::unavoidable(grid) / 4;
        self.attempt(Method::Corridors, budget, "the search keeps to straight corridors", job)
    }

    fn favourite<T>(&mut self, grid: &Grid, estimate: &Estimate, job: Job<T>) -> ControlFlow<T> {
        let Some(budget) = estimate.favourite_budget else { return Continue(()) };
        let before = self.meter.read();
        let result =
            self.attempt(Method::Bitset, budget, "few of the map's passages are narrow", job);
        let spent = (self.meter.read() - before) * Method::Bitset.step_cost();
        let easy = EASY * costs::unavoidable(grid);
        self.history.last_was_easy = spent <= easy / 2 && budget >= easy;
        result
    }

    /// Where the rival is likely to win, a search that ends early is still cheaper than its graph.
    fn long_shot<T>(&mut self, grid: &Grid, estimate: &Estimate, job: Job<T>) -> ControlFlow<T> {
        let budget = estimate.long_shot_budget;
        let may_skip = estimate.by_rival <= MAX_STAKE * costs::unavoidable(grid);
        if estimate.favourite_budget.is_some()
            || budget == 0
            || (may_skip && self.history.skips_long_shot())
        {
            return Continue(());
        }
        let result = self.attempt(Method::Bitset, budget, "the search ends early", job);
        self.history.note_long_shot(result.is_break());
        result
    }

    fn rival<T>(&mut self, estimate: &Estimate, job: Job<T>) -> ControlFlow<T> {
        let reason = match estimate.rival {
            Method::Corridors => "the map is mostly straight corridors",
            _ => "the passages are narrow, and the floor shrinks to a small graph",
        };
        self.attempt(estimate.rival, u64::MAX, reason, job)
    }

    /// Breaks with the result, if `method` gets it within so many nanoseconds.
    fn attempt<T>(
        &mut self,
        method: Method,
        budget: u64,
        reason: &'static str,
        job: Job<T>,
    ) -> ControlFlow<T> {
        let (before, solver) = (self.meter.read(), &mut self.solvers[method as usize]);
        let result = self.meter.within(budget / method.step_cost(), || job(method, solver));
        self.cost += (self.meter.read() - before) * method.step_cost();
        self.choice =
            Some(Choice::new(method.algorithm().name(), Reason::new(reason, []), self.has_failed));
        self.has_failed |= result.is_none();
        result.map_or(Continue(()), Break)
    }
}

impl Solver for Auto {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, steps: &impl Counter) {
        self.counted(steps, |auto| {
            auto.run(grid, Output::Field, &mut |_, solver| solver.search(grid, query, field));
        });
    }

    fn load(&mut self, _: &Grid) {
        (self.census, self.rent_paid) = (None, 0);
        self.solvers.iter_mut().for_each(Driver::forget_map);
    }

    fn jailbreak(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<u32>> {
        Ok(self.counted(steps, |auto| {
            auto.run(prison.grid(), Output::Doors, &mut |method, solver| {
                // Tiles are square, so they gain nothing from a turn.
                let turned =
                    (method != Method::Bitset).then(|| narrow::on_its_side(prison)).flatten();
                steps.note(|trace| trace.is_transposed = turned.is_some());
                solver.jailbreak(turned.as_ref().unwrap_or(prison))
            })
        }))
    }

    fn algospot(&mut self, maze: &Maze, steps: &impl Counter) -> Shortcut<u32> {
        let reason = "a maze has no solid walls, and so no narrow passages";
        let answer = self.counted(steps, |auto| {
            auto.attempt(Method::Bitset, u64::MAX, reason, &mut |_, solver| solver.algospot(maze))
        });
        Ok(answer.break_value().expect("there is no budget"))
    }

    fn plan(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<Plan>> {
        // Each solver has its own favourite among equal plans, so earlier maps must not sway the choice.
        self.history = History::default();
        Ok(self.counted(steps, |auto| {
            auto.run(prison.grid(), Output::Doors, &mut |_, solver| solver.plan_escape(prison))
        }))
    }

    fn route(&mut self, route: RouteQuery, steps: &impl Counter) -> Shortcut<Option<Walk>> {
        let RouteQuery { grid, query, wants_cells, .. } = route;
        Ok(self.counted(steps, |auto| {
            auto.run_route(grid, query, &mut |_, solver| solver.walk(grid, query, wants_cells))
        }))
    }

    fn set_vectors(&mut self, vectors: Vectors) {
        self.vectors = vectors;
        self.solvers.iter_mut().for_each(|solver| solver.set_vectors(vectors));
    }

    fn choice(&self) -> Option<Choice> {
        self.choice
    }
}

#[cfg(test)]
mod tests {
    use jailbreak_core::{Place, Problem};
    use jailbreak_families::{cliffs, families_for};

    use super::*;

    type Job = fn(&mut Driver, &Prison);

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
                    let (auto, best) = (work(ALGORITHM), costs.min().unwrap());
                    let floor = costs::unavoidable(prison.grid());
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
