//! How far a search goes, and who hears of it meanwhile.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use jailbreak_core::FindError;

/// The options of one question to a [`Terrain`](crate::Terrain).
#[derive(Default)]
pub struct Search<'a> {
    within: Option<f64>,
    pub(crate) threads: Option<NonZeroUsize>,
    watch: Option<Box<dyn FnMut(SearchProgress) -> ControlFlow<()> + 'a>>,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchProgress {
    /// The cells that it has reached, or the routes of a batch that are done.
    pub done: usize,
    /// The most that there can be. A search may end sooner.
    pub all: usize,
}

impl<'a> Search<'a> {
    /// No limit, and nobody watches.
    pub fn new() -> Self {
        Self::default()
    }

    /// What costs more than this is not reached, and is not searched.
    pub fn within(self, cost: impl Into<Option<f64>>) -> Self {
        Self { within: cost.into(), ..self }
    }

    /// Lets [`Terrain::routes`](crate::Terrain::routes) use at most so many threads.
    pub fn threads(self, most: impl Into<Option<NonZeroUsize>>) -> Self {
        Self { threads: most.into(), ..self }
    }

    /// Calls `watch` every few milliseconds, on the thread that asked the question.
    ///
    /// If it breaks, the question ends with [`FindError::Cancelled`].
    pub fn watch(self, watch: impl FnMut(SearchProgress) -> ControlFlow<()> + 'a) -> Self {
        Self { watch: Some(Box::new(watch)), ..self }
    }

    /// The greatest cost of interest, which may be infinity.
    pub(crate) fn limit(&self) -> Result<f64, FindError> {
        let limit = self.within.unwrap_or(f64::INFINITY);
        if limit.is_nan() { Err(FindError::BadWithin) } else { Ok(limit) }
    }

    pub(crate) fn report(&mut self, done: usize, all: usize) -> Result<(), FindError> {
        let flow = self.watch.as_mut().map(|watch| watch(SearchProgress { done, all }));
        if flow.is_some_and(|flow| flow.is_break()) { Err(FindError::Cancelled) } else { Ok(()) }
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("within", &self.within).finish_non_exhaustive()
    }
}
