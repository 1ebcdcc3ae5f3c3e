//! Builds and runs other people's programs, and says what is wrong with them.
//!
//! Each module builds on those before it:
//!
//! 1. `run` runs one process within limits, and measures it.
//! 2. `program` turns a source file or a command into something to run.
//! 3. `trial` runs a program on one input, and compares the answers.
//! 4. `explain` turns a failed trial into a small counterexample and a likely cause.
//! 5. `stress` tests one program on fresh inputs, and `class` grades many on fixed tests.
//! 6. `book` keeps the grades of a class in a folder, as sheets and pages.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

mod book;
mod class;
mod explain;
pub mod files;
mod program;
mod run;
mod stress;
mod trial;

pub use jailbreak_corpus::{answers_text, statement};

pub use crate::book::{Feedback, Gradebook, Mark, Standing, standings};
pub use crate::class::{Depth, Grade, Roll, Search, Student, Suite, Verdict, grade};
pub use crate::explain::{Clue, Finding};
pub use crate::program::{Limits, Program, Settings, Submission};
pub use crate::run::{
    PLATFORM_NOTE, Usage, can_confine, notes_on_inherited_limits, play_part_in_a_run, take_signals,
};
pub use crate::stress::{Outcome, Tally, stress};
pub use crate::trial::{Fault, Input, Trial};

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
