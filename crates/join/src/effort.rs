//! Counts the work, and now and then asks the caller whether to go on.
//!
//! The search itself never reads a clock. What it does next hangs only on the map, so two runs that
//! are stopped at the same count of work end with the same doors.

use std::ops::ControlFlow;

/// The work between two questions: about a millisecond.
const BETWEEN_QUESTIONS: u64 = 200_000;

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
pub struct Status {
    /// The doors of the best tree so far.
    pub doors: u32,
    /// No tree has fewer doors than this.
    pub bound: u32,
    /// The steps so far. One is about a look at one arc.
    pub work: u64,
}

/// The caller has ended the search.
#[derive(Debug)]
pub(crate) struct Stopped;

pub(crate) struct Effort<'a> {
    pub(crate) status: Status,
    next_question: u64,
    watch: &'a mut dyn FnMut(Status) -> ControlFlow<()>,
}

impl<'a> Effort<'a> {
    pub(crate) fn new(status: Status, watch: &'a mut dyn FnMut(Status) -> ControlFlow<()>) -> Self {
        Self { status, next_question: BETWEEN_QUESTIONS, watch }
    }

    /// Takes in a `bound` for the trees that are better than the best one known.
    pub(crate) fn raise_bound(&mut self, bound: u32) {
        self.status.bound = bound.min(self.status.doors).max(self.status.bound);
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> Result<(), Stopped> {
        self.status.work += steps as u64;
        if self.status.work < self.next_question { Ok(()) } else { self.ask() }
    }

    #[cold]
    fn ask(&mut self) -> Result<(), Stopped> {
        self.next_question = self.status.work + BETWEEN_QUESTIONS;
        (self.watch)(self.status).continue_value().ok_or(Stopped)
    }
}
