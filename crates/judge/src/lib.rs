//! Builds and runs other people's programs, and says what is wrong with them.
//!
//! Each module builds on those before it:
//!
//! 1. `run` runs one process within limits, and measures it.
//! 2. `program` turns a source file or a command into something to run.
//! 3. `trial` runs a program on one input, and compares the answers.
//! 4. `explain` turns a failed trial into a small counterexample and a likely cause.
//! 5. `stress` tests one program on fresh inputs, and `class` grades many on fixed tests.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

mod class;
mod explain;
pub mod files;
mod program;
mod run;
mod stress;
mod trial;

pub use jailbreak_corpus::{Progress, answers_text, statement};

pub use crate::class::{Depth, Grade, Submissions, Suite, Verdict, grade, results_csv};
pub use crate::explain::{Clue, Finding};
pub use crate::program::{Limits, Program, Settings};
pub use crate::run::{PLATFORM_NOTE, SUPERVISE, Usage, catch_interrupts, supervise};
pub use crate::stress::{Outcome, Tally, stress};
pub use crate::trial::{Fault, Input, Trial};

/// Why a program could not be tested.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A program cannot be read, built or started, or the tests cannot be read. The text is safe
    /// to print.
    #[error("{0}")]
    Setup(String),
    /// The user pressed Ctrl-C, or a signal asked us to end.
    #[error("interrupted")]
    Interrupted,
    /// A temporary file or a pipe failed.
    #[error("cannot run the program")]
    Io(#[from] std::io::Error),
}
