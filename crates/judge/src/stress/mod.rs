//! `jailbreak stress`: tests one program on fresh inputs, and saves the one that it fails on.

mod budget;
pub(crate) mod inputs;
mod search;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use jailbreak_core::words::shown;
use jailbreak_output::{Folder, Owner, Progress, numbered_folder};

use self::inputs::Inputs;
pub(crate) use self::search::Outcome;
use self::search::{Totals, find_failure};
use crate::files::COUNTEREXAMPLE;
use crate::report::counterexample_files;
use crate::run::{self, can_confine};
use crate::{Limits, Messages, Program, Settings};

/// What the user asked of `stress`.
#[derive(Debug)]
pub struct StressOptions {
    /// The program to test.
    pub subject: Subject,
    /// Its problem and limits.
    pub settings: Settings,
    /// The same seed gives the same inputs.
    pub seed: u64,
    /// Where to save a failing input, if not in a new folder.
    pub out: Option<PathBuf>,
}

/// A program, as the user named it.
#[derive(Debug)]
pub enum Subject {
    /// A file to build. It is confined wherever the system can do that, unless it is trusted.
    Source(PathBuf),
    /// An executable and its arguments. It runs as the user would run it.
    Command(Vec<OsString>),
}

/// A stress test that has ended.
#[derive(Debug)]
pub struct StressResult {
    pub(crate) outcome: Outcome,
    pub(crate) totals: Totals,
    pub(crate) limits: Limits,
    pub(crate) elapsed: Duration,
    /// The folder of `--out`, if it was there at the start.
    folder: Option<Folder>,
}

/// Builds the program and tests it until it fails.
pub fn stress(options: &StressOptions, messages: &impl Messages) -> Result<StressResult> {
    // A folder that is not there yet has nothing in the way, and is made only for a failure.
    let existing = options.out.as_deref().filter(|out| out.exists());
    let folder = existing.map(|out| messages.with_progress(|it| open(out, it))).transpose()?;
    let started = Instant::now();
    run::get_ready(options.settings.memory_mib(), messages)?;
    let program = build(options, messages)?;

    let problem = options.settings.problem;
    let seed = options.seed;
    let language = program.language().unwrap_or("the command");
    messages.say(&format!("Testing {language} on {problem}, seed {seed}, {}", program.limits));
    let inputs = Inputs::new(problem, seed);
    let (outcome, totals) = messages
        .with_progress(|progress| find_failure(&program, &inputs, problem, seed, progress))?;
    Ok(StressResult { outcome, totals, limits: program.limits, elapsed: started.elapsed(), folder })
}

fn build(options: &StressOptions, messages: &impl Messages) -> Result<Program> {
    let mut settings = options.settings;
    match &options.subject {
        Subject::Command(argv) => Ok(Program::from_command(argv.clone(), &settings)),
        Subject::Source(file) => {
            if !settings.trusts
                && let Err(reason) = can_confine()
            {
                messages.note(&format!(
                    "the program runs with all your rights, as it cannot be confined here: {reason}"
                ));
                settings.trusts = true;
            }
            messages.say(&format!("Building {}", shown(file)));
            Ok(Program::from_source(file, &settings)?)
        }
    }
}

impl StressResult {
    /// Saves the failing input with its answers and a picture, and returns the input's path.
    /// `None` if the program has passed.
    pub fn save(
        &mut self,
        options: &StressOptions,
        messages: &impl Messages,
    ) -> Option<Result<PathBuf>> {
        let trial = match &self.outcome {
            Outcome::Passed => return None,
            Outcome::Slow(trial) => trial,
            Outcome::Failed(finding) => &finding.main().trial,
        };
        let files = counterexample_files(trial).into_iter();
        let files: Vec<_> = files.map(|(extension, bytes)| (file_name(extension), bytes)).collect();
        let opened = self.folder.take();
        Some(messages.with_progress(|progress| {
            let mut folder = match (opened, &options.out) {
                (Some(folder), _) => folder,
                (None, Some(out)) => open(out, progress)?,
                (None, None) => open(&numbered_folder(COUNTEREXAMPLE)?, progress)?,
            };
            folder.write(&files)?;
            Ok(folder.path().join(file_name("in")))
        }))
    }
}

fn open(path: &Path, progress: Progress) -> Result<Folder> {
    let folder = Folder::open(path, Owner::Stress, progress)?;
    folder.check(["in", "ans", "svg"].map(file_name))?;
    Ok(folder)
}

fn file_name(extension: &str) -> String {
    format!("{COUNTEREXAMPLE}.{extension}")
}
