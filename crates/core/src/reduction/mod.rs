//! Jailbreak as three searches.
//!
//! The opened doors join three terminals: the two prisoners and the outside. The cheapest such
//! tree has three legs that meet in one cell, or is two paths that meet at a terminal.
//!
//! ```text
//! A --+-- B         A -- outside -- B
//!     |
//!  outside          A -- B -- outside
//! ```
//!
//! No leg is longer than the way from its terminal to the nearest other one, or that way could
//! replace it. So each search stops at the first terminal that it meets.
//!
//! [`fields`] does this on three distance fields, and works with any solver. [`three_searches`] needs no
//! fields, and is for solvers that remember where they have been. Either gives a [`plan`].

pub(crate) mod fields;
pub(crate) mod plan;
pub(crate) mod three_searches;
