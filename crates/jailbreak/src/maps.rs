//! The readers and writers of files.

pub use jailbreak_format::{
    Legend, Map, ReadError, Reader, parse, parse_grid, read_map, validate, write,
};
#[doc(hidden)]
pub use jailbreak_format::{is_judges_input, pairs};

#[doc(hidden)]
pub use crate::stream::{Event, InOrder};
