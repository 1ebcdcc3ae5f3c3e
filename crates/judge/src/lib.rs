//! Runs a user's program on generated inputs, and turns a failure into a small counterexample.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

mod diagnose;
mod java;
mod judge;
mod process;
mod program;
mod rounds;
mod shrink;

use std::io;
use std::time::{Duration, Instant};

use jailbreak_core::{Case, Problem};
use jailbreak_mistakes::Mistake;

pub use crate::judge::{Fault, Trial};
pub use crate::process::interrupt;
pub use crate::program::Program;
use crate::rounds::Stage;

const SHRINKING_TIME: Duration = Duration::from_secs(20);
const LEAST_PATIENCE: Duration = Duration::from_secs(30);

/// Why a program could not be tested.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program cannot be read, built or started.
    #[error("{0}")]
    Setup(String),
    /// [`interrupt`] was called.
    #[error("interrupted")]
    Interrupted,
    /// A temporary file or a pipe failed.
    #[error("cannot run the program: {0}")]
    Io(#[from] io::Error),
}

/// What to test for.
pub struct Options {
    /// The problem that the program should solve.
    pub problem: Problem,
    /// The same seed gives the same inputs.
    pub seed: u64,
    /// The wall time that one run may take.
    pub time_limit: Duration,
}

/// How a stress test ended.
pub enum Outcome {
    /// Every answer was right and in time.
    Passed,
    /// Every answer was right, but this large input took too long.
    Slow(Trial),
    /// The program failed.
    Failed {
        /// The smallest failure found.
        trial: Trial,
        /// The cases and cells of the input on which it first showed.
        shrunk_from: (usize, usize),
        /// The one known mistake that explains the program's answers, if there is one.
        behaves_like: Option<&'static Mistake>,
    },
}

/// What the program got right before the end.
#[derive(Default)]
pub struct Tally {
    /// Runs with every answer right.
    pub inputs: usize,
    /// The cases in those runs.
    pub cases: usize,
    /// The longest of those runs.
    pub slowest: Duration,
}

/// Hears what is going on, with the inputs done and the inputs in all.
pub type Progress<'a> = &'a dyn Fn(&str, usize, usize);

/// Tests `program` until it fails or the inputs run out.
pub fn stress(
    program: &Program,
    options: &Options,
    progress: Progress,
) -> Result<(Outcome, Tally), Error> {
    let limit = options.time_limit;
    let rounds = rounds::all(options.problem, options.seed);
    let (mut tally, mut history, mut slow) = (Tally::default(), Vec::new(), None);
    let mut patience = LEAST_PATIENCE.max(10 * limit);

    for (done, (stage, cases)) in rounds.iter().enumerate() {
        if *stage == Stage::FullLoad && slow.is_some() {
            break;
        }
        progress(stage.name(), done, rounds.len());
        // On a larger input, extra time tells a slow program from a stuck one.
        let allowed =
            if matches!(stage, Stage::Mixed | Stage::Large) { patience.max(limit) } else { limit };
        let mut trial = judge::run(program, cases, allowed)?;
        let is_late = |trial: &Trial| {
            trial.fault == Some(Fault::TimeOut) || (trial.fault.is_none() && trial.time > limit)
        };
        if is_late(&trial) && trial.time < 2 * limit && *stage != Stage::FullLoad && slow.is_none()
        {
            // It may have been a hiccup of the machine.
            trial = judge::run(program, cases, allowed)?;
        }
        if is_late(&trial) {
            patience = patience.saturating_sub(trial.time);
            match (trial.fault, stage) {
                // Each of these maps has been answered rightly by itself.
                (_, Stage::FullLoad) => return Ok((Outcome::Slow(trial), tally)),
                (Some(_), Stage::Large) if slow.is_some() => break,
                (None, Stage::Mixed | Stage::Large)
                    if slow.as_ref().is_none_or(|slow: &Trial| slow.time < trial.time) =>
                {
                    slow = Some(trial.clone())
                }
                _ => {}
            }
        }
        let Some(fault) = trial.fault else {
            (tally.inputs, tally.cases) = (tally.inputs + 1, tally.cases + cases.len());
            tally.slowest = tally.slowest.max(trial.time);
            history.push(trial);
            continue;
        };

        let (shrunk_from, deadline) =
            ((cases.len(), cells(cases)), Instant::now() + SHRINKING_TIME);
        history.push(trial.clone());
        let limit = if fault == Fault::TimeOut { limit } else { limit.max(2 * trial.time) };
        shrink::shrink(cases.clone(), &mut |smaller| {
            if Instant::now() > deadline {
                return Ok(None);
            }
            progress(&format!("shrinking: {} cells", cells(&trial.cases)), done, rounds.len());
            let attempt = judge::run(program, smaller, limit)?;
            let same = attempt.fault == Some(fault);
            if same {
                trial = attempt;
            }
            Ok(Some(same))
        })?;

        let mut behaves_like = None;
        if fault == Fault::WrongAnswer {
            progress("comparing with known mistakes", done, rounds.len());
            history.push(trial.clone());
            behaves_like =
                diagnose::diagnose(options, &history, &|cases| judge::run(program, cases, limit))?;
        }
        return Ok((Outcome::Failed { trial, shrunk_from, behaves_like }, tally));
    }
    Ok((slow.map_or(Outcome::Passed, Outcome::Slow), tally))
}

/// The cells of all `cases` together.
pub fn cells(cases: &[Case]) -> usize {
    cases.iter().map(|case| case.grid().area()).sum()
}
