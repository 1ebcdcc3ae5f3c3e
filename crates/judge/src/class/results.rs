//! What came of a submission, and the whole class as a spreadsheet.

use std::path::PathBuf;

use jailbreak_words::printable;

use crate::{Fault, Finding, Limits, Trial, Usage};

/// A judge's word for how a test, or a whole submission, went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// Its source.
    pub file: PathBuf,
    /// Its language and limits, or why it could not be built.
    pub build: Result<(String, Limits), String>,
    /// One for each test that it was run on, in order.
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

    /// The greatest time and the greatest memory of any test.
    pub fn most(&self) -> Usage {
        self.trials.iter().map(|trial| trial.usage).fold(Usage::default(), Usage::max)
    }
}

/// A row for each grade. `pages` are the names of their feedback files.
pub fn results_csv(grades: &[Grade], pages: &[String]) -> std::io::Result<Vec<u8>> {
    let header =
        "file,verdict,passed,tests,first_failing_test,cpu_seconds,peak_mib,language,feedback\n";
    // Quotes keep a name whole also where a spreadsheet splits on semicolons.
    let mut sheet = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::from(header));
    for (grade, page) in grades.iter().zip(pages) {
        sheet.write_record([
            as_text(grade.file.display()),
            grade.verdict().name().to_owned(),
            grade.passed().to_string(),
            grade.tests.to_string(),
            as_text(grade.first_failure().map_or("", |trial| &trial.input.name)),
            format!("{:.3}", grade.most().cpu.as_secs_f64()),
            format!("{:.1}", grade.most().peak_mib()),
            grade.build.as_ref().map(|(language, _)| language.clone()).unwrap_or_default(),
            as_text(page),
        ])?;
    }
    sheet.into_inner().map_err(|error| error.into_error())
}

/// A spreadsheet takes a cell that starts with an apostrophe for text. Only a plainly harmless
/// start goes without one.
fn as_text(name: impl std::fmt::Display) -> String {
    let name = printable(name);
    let is_harmless = |first: char| first.is_alphanumeric() || "./_".contains(first);
    if name.chars().next().is_none_or(is_harmless) { name } else { format!("'{name}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_can_be_a_formula() {
        for name in ["=1+1.c", "+1.c", "-1.c", "@SUM(1).c", " =1.c", "\t=1.c", "\r=1.c", "＝1.c"] {
            assert!(as_text(name).starts_with('\''), "{name:?}");
        }
        for name in ["", "a=1.c", "./a.c", "김.py"] {
            assert_eq!(as_text(name), name);
        }
    }
}
