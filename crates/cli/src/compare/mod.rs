//! `jailbreak compare`: hands the user's files to the comparison, and prints what it finds.

mod files;
mod workloads;

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use jailbreak::{ALGORITHMS, Algorithm};
use jailbreak_compare::unstable::{DEFAULT_SECONDS, DEFAULT_THRESHOLD, Earlier};
use jailbreak_compare::{Comparison, Gate, MapJob};
use jailbreak_core::words::counted;
use jailbreak_output::{Bar, WAITING, numbered_folder};
use workloads::Content;

use crate::maps::file::LegendFlags;
use crate::maps::terrain::RefusedFlags;
use crate::solvers::algorithms;
use crate::{Status, note, print};

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Options {
    /// Maps or judges' inputs; a folder means the files under it with their usual extensions
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// What to do on a map: the distance to every cell, a route between two, or a join of five [default: field]
    #[arg(long, value_name = "JOB")]
    job: Option<Job>,
    /// Time only this solver; may be repeated
    #[arg(long, value_name = "NAME", value_parser = algorithms())]
    solver: Vec<Algorithm>,
    /// About how long to take. To keep to it, the slowest solvers are skipped and many files are sampled
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SECONDS)]
    seconds: f64,
    /// The folder for the page and the result files [default: a new comparison-N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compare with the earlier run in this folder, and exit with 1 if a solver became slower, does more work, or cannot be compared
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// With --against: by how many percent a solver's time and work may grow
    #[arg(long, value_name = "PERCENT", default_value_t = DEFAULT_THRESHOLD, requires = "against")]
    threshold: f64,
    /// With --against: what can fail the run, which is work, time or both. Work is the same on any machine
    #[arg(long, value_name = "WHAT", default_value = "both", requires = "against")]
    gate: Gate,
    #[command(flatten)]
    legend: LegendFlags,
    #[command(flatten)]
    refused: RefusedFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Job {
    Field,
    Route,
    Join,
}

impl From<Job> for MapJob {
    fn from(job: Job) -> Self {
        match job {
            Job::Field => Self::Field,
            Job::Route => Self::Route,
            Job::Join => Self::Join,
        }
    }
}

const AFTER_HELP: &str = "\
Examples:
  jailbreak compare level.png prisons.in --out before
  jailbreak compare level.png prisons.in --against before
  jailbreak compare levels/ --job route --against before --gate work";

pub(crate) fn run(options: &Options) -> Result<Status> {
    options
        .refused
        .refuse("compare", "its solvers know only floor and doors, and four neighbours")?;
    let is_chosen =
        |name: &str| options.solver.is_empty() || options.solver.iter().any(|it| it.name() == name);
    let algorithms = ALGORITHMS.iter().copied().filter(|algorithm| is_chosen(algorithm.name()));
    let start = Instant::now();
    let mut comparison = Comparison::of(algorithms.clone()).seconds(options.seconds);
    if let Some(earlier) = &options.against {
        comparison = comparison.against(earlier).threshold(options.threshold).gate(options.gate);
    }
    let files = files::find(&options.paths)?;
    let time_to_read = Duration::try_from_secs_f64((options.seconds / 5.0).max(0.5));
    let load = |folder| Earlier::load(folder, options.threshold, options.gate);
    let earlier = options.against.as_deref().map(load).transpose()?;
    let is_gated = |name: &str| earlier.as_ref().is_some_and(|earlier| earlier.has_file(name));
    let time_to_read = time_to_read.unwrap_or(Duration::MAX);
    let contents = workloads::read_all(&files, &options.legend, time_to_read, &is_gated)?;
    if let Some(job) = options.job
        && contents.iter().any(|it| matches!(it, Content::Map(_)))
    {
        comparison = comparison.job(job.into());
    }
    if options.job.is_some() && contents.iter().any(|it| matches!(it, Content::Cases(_))) {
        note("note: --job does not apply to a judge's input, whose cases are answered");
    }
    for (file, content) in files.iter().zip(contents) {
        comparison = match content {
            Content::Cases(cases) => comparison.cases(&file.name, cases),
            Content::Map(grid) => comparison.map(&file.name, grid),
            Content::LeftOut(reason) => comparison.left_out(&file.name, reason),
        };
    }

    let comparison = comparison.time_spent(start.elapsed());
    let bar = Bar::at_once();
    let mut has_begun = false;
    let folder = options.out.clone().map_or_else(|| numbered_folder("comparison"), Ok)?;
    let outcome = comparison.run_with_progress(&folder, &mut |activity| {
        if activity == WAITING {
            note(format_args!("note: {activity}"));
        } else if !std::mem::replace(&mut has_begun, true) {
            let (solvers, files) =
                (counted(algorithms.clone().count(), "solver"), counted(files.len(), "file"));
            note(format_args!("Comparing {solvers} on {files}, for about {} s.", options.seconds));
        }
        let (spent, planned) = (start.elapsed().as_secs(), options.seconds.ceil());
        bar.show(spent as usize, planned as usize, format_args!("s, {activity}"));
    });
    if options.out.is_none() {
        // It goes only if the run has written nothing.
        let _ = fs::remove_dir(&folder);
    }
    drop(bar);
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
