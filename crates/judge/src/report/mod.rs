//! Puts results into words: for the terminal, and for the pages that students get.

mod failure;
mod feedback;
mod stress;
pub(crate) mod tables;

pub(crate) use self::failure::files as counterexample_files;
pub(crate) use self::feedback::feedback;
pub(crate) use self::tables::remarks;
