//! Map files: the reader of each format.

pub use jailbreak_format::{ReadError, Reader, parse, validate, write};
