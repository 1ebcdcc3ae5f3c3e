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

// Setting up the flags of all commands would be a fifth of the time of a small map.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Find the cheapest way from one place to another, on your own map
    ///
    /// Prints the fewest doors that a way must open, or -1 if there is no way. Of those ways it
    /// takes one with the fewest steps. A door under the goal counts, and one under the start does
    /// not. With costs or diagonal moves, it prints the least sum of the costs of the steps.
    Route(maps::route::Options),
    /// Find the fewest doors, or the least cost, from a place to every cell, on your own map
    ///
    /// Prints the distances as CSV, a line for each row of the map, with -1 where there is no way.
    /// With --door-cost, the only --limit that it takes is 0, which counts steps with the doors
    /// shut.
    Field(maps::field::Options),
    /// Find the fewest doors that connect several places, on your own map
    ///
    /// Prints the number of doors if it is proven to be the fewest. Otherwise it prints a range
    /// such as 780..784: it has found 784 doors that connect the places, and no fewer than 780 can.
    /// If walls cut some places off, it prints -1 and names them. A door under a place counts too.
    /// Ways leave the map only if outside is one of the places.
    Join(maps::join::Options),
    /// Print the answer to each case of Jailbreak or Algospot
    ///
    /// The input is in the judge's format. The answer is -1 where a prisoner cannot get out.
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
    /// Draw a case of either problem, with the doors to open and the routes
    Show(show::Options),
    /// Check and time every solver on your own files, and write a page that says who wins and why
    ///
    /// The solvers answer a judge's input. On any other map, they do what --job says, at places all
    /// over it. Speeds are given against deque, the textbook 0-1 BFS.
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
