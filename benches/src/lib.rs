//! The comparison of the solvers: what is measured, and the report. See docs/benchmarks.md.
#![doc(hidden)]

pub mod contenders;
pub mod report;
pub mod results;
pub mod runner;
pub mod workload;
