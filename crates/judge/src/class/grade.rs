//! What came of a submission.

use serde::{Deserialize, Serialize};

use crate::program::Submission;
use crate::{Fault, Finding, Limits, Trial, Usage};

/// A judge's word for how a test, or a whole submission, went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Right, and within the limits.
    Accepted,
    /// Any output but the answers.
    WrongAnswer,
    /// Too much processor time, or a hang.
    TimeLimit,
    /// Too much memory.
    MemoryLimit,
    /// A signal, or an exit status other than 0.
    Crash,
    /// It could not be built.
    CompileError,
}

impl Verdict {
    /// The verdict on one test.
    pub fn of(trial: &Trial) -> Self {
        use Fault::*;
        match trial.fault {
            None => Self::Accepted,
            Some(WrongAnswer | MissingAnswers | StrayOutput | Flood) => Self::WrongAnswer,
            Some(TooSlow | TimeOut | Hang) => Self::TimeLimit,
            Some(OverMemory) => Self::MemoryLimit,
            Some(Crash(_)) => Self::Crash,
        }
    }

    /// As tables, JSON and CSV spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong-answer",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::Crash => "crash",
            Self::CompileError => "compile-error",
        }
    }
}

/// What came of one submission.
#[derive(Debug)]
pub struct Grade {
    /// What was judged.
    pub submission: Submission,
    /// Its language and limits, or why it could not be built.
    pub build: Result<(String, Limits), String>,
    /// One for each test that it was run on, from small to large.
    pub trials: Vec<Trial>,
    /// The number of tests, skipped ones included.
    pub tests: usize,
    /// What is known about its first failure.
    pub finding: Option<Finding>,
}

impl Grade {
    /// That of the first test that it failed.
    pub fn verdict(&self) -> Verdict {
        match self.build {
            Ok(_) => self.first_failure().map_or(Verdict::Accepted, Verdict::of),
            Err(_) => Verdict::CompileError,
        }
    }

    /// The first test that it failed.
    pub fn first_failure(&self) -> Option<&Trial> {
        self.trials.iter().find(|trial| trial.fault.is_some())
    }

    /// The number of tests that it passed.
    pub fn passed(&self) -> usize {
        self.trials.iter().filter(|trial| trial.fault.is_none()).count()
    }

    /// The number of tests that it was not run on, because it had timed out too often.
    pub fn skipped(&self) -> usize {
        if self.build.is_ok() { self.tests - self.trials.len() } else { 0 }
    }

    /// The greatest time and the greatest memory of any test.
    pub fn most(&self) -> Usage {
        self.trials.iter().map(|trial| trial.usage).fold(Usage::default(), Usage::max)
    }
}
