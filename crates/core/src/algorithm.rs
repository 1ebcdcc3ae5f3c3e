//! What a solver's crate exports, so that commands, tests and benchmarks treat all alike.

use crate::vectors::Vectors;

use crate::work::Meter;
use crate::{Case, Solver};

/// A solver whose work can explode gets this many steps, and some more for each cell.
const BASE_STEPS: u64 = 1 << 25;
const STEPS_PER_CELL: u64 = 12;
/// So many steps keep a solver that stores each of them within 2 GiB.
const STORED_STEPS: u64 = 18_000_000;

/// A named algorithm, which makes solvers.
///
/// ```
/// let case = &jailbreak::parse("3 1\n010\n")?[0];
/// for algorithm in jailbreak::ALGORITHMS {
///     assert_eq!(algorithm.solver().solve(case), Some(1), "{}", algorithm.name());
/// }
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Algorithm {
    name: &'static str,
    method: &'static str,
    maker: Maker,
}

#[derive(Clone, Copy, Debug)]
enum Maker {
    Plain(fn() -> Box<dyn Solver>),
    Instrumented(&'static Entry),
}

impl Algorithm {
    /// Names a solver of your own, so that whatever takes an algorithm takes it too.
    ///
    /// ```
    /// use jailbreak::Algorithm;
    ///
    /// // `Scratch` has an example of a solver. This one only borrows ours.
    /// const MINE: Algorithm =
    ///     Algorithm::new("mine", || jailbreak::DEFAULT.solver()).described("The default, renamed.");
    ///
    /// let cases = jailbreak::parse("3 1\n010\n")?;
    /// assert_eq!(jailbreak::solve_batch(&cases, MINE), [Some(1)]);
    /// # Ok::<(), jailbreak::ReadError>(())
    /// ```
    pub const fn new(name: &'static str, solver: fn() -> Box<dyn Solver>) -> Self {
        Self { name, method: "", maker: Maker::Plain(solver) }
    }

    /// Adds a sentence or two on how it works, which a comparison shows beside its name.
    pub const fn described(self, method: &'static str) -> Self {
        Self { method, ..self }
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
    pub fn solver(self) -> Box<dyn Solver> {
        self.solver_on(Vectors::detect())
    }
}

#[doc(hidden)]
impl Algorithm {
    pub const fn of(entry: &'static Entry) -> Self {
        Self { name: entry.name, method: entry.method, maker: Maker::Instrumented(entry) }
    }

    pub fn solver_on(self, vectors: Vectors) -> Box<dyn Solver> {
        let mut solver = match self.maker {
            Maker::Plain(solver) => solver(),
            Maker::Instrumented(entry) => (entry.build)(vectors),
        };
        solver.scratch().vectors = Some(vectors);
        solver
    }

    /// A solver that counts its work on `meter`. One from outside this workspace counts nothing.
    pub fn metered(self, vectors: Vectors, meter: Meter) -> Box<dyn Solver> {
        match self.maker {
            Maker::Plain(solver) => solver(),
            Maker::Instrumented(entry) => (entry.build_metered)(vectors, meter),
        }
    }

    /// The answer by a solver of its own, or a clause that says why it gave up for its hazard.
    pub fn solve_bounded(self, case: &Case) -> Result<Option<u32>, &'static str> {
        let (budget, reason) = match self.hazard() {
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

    /// What its meter counts, in the plural.
    pub fn work(self) -> Option<&'static str> {
        self.entry().map(|entry| entry.work)
    }

    /// What it can need far too much of, on some maps.
    pub fn hazard(self) -> Option<Hazard> {
        self.entry()?.hazard
    }

    fn entry(self) -> Option<&'static Entry> {
        match self.maker {
            Maker::Plain(_) => None,
            Maker::Instrumented(entry) => Some(entry),
        }
    }
}

/// An [`Algorithm`] of this workspace, which tests and benchmarks can build in several ways.
///
/// Keep it in a `static`. In a `const`, every crate that names it would compile the solver again.
#[derive(Debug)]
pub struct Entry {
    /// One lower-case word.
    pub name: &'static str,
    /// The method and its shortcuts, for the benchmark report.
    pub method: &'static str,
    /// What its [`Meter`] counts, in the plural.
    pub work: &'static str,
    /// A solver that has one must give up when its [`Meter`] is spent.
    pub hazard: Option<Hazard>,
    /// Makes a solver that counts nothing.
    pub build: fn(Vectors) -> Box<dyn Solver>,
    /// Makes a solver that counts its work.
    pub build_metered: fn(Vectors, Meter) -> Box<dyn Solver>,
}

/// How a map within the limits can be too much for a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// Its steps can grow with the square of the map.
    Time,
    /// Each of its steps can take about a hundred bytes.
    Memory,
}
