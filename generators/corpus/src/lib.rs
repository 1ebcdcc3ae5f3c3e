//! Picks and checks the tests of both problems, and writes them as a corpus or a problem package.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

// Which tests there are.
mod dearest;
mod recipes;
mod test;

// A corpus on disk.
mod corpus;
mod manifest;
mod store;

// A package for a real judge.
mod archive;
mod package;
mod statement;

pub use crate::corpus::{Options, write_corpus};
pub use crate::dearest::dearest_prison;
pub use crate::manifest::{Entry, listed_tests};
pub use crate::package::write_package;
pub use crate::statement::statement;
pub use crate::test::{Disagreement, Test, answers_text, input_text, right_answers, tests};
