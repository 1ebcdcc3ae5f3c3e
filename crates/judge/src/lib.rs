//! Builds and runs other people's programs, and says what is wrong with them.
//!
//! Each module builds on those before it:
//!
//! 1. `run` runs one process within limits, and measures it.
//! 2. `program` turns a source file or a command into something to run.
//! 3. `trial` runs a program on one input, and compares the answers.
//! 4. `explain` turns a failed trial into a small counterexample and a likely cause.
//! 5. `class` finds the submissions and the tests, and grades each on all.
//! 6. `gradebook` keeps the grades of a class in a folder, and `report` puts results into words.
//! 7. [`stress()`] and [`judge()`] are the two commands.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

mod class;
mod explain;
#[cfg(test)]
mod fake;
pub mod files;
mod gradebook;
mod judge;
mod program;
mod report;
mod run;
mod stress;
mod trial;

pub use jailbreak_corpus::statement;
use jailbreak_output::Progress;

pub use crate::class::Layout;
use crate::explain::{Clue, Finding};
pub use crate::judge::{JudgeOptions, JudgeResult, judge};
pub use crate::program::Settings;
use crate::program::{Limits, Program};
use crate::run::Usage;
pub use crate::run::{can_confine, run_as_helper};
pub use crate::stress::{StressOptions, StressResult, Subject, stress};
use crate::trial::{Fault, Input, Trial};

/// Where a command tells the user what it is doing.
pub trait Messages {
    /// Shows one line, which is safe to print.
    fn say(&self, line: &str);

    /// Shows how far `work` has come while it runs.
    fn with_progress<T>(&self, work: impl FnOnce(Progress) -> T) -> T;

    /// Shows something that the user may not expect.
    fn note(&self, text: &str) {
        self.say(&format!("note: {text}"));
    }
}

/// Why a program could not be tested.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that is not its author's doing, such as a missing compiler or a full disk. The
    /// text is safe to print.
    #[error("{0}")]
    Setup(String),
    /// Its source makes no program. The text is safe to print.
    #[error("{0}")]
    Rejected(String),
    /// The user pressed Ctrl-C, or a signal asked us to end.
    #[error("interrupted")]
    Interrupted,
    /// A process or a pipe failed.
    #[error("cannot run the program")]
    Io(#[from] std::io::Error),
}

impl Error {
    fn unreadable(path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self::Setup(format!("cannot read {}: {cause}", jailbreak_core::words::shown(path)))
    }
}
