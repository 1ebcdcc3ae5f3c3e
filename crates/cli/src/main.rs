//! The `jailbreak` command: arguments and printing. The work is done in the libraries.

mod cases;
mod check;
mod compare;
mod complaint;
mod explain;
mod input;
mod maps;
mod output;
mod paths;
mod picture;
mod programs;
mod show;
mod solve;
mod solvers;
mod stream;
mod validate;
mod verdicts;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use jailbreak_core::unstable::Vectors;
use jailbreak_core::words::{counted, printable};

/// Cheapest paths on grids where floor is free and a door costs 1
///
/// Ask about a map of your own, or solve, check and judge the contest problems Jailbreak
/// (BOJ 9376) and Algospot (BOJ 1261).
#[derive(Parser)]
#[command(name = "jailbreak", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  jailbreak route level.txt --from S --to E --draw -
  jailbreak solve prison.in

The exit status is 0 if all is fine, 1 for a finding such as a wrong answer, and 2 for bad usage \
or unreadable input.

JAILBREAK_SIMD=baseline|avx2|avx512 caps the vector instructions used.";

#[derive(Subcommand)]
enum Command {
    Route(maps::route::Options),
    Field(maps::field::Options),
    Join(maps::join::Options),
    Solve(solve::Options),
    /// Check that the solvers agree with each other and with the answer file
    ///
    /// The answers to a.in are in a.ans or a.out, and those to input1.txt in output1.txt. Without
    /// such a file, the solvers are only compared with each other.
    #[command(after_help = "Examples:\n  jailbreak check tests/\n  jailbreak check input1.txt")]
    Check(verdicts::Paths),
    /// Check inputs against the judge's exact format, limits and guarantees
    #[command(after_help = "Example:\n  jailbreak validate tests/")]
    Validate(verdicts::Paths),
    Show(show::Options),
    Compare(compare::Options),
    #[command(flatten)]
    Programs(programs::Command),
}

/// How a command ended. The values are the exit statuses, and a worse one is greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    Finding = 1,
    Unusable = 2,
    Interrupted = 130,
}

fn main() -> ExitCode {
    if let Some(result) = jailbreak_judge::run_as_helper() {
        return ExitCode::from(result.map_or(Status::Unusable, |()| Status::Fine) as u8);
    }
    let status = run(arguments().command).unwrap_or_else(|error| {
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        {
            return Status::Fine;
        }
        complaint::complain(&error);
        Status::Unusable
    });
    ExitCode::from(status as u8)
}

/// A complaint about the arguments quotes them, so it is made from their printable forms.
fn arguments() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|error| {
        let printable = std::env::args_os().map(|argument| printable(argument.display()));
        Arguments::try_parse_from(printable).err().unwrap_or(error).exit()
    })
}

fn run(command: Command) -> anyhow::Result<Status> {
    Vectors::from_env()?;
    match command {
        Command::Route(options) => maps::route::run(&options),
        Command::Field(options) => maps::field::run(&options),
        Command::Join(options) => maps::join::run(&options),
        Command::Solve(options) => solve::run(&options),
        Command::Check(paths) => paths.for_each(check::file),
        Command::Validate(paths) => paths.for_each(validate::file),
        Command::Show(options) => show::run(&options),
        Command::Compare(options) => compare::run(&options),
        Command::Programs(command) => programs::run(&command),
    }
}

/// A line for standard error. If that is closed, the work goes on.
fn note(text: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// A line for standard output. If nobody reads it any more, the exit status must still be true.
fn print(text: impl std::fmt::Display) -> io::Result<()> {
    match writeln!(anstream::stdout(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
