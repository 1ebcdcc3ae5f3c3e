//! The default solver, which hands each map to `bitset`, `regions` or `corridors`.
//!
//! `bitset` works only where its search goes, and is fastest wherever the frontier is wide. In
//! narrow passages a whole vector moves one cell, and there the other two win. Their cost follows
//! from counts of the map, but that of `bitset` depends on where the search starts and ends.
//!
//! So `bitset` runs first, on a budget that is set by what the cheaper of the other two would cost.
//! If it runs out, that one takes over. Either way the loss is a small factor.

mod census;
mod costs;
mod credit;
mod transpose;

use jailbreak_core::internal::{Counter, Entry, Meter, Vectors, Way};
use jailbreak_core::{Algorithm, Field, Grid, Maze, Place, Plan, Point, Prison, Scratch, Solver};

use self::census::{Census, Planes};
use self::costs::{Estimate, Output};
use self::credit::Credit;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Bitset,
    Regions,
    Corridors,
}

/// In the order of [`Method`].
const METHODS: [Algorithm; 3] =
    [jailbreak_bitset::ALGORITHM, jailbreak_regions::ALGORITHM, jailbreak_corridors::ALGORITHM];

pub(crate) const ALGORITHM: Algorithm = Algorithm::of(&ENTRY);

static ENTRY: Entry = Entry {
    name: "auto",
    method: "The default. It tries bitset, and changes to regions or corridors if that takes too \
             long, as it does in narrow passages.",
    work: "steps of the solvers tried, each weighted by its cost",
    hazard: None,
    build: |vectors| Box::new(Auto::new(vectors, ())),
    build_metered: |vectors, steps| Box::new(Auto::new(vectors, steps)),
};

/// On a few tiles there is too little to gain to pay for the census.
const SMALL: usize = 512;

/// A try without a census may cost this many times what any solver must pay.
const MAX_ADVANCE: u64 = 5;

struct Auto<C> {
    vectors: Vectors,
    solvers: [Box<dyn Solver>; 3],
    /// Counts the steps of all three solvers.
    meter: Meter,
    credit: Credit,
    planes: Planes,
    steps: C,
}

impl<C: Counter> Auto<C> {
    fn new(vectors: Vectors, steps: C) -> Self {
        let meter = Meter::default();
        let solvers = METHODS.map(|method| method.metered(vectors, meter.clone()));
        Self {
            vectors,
            solvers,
            meter,
            credit: Credit::default(),
            planes: Planes::default(),
            steps,
        }
    }

    /// What `job` gives with the first solver that gets through it within its budget.
    fn run<T>(
        &mut self,
        grid: &Grid,
        output: Output,
        job: &mut dyn FnMut(Method, &mut dyn Solver) -> T,
    ) -> T {
        if grid.area() <= SMALL {
            return self.finish(Method::Bitset, job);
        }
        // After an easy map the next is likely to be easy too, and a census would be a tenth of it.
        let advance = MAX_ADVANCE * costs::unavoidable(grid);
        if self.credit.last_was_easy
            && let Some((result, _)) = self.attempt(Method::Bitset, advance, job)
        {
            return result;
        }
        self.credit.last_was_easy = false;

        let census = Census::of(self.vectors, grid, &mut self.planes);
        let estimate = Estimate::new(grid, &census, output);
        let Estimate { rival, cost, unavoidable, may_slide } = estimate;
        if may_slide
            && let Some((result, _)) = self.attempt(Method::Corridors, unavoidable / 4, job)
        {
            return result;
        }
        // The least budget with which a failed try at most doubles the time that `bitset` would take.
        let budget = cost.saturating_sub(2 * unavoidable);
        if budget > 0 && !self.credit.skips(&estimate) {
            if let Some((result, spent)) = self.attempt(Method::Bitset, budget, job) {
                self.credit.book(&estimate, cost as i64 - spent as i64);
                self.credit.last_was_easy = spent <= 3 * unavoidable && budget >= advance;
                return result;
            }
            self.credit.book(&estimate, -(budget as i64));
        }
        self.finish(rival, job)
    }

    /// Like [`run`](Self::run), for a result that must not hang on which maps came before: where
    /// several ways are equally cheap, each solver has its own favourite.
    fn run_afresh<T>(
        &mut self,
        grid: &Grid,
        output: Output,
        job: &mut dyn FnMut(Method, &mut dyn Solver) -> T,
    ) -> T {
        self.credit = Credit::default();
        self.run(grid, output, job)
    }

    /// The result and its cost, if that is within `budget`.
    fn attempt<T>(
        &mut self,
        method: Method,
        budget: u64,
        job: &mut dyn FnMut(Method, &mut dyn Solver) -> T,
    ) -> Option<(T, u64)> {
        let (before, solver) = (self.meter.read(), &mut *self.solvers[method as usize]);
        let result = self.meter.within(budget / costs::step(method), || job(method, solver));
        let spent = (self.meter.read() - before) * costs::step(method);
        self.steps.count(spent as usize);
        Some((result?, spent))
    }

    fn finish<T>(
        &mut self,
        method: Method,
        job: &mut dyn FnMut(Method, &mut dyn Solver) -> T,
    ) -> T {
        self.attempt(method, u64::MAX, job).expect("there is no limit").0
    }
}

impl<C: Counter> Solver for Auto<C> {
    fn search(&mut self, grid: &Grid, source: Place, targets: &[Place], field: &mut Field) {
        self.run(grid, Output::Field, &mut |_, solver| solver.search(grid, source, targets, field));
    }

    fn search_from(
        &mut self,
        grid: &Grid,
        starts: &[(Point, u32)],
        targets: &[Place],
        limit: u32,
        field: &mut Field,
    ) {
        self.run(grid, Output::Field, &mut |_, solver| {
            solver.search_from(grid, starts, targets, limit, field)
        });
    }

    fn scratch(&mut self) -> &mut Scratch {
        self.solvers[Method::Bitset as usize].scratch()
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        self.run(prison.grid(), Output::Doors, &mut |method, solver| {
            // Tiles are square, so they gain nothing from a turn.
            let turned = (method != Method::Bitset).then(|| transpose::if_narrow(prison)).flatten();
            solver.jailbreak(turned.as_ref().unwrap_or(prison))
        })
    }

    fn jailbreak_plan(&mut self, prison: &Prison) -> Option<Plan> {
        self.run_afresh(prison.grid(), Output::Doors, &mut |_, solver| {
            solver.jailbreak_plan(prison)
        })
    }

    /// A maze has no solid walls, so it has no narrow passages.
    fn algospot(&mut self, maze: &Maze) -> u32 {
        self.finish(Method::Bitset, &mut |_, solver| solver.algospot(maze))
    }

    fn way(&mut self, grid: &Grid, starts: &[(Point, u32)], targets: &[Place]) -> Option<Way> {
        self.run_afresh(grid, Output::Way, &mut |_, solver| solver.way(grid, starts, targets))
    }
}

#[cfg(test)]
mod tests {
    use jailbreak_core::Problem;
    use jailbreak_families::{cliffs, families_for};

    use super::*;

    type Job = fn(&mut dyn Solver, &Prison);

    /// The weights are rough, so this allows three times the best work where the design gives two.
    #[test]
    fn auto_never_works_much_more_than_the_best_of_its_solvers() {
        let all = [Method::Bitset, Method::Regions, Method::Corridors];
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
                        job(&mut *algorithm.metered(Vectors::detect(), meter.clone()), &prison);
                        meter.read()
                    };
                    let costs =
                        methods.iter().map(|&one| work(METHODS[one as usize]) * costs::step(one));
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
