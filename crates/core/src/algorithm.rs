//! What a solver's crate exports, so that commands, tests and benchmarks treat all alike.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use jailbreak_simd::Vectors;

use crate::Solver;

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
pub struct Algorithm(#[doc(hidden)] pub &'static Entry);

impl Algorithm {
    /// The name that `jailbreak solve --solver` takes.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// A new solver, with the widest vectors that the processor and `JAILBREAK_SIMD` allow.
    pub fn solver(self) -> Box<dyn Solver> {
        (self.0.build)(Vectors::detect())
    }
}

/// The inside of an [`Algorithm`].
#[derive(Debug)]
pub struct Entry {
    /// One lower-case word.
    pub name: &'static str,
    /// The method and its shortcuts, for the benchmark report.
    pub method: &'static str,
    /// What its [`Counter`] counts, in the plural.
    pub work: &'static str,
    /// Whether its time can grow with the square of the map.
    pub quadratic: bool,
    /// Makes a solver that counts nothing.
    pub build: fn(Vectors) -> Box<dyn Solver>,
    /// Makes a solver that counts its work.
    pub build_metered: fn(Vectors, Meter) -> Box<dyn Solver>,
}

/// Counts a kernel's steps. With `()` the calls compile to nothing.
pub trait Counter: Send {
    /// Notes that `steps` more were taken.
    #[inline(always)]
    fn count(&self, _steps: usize) {}
}

impl Counter for () {}

/// A count shared between its clones: give one to a solver and read another.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<AtomicU64>);

impl Meter {
    /// The steps counted so far.
    pub fn read(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

impl Counter for Meter {
    fn count(&self, steps: usize) {
        self.0.fetch_add(steps as u64, Ordering::Relaxed);
    }
}
