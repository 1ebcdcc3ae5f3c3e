//! What a solver's crate exports, so that commands, tests and benchmarks treat all alike.

use crate::vectors::Vectors;
use crate::work::Meter;
use crate::{Case, Driver};

/// A solver whose work can explode gets this many steps, and some more for each cell.
const BASE_STEPS: u64 = 1 << 25;
const STEPS_PER_CELL: u64 = 12;
/// So many steps keep a solver that stores each of them within 2 GiB.
const STORED_STEPS: u64 = 18_000_000;

/// A solver with a name. [`Solver`](crate::Solver) shows how to write one.
#[derive(Clone, Copy, Debug)]
pub struct Algorithm {
    name: &'static str,
    method: &'static str,
    work: &'static str,
    hazard: Option<Hazard>,
    driver: fn() -> Driver,
}

/// How a map within the limits can be too much for a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// Its steps can grow with the square of the map.
    Time,
    /// Each of its steps can take about a hundred bytes.
    Memory,
}

impl Algorithm {
    /// Names a solver, so that whatever takes an algorithm takes it too.
    ///
    /// In a library, pass a named function. A closure is compiled again by each crate that uses it.
    pub const fn new(name: &'static str, driver: fn() -> Driver) -> Self {
        Self { name, method: "", work: "steps", hazard: None, driver }
    }

    /// Adds a sentence or two on how it works, which a comparison shows beside its name.
    pub const fn described(self, method: &'static str) -> Self {
        Self { method, ..self }
    }

    /// Names the steps that it counts, in the plural, such as "queue pops".
    pub const fn counting(self, work: &'static str) -> Self {
        Self { work, ..self }
    }

    /// Warns that some maps are too much for it. Checks and comparisons then give it a budget, and
    /// its search must end once its counter [is spent](crate::Counter::is_spent).
    pub const fn risking(self, hazard: Hazard) -> Self {
        Self { hazard: Some(hazard), ..self }
    }

    /// The name that `jailbreak solve --solver` takes.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// How it works, in a sentence or two. It is empty if the author gave none.
    pub fn method(self) -> &'static str {
        self.method
    }

    /// A new solver, with the widest vectors that the processor and `JAILBREAK_SIMD` allow.
    pub fn solver(self) -> Driver {
        (self.driver)()
    }
}

#[doc(hidden)]
impl Algorithm {
    pub fn solver_on(self, vectors: Vectors) -> Driver {
        let mut driver = self.solver();
        driver.set_vectors(vectors);
        driver
    }

    /// A solver that counts its work on `meter`.
    pub fn metered(self, vectors: Vectors, meter: Meter) -> Driver {
        let mut driver = self.solver_on(vectors);
        driver.set_meter(meter);
        driver
    }

    /// The answer by a solver of its own, or a clause that says why it gave up for its hazard.
    pub fn solve_bounded(self, case: &Case) -> Result<Option<u32>, &'static str> {
        let (budget, reason) = match self.hazard {
            None => return Ok(self.solver().solve(case)),
            Some(Hazard::Time) => (
                BASE_STEPS + STEPS_PER_CELL * case.grid().area() as u64,
                "which needs too many steps on this map",
            ),
            Some(Hazard::Memory) => (STORED_STEPS, "which needs too much memory on this map"),
        };
        let meter = Meter::default();
        let mut solver = self.metered(Vectors::detect(), meter.clone());
        meter.within(budget, || solver.solve(case)).ok_or(reason)
    }

    /// What it counts, in the plural.
    pub fn work(self) -> &'static str {
        self.work
    }

    /// What it can need far too much of, on some maps.
    pub fn hazard(self) -> Option<Hazard> {
        self.hazard
    }
}
