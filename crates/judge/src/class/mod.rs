//! Finds the submissions of a class and its tests, and grades each submission on all of them.

mod grade;
mod grading;
mod layout;
mod manifest;
mod roster;
mod students;
mod suite;
#[cfg(test)]
mod tests;

pub(crate) use self::grade::{Grade, Verdict};
pub(crate) use self::grading::{Depth, Grading};
pub use self::layout::Layout;
pub(crate) use self::roster::{KnownClass, Roster, Search};
pub(crate) use self::students::Student;
pub(crate) use self::suite::{Suite, TestSource};
