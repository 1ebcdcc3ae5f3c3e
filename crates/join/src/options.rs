//! What a caller may ask of a join, and what it is told meanwhile.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

pub(crate) type Watch<'a> = Box<dyn FnMut(JoinProgress) -> ControlFlow<()> + 'a>;

/// How long a join may take, and who hears of it meanwhile. `Finder::join` has examples.
#[derive(Default)]
pub struct JoinOptions<'a> {
    pub(crate) time_limit: Option<Duration>,
    pub(crate) quick: bool,
    pub(crate) watch: Option<Watch<'a>>,
}

impl<'a> JoinOptions<'a> {
    /// A search that ends by a count of work, so that the same map always gives the same doors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches until the tree is proven or this time is up. A first tree is finished in any case.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: limit.into(), ..self }
    }

    /// Takes the first tree, which digs again and again to the nearest place, and proves nothing.
    pub fn quick(self, quick: bool) -> Self {
        Self { quick, ..self }
    }

    /// Has `watch` called often while the search runs, on the calling thread.
    ///
    /// If it breaks, it is not called again, and the join ends with the best tree so far. Before there
    /// is one, it ends with [`Cancelled`](jailbreak_core::FindError::Cancelled).
    pub fn watch(self, watch: impl FnMut(JoinProgress) -> ControlFlow<()> + 'a) -> Self {
        Self { watch: Some(Box::new(watch)), ..self }
    }
}

impl fmt::Debug for JoinOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("JoinOptions");
        fields.field("time_limit", &self.time_limit).field("quick", &self.quick);
        fields.finish_non_exhaustive()
    }
}

/// How far a join has come. `Finder::join` has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct JoinProgress {
    /// The doors of the best tree so far, once there is one.
    pub cost: Option<u32>,
    /// No tree has fewer doors than this.
    pub bound: u32,
    /// While the exact search runs: how many groups of places it has joined, and out of how many.
    pub groups: Option<(usize, usize)>,
}
