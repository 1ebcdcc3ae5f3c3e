//! `gen`: writes a checked test corpus for both problems, packages for real judges, or one input.

mod family;
mod harden;
mod summary;

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use jailbreak::Problem;
use jailbreak_core::words::printable;
use jailbreak_corpus::Disagreement;
use jailbreak_families::{cliffs, families};
use jailbreak_output::{WAITING, with_bar};

/// Writes a folder of test inputs and their answers, for the problems Jailbreak and Algospot
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:\n  gen\n  gen --seed 7 --out secret")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    corpus: CorpusOptions,
}

#[derive(clap::Args)]
struct CorpusOptions {
    /// The folder to write; it gets jailbreak/, algospot/ and manifest.json
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    out: PathBuf,
    /// Another seed gives other maps; the same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The extension of the answer files
    #[arg(long, default_value = "ans", value_parser = ["ans", "out"])]
    answers: String,
    /// jailbreak or algospot [default: both]
    #[arg(long, value_name = "P")]
    problem: Option<Problem>,
    /// Write only this test, such as jailbreak/01-smallest
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a problem package, as a folder and a zip, for Kattis, DOMjudge, Hydro or PC²
    #[command(after_help = "Example:\n  gen package --problem algospot --out packages")]
    Package {
        /// jailbreak or algospot [default: both]
        #[arg(long, value_name = "P")]
        problem: Option<Problem>,
        /// Another seed gives other maps; the same seed gives the same bytes
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
        /// The folder to write; it gets a folder and a zip for each problem
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Write one input, with maps of one family (one kind of map)
    #[command(after_help = FAMILY_EXAMPLES)]
    Family(family::Order),
    /// List the families of maps, and what each looks like
    #[command(after_help = "Example:\n  gen list")]
    List,
}

const FAMILY_EXAMPLES: &str = "\
Examples:
  gen family caves --size 40x100 --cases 5 > caves.in
  gen family noise --doors 60 --walls 10 --min-answer 20 --out hard.in";

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.command {
        None => write_corpus(&arguments.corpus),
        Some(Command::Package { problem, seed, out }) => write_packages(problem, seed, &out),
        Some(Command::List) => list(),
        Some(Command::Family(order)) => order.fill(),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<Disagreement>() { 1 } else { 2 })
}

/// Without a bar, a run that waits would seem to hang.
fn tell_of_waiting(step: &str) {
    if step == WAITING {
        let _ = writeln!(io::stderr(), "note: {step}");
    }
}

fn write_corpus(CorpusOptions { out, seed, answers, problem, only }: &CorpusOptions) -> Result<()> {
    let options = jailbreak_corpus::Options {
        out,
        seed: *seed,
        answers,
        problem: *problem,
        only: only.as_deref(),
    };
    let tests =
        with_bar(tell_of_waiting, |progress| jailbreak_corpus::write_corpus(&options, progress))?;
    let mut notes = io::stderr().lock();
    writeln!(notes, "Wrote {} with seed {seed}; all solvers agree.", printable(out.display()))?;
    Problem::ALL.into_iter().try_for_each(|problem| summary::write(&mut notes, problem, &tests))
}

fn write_packages(only: Option<Problem>, seed: u64, out: &Path) -> Result<()> {
    for problem in only.map_or(Problem::ALL.to_vec(), |problem| vec![problem]) {
        let tests = with_bar(tell_of_waiting, |progress| {
            jailbreak_corpus::write_package(problem, seed, out, progress)
        })?;
        let path = printable(out.join(problem.rules().name).display());
        // The next package must be written even if nobody reads this.
        let _ = writeln!(io::stderr(), "Wrote {path} and {path}.zip: {tests} tests, seed {seed}.");
    }
    Ok(())
}

fn list() -> Result<()> {
    let mut out = io::stdout().lock();
    for family in families().chain(cliffs()) {
        let kind = if family.realistic { "realistic" } else { "adversarial" };
        let problem = family.only.map_or("both".to_owned(), |problem| problem.to_string());
        let needs = match family.least() {
            (1, 1) => String::new(),
            (height, width) => format!(" (needs {height}x{width})"),
        };
        writeln!(out, "{:15}{kind:13}{problem:11}{}{needs}", family.name, family.summary)?;
    }
    Ok(())
}
