//! Sets a run against an earlier one.

mod gate;
mod verdict;
mod wording;

pub use gate::{Against, DEFAULT_THRESHOLD, Earlier, Gate};
pub(crate) use gate::{Gated, Pair, is_added_solver};
pub(crate) use verdict::Verdict;
