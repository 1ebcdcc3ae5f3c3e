//! The judges' text and map files.
//!
//! The judges' text has a forgiving streaming reader, a writer, and a strict validator. A map is
//! read from rows of text, a Moving AI file, a PNG or a NumPy array.
//!
//! Programs depend on the `jailbreak` crate, which re-exports these items beside the solvers.

// The judges' text passes through these. A clean row skips `squeeze` and `tidy`.
mod encoding;
mod lines;
mod reader;
mod rows;
mod squeeze;
mod tidy;

mod answers;
mod error;
mod fields;
mod header;
mod map;
mod speller;
mod validate;
mod write;

pub use answers::read_answers;
pub use error::ReadError;
pub use fields::write_csv;
#[cfg(feature = "npy")]
pub use fields::write_npy;
pub use map::{Format, Legend, Map, is_judges_input, parse_grid, read_map};
pub use reader::{Reader, parse};
pub use speller::Speller;
pub use validate::validate;
pub use write::{case_text, write};
