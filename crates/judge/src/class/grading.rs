//! Grades many submissions on the same tests, on every core.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jailbreak::Problem;
use jailbreak_core::words::shown;
use jailbreak_output::{Progress, in_parallel};

use super::{Grade, Suite};
use crate::explain::Investigation;
use crate::program::{Source, Submission, Toolchain};
use crate::{Clue, Error, Fault, Finding, Input, Limits, Program, Settings, Trial};

/// A program is spared the larger tests once it has been stopped this often in a row, and has lost
/// this much time on those tests. One that hangs only on the smallest maps still gets its score.
const STOPS_IN_A_ROW: usize = 3;
const MOST_TIME_LOST: Duration = Duration::from_secs(10);
const SHRINKING_TIME: Duration = Duration::from_secs(10);

/// How much to find out about each submission's first failure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    /// The causes that a few more runs can show.
    Clues,
    /// Also a small counterexample, and the known mistake that explains it.
    Counterexamples,
}

/// Submissions that have been run on every test.
pub struct Grading {
    pub grades: Vec<Grade>,
    /// For each grade, its program while that has a failure which is not yet looked into.
    failed: Vec<Option<Program>>,
}

impl Grading {
    /// Builds each submission and runs it on every test. What one does never stops the others, and
    /// a failure of ours gives no grade at all. No submission may be able to read the folder `out`.
    pub fn run(
        submissions: &[Submission],
        suite: &Suite,
        out: Option<&Path>,
        settings: &Settings,
        progress: Progress,
    ) -> Result<Self, Error> {
        let temporary = std::env::temp_dir();
        let sources = submissions.iter().map(|it| &it.file).filter(|it| !it.is_symlink());
        let private = sources.chain(&suite.files).map(|path| &**path).chain(out);
        let private: Vec<&Path> = private.chain([&*temporary]).collect();
        let builds = build_all(submissions, &private, settings, progress)?;
        Self::test(submissions, builds, &suite.tests, progress)
    }

    pub(super) fn test(
        submissions: &[Submission],
        builds: Vec<Result<Program, String>>,
        tests: &[Arc<Input>],
        progress: Progress,
    ) -> Result<Self, Error> {
        let mut tests = tests.to_vec();
        tests.sort_by(|a, b| a.size_order().cmp(&b.size_order()));
        let programs: Vec<&Program> = builds.iter().flatten().collect();
        let mut results = run_all(&programs, &tests, progress)?.into_iter();

        let mut grading = Self { grades: Vec::new(), failed: Vec::new() };
        for (submission, build) in submissions.iter().zip(builds) {
            let describe = |it: &Program| (it.language().unwrap_or_default().to_owned(), it.limits);
            let mut grade = Grade {
                submission: submission.clone(),
                build: build.as_ref().map(describe).map_err(String::clone),
                trials: build.as_ref().ok().and_then(|_| results.next()).unwrap_or_default(),
                tests: tests.len(),
                finding: None,
            };
            grade.finding = grade.first_failure().cloned().map(Finding::unexplained);
            grading.failed.push(build.ok().filter(|_| grade.finding.is_some()));
            grading.grades.push(grade);
        }
        Ok(grading)
    }

    /// Whether there is anything to [`investigate`](Self::investigate).
    pub fn has_failures(&self) -> bool {
        self.failed.iter().any(Option::is_some)
    }

    pub fn is_investigated(&self, index: usize) -> bool {
        self.failed[index].is_none()
    }

    /// Looks into each first failure. After an error, what was found until then is kept.
    pub fn investigate(
        &mut self,
        problem: Problem,
        depth: Depth,
        progress: Progress,
    ) -> Result<(), Error> {
        let failed = self.failed.iter().enumerate();
        let jobs: Vec<_> = failed.filter_map(|(index, it)| Some((index, it.clone()?))).collect();
        let findings = in_parallel(&jobs, "looking into failures", progress, |(index, program)| {
            look_into(program, &self.grades[*index].trials, problem, depth)
        });
        let mut result = Ok(());
        for ((index, _), finding) in jobs.into_iter().zip(findings) {
            match finding {
                Ok(finding) => {
                    self.grades[index].finding = finding;
                    self.failed[index] = None;
                }
                Err(error) => result = result.and(Err(error)),
            }
        }
        result
    }
}

/// Each submission's program, or why its author gets none.
fn build_all(
    submissions: &[Submission],
    private: &[&Path],
    settings: &Settings,
    progress: Progress,
) -> Result<Vec<Result<Program, String>>, Error> {
    let mut toolchains = Vec::<Arc<Toolchain>>::new();
    let mut jobs = Vec::new();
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
        let program = programs[index];
        let input = &tests[test];
        if is_stuck(slots_now()[index][..test].iter().map(Option::as_ref), &program.limits) {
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
        let is_enough =
            |&count: &usize| is_stuck(trials[..count].iter().map(Some), &program.limits);
        trials.truncate((1..trials.len()).find(is_enough).unwrap_or(trials.len()));
        trials
    };
    Ok(std::mem::take(&mut *slots_now()).into_iter().zip(programs).map(in_turn).collect())
}

/// Whether the program has been stopped too often in a row. A trial is `None` while it runs.
fn is_stuck<'a>(mut trials: impl Iterator<Item = Option<&'a Trial>>, limits: &Limits) -> bool {
    let mut stops = 0;
    let mut lost = Duration::ZERO;
    trials.any(|trial| {
        (stops, lost) = match trial.and_then(|trial| trial.fault.as_ref()) {
            Some(Fault::TimeOut) => (stops + 1, lost + limits.time),
            Some(Fault::Hang) => (stops + 1, lost + limits.timeouts().waiting),
            _ => (0, Duration::ZERO),
        };
        stops >= STOPS_IN_A_ROW && lost >= MOST_TIME_LOST
    })
}

/// What can be said of the first failure in `history`, if there is one.
fn look_into(
    program: &Program,
    history: &[Trial],
    problem: Problem,
    depth: Depth,
) -> Result<Option<Finding>, Error> {
    let Some(failure) = history.iter().find(|trial| trial.fault.is_some()) else { return Ok(None) };
    let mut finding = explain(failure, program, history, problem, depth)?;
    if finding.is_about_extra_text() {
        let history: Vec<Trial> = history.iter().map(Trial::without_extra_text).collect();
        let faults = || history.iter().filter_map(|trial| trial.fault.as_ref());
        let is_other = |trial: &&Trial| trial.fault.is_some() && !trial.has_extra_text();
        if faults().count() == 0 {
            finding.clue = Some(Clue::OnlyExtraText);
        } else if faults().all(|fault| *fault == Fault::Flood) && faults().count() < history.len() {
            finding.clue = Some(Clue::OnlyExtraTextUntilStopped);
        } else if let Some(other) = history.iter().find(is_other) {
            let program = program.without_extra_text();
            let other = explain(other, &program, &history, problem, depth)?;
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
    let investigation =
        Investigation { program, problem, seed: 1, history, progress: &|_, _, _| {} };
    match depth {
        Depth::Counterexamples if !failure.is_slow_for_its_size() && failure.input.is_regular() => {
            investigation.explain(failure, SHRINKING_TIME)
        }
        Depth::Counterexamples | Depth::Clues => investigation.glance(failure),
    }
}
