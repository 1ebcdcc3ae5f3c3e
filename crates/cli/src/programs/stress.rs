//! `jailbreak stress`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use jailbreak::Problem;
use jailbreak_judge::{Error, Outcome, Program};

use super::counterexample;
use crate::{Status, note, print, progress};

#[derive(clap::Args)]
#[command(
    override_usage = "jailbreak stress [OPTIONS] <SOURCE>\n       jailbreak stress [OPTIONS] -- <COMMAND>..."
)]
pub(crate) struct Options {
    /// Your solution: a .c, .cpp, .py, .rs, .java or .kt file
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    source: Option<PathBuf>,
    /// Or any command that runs it; no shell is used
    #[arg(last = true)]
    command: Vec<OsString>,
    /// jailbreak or algospot
    #[arg(long, value_name = "P", default_value = "jailbreak")]
    problem: Problem,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// For one run [default: 1 for C, C++ and Rust; 3 for Java and Kotlin; otherwise 5]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// Where to save a counterexample [default: a new folder, counterexample-N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.001 to 86400")
}

pub(crate) fn run(options: &Options) -> Result<Status> {
    if let Some(out) = &options.out {
        ensure!(
            out.is_dir() || !out.exists(),
            "--out must be a folder, but {} is a file",
            out.display()
        );
    }
    ctrlc::set_handler(jailbreak_judge::interrupt)?;
    let bar = progress::bar();
    let result = test(options, &bar);
    bar.finish_and_clear();
    match result {
        Err(error) if matches!(error.downcast_ref(), Some(Error::Interrupted)) => {
            note("Interrupted.");
            Ok(Status::Interrupted)
        }
        result => result,
    }
}

fn test(options: &Options, bar: &ProgressBar) -> Result<Status> {
    let started = Instant::now();
    let program = match &options.source {
        Some(source) => {
            note(format_args!("Building {}", source.display()));
            Program::from_source(source)?
        }
        None => Program::from_command(options.command.clone())?,
    };
    let (problem, seed) = (options.problem, options.seed);
    let time_limit = options.time_limit.unwrap_or(program.time_limit);
    let (language, seconds) = (program.language.unwrap_or("the command"), time_limit.as_secs_f64());
    note(format_args!("Testing {language} on {problem}, seed {seed}, time limit {seconds} s"));

    let progress = |doing: &str, done: usize, all: usize| {
        // Where there is no bar, each phase gets one line.
        let phase = doing.split(':').next().unwrap_or(doing);
        if bar.is_hidden() && !bar.message().starts_with(phase) {
            note(format_args!("  {phase}"));
        }
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        bar.set_message(doing.to_owned());
    };
    let settings = jailbreak_judge::Options { problem, seed, time_limit };
    let (outcome, tally) = jailbreak_judge::stress(&program, &settings, &progress)?;
    bar.finish_and_clear();

    let tried = format!("{} cases in {} inputs", tally.cases, tally.inputs);
    let (trial, report) = match &outcome {
        Outcome::Passed => {
            let (slowest, total) = (tally.slowest.as_secs_f64(), started.elapsed().as_secs_f64());
            print(format_args!(
                "Passed: {tried}, of every family, from the smallest maps to full load."
            ))?;
            print(format_args!(
                "The slowest run took {slowest:.2} s of the {seconds} s allowed; {total:.1} s in all."
            ))?;
            return Ok(Status::Fine);
        }
        Outcome::Slow(trial) => (trial, counterexample::too_slow(trial, &tried, time_limit)),
        Outcome::Failed { trial, shrunk_from, behaves_like } => {
            let cause =
                behaves_like.map(|mistake| format!("\nbehaves like: {}\n", mistake.explanation));
            (
                trial,
                counterexample::failure(trial, *shrunk_from, time_limit)
                    + &cause.unwrap_or_default(),
            )
        }
    };
    // The files are saved even if nobody reads the report, and the report printed even if they cannot be.
    let saved = counterexample::save(trial, options.out.as_deref());
    print(format_args!("\n{report}\nReplay: {}", replay_command(options)))?;
    print(format_args!("Saved:  {} (with .ans and .svg)", saved?.display()))?;
    Ok(Status::Finding)
}

fn replay_command(options: &Options) -> String {
    let mut line =
        format!("jailbreak stress --problem {} --seed {}", options.problem, options.seed);
    if let Some(limit) = options.time_limit {
        line += &format!(" --time-limit {}", limit.as_secs_f64());
    }
    if options.source.is_none() {
        line += " --";
    }
    let words = options
        .source
        .iter()
        .map(|source| source.as_os_str())
        .chain(options.command.iter().map(OsString::as_os_str));
    let quoter = shlex::Quoter::new().allow_nul(true);
    words.fold(line, |line, word| {
        line + " " + &quoter.quote(&word.to_string_lossy()).unwrap_or_default()
    })
}
