//! The judges' text: a forgiving reader that streams, a strict validator, and a writer.

mod answers;
mod reader;
mod rows;
mod sides;
mod validate;
mod write;

pub use answers::read_answers;
pub use reader::{Reader, parse};
pub use validate::validate;
pub use write::{case_text, write};
