//! Counts a solver's steps, and can tell it to give up.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Counts a kernel's steps. With `()` the calls compile to nothing.
pub trait Counter: Send {
    /// Notes that `steps` more were taken.
    #[inline(always)]
    fn count(&self, _steps: usize) {}

    /// Whether the steps have passed their budget. A solver may then return anything at all.
    #[inline(always)]
    fn is_spent(&self) -> bool {
        false
    }

    /// How many more steps the budget allows. A hot loop keeps its own count against this.
    #[inline(always)]
    fn left(&self) -> u64 {
        u64::MAX
    }
}

impl Counter for () {}

/// A count shared between its clones: give one to a single solver, and read another.
#[derive(Clone, Debug)]
pub struct Meter(Arc<Dials>);

#[derive(Debug)]
struct Dials {
    steps: AtomicU64,
    limit: AtomicU64,
}

impl Default for Meter {
    fn default() -> Self {
        Self(Arc::new(Dials { steps: 0.into(), limit: u64::MAX.into() }))
    }
}

impl Meter {
    /// The steps counted so far.
    pub fn read(&self) -> u64 {
        self.0.steps.load(Relaxed)
    }

    /// Runs `job` with a budget of `steps`. There is no result if it went over.
    pub fn within<T>(&self, steps: u64, job: impl FnOnce() -> T) -> Option<T> {
        self.0.limit.store(self.read().saturating_add(steps), Relaxed);
        let result = Some(job()).filter(|_| !self.is_spent());
        self.0.limit.store(u64::MAX, Relaxed);
        result
    }
}

impl Counter for Meter {
    /// Only one solver writes, so this needs no locked addition, which would cost more than a step.
    #[inline(always)]
    fn count(&self, steps: usize) {
        self.0.steps.store(self.0.steps.load(Relaxed) + steps as u64, Relaxed);
    }

    #[inline(always)]
    fn is_spent(&self) -> bool {
        self.0.steps.load(Relaxed) > self.0.limit.load(Relaxed)
    }

    #[inline(always)]
    fn left(&self) -> u64 {
        self.0.limit.load(Relaxed).saturating_sub(self.read())
    }
}
