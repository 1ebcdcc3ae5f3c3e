//! Stands in for `limits.rs` where processes inherit no limits.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Child, Command};

use super::messages::Request;

pub(super) fn spawn(mut command: Command, _request: &Request) -> io::Result<Child> {
    command.spawn()
}

pub(super) fn is_shortage(error: &io::Error) -> bool {
    error.kind() == ErrorKind::OutOfMemory
}

pub(crate) fn free_bytes(_folder: &Path) -> Option<u64> {
    None
}

/// There are none.
pub fn notes_on_inherited_limits(_memory_mib: u64) -> Vec<String> {
    Vec::new()
}
