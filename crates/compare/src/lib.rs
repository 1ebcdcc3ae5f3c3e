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
//! let report = Comparison::new().solver(MINE).cases("tiny", cases).seconds(0.1).run(&folder)?;
//! println!("{report}");
//! assert!(report.page().is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Build with `--release` before you believe any time. docs/benchmarks.md explains the method.

// What is timed.
mod inputs;
mod job;
mod sample;
mod task;
mod workload;

// Measuring it.
mod budget;
mod check;
mod clock;
mod count;
mod failure;
mod race;
mod rounds;
mod trial;

// What was measured, and its files.
mod folder;
mod heat;
#[doc(hidden)]
mod machine;
mod record;
#[doc(hidden)]
mod results;
mod search;
mod statistics;

// What it means.
mod against;
mod report;
mod words;

mod comparison;
mod error;

pub use against::Gate;
pub use comparison::Comparison;
pub use error::Error;
pub use job::MapJob;
pub use report::Report;

/// What `cargo bench` and the commands use. Like every hidden item, it may change in any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::against::{Against, DEFAULT_THRESHOLD, Earlier};
    pub use crate::budget::Budget;
    pub use crate::check::BASELINE;
    pub use crate::comparison::DEFAULT_SECONDS;
    pub use crate::failure::save_failed_map;
    pub use crate::folder::{open_folder, open_folder_for_page};
    pub use crate::job::{Job, RANKED_SIDE, SEED};
    pub use crate::machine::Machine;
    pub use crate::race::Race;
    pub use crate::report::{readme_gallery, write_report};
    pub use crate::results::{Entry, Line, Origin, Results, Skip, WorkloadInfo};
    pub use crate::rounds::{ENOUGH_ROUNDS, LEAST_ROUNDS, Runner};
    pub use crate::sample::{MOST_FILES, NOT_IN_SAMPLE, sample_key};
    pub use crate::trial::is_never_tried;
    pub use crate::workload::Workload;
}
