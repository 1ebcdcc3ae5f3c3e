//! The judges' text: a forgiving streaming reader, a writer, and a strict validator.
//!
//! Programs depend on the `jailbreak` crate, which re-exports these items beside the solvers.

// Input passes through these in order. A clean row skips `tidy`.
mod encoding;
mod lines;
mod reader;
mod rows;
mod tidy;

mod answers;
mod error;
mod header;
#[doc(hidden)]
pub mod pairs;
mod validate;
mod write;

pub use answers::read_answers;
pub use error::ReadError;
pub use reader::{Reader, parse};
pub use validate::validate;
pub use write::{case_text, write};
