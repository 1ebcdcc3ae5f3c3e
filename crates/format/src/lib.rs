//! The judges' text and map files.
//!
//! Programs depend on the `jailbreak` crate, which re-exports these items beside the solvers.

// What only some formats need is not worth a condition on each item.
#![cfg_attr(
    not(all(feature = "npy", feature = "png", feature = "pnm", feature = "tiff")),
    allow(dead_code, unused_imports, unused_variables)
)]

mod contest;
mod error;
#[cfg(all(feature = "npy", feature = "png", feature = "tiff"))]
mod export;
mod georeferencing;
mod map;
mod pairs;
mod text;

pub use contest::{Reader, case_text, parse, read_answers, validate, write};
pub use error::ReadError;
#[cfg(all(feature = "npy", feature = "png", feature = "tiff"))]
pub use export::{MapFormat, RasterFormat, spell_cost};
pub use georeferencing::Georeferencing;
pub use map::{
    CostMap, Flags, Label, Legend, LegendError, Map, PlaceFile, is_judges_input, open_costs,
    open_map, parse_grid, read_costs, read_map,
};
pub use pairs::Pairs;
