//! Grades many submissions on the same tests, on every core.

mod grade;
mod roll;
mod students;
mod suite;

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jailbreak::Problem;
use jailbreak_core::words::shown;
use jailbreak_output::{Progress, in_parallel};

pub use self::grade::{Grade, Verdict};
pub use self::roll::{Roll, Search};
pub use self::students::Student;
pub use self::suite::Suite;
use crate::explain::Inquiry;
use crate::program::{Source, Toolchain};
use crate::{Clue, Error, Fault, Finding, Input, Limits, Program, Settings, Submission, Trial};

/// After a submission has lost this much on tests that it did not finish, the rest are skipped.
const MOST_TIME_LOST: Duration = Duration::from_secs(10);
const SHRINKING_TIME: Duration = Duration::from_secs(10);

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

/// Builds each submission and runs it on every test. What one does never stops the others, and a
/// failure of ours gives no grade at all. No submission may be able to read the folder `out`.
pub fn grade(
    submissions: &[Submission],
    suite: &Suite,
    out: Option<&Path>,
    settings: &Settings,
    depth: Depth,
    progress: Progress,
) -> Result<Vec<Grade>, Error> {
    let temporary = std::env::temp_dir();
    let sources =
        submissions.iter().map(|submission| &submission.file).filter(|it| !it.is_symlink());
    let private = sources.chain(&suite.files).map(|path| &**path).chain(out).chain([&*temporary]);
    let builds = build_all(submissions, &private.collect::<Vec<_>>(), settings, progress)?;
    let programs: Vec<&Program> = builds.iter().flatten().collect();

    let runs: Vec<_> = programs.iter().zip(run_all(&programs, &suite.tests, progress)?).collect();
    let findings = in_parallel(&runs, "looking into failures", progress, |(program, trials)| {
        look_into(program, trials, suite, depth)
    });

    let mut results = runs.into_iter().map(|(_, trials)| trials).zip(findings);
    let grades = submissions.iter().zip(&builds).map(|(submission, build)| {
        let result = build.as_ref().ok().and_then(|_| results.next());
        let (trials, finding) = result.unwrap_or((Vec::new(), Ok(None)));
        let build = match build {
            Ok(program) => Ok((program.language().unwrap_or_default().to_owned(), program.limits)),
            Err(cause) => Err(cause.clone()),
        };
        let (submission, tests) = (submission.clone(), suite.tests.len());
        Ok(Grade { submission, build, trials, tests, finding: finding? })
    });
    grades.collect()
}

/// Each submission's program, or why its author gets none.
fn build_all(
    submissions: &[Submission],
    private: &[&Path],
    settings: &Settings,
    progress: Progress,
) -> Result<Vec<Result<Program, String>>, Error> {
    let (mut toolchains, mut jobs) = (Vec::<Arc<Toolchain>>::new(), Vec::new());
    for submission in submissions {
        let source = rejection_apart(Source::read(submission, settings.trusts))?;
        if let Ok(source) = &source
            && !toolchains.iter().any(|tools| tools.can_build(source))
        {
            let tools =
                Toolchain::find(source.language, settings.trusts).map_err(|error| match error {
                    Error::Setup(cause) => {
                        Error::Setup(format!("{}: {cause}", shown(&submission.file)))
                    }
                    other => other,
                })?;
            private.iter().try_for_each(|path| tools.ensure_hidden(path))?;
            toolchains.push(Arc::new(tools));
        }
        jobs.push(source);
    }
    let builds = in_parallel(&jobs, "building", progress, |source| match source {
        Ok(source) => {
            let tools = toolchains.iter().find(|tools| tools.can_build(source));
            rejection_apart(Program::build(source, tools.expect("it was found above"), settings))
        }
        Err(cause) => Ok(Err(cause.clone())),
    });
    builds.into_iter().collect()
}

/// Tells the author's failure, which is a verdict, from ours, which ends the judging.
fn rejection_apart<T>(result: Result<T, Error>) -> Result<Result<T, String>, Error> {
    match result {
        Err(Error::Rejected(cause)) => Ok(Err(cause)),
        result => result.map(Ok),
    }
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
        let trial = program.test(input)?;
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

/// What can be said of the first failure in `history`, if there is one.
fn look_into(
    program: &Program,
    history: &[Trial],
    suite: &Suite,
    depth: Depth,
) -> Result<Option<Finding>, Error> {
    let Some(failure) = history.iter().find(|trial| trial.fault.is_some()) else { return Ok(None) };
    let mut finding = explain(failure, program, history, suite.problem, depth)?;
    if finding.is_about_extra_text() {
        let history: Vec<Trial> = history.iter().map(Trial::without_extra_text).collect();
        let mut failures = history.iter().filter(|trial| trial.fault.is_some()).peekable();
        if failures.peek().is_none() {
            finding.clue = Some(Clue::OnlyExtraText);
        } else if let Some(other) = failures.find(|trial| !trial.has_extra_text()) {
            let program = program.without_extra_text();
            let other = explain(other, &program, &history, suite.problem, depth)?;
            finding.behind_the_text = Some(other.into());
        }
    }
    Ok(Some(finding))
}

fn explain(
    failure: &Trial,
    program: &Program,
    history: &[Trial],
    problem: Problem,
    depth: Depth,
) -> Result<Finding, Error> {
    let inquiry = Inquiry { program, problem, seed: 1, history, progress: &|_, _, _| {} };
    match depth {
        Depth::Verdicts => Ok(Finding::unexplained(failure.clone())),
        Depth::Counterexamples if !failure.is_slow_for_its_size() && failure.input.is_regular() => {
            inquiry.explain(failure, SHRINKING_TIME)
        }
        Depth::Counterexamples | Depth::Clues => inquiry.glance(failure),
    }
}
