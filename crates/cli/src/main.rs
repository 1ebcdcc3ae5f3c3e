//! The `jailbreak` command: arguments and printing. The work is done in the libraries.

mod check;
mod compare;
mod input;
mod programs;
mod progress;
mod show;
mod solve;
mod validate;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use jailbreak::internal::{Vectors, counted};

/// Solves, checks, draws and stress-tests Jailbreak (BOJ 9376) and Algospot (BOJ 1261)
#[derive(Parser)]
#[command(name = "jailbreak", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Exit status: 0 fine; 1 a finding; 2 bad usage or unreadable input.
JAILBREAK_SIMD=baseline|avx2|avx512 caps the vector instructions used.";

#[derive(Subcommand)]
enum Command {
    /// Print the answer to each case, or -1 where a prisoner cannot get out
    Solve(solve::Options),
    /// Check that all solvers agree, and match NAME.ans or NAME.out where there is one
    Check(input::Paths),
    /// Check inputs against the judge's exact format, limits and guarantees
    Validate(input::Paths),
    /// Draw a map with the doors to open and the routes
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
    let status = run(Arguments::parse().command).unwrap_or_else(|error| {
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        {
            return Status::Fine;
        }
        input::complain(&error);
        Status::Unusable
    });
    ExitCode::from(status as u8)
}

fn run(command: Command) -> anyhow::Result<Status> {
    Vectors::from_env()?;
    match command {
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
