//! Turns a failed trial into a small counterexample and, where the evidence allows, its cause.

mod clues;
mod diagnose;
mod shrink;

use std::sync::Arc;
use std::time::{Duration, Instant};

use jailbreak::Problem;
use jailbreak_mistakes::Mistake;
use jailbreak_words::counted;

use crate::run::Patience;
use crate::{Error, Fault, Input, Program, Progress, Trial};

const NAMING_TIME: Duration = Duration::from_secs(45);

/// A failure, and what is known about it.
#[derive(Debug)]
pub struct Finding {
    /// The smallest failure found.
    pub trial: Trial,
    /// The input on which it first showed.
    pub first: Arc<Input>,
    /// Its likely cause.
    pub clue: Option<Clue>,
}

/// A likely cause of a failure.
#[derive(Clone, Copy, Debug)]
pub enum Clue {
    /// The program takes nothing from its standard input.
    NeverReads,
    /// It solves this problem, and not the one asked.
    Solves(Problem),
    /// It prints more than the answers.
    ExtraText {
        /// Whether the answers among that text were right on every input tried.
        answers_are_right: bool,
    },
    /// It prints what this known mistake prints.
    BehavesLike(&'static Mistake),
}

/// A program under investigation.
pub(crate) struct Inquiry<'a> {
    pub(crate) program: &'a Program,
    pub(crate) problem: Problem,
    pub(crate) seed: u64,
    /// Its trials so far, good and bad.
    pub(crate) history: &'a [Trial],
    pub(crate) progress: Progress<'a>,
}

impl Finding {
    pub(crate) fn unexplained(trial: Trial) -> Self {
        Self { first: Arc::clone(&trial.input), trial, clue: None }
    }
}

impl Inquiry<'_> {
    /// Looks for the causes that a few more runs can show.
    pub(crate) fn glance(&self, failure: &Trial) -> Result<Finding, Error> {
        let clue = clues::find(self, failure)?;
        Ok(Finding { clue, ..Finding::unexplained(failure.clone()) })
    }

    /// Also shrinks the failure for up to `time`, and compares it with the known mistakes.
    pub(crate) fn explain(&self, failure: &Trial, time: Duration) -> Result<Finding, Error> {
        let mut finding = self.glance(failure)?;
        // If the input is not what the program trips on, a smaller one teaches nothing.
        if matches!(finding.clue, Some(Clue::Solves(_) | Clue::NeverReads)) {
            return Ok(finding);
        }
        finding.trial = self.shrink(failure, time)?;
        if failure.fault == Some(Fault::WrongAnswer) {
            // The failures go first, since they rule out the most.
            let known = [&finding.trial, failure].into_iter().chain(self.history);
            let run = |cases| self.program.test_with(&Arc::new(Input::new(cases)), self.lenient());
            let Self { problem, seed, progress, .. } = *self;
            let named = diagnose::diagnose(problem, seed, known, &run, NAMING_TIME, progress)?;
            finding.clue = named.map(Clue::BehavesLike);
        }
        Ok(finding)
    }

    fn shrink(&self, failure: &Trial, time: Duration) -> Result<Trial, Error> {
        let is_hang = failure.fault == Some(Fault::Hang);
        let mut patience = self.program.limits.patience();
        if is_hang {
            // To wait out each hang would leave time for one or two tries.
            let passes = self.history.iter().filter(|trial| trial.fault.is_none());
            let usual = passes.map(|trial| trial.usage.waited).max().unwrap_or_default();
            patience.waiting = Duration::from_millis(300) + 2 * usual;
        } else if failure.fault != Some(Fault::TimeOut) {
            patience.cpu = patience.cpu.max(2 * failure.usage.cpu);
        }

        let (mut smallest, all, started) = (failure.clone(), failure.input.cells(), Instant::now());
        let mut tries = 0;
        shrink::shrink(failure.input.cases.clone(), &mut |cases| {
            if started.elapsed() > time {
                return Ok(None);
            }
            let left = smallest.input.cells();
            let step = format!("shrinking: {} left after {tries} tries", counted(left, "cell"));
            (self.progress)(&step, all - left, all);
            tries += 1;
            let trial = self.program.test_with(&Arc::new(Input::new(cases.to_vec())), patience)?;
            let fails_alike = trial.fault == failure.fault;
            if fails_alike {
                smallest = trial;
            }
            Ok(Some(fails_alike))
        })?;

        if is_hang && !Arc::ptr_eq(&smallest.input, &failure.input) {
            smallest = self.program.test(&smallest.input)?;
        }
        Ok(if smallest.fault == failure.fault { smallest } else { failure.clone() })
    }

    /// For runs that ask what a program prints, and not how fast.
    fn lenient(&self) -> Patience {
        let patience = self.program.limits.patience();
        Patience { cpu: 2 * patience.cpu, ..patience }
    }
}
