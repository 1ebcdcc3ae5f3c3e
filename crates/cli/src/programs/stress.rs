//! `jailbreak stress`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use jailbreak::Problem;
use jailbreak_judge::{Settings, StressOptions, Subject};

use super::{LimitOptions, Terminal};
use crate::{Status, picture, print};

pub(super) const AFTER_HELP: &str = "\
Your program reads standard input and prints one whole number for each case; `jailbreak statement` \
prints the problem. The exit status is 0 if it passes, 1 if it fails, and 2 if it cannot be built.

On Linux 5.13 or later, a SOURCE and its compiler are confined: they cannot read your files, or \
reach the network or another process. A COMMAND always runs with your rights.

Examples:
  jailbreak stress solution.cpp
  jailbreak stress --problem algospot -- pypy3 solution.py";

#[derive(clap::Args)]
#[command(
    override_usage = "jailbreak stress [OPTIONS] <SOURCE>\n       jailbreak stress [OPTIONS] -- <COMMAND>..."
)]
pub(crate) struct Options {
    /// Your solution, in C, C++, Rust, Go, Java, Kotlin, Python or JavaScript
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    source: Option<PathBuf>,
    /// Or any command that runs your solution; no shell is used
    #[arg(last = true)]
    command: Vec<OsString>,
    /// The problem that it solves: jailbreak or algospot
    #[arg(long, value_name = "P", default_value = "jailbreak")]
    problem: Problem,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    limits: LimitOptions,
    /// Do not confine the compiler and the program: they run with all your rights
    #[arg(long)]
    trust: bool,
    /// Where to save a failing input [default: a new folder, counterexample-N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(options: &Options) -> Result<Status> {
    let options = StressOptions {
        subject: match &options.source {
            Some(file) => Subject::Source(file.clone()),
            None => Subject::Command(options.command.clone()),
        },
        settings: Settings {
            problem: options.problem,
            time_limit: options.limits.time_limit,
            memory_mib: options.limits.memory_limit,
            trusts: options.trust,
        },
        seed: options.seed,
        out: options.out.clone(),
    };
    let mut result = jailbreak_judge::stress(&options, &Terminal)?;
    // The files are saved even if nobody reads the report, and the report printed even if they cannot be.
    let saved = result.save(&options, &Terminal);
    print(result.report(picture::columns()))?;
    let Some(saved) = saved else { return Ok(Status::Fine) };
    print(format_args!("Replay: {}", options.replay_command()))?;
    print(result.saved_report(&saved?))?;
    Ok(Status::Finding)
}
