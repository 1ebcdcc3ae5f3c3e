//! `jailbreak stress`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use jailbreak::Problem;
use jailbreak_core::words::{printable, shown};
use jailbreak_judge::files::COUNTEREXAMPLE;
use jailbreak_judge::{Limits, Outcome, Program, Trial};
use jailbreak_output::{Folder, Owner, numbered_folder};

use super::{LimitOptions, report};
use crate::{Status, note, picture, print};

pub(super) const AFTER_HELP: &str = "\
Your program reads standard input and prints one whole number for each case; `jailbreak statement` \
prints the problem. The exit status is 0 if it passes, 1 if it fails, and 2 if it cannot be built.

The program runs with your rights, and can do all that you can. For other people's code, use \
`jailbreak judge`, which confines it.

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
    /// Or any command that runs it; no shell is used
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
    /// Where to save a failing input [default: a new folder, counterexample-N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(options: &Options) -> Result<Status> {
    // A folder that is not there yet has nothing in the way, and is made only for a failure.
    let folder = options.out.as_deref().filter(|out| out.exists()).map(open).transpose()?;
    let (problem, seed, started) = (options.problem, options.seed, Instant::now());
    let settings = options.limits.settings(problem, true);
    super::get_ready(&settings)?;
    let program = match &options.source {
        Some(source) => {
            note(format_args!("Building {}", shown(source)));
            Program::from_source(source, &settings)?
        }
        None => Program::from_command(options.command.clone(), &settings),
    };
    let (language, limits) = (program.language().unwrap_or("the command"), program.limits);
    note(format_args!("Testing {language} on {problem}, seed {seed}, {limits}"));
    let (outcome, tally) = super::with_progress(|progress| {
        jailbreak_judge::stress(&program, problem, seed, progress)
    })?;

    let tried = format!("{} cases in {} inputs", tally.cases, tally.inputs);
    let (trial, report) = match &outcome {
        Outcome::Passed => {
            print(format_args!(
                "Passed: {tried}, of every family, from the smallest maps to full load.\n\
                 A run took at most {:.2} s of processor time and {:.1} MiB; the test took {:.1} s.",
                tally.most.cpu.as_secs_f64(),
                tally.most.peak_mib(),
                started.elapsed().as_secs_f64()
            ))?;
            return Ok(Status::Fine);
        }
        Outcome::Slow(trial) => (trial, too_slow(trial, &limits, &tried)),
        Outcome::Failed(finding) => {
            (report::main_trial(finding), report::failure(finding, &limits, picture::columns()))
        }
    };
    // The files are saved even if nobody reads the report, and the report printed even if they cannot be.
    let saved = save(trial, folder, options);
    print(format_args!("{report}\nReplay: {}", replay_command(options)))?;
    print(format_args!("Saved:  {}.in (with .ans and .svg)", shown(&saved?)))?;
    Ok(Status::Finding)
}

fn too_slow(trial: &Trial, limits: &Limits, tried: &str) -> String {
    let is_full_size = trial.input.cases.iter().any(|case| {
        let (grid, sides) = (case.grid(), &case.problem().rules().sides);
        grid.height().min(grid.width()) == *sides.end()
    });
    let load = if is_full_size { " at full load" } else { "" };
    let lines = [
        Some(format!("Too slow{load}, on {}.", report::size(&trial.input))),
        report::broken_limit(trial, limits),
        report::advice_on_speed(trial),
        Some(format!("It was right on all {tried} that it finished.")),
    ];
    let report: String = lines.into_iter().flatten().map(|line| line + "\n").collect();
    report + &report::drawing(trial, picture::columns()).unwrap_or_default()
}

fn open(path: &Path) -> Result<Folder> {
    let folder = super::with_progress(|progress| Folder::open(path, Owner::Stress, progress))?;
    folder.check(["in", "ans", "svg"].map(file_name))?;
    Ok(folder)
}

fn file_name(extension: &str) -> String {
    format!("{COUNTEREXAMPLE}.{extension}")
}

/// Returns the files' path without an extension.
fn save(trial: &Trial, folder: Option<Folder>, options: &Options) -> Result<PathBuf> {
    let mut folder = match (folder, &options.out) {
        (Some(folder), _) => folder,
        (None, Some(out)) => open(out)?,
        (None, None) => open(&numbered_folder(COUNTEREXAMPLE)?)?,
    };
    let files = report::files(trial).into_iter().map(|(end, bytes)| (file_name(end), bytes));
    folder.write(&files.collect::<Vec<_>>())?;
    Ok(folder.path().join(COUNTEREXAMPLE))
}

fn replay_command(options: &Options) -> String {
    let mut line =
        format!("jailbreak stress --problem {} --seed {}", options.problem, options.seed);
    if let Some(limit) = options.limits.time_limit {
        line += &format!(" --time-limit {}", limit.as_secs_f64());
    }
    if let Some(limit) = options.limits.memory_limit {
        line += &format!(" --memory-limit {limit}");
    }
    let words = match &options.source {
        Some(source) => vec![source.as_os_str()],
        None => [OsStr::new("--")]
            .into_iter()
            .chain(options.command.iter().map(|word| &**word))
            .collect(),
    };
    words.into_iter().fold(line, |line, word| line + " " + &quoted(word))
}

/// A word as a shell would take it. One that is not safe to print is spelled in bytes, as `$'\x1b'`.
fn quoted(word: &OsStr) -> String {
    match word.to_str().filter(|&text| printable(text) == text).map(shlex::try_quote) {
        Some(Ok(quoted)) => quoted.into_owned(),
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}
