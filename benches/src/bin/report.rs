//! Rebuilds the report from saved results, without measuring again.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use jailbreak_bench::{latest_folder, print};
use jailbreak_compare::Report;
use jailbreak_compare::internal::{DEFAULT_THRESHOLD, Earlier, Results, prepare, write_report};

/// Print the ranking of a saved comparison and rebuild its page, without timing again
#[derive(Parser)]
#[command(name = "report", after_help = AFTER_HELP)]
struct Arguments {
    /// The folder with the results [default: results/latest]
    folder: Option<PathBuf>,
    /// Compare with the earlier run in this folder, and exit with 1 if a solver became slower
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// With --against: by how many percent a solver may be slower than before
    #[arg(long, value_name = "PERCENT", default_value_t = DEFAULT_THRESHOLD, requires = "against")]
    threshold: f64,
    /// Copy a full run to results/published, without its links to criterion's pages
    #[arg(long, conflicts_with = "against")]
    publish: bool,
}

const AFTER_HELP: &str = "\
Example:
  cargo run --bin report -- results/latest --against results/published

Exit status: 0 fine; 1 a solver became slower; 2 bad usage or unreadable results.";

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(report) => ExitCode::from(u8::from(report.has_regression())),
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: Arguments) -> Result<Report> {
    let mut folder = arguments.folder.unwrap_or_else(latest_folder);
    let mut results = Results::load(&folder)?;
    let earlier = arguments.against.map(|old| Earlier::load(&old, arguments.threshold));
    if arguments.publish {
        ensure!(
            results.machine.is_full_run() && results.rows.iter().all(|row| !row.from_file),
            "this run lacks some benchmarks; publish a bare `cargo bench`"
        );
        results.rows.iter_mut().for_each(|row| row.criterion_page.clear());
        folder = latest_folder().with_file_name("published");
        prepare(&folder)?;
        results.save(&folder)?;
    }
    let report = write_report(&results, earlier.transpose()?.as_ref(), &folder)?;
    print(&report)?;
    Ok(report)
}
