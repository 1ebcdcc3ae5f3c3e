//! Counts the work of a join, tells the caller how far it has come, and says when to stop.
//!
//! Counts of work decide what runs next, and the clock only when to stop. So two runs that stop at
//! the same count end with the same doors.

use std::time::Instant;

use crate::JoinProgress;
use crate::options::Watch;

/// The work between two looks at the limits: about a millisecond.
const BETWEEN_QUESTIONS: u64 = 200_000;

/// A search has ended early: it was cancelled, or its time, work or memory ran out.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

/// The default has no limits and no watcher.
pub(crate) struct Effort<'a> {
    /// The doors of the best tree so far, or `u32::MAX` before the first.
    pub(crate) doors: u32,
    /// No tree has fewer doors than this.
    pub(crate) bound: u32,
    /// While the exact search runs: how many groups of places it has joined, and out of how many.
    pub(crate) groups: Option<(usize, usize)>,
    /// The steps so far. One is about a look at one arc.
    pub(crate) work: u64,
    pub(crate) deadline: Option<Instant>,
    /// Puts off the deadline until the bound is half of the doors.
    pub(crate) wants_first_bound: bool,
    work_limit: u64,
    next_question: u64,
    /// The watcher's counts include these.
    doors_under_places: u32,
    watch: Option<Watch<'a>>,
    is_cancelled: bool,
}

impl Default for Effort<'_> {
    fn default() -> Self {
        Self::new(None, 0)
    }
}

impl<'a> Effort<'a> {
    pub(crate) fn new(watch: Option<Watch<'a>>, doors_under_places: u32) -> Self {
        Self {
            doors: u32::MAX,
            bound: 0,
            groups: None,
            work: 0,
            deadline: None,
            wants_first_bound: false,
            work_limit: u64::MAX,
            next_question: BETWEEN_QUESTIONS,
            doors_under_places,
            watch,
            is_cancelled: false,
        }
    }

    /// Allows so many more steps, whatever was allowed before.
    pub(crate) fn limit_work(&mut self, steps: u64) {
        self.work_limit = self.work.saturating_add(steps);
        self.next_question = self.next_question.min(self.work_limit);
    }

    /// Takes in a `bound` for the trees that are better than the best one known.
    pub(crate) fn raise_bound(&mut self, bound: u32) {
        self.bound = bound.min(self.doors).max(self.bound);
    }

    /// Whether the best tree so far is a best one.
    pub(crate) fn is_proven(&self) -> bool {
        self.bound == self.doors
    }

    /// Whether the bound has reached half of the doors.
    pub(crate) fn has_first_bound(&self) -> bool {
        2 * self.bound >= self.doors
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> Result<(), Stopped> {
        self.work += steps as u64;
        if self.work < self.next_question { Ok(()) } else { self.ask() }
    }

    /// Tells the watcher how things stand, and fails if the search must stop.
    #[cold]
    pub(crate) fn ask(&mut self) -> Result<(), Stopped> {
        self.next_question = self.work_limit.min(self.work + BETWEEN_QUESTIONS);
        if let Some(watch) = self.watch.as_mut().filter(|_| !self.is_cancelled) {
            let cost = (self.doors < u32::MAX).then(|| self.doors + self.doors_under_places);
            let bound = self.bound + self.doors_under_places;
            self.is_cancelled = watch(JoinProgress { cost, bound, groups: self.groups }).is_break();
        }
        let may_end = !self.wants_first_bound || self.has_first_bound();
        let is_late = may_end && self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let must_stop = self.is_cancelled || is_late || self.work >= self.work_limit;
        if must_stop { Err(Stopped) } else { Ok(()) }
    }
}
