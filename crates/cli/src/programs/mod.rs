//! The commands that run other people's programs, and the statement that those programs answer.

mod judge;
mod stress;

use std::time::Duration;

use anyhow::Result;
use jailbreak::Problem;
use jailbreak_judge::{Error, Messages};
use jailbreak_output::{Progress, with_bar};

use crate::{Status, note, print};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Find a small input on which your solution fails
    #[command(after_help = stress::AFTER_HELP)]
    Stress(stress::Options),
    /// Grade one solution or a whole class, as an online judge would
    #[command(after_help = judge::AFTER_HELP)]
    Judge(judge::Options),
    /// Print a problem's statement, with a sample
    #[command(after_help = "Example:\n  jailbreak statement --problem algospot > algospot.md")]
    Statement {
        /// The problem: jailbreak or algospot
        #[arg(long, value_name = "P", default_value = "jailbreak")]
        problem: Problem,
    },
}

pub(crate) fn run(command: &Command) -> Result<Status> {
    let result = match command {
        Command::Stress(options) => stress::run(options),
        Command::Judge(options) => judge::run(options),
        Command::Statement { problem } => {
            print(jailbreak_judge::statement(*problem).trim_end())?;
            Ok(Status::Fine)
        }
    };
    match result {
        Err(error) if matches!(error.downcast_ref(), Some(Error::Interrupted)) => {
            note("Interrupted.");
            Ok(Status::Interrupted)
        }
        result => result,
    }
}

#[derive(clap::Args)]
struct LimitOptions {
    /// Processor time allowed for one input [default: 1 for C, C++ and Rust; 3 for Go, Java and Kotlin;
    /// otherwise 5]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// Memory allowed; Java and Node get some more, for their own use [default: 256 for
    /// jailbreak, 128 for algospot]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(8..=1 << 20))]
    memory_limit: Option<u64>,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.001 to 86400")
}

/// Standard error. Where it can show no bar, each step gets one line.
struct Terminal;

impl Messages for Terminal {
    fn say(&self, line: &str) {
        note(line);
    }

    fn with_progress<T>(&self, work: impl FnOnce(Progress) -> T) -> T {
        with_bar(|step| note(format_args!("  {step}")), work)
    }
}
