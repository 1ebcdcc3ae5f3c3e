//! `jailbreak solve`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jailbreak::internal::run_in_order;
use jailbreak::{ALGORITHMS, Algorithm, Case, DEFAULT, Plan, Problem, Solver};

use crate::{Status, input};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Input files; - is standard input
    #[arg(value_name = "FILE", default_value = input::STDIN)]
    files: Vec<PathBuf>,
    /// The algorithm
    #[arg(long, value_name = "NAME", default_value = DEFAULT.name(), value_parser = algorithms())]
    solver: Algorithm,
    /// jailbreak or algospot [default: told from the text]
    #[arg(long, value_name = "P")]
    problem: Option<Problem>,
    /// Threads for a large input [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print a line of JSON for each case, with the doors to open
    #[arg(long)]
    json: bool,
}

fn algorithms() -> impl TypedValueParser<Value = Algorithm> {
    let names = PossibleValuesParser::new(ALGORITHMS.iter().map(|algorithm| algorithm.name()));
    names.try_map(|name| jailbreak::algorithm(&name).ok_or("no such solver"))
}

type Out = BufWriter<io::Stdout>;

pub(crate) fn run(options: &Options) -> Result<Status> {
    // On a terminal each answer shows at once. Elsewhere, fewer and larger writes are faster.
    let mut out = BufWriter::with_capacity(
        if io::stdout().is_terminal() { 0 } else { 1 << 16 },
        io::stdout(),
    );
    let result = if options.json {
        each_case(options, &mut out, |solver, case| solver.plan(case), write_json)
    } else {
        each_case(
            options,
            &mut out,
            |solver, case| solver.solve(case),
            |out, _, answer| {
                out.write_all(itoa::Buffer::new().format(answer.map_or(-1, i64::from)).as_bytes())?;
                out.write_all(b"\n")
            },
        )
    };
    // The answers before a fault still count.
    out.flush()?;
    result.map(|()| Status::Fine)
}

fn each_case<T: Send>(
    options: &Options,
    out: &mut Out,
    job: impl Fn(&mut dyn Solver, &Case) -> T + Sync,
    write: impl Fn(&mut Out, u64, T) -> io::Result<()> + Sync,
) -> Result<()> {
    for file in &options.files {
        let (cases, mut number) = (input::cases(file, options.problem)?, 0);
        run_in_order(cases, options.solver, options.threads, &job, |result| {
            number += 1;
            Ok(write(out, number, result)?)
        })?;
    }
    Ok(())
}

fn write_json(out: &mut Out, number: u64, plan: Option<Plan>) -> io::Result<()> {
    let doors = plan.as_ref().map(Plan::doors);
    let answer = doors.map_or("null".to_owned(), |doors| doors.len().to_string());
    write!(out, r#"{{"case":{number},"answer":{answer},"open":["#)?;
    for (nth, (row, column)) in doors.unwrap_or_default().iter().enumerate() {
        write!(out, "{}[{row},{column}]", if nth == 0 { "" } else { "," })?;
    }
    writeln!(out, "]}}")
}
