//! Turns a failed trial into a small counterexample and, where the evidence allows, its cause.

mod clues;
mod diagnose;
mod probes;
mod shrink;
mod suspects;

use std::sync::Arc;
use std::time::{Duration, Instant};

use jailbreak::Problem;
use jailbreak_core::words::counted;
use jailbreak_mistakes::Mistake;
use jailbreak_output::Progress;

use crate::run::Timeouts;
use crate::{Error, Fault, Input, Program, Trial};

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
    /// If the failure is extra text: how the program fails apart from that.
    pub behind_the_text: Option<Box<Finding>>,
}

/// A likely cause of a failure.
#[derive(Clone, Copy, Debug)]
pub enum Clue {
    /// The program takes nothing from its standard input.
    NeverReads,
    /// It solves this problem, and not the one asked.
    Solves(Problem),
    /// It prints more than the answers, and would pass without that.
    OnlyExtraText,
    /// The same, on every input where it was not stopped for printing so much.
    OnlyExtraTextUntilStopped,
    /// It prints what this known mistake prints.
    BehavesLike(&'static Mistake),
    /// It does so where this mistake shows, but is also wrong in some other way.
    AmongOthers(&'static Mistake),
}

/// A program under investigation.
pub(crate) struct Investigation<'a> {
    pub(crate) program: &'a Program,
    pub(crate) problem: Problem,
    pub(crate) seed: u64,
    /// Its trials so far, good and bad.
    pub(crate) history: &'a [Trial],
    pub(crate) progress: Progress<'a>,
}

impl Finding {
    pub(crate) fn unexplained(trial: Trial) -> Self {
        Self { first: Arc::clone(&trial.input), trial, clue: None, behind_the_text: None }
    }

    /// The failure that matters most: the one behind any extra text, or else this one.
    pub(crate) fn main(&self) -> &Self {
        self.behind_the_text.as_deref().unwrap_or(self)
    }

    /// The known mistake that it names.
    pub fn mistake(&self) -> Option<&'static Mistake> {
        match self.clue {
            Some(Clue::BehavesLike(mistake) | Clue::AmongOthers(mistake)) => Some(mistake),
            _ => self.behind_the_text.as_ref()?.mistake(),
        }
    }

    /// Whether it is worth asking how the program does apart from its extra text.
    pub(crate) fn is_about_extra_text(&self) -> bool {
        self.trial.has_extra_text() && self.clue.is_none()
    }
}

impl Investigation<'_> {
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
        if failure.fault == Some(Fault::WrongAnswer) && finding.clue.is_none() {
            self.name_mistake(failure, &mut finding)?;
        }
        Ok(finding)
    }

    fn name_mistake(&self, failure: &Trial, finding: &mut Finding) -> Result<(), Error> {
        let Self { problem, seed, progress, .. } = *self;
        let program = self.program.without_extra_text();
        let run = |cases| program.test_with(&Arc::new(Input::new(cases)), self.lenient());
        // The failures go first, since they rule out the most.
        let known = [&finding.trial, failure].into_iter().chain(self.history);
        let known: Vec<Trial> = known.map(Trial::without_extra_text).collect();
        if let Some(only) = diagnose::diagnose(problem, seed, &known, &run, NAMING_TIME, progress)?
        {
            finding.clue = Some(Clue::BehavesLike(only));
        } else if let Some((mistake, trial)) =
            suspects::one_mistake(problem, &finding.trial, &run, NAMING_TIME, progress)?
        {
            if !Arc::ptr_eq(&trial.input, &finding.trial.input) {
                *finding = Finding::unexplained(trial);
            }
            finding.clue = Some(Clue::AmongOthers(mistake));
        }
        Ok(())
    }

    fn shrink(&self, failure: &Trial, time: Duration) -> Result<Trial, Error> {
        let is_hang = failure.fault == Some(Fault::Hang);
        let mut timeouts = self.program.limits.timeouts();
        if is_hang {
            // To wait out each hang would leave time for one or two tries.
            let passes = self.history.iter().filter(|trial| trial.fault.is_none());
            let usual = passes.map(|trial| trial.usage.waited).max().unwrap_or_default();
            timeouts.waiting = Duration::from_millis(300) + 2 * usual;
        } else if failure.fault != Some(Fault::TimeOut) {
            timeouts.cpu = timeouts.cpu.max(2 * failure.usage.cpu);
        }

        let mut smallest = failure.clone();
        let all = failure.input.cells();
        let started = Instant::now();
        let mut tries = 0;
        shrink::shrink(failure.input.cases.clone(), &mut |cases| {
            if started.elapsed() > time {
                return Ok(None);
            }
            let left = smallest.input.cells();
            let step = format!("shrinking: {} left after {tries} tries", counted(left, "cell"));
            (self.progress)(&step, all - left, all);
            tries += 1;
            let trial = self.program.test_with(&Arc::new(Input::new(cases.to_vec())), timeouts)?;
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
    fn lenient(&self) -> Timeouts {
        let timeouts = self.program.limits.timeouts();
        Timeouts { cpu: 2 * timeouts.cpu, ..timeouts }
    }
}
