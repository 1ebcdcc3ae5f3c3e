//! The progress bar that every long command shows.

pub(crate) use jailbreak_output::bar;
