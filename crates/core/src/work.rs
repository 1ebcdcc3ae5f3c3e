//! Counts a solver's steps, and can tell it to give up.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use crate::trace::Trace;
use crate::{Grid, Point};

/// In place of an answer: the solver gave up, because its budget was spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spent;

/// Counts the steps of a [`Solver`](crate::Solver). Where nobody counts, the calls compile to nothing.
///
/// A step is whatever unit of work suits the algorithm, such as a pop from its queue.
pub trait Counter: Send {
    /// Counts steps that belong to no one cell, and so are in no picture.
    #[inline(always)]
    fn count(&self, _steps: usize) {}

    /// Whether the steps have passed their budget. A solver may then return anything at all.
    #[inline(always)]
    fn is_spent(&self) -> bool {
        false
    }

    /// [`is_spent`](Self::is_spent), for the `?` operator.
    #[doc(hidden)]
    #[inline(always)]
    fn check(&self) -> Result<(), Spent> {
        if self.is_spent() { Err(Spent) } else { Ok(()) }
    }

    /// How many more steps the budget allows. A hot loop keeps its own count against this.
    #[doc(hidden)]
    #[inline(always)]
    fn left(&self) -> u64 {
        u64::MAX
    }

    /// Lifts the budget, since the answer is known and the rest of the work is worth finishing.
    #[doc(hidden)]
    #[inline(always)]
    fn lift_budget(&self) {}

    /// The trace that this counter keeps, if any.
    #[doc(hidden)]
    #[inline(always)]
    fn shared_trace(&self) -> Option<&Arc<Mutex<Trace>>> {
        None
    }

    /// Lets `note` add to the trace, if there is one.
    #[doc(hidden)]
    #[inline(always)]
    fn note(&self, note: impl FnOnce(&mut Trace))
    where
        Self: Sized,
    {
        if let Some(Ok(mut trace)) = self.shared_trace().map(|trace| trace.lock()) {
            note(&mut trace);
        }
    }

    /// Counts one step on a cell. `cell` is called only where a picture of the search is drawn.
    #[inline(always)]
    fn step_on(&self, cell: impl FnOnce() -> Point)
    where
        Self: Sized,
    {
        self.count(1);
        self.note(|trace| trace.work_on(cell()));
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
    trace: Option<Arc<Mutex<Trace>>>,
}

impl Default for Meter {
    fn default() -> Self {
        Self::beside(&())
    }
}

impl Meter {
    /// A meter that also keeps a [`Trace`] of the work on `grid`.
    pub fn tracing(grid: &Grid) -> Self {
        Self::with(Some(Arc::new(Mutex::new(Trace::new(grid)))))
    }

    /// A count of its own, which adds to the trace of `other`.
    pub fn beside(other: &impl Counter) -> Self {
        Self::with(other.shared_trace().cloned())
    }

    fn with(trace: Option<Arc<Mutex<Trace>>>) -> Self {
        Self(Arc::new(Dials { steps: 0.into(), limit: u64::MAX.into(), trace }))
    }

    /// The trace so far, which is empty unless this meter is [`tracing`](Self::tracing).
    pub fn trace(&self) -> Trace {
        let mut copy = Trace::default();
        self.note(|trace| copy.clone_from(trace));
        copy
    }

    /// The steps counted so far.
    pub fn read(&self) -> u64 {
        self.0.steps.load(Relaxed)
    }

    /// Runs `job` with a budget of `steps`. There is no result if it went over.
    pub fn within<T>(&self, steps: u64, job: impl FnOnce() -> T) -> Option<T> {
        self.0.limit.store(self.read().saturating_add(steps), Relaxed);
        let result = Some(job()).filter(|_| !self.is_spent());
        self.lift_budget();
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

    #[inline(always)]
    fn lift_budget(&self) {
        self.0.limit.store(u64::MAX, Relaxed);
    }

    #[inline(always)]
    fn shared_trace(&self) -> Option<&Arc<Mutex<Trace>>> {
        self.0.trace.as_ref()
    }
}
