//! Writes what a search found.

mod field;
#[cfg(all(feature = "npy", feature = "png", feature = "tiff"))]
mod map;
mod speller;

pub use field::write_csv;
#[cfg(feature = "npy")]
pub use field::write_npy;
#[cfg(all(feature = "npy", feature = "png", feature = "tiff"))]
pub use map::MapFormat;
pub use speller::Speller;
