//! `jailbreak compare`: hands the user's files to the comparison, and prints what it finds.

mod workloads;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use jailbreak::{ALGORITHMS, Algorithm};
use jailbreak_compare::Comparison;
use jailbreak_compare::internal::{DEFAULT_SECONDS, DEFAULT_THRESHOLD};
use jailbreak_words::counted;
use workloads::Content;

use crate::maps::file::LegendFlags;
use crate::solvers::algorithms;
use crate::{Status, note, print, progress};

/// Check and time every solver on your own files, and write a page that ranks them
///
/// The solvers answer a judge's input. On any other map, they find the distance to every cell from
/// several sources. Speeds are given against deque, the textbook 0-1 BFS.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Options {
    /// Maps or judges' inputs; a folder means the files under it with their usual extensions
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Time only this solver; may be repeated
    #[arg(long, value_name = "NAME", value_parser = algorithms())]
    solver: Vec<Algorithm>,
    /// About how long to take. A solver that is too slow for that is skipped
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SECONDS)]
    seconds: f64,
    /// The folder for the page and the result files [default: a new comparison-N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compare with the earlier run in this folder, and exit with 1 if a solver became slower
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// With --against: by how many percent a solver may be slower than before
    #[arg(long, value_name = "PERCENT", default_value_t = DEFAULT_THRESHOLD, requires = "against")]
    threshold: f64,
    #[command(flatten)]
    legend: LegendFlags,
}

const AFTER_HELP: &str = "\
Examples:
  jailbreak compare level.png prisons.in --out before
  jailbreak compare level.png prisons.in --against before";

pub(crate) fn run(options: &Options) -> Result<Status> {
    let is_chosen =
        |name: &str| options.solver.is_empty() || options.solver.iter().any(|it| it.name() == name);
    let algorithms = ALGORITHMS.iter().copied().filter(|algorithm| is_chosen(algorithm.name()));
    let mut comparison = Comparison::of(algorithms.clone()).seconds(options.seconds);
    if let Some(earlier) = &options.against {
        comparison = comparison.against(earlier).threshold(options.threshold);
    }
    let workloads = workloads::read_all(&options.paths, &options.legend)?;
    let files = counted(workloads.len(), "file");
    for (name, content) in workloads {
        comparison = match content {
            Content::Cases(cases) => comparison.cases(&name, cases),
            Content::Map(grid) => comparison.map(&name, grid),
        };
    }

    let (bar, start, mut has_begun) = (progress::bar(), Instant::now(), false);
    bar.set_length(options.seconds.ceil() as u64);
    let folder = options.out.clone().unwrap_or_else(new_folder);
    let outcome = comparison.run_with_progress(folder, &mut |activity| {
        if !std::mem::replace(&mut has_begun, true) {
            let solvers = counted(algorithms.clone().count(), "solver");
            note(format_args!("Comparing {solvers} on {files}, for about {} s.", options.seconds));
        }
        bar.set_position(start.elapsed().as_secs());
        bar.set_message(format!("s, {activity}"));
    });
    bar.finish_and_clear();
    match outcome {
        Ok(report) => {
            report.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
            print(&report)?;
            Ok(if report.has_regression() { Status::Finding } else { Status::Fine })
        }
        Err(error) if error.is_wrong_result() => {
            print(format_args!("FAIL  {error}"))?;
            Ok(Status::Finding)
        }
        Err(error) => Err(error.into()),
    }
}

fn new_folder() -> PathBuf {
    let mut names = (1..).map(|number| PathBuf::from(format!("comparison-{number}")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not end")
}
