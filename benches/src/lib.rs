//! What `cargo bench` measures. See docs/benchmarks.md.
#![doc(hidden)]

pub mod contenders;
mod costs;
pub mod suite;
mod uses;

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jailbreak_compare::Report;
use jailbreak_compare::unstable::SEED;

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is inside the workspace")
}

/// Where `cargo bench` saves every run.
pub fn latest_folder() -> PathBuf {
    workspace().join("results").join("latest")
}

/// Where it also saves a whole run.
pub fn whole_folder() -> PathBuf {
    latest_folder().with_file_name("whole")
}

pub fn published_folder() -> PathBuf {
    latest_folder().with_file_name("published")
}

/// The seed of the maps. criterion refuses flags that it does not know, so it is a variable.
pub fn seed() -> Result<u64> {
    let Some(text) = std::env::var_os("JAILBREAK_BENCH_SEED") else { return Ok(SEED) };
    text.to_string_lossy().parse().context("JAILBREAK_BENCH_SEED must be a whole number")
}

pub fn say_waiting(reason: &str) {
    eprintln!("note: {reason}");
}

/// Prints a report and its warnings. A reader such as `head` may stop early.
pub fn print(report: &Report) -> io::Result<()> {
    for warning in report.warnings() {
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
    match writeln!(io::stdout(), "{report}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
