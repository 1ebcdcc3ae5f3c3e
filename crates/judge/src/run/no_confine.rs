//! Stands in for `confine` on the systems that it does not know.

use std::io;
use std::process::Command;

use super::messages::Confinement;

pub(super) const ENTER: &str = "confine-and-run";

/// Fails, with the reason.
pub fn can_confine() -> io::Result<()> {
    Err(unsupported())
}

pub(super) enum ErrorPipe {}

impl ErrorPipe {
    pub(super) fn error_of_exec(self) -> io::Result<Option<io::Error>> {
        match self {}
    }
}

pub(super) fn command(_confinement: &Confinement) -> io::Result<(Command, ErrorPipe)> {
    Err(unsupported())
}

pub(super) fn enter() -> io::Result<()> {
    Err(unsupported())
}

pub(super) fn broken_bound(_confinement: &Confinement, _processes: &[i32]) -> Option<String> {
    None
}

fn unsupported() -> io::Error {
    io::Error::other("that takes Linux, on x86-64 or 64-bit Arm")
}
