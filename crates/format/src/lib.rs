//! The judges' text and map files.
//!
//! Programs depend on the `jailbreak` crate, which re-exports these items beside the solvers.

mod contest;
mod error;
mod export;
mod map;
mod pairs;
mod text;

pub use contest::{Reader, case_text, parse, read_answers, validate, write};
pub use error::ReadError;
#[cfg(all(feature = "npy", feature = "png", feature = "tiff"))]
pub use export::MapFormat;
#[cfg(feature = "npy")]
pub use export::write_npy;
pub use export::{Speller, write_csv};
pub use map::{
    Flags, Label, Legend, LegendError, Map, is_judges_input, parse_grid, read_map, read_mask,
};
pub use pairs::Pairs;
