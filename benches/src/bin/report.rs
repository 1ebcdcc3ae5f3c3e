//! Rebuilds the report from saved results, without measuring again.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use jailbreak_bench::{latest_folder, print};
use jailbreak_compare::internal::{
    Against, DEFAULT_THRESHOLD, Earlier, Results, open_folder, readme_gallery, write_report,
};
use jailbreak_compare::{Gate, Report};

/// The workload whose searches the README shows.
const IN_README: &str = "jailbreak-rooms-100";

/// Print the ranking of a saved comparison and rebuild its page, without timing again
#[derive(Parser)]
#[command(name = "report", after_help = AFTER_HELP)]
struct Arguments {
    /// The folder with the results [default: results/latest]
    folder: Option<PathBuf>,
    /// Compare with the earlier run in this folder, and exit with 1 if a solver became slower or does more work
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// With --against: by how many percent a solver's time and work may grow
    #[arg(long, value_name = "PERCENT", default_value_t = DEFAULT_THRESHOLD, requires = "against")]
    threshold: f64,
    /// With --against: what can fail the run, which is work, time or both
    #[arg(long, value_name = "WHAT", default_value = "both", requires = "against")]
    gate: Gate,
    /// Copy a full run to results/published, with the README's pictures and without its links to criterion's pages
    #[arg(long, conflicts_with = "against")]
    publish: bool,
}

const AFTER_HELP: &str = "\
Example:
  cargo run --bin report -- results/latest --against results/published

Exit status: 0 fine; 1 a solver became slower or does more work; 2 bad usage or unreadable results.";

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
    let source = arguments.folder.unwrap_or_else(latest_folder);
    let mut results = Results::load(&source)?;
    let load = |old: PathBuf| Earlier::load(&old, arguments.threshold, arguments.gate);
    let earlier = arguments.against.map(load).transpose()?;
    let target =
        if arguments.publish { latest_folder().with_file_name("published") } else { source };
    let mut folder = open_folder(&target, &|waiting| eprintln!("note: {waiting}"))?;
    if arguments.publish {
        let lacks = "this run lacks some benchmarks; publish a bare `cargo bench`";
        ensure!(results.machine.is_full_run(), lacks);
        let line = results.lines.iter().find(|line| line.subject.label() == IN_README);
        folder.write(&[("searches.svg", readme_gallery(line.context(lacks)?)?)])?;
        let entries = results.lines.iter_mut().flat_map(|line| &mut line.entries);
        entries.for_each(|entry| entry.criterion_page = None);
        results.save(&mut folder)?;
    }
    let against = earlier.as_ref().map(|earlier| Against::new(earlier, &results));
    let report = write_report(&results, against.as_ref(), &mut folder)?;
    print(&report)?;
    Ok(report)
}
