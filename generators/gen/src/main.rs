//! `gen`: writes a checked test corpus for both problems, packages for real judges, or one input.

mod summary;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use jailbreak::Problem;
use jailbreak::internal::case_text;
use jailbreak_corpus::Disagreement;
use jailbreak_families::{Family, Size, cliffs, families};
use jailbreak_output::with_bar;
use jailbreak_words::printable;
use rayon::prelude::*;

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
    /// Write one input to standard output, with maps of one family (one kind of map)
    #[command(after_help = "Example:\n  gen family caves --size 40x100 --cases 5 > caves.in")]
    Family {
        /// A name from `gen list`
        #[arg(value_name = "NAME", value_parser = parse_family)]
        family: &'static Family,
        /// jailbreak or algospot [default: jailbreak, if the family has prisons]
        #[arg(long, value_name = "P")]
        problem: Option<Problem>,
        /// Height and width, for both problems [default: 100x100 for most families]
        #[arg(long, value_name = "HxW", value_parser = parse_size)]
        size: Option<Size>,
        /// The number of prisons in the input
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
        cases: u64,
        /// Another seed gives other maps; the same seed gives the same bytes
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
    },
    /// List the families of maps, and what each looks like
    #[command(after_help = "Example:\n  gen list")]
    List,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.command {
        None => write_corpus(&arguments.corpus),
        Some(Command::Package { problem, seed, out }) => write_packages(problem, seed, &out),
        Some(Command::List) => list(),
        Some(Command::Family { family, problem, size, cases, seed }) => {
            let problem = problem.or(family.only).unwrap_or(Problem::Jailbreak);
            write_family(family, problem, size.unwrap_or(family.default_size), cases, seed)
        }
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<Disagreement>() { 1 } else { 2 })
}

fn write_corpus(CorpusOptions { out, seed, answers, only }: &CorpusOptions) -> Result<()> {
    let options = jailbreak_corpus::Options { out, seed: *seed, answers, only: only.as_deref() };
    let tests = with_bar(|_| {}, |progress| jailbreak_corpus::write_corpus(&options, progress))?;
    let mut notes = io::stderr().lock();
    writeln!(notes, "Wrote {} with seed {seed}; all solvers agree.", printable(out.display()))?;
    Problem::ALL.into_iter().try_for_each(|problem| summary::write(&mut notes, problem, &tests))
}

fn write_packages(only: Option<Problem>, seed: u64, out: &Path) -> Result<()> {
    for problem in only.map_or(Problem::ALL.to_vec(), |problem| vec![problem]) {
        let tests = with_bar(
            |_| {},
            |progress| jailbreak_corpus::write_package(problem, seed, out, progress),
        )?;
        let path = printable(out.join(problem.rules().name).display());
        // The next package must be written even if nobody reads this.
        let _ = writeln!(io::stderr(), "Wrote {path} and {path}.zip: {tests} tests, seed {seed}.");
    }
    Ok(())
}

fn parse_family(name: &str) -> Result<&'static Family> {
    jailbreak_families::family(name).context("no such family; `gen list` shows them")
}

fn parse_size(text: &str) -> Result<Size> {
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(height, width)| Some((height.parse().ok()?, width.parse().ok()?)));
    size.context("expected the height and the width, as in 40x100")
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

fn write_family(
    family: &Family,
    problem: Problem,
    size: Size,
    cases: u64,
    seed: u64,
) -> Result<()> {
    ensure!(cases == 1 || problem.rules().has_count(), "an Algospot input holds exactly one maze");
    let mut out = BufWriter::new(io::stdout().lock());
    // A batch at a time, so that memory does not grow with the number of cases.
    let batch = ((1 << 24) / size.0.saturating_mul(size.1).max(1)).clamp(2, 4096);
    for first in (0..cases).step_by(batch) {
        let texts: Vec<Vec<u8>> = (first..cases.min(first + batch as u64))
            .into_par_iter()
            .map(|index| family.generate(problem, size, seed, index).map(|case| case_text(&case)))
            .collect::<Result<_, _>>()?;
        if first == 0 && problem.rules().has_count() {
            writeln!(out, "{cases}")?;
        }
        texts.iter().try_for_each(|text| out.write_all(text))?;
    }
    Ok(out.flush()?)
}
