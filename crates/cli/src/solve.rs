//! `jailbreak solve`.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use jailbreak::{Case, Driver, Plan, Problem};
use jailbreak_format::Speller;

use crate::Status;
use crate::cases::cases_in;
use crate::crew::Worker;
use crate::paths;
use crate::solvers::SolverChoice;
use crate::stream::{self, Ask};

/// Having a case at all costs about as much as so many cells.
const CELLS_PER_CASE: usize = 512;

/// Print the answer to each case of Jailbreak or Algospot
///
/// The input is in the judge's format. The answer is -1 where a prisoner cannot get out.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// Input files; - is standard input
    #[arg(value_name = "FILE", default_value = paths::STDIN)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    solver: SolverChoice,
    /// The problem: jailbreak or algospot [default: recognised from the input]
    #[arg(long, value_name = "P")]
    problem: Option<Problem>,
    /// Threads for a large input [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print a line of JSON for each case, with the doors to open
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  jailbreak solve prison.in
  jailbreak solve --json --solver deque < maze.in";

pub(crate) fn run(options: &Options) -> Result<Status> {
    options.files.iter().try_for_each(|file| paths::ensure_stdout_is_not(file))?;
    if options.json {
        let mut speller = Speller::default();
        let append = |text: &mut _, number, plan| append_json(text, number, plan, &mut speller);
        each_case(options, |solver, case| solver.plan(case), append)?;
    } else {
        each_case(
            options,
            |solver, case| solver.solve(case),
            |text, _, answer| {
                append_number(text, answer.map_or(-1, i64::from));
                text.push(b'\n');
            },
        )?;
    }
    Ok(Status::Fine)
}

/// Prints what `append` makes of each case's number and the result of `job`.
fn each_case<T: Send>(
    options: &Options,
    job: impl Fn(&mut Driver, &Case) -> T + Sync,
    mut append: impl FnMut(&mut Vec<u8>, u64, T) + Send,
) -> Result<()> {
    let hire = || -> Worker<Case, T> {
        let (mut solver, job) = (options.solver.algorithm.solver(), &job);
        Box::new(move |case| job(&mut solver, &case))
    };
    for file in &options.files {
        let read = |source: &mut (dyn Read + Send), ask: Ask<Case>| {
            cases_in(source, file, options.problem).try_for_each(|case| {
                let case = case?;
                let cells = case.grid().area() + CELLS_PER_CASE;
                ask(case, cells)
            })
        };
        let mut number = 0;
        stream::answer_each(file, options.threads, read, &hire, |text, result| {
            number += 1;
            append(text, number, result);
            Ok(())
        })?;
    }
    Ok(())
}

/// By hand, as serde takes several times as long over a list of doors.
fn append_json(text: &mut Vec<u8>, number: u64, plan: Option<Plan>, speller: &mut Speller) {
    let doors = plan.as_ref().map(Plan::doors);
    text.extend(br#"{"case":"#);
    append_number(text, number);
    text.extend(br#","answer":"#);
    match doors {
        Some(doors) => append_number(text, doors.len()),
        None => text.extend(b"null"),
    }
    text.extend(br#","open":"#);
    speller.points(text, doors.unwrap_or_default());
    text.extend(b"}\n");
}

fn append_number(text: &mut Vec<u8>, number: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
