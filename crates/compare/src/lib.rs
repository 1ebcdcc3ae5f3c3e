//! Checks and times solvers on maps, ranks them, and writes a page and result files.
//!
//! This is what `jailbreak compare` runs. Use it directly to add a solver of your own:
//!
//! ```
//! use jailbreak::Algorithm;
//! use jailbreak_compare::Comparison;
//!
//! // This one only borrows ours. `examples/own_solver.rs` has a real one.
//! const MINE: Algorithm = Algorithm::new("mine", || jailbreak::DEFAULT.solver());
//!
//! # let folder = tempfile::tempdir()?;
//! let cases = jailbreak::parse("1\n3 7\n***#***\n*$#.#$*\n*******\n")?;
//! let report = Comparison::new().solver(MINE).cases("tiny", cases).seconds(0.2).run(&folder)?;
//! println!("{report}");
//! assert!(report.page().is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Build with `--release` before you believe any time. docs/benchmarks.md explains the method.

#[doc(hidden)]
mod against;
mod check;
mod comparison;
mod error;
mod folder;
#[doc(hidden)]
mod machine;
mod race;
mod report;
#[doc(hidden)]
mod results;
mod rounds;
mod statistics;
mod workload;

pub use comparison::Comparison;
pub use error::Error;
pub use report::Report;

/// What `cargo bench` and the commands use. Like every hidden item, it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::against::{DEFAULT_THRESHOLD, Earlier};
    pub use crate::check::BASELINE;
    pub use crate::comparison::DEFAULT_SECONDS;
    pub use crate::folder::prepare;
    pub use crate::machine::Machine;
    pub use crate::race::{Race, is_hopeless};
    pub use crate::report::write_report;
    pub use crate::results::{Job, Results, Row};
    pub use crate::rounds::Runner;
    pub use crate::workload::{RANKED_SIDE, Workload};
}
