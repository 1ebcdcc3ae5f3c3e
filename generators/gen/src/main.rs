//! `gen`: writes a checked test corpus for both problems, or one input of a chosen family.

mod corpus;
mod manifest;
mod recipes;
mod store;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use jailbreak::Problem;
use jailbreak::internal::case_text;
use jailbreak_families::{Family, Size, families};
use rayon::prelude::*;

/// Writes a corpus of tests for Jailbreak (BOJ 9376) and Algospot (BOJ 1261)
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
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
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The extension of the answer files
    #[arg(long, default_value = "ans", value_parser = ["ans", "out"])]
    answers: String,
    /// Write only this test, named as in the manifest
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Write one input of one family to standard output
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
        /// The same seed gives the same bytes
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
    },
    /// List the families
    List,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.command {
        None => corpus::write(&arguments.corpus),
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
    ExitCode::from(if error.is::<corpus::Disagreement>() { 1 } else { 2 })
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
    for family in families() {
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
