//! Sets a run against an earlier one.

mod gate;
mod verdict;
mod wording;

pub(crate) use gate::Pair;
pub use gate::{Against, DEFAULT_THRESHOLD, Earlier, Gate};
pub(crate) use verdict::Verdict;
