//! Grades many submissions on the same tests, on every core.

mod results;
mod submissions;
mod suite;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jailbreak::Problem;
use jailbreak_corpus::in_parallel;

pub use self::results::{Grade, Verdict, results_csv};
pub use self::submissions::Submissions;
pub use self::suite::Suite;
use crate::explain::Inquiry;
use crate::run::Run;
use crate::{Error, Fault, Finding, Input, Limits, Program, Progress, Settings, Trial};

/// After a submission has lost this much on tests that it did not finish, the rest are skipped.
const MOST_TIME_LOST: Duration = Duration::from_secs(10);
const SHRINKING_TIME: Duration = Duration::from_secs(10);
/// Running out of time on an input with more cells than this is put down to its size.
const SMALL_CELLS: usize = 1000;

/// How much to find out about each submission's first failure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// Nothing.
    Verdicts,
    /// The causes that a few more runs can show.
    Clues,
    /// Also a small counterexample, and the known mistake that explains it.
    Counterexamples,
}

/// Builds each of `files` and runs it on every test. What one does never stops the others.
pub fn grade(
    files: &[PathBuf],
    suite: &Suite,
    settings: &Settings,
    depth: Depth,
    progress: Progress,
) -> Result<Vec<Grade>, Error> {
    let builds = in_parallel(files, "building", progress, |file| {
        match Program::from_source(file, settings) {
            Err(Error::Setup(cause)) => Ok(Err(cause)),
            result => result.map(Ok),
        }
    });
    let builds: Vec<Result<Program, String>> = builds.into_iter().collect::<Result<_, _>>()?;
    let programs: Vec<&Program> = builds.iter().flatten().collect();

    let runs: Vec<_> = programs.iter().zip(run_all(&programs, &suite.tests, progress)?).collect();
    let findings = in_parallel(&runs, "looking into failures", progress, |(program, trials)| {
        let failure = trials.iter().find(|trial| trial.fault.is_some());
        failure.map(|failure| look_into(failure, program, trials, suite.problem, depth)).transpose()
    });

    let mut results = runs.into_iter().map(|(_, trials)| trials).zip(findings);
    let grades = files.iter().zip(&builds).map(|(file, build)| {
        let result = build.as_ref().ok().and_then(|_| results.next());
        let (trials, finding) = result.unwrap_or((Vec::new(), Ok(None)));
        let build = match build {
            Ok(program) => Ok((program.language.clone().unwrap_or_default(), program.limits)),
            Err(cause) => Err(cause.clone()),
        };
        Ok(Grade { file: file.clone(), build, trials, tests: suite.tests.len(), finding: finding? })
    });
    grades.collect()
}

/// The trials of each program, in the order of the tests.
fn run_all(
    programs: &[&Program],
    tests: &[Arc<Input>],
    progress: Progress,
) -> Result<Vec<Vec<Trial>>, Error> {
    // Test by test, so that a program that hangs holds up one core and not all.
    let jobs: Vec<(usize, usize)> = (0..tests.len())
        .flat_map(|test| (0..programs.len()).map(move |program| (program, test)))
        .collect();
    let slots = Mutex::new(vec![vec![None; tests.len()]; programs.len()]);
    let slots_now = || slots.lock().expect("no thread panics while it holds the slots");
    let results = in_parallel(&jobs, "testing", progress, |&(index, test)| {
        let (program, input) = (programs[index], &tests[test]);
        if has_lost_too_much(slots_now()[index][..test].iter().flatten(), &program.limits) {
            return Ok(());
        }
        let trial = match program.test(input) {
            Err(Error::Setup(cause)) => Trial::of(input, Run::crashed(cause)),
            result => result?,
        };
        slots_now()[index][test] = Some(trial);
        Ok::<(), Error>(())
    });
    results.into_iter().collect::<Result<(), _>>()?;

    // Other cores may have run a test too many. Dropping those keeps the count the same everywhere.
    let in_turn = |(slots, program): (Vec<Option<Trial>>, &&Program)| {
        let mut trials: Vec<Trial> = slots.into_iter().map_while(|slot| slot).collect();
        let is_enough = |&count: &usize| has_lost_too_much(&trials[..count], &program.limits);
        trials.truncate((1..trials.len()).find(is_enough).unwrap_or(trials.len()));
        trials
    };
    Ok(std::mem::take(&mut *slots_now()).into_iter().zip(programs).map(in_turn).collect())
}

fn has_lost_too_much<'a>(trials: impl IntoIterator<Item = &'a Trial>, limits: &Limits) -> bool {
    let lost = trials.into_iter().map(|trial| match trial.fault {
        Some(Fault::TimeOut) => limits.time,
        Some(Fault::Hang) => limits.patience().waiting,
        _ => Duration::ZERO,
    });
    lost.sum::<Duration>() >= MOST_TIME_LOST
}

fn look_into(
    failure: &Trial,
    program: &Program,
    history: &[Trial],
    problem: Problem,
    depth: Depth,
) -> Result<Finding, Error> {
    let inquiry = Inquiry { program, problem, seed: 1, history, progress: &|_, _, _| {} };
    let is_down_to_size = match failure.fault {
        Some(Fault::TimeOut) => failure.input.cells() > SMALL_CELLS,
        ref fault => *fault == Some(Fault::TooSlow),
    };
    let result = match depth {
        Depth::Verdicts => Ok(Finding::unexplained(failure.clone())),
        Depth::Counterexamples if !is_down_to_size && failure.input.is_regular() => {
            inquiry.explain(failure, SHRINKING_TIME)
        }
        Depth::Counterexamples | Depth::Clues => inquiry.glance(failure),
    };
    match result {
        Err(Error::Setup(_)) => Ok(Finding::unexplained(failure.clone())),
        result => result,
    }
}
