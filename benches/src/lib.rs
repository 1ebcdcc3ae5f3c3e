//! What `cargo bench` measures. See docs/benchmarks.md.
#![doc(hidden)]

pub mod contenders;
pub mod suite;
mod uses;

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use jailbreak_compare::Report;

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is inside the workspace")
}

/// Where `cargo bench` saves its run.
pub fn latest_folder() -> PathBuf {
    workspace().join("results").join("latest")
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
