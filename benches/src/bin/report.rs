//! Rebuilds the report from saved results, without measuring again.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use jailbreak_bench::{latest_folder, print, published_folder, say_waiting, whole_folder};
use jailbreak_compare::unstable::{
    Against, DEFAULT_THRESHOLD, Earlier, Results, open_folder, open_folder_for_page,
    readme_gallery, write_report,
};
use jailbreak_compare::{Gate, Report};
use jailbreak_output::numbered_folder;

/// The workload and the solvers whose searches the README shows.
const README_WORKLOAD: &str = "jailbreak-rooms-100";
const README_SOLVERS: [&str; 5] = ["bitset", "regions", "deque", "dijkstra", "relax"];

/// Print the ranking of a saved comparison and rebuild its page, without timing again
#[derive(Parser)]
#[command(name = "report", after_help = AFTER_HELP)]
struct Arguments {
    /// The folder with the results [default: results/latest, or with --publish results/whole]
    folder: Option<PathBuf>,
    /// Compare with the earlier run in this folder [default: results/whole, the last whole run]
    #[arg(long, value_name = "DIR")]
    against: Option<Option<PathBuf>>,
    /// With --against: by how many percent a solver's time and work may grow
    #[arg(long, value_name = "PERCENT", default_value_t = DEFAULT_THRESHOLD, requires = "against")]
    threshold: f64,
    /// With --against: what can fail the run, which is work, time or both
    #[arg(long, value_name = "WHAT", default_value = "both", requires = "against")]
    gate: Gate,
    /// Copy a whole run to results/published, with the README's pictures
    #[arg(long, conflicts_with = "against")]
    publish: bool,
}

const AFTER_HELP: &str = "\
Example, which sets a change against the last whole run:
  cargo bench -- maze-100
  cargo run --bin report -- --against

Exit status: 0 fine; 1 a solver became slower, does more work, or cannot be compared;
2 bad usage or unreadable results.";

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
    let report = match arguments.publish {
        true => publish(&arguments.folder.unwrap_or_else(whole_folder))?,
        false => rebuild(arguments)?,
    };
    print(&report)?;
    Ok(report)
}

fn publish(source: &Path) -> Result<Report> {
    let mut results = Results::load(source)?;
    ensure!(results.machine.is_whole_run(), "this is no whole run; publish a bare `cargo bench`");
    let entries = results.lines.iter_mut().flat_map(|line| &mut line.entries);
    entries.for_each(|entry| entry.criterion_page = None);
    let mut files = results.files()?;
    files.push(("searches.svg", readme_gallery(&results, README_WORKLOAD, &README_SOLVERS)?));
    write_report(&results, None, &mut open_folder(&published_folder(), &say_waiting)?, files)
}

fn rebuild(arguments: Arguments) -> Result<Report> {
    let source = arguments.folder.unwrap_or_else(latest_folder);
    ensure!(source.is_dir(), "there is no saved run in {}", source.display());
    // The folder is held from here on, so that no other run changes the tables under the page.
    let in_place = open_folder_for_page(&source, &say_waiting)?;
    let results = Results::load(&source)?;
    let load = |old: PathBuf| Earlier::load(&old, arguments.threshold, arguments.gate);
    let earlier =
        arguments.against.map(|old| load(old.unwrap_or_else(whole_folder))).transpose()?;
    ensure!(
        !earlier.as_ref().is_some_and(|earlier| earlier.is_same_run_as(&results)),
        "both folders hold the same run; to compare two whole runs, copy the first one aside"
    );
    let against = earlier.as_ref().map(|earlier| Against::new(earlier, &results));
    if let Some(mut folder) = in_place {
        return write_report(&results, against.as_ref(), &mut folder, Vec::new());
    }
    eprintln!(
        "note: the page there may have been edited, so it stays, and the new one goes below it"
    );
    let copy = numbered_folder(&source.join("report").to_string_lossy())?;
    write_report(
        &results,
        against.as_ref(),
        &mut open_folder(&copy, &say_waiting)?,
        results.files()?,
    )
}
