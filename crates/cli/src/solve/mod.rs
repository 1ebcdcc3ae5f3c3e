//! `jailbreak solve`.

mod batches;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use jailbreak::{Case, Driver, Plan, Problem};

use self::batches::{Batches, Line};
use crate::cases::cases_in;
use crate::solvers::SolverChoice;
use crate::{Status, paths, stream};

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
    let line: Line = if options.json { append_json } else { append_answer };
    let mut batches = Batches::new(options.solver.algorithm, line, options.threads);
    for file in &options.files {
        stream::answer_each(file, &mut batches, |source, ask| {
            let mut numbered = (1..).zip(cases_in(source, file, options.problem));
            numbered.try_for_each(|(number, case)| ask((number, case?)))
        })?;
    }
    Ok(Status::Fine)
}

fn append_answer(text: &mut Vec<u8>, solver: &mut Driver, _: u64, case: &Case) {
    append_number(text, solver.solve(case).map_or(-1, i64::from));
    text.push(b'\n');
}

/// By hand, as serde takes several times as long over a list of doors.
fn append_json(text: &mut Vec<u8>, solver: &mut Driver, number: u64, case: &Case) {
    let plan = solver.plan(case);
    let doors = plan.as_ref().map(Plan::doors);
    text.extend(br#"{"case":"#);
    append_number(text, number);
    text.extend(br#","answer":"#);
    match doors {
        Some(doors) => append_number(text, doors.len()),
        None => text.extend(b"null"),
    }
    text.extend(br#","open":["#);
    for &(row, column) in doors.unwrap_or_default() {
        text.push(b'[');
        append_number(text, row as u32);
        text.push(b',');
        append_number(text, column as u32);
        text.extend(b"],");
    }
    text.pop_if(|last| *last == b',');
    text.extend(b"]}\n");
}

fn append_number(text: &mut Vec<u8>, number: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
