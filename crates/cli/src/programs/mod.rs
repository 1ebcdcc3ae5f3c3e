//! The commands that run other people's programs, and the statement that those programs answer.

mod feedback;
mod judge;
mod report;
mod stress;
mod tables;

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use jailbreak::Problem;
use jailbreak_judge::{Error, PLATFORM_NOTE, Progress, SUPERVISE, Settings};
use jailbreak_words::shown;

use crate::{Status, note, print, progress};

#[derive(clap::Subcommand)]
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
    #[command(name = SUPERVISE, hide = true)]
    Supervise,
}

pub(crate) fn run(command: &Command) -> Result<Status> {
    let result = match command {
        Command::Stress(options) => stress::run(options),
        Command::Judge(options) => judge::run(options),
        Command::Statement { problem } => {
            print(jailbreak_judge::statement(*problem).trim_end())?;
            Ok(Status::Fine)
        }
        Command::Supervise => Ok(jailbreak_judge::supervise().map(|()| Status::Fine)?),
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

impl LimitOptions {
    fn settings(&self, problem: Problem) -> Settings {
        Settings { problem, time_limit: self.time_limit, memory_mib: self.memory_limit }
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.001 to 86400")
}

/// What comes before any program is run.
fn get_ready(out: Option<&Path>) -> Result<()> {
    if let Some(out) = out {
        ensure!(
            out.is_dir() || !out.exists(),
            "--out must be a folder, but {} is a file",
            shown(out)
        );
    }
    if let Some(text) = PLATFORM_NOTE {
        note(format_args!("note: {text}"));
    }
    Ok(jailbreak_judge::catch_interrupts()?)
}

/// Shows a bar while `work` runs. Where there is no bar, each step gets one line.
fn with_progress<T>(work: impl FnOnce(Progress) -> T) -> T {
    let bar = progress::bar();
    let result = work(&|doing, done, all| {
        let step = doing.split(':').next().unwrap_or(doing);
        if bar.is_hidden() && !bar.message().starts_with(step) {
            note(format_args!("  {step}"));
        }
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        bar.set_message(doing.to_owned());
    });
    bar.finish_and_clear();
    result
}

fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let written = AtomicWriteFile::open(path)
        .and_then(|mut file| file.write_all(content.as_ref()).and_then(|()| file.commit()));
    written.with_context(|| format!("cannot write {}", shown(path)))
}
