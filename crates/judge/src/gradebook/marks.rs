//! What is kept of a grade, and how each student stands.

use serde::{Deserialize, Serialize};

use crate::class::{Grade, Student, Verdict};
use crate::{Clue, report};

/// One submission's row in every table. A text is empty where there is nothing to say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    /// Its path, as it was typed.
    pub file: String,
    /// Whose it is, if that is known.
    pub student: Option<String>,
    /// Such as `C++17`.
    pub language: String,
    /// That of the first test that it failed.
    pub verdict: Verdict,
    /// The number of tests that it passed.
    pub passed: usize,
    /// The number of tests, skipped ones included.
    pub tests: usize,
    /// The number of tests that it was not run on. Version 1 of the record did not keep it.
    pub skipped: Option<usize>,
    /// The number of the first test that it failed.
    pub first_failing_test: String,
    /// The most of any test.
    pub cpu_seconds: f64,
    /// The most of any test. `None` if it ran, but the platform did not tell.
    pub peak_mib: Option<f64>,
    /// The name of the known mistake that it has.
    pub mistake: String,
    /// What is worth knowing beside the verdict, a line for each thing.
    pub remarks: Vec<String>,
    /// The name of its page of feedback.
    pub(super) page: String,
    /// A script that lies beside a solution does not.
    reads_input: bool,
}

impl Mark {
    /// The row for `grade`.
    pub fn of(grade: &Grade) -> Self {
        let most = grade.most();
        let finding = grade.finding.as_ref();
        let rounded = |figure: f64, scale: f64| (figure * scale).round() / scale;
        let is_measured = most.peak_bytes > 0 || grade.trials.is_empty();
        Self {
            file: grade.submission.file.to_string_lossy().into_owned(),
            student: grade.submission.student.clone(),
            language: grade
                .build
                .as_ref()
                .map(|(language, _)| language.clone())
                .unwrap_or_default(),
            verdict: grade.verdict(),
            passed: grade.passed(),
            tests: grade.tests,
            skipped: Some(grade.skipped()),
            first_failing_test: grade.first_failure().map_or("", |it| &it.input.number).to_owned(),
            cpu_seconds: rounded(most.cpu.as_secs_f64(), 1000.0),
            peak_mib: is_measured.then(|| rounded(most.peak_mib(), 10.0)),
            mistake: finding.and_then(|it| it.mistake()).map_or("", |it| it.name).to_owned(),
            remarks: report::remarks(grade),
            page: String::new(),
            reads_input: !matches!(finding.and_then(|it| it.clue), Some(Clue::NeverReads)),
        }
    }
}

/// A student with their submissions.
#[derive(Debug)]
pub struct Standing<'a> {
    /// Who it is.
    pub student: &'a Student,
    /// The best first.
    pub marks: Vec<&'a Mark>,
}

/// How each of `students` stands, given `marks`.
pub fn standings<'a>(students: &'a [Student], marks: &[&'a Mark]) -> Vec<Standing<'a>> {
    let standing = |student: &'a Student| {
        let is_theirs = |mark: &&Mark| mark.student.as_ref() == Some(&student.name);
        let mut marks: Vec<&Mark> = marks.iter().copied().filter(is_theirs).collect();
        marks.sort_by_key(|mark| {
            let is_built = mark.verdict != Verdict::CompileError;
            (mark.verdict == Verdict::Accepted, mark.reads_input, mark.passed, is_built)
        });
        // Among equals the last goes first, which on Canvas is the one handed in last.
        marks.reverse();
        Standing { student, marks }
    };
    students.iter().map(standing).collect()
}

impl Standing<'_> {
    /// The submission that counts.
    pub fn best(&self) -> Option<&Mark> {
        self.marks.first().copied()
    }

    /// That of the best submission, as tables spell it.
    pub fn verdict(&self) -> &'static str {
        self.best().map_or("no-submission", |mark| mark.verdict.name())
    }

    /// Whether some submission was accepted.
    pub fn is_accepted(&self) -> bool {
        self.best().is_some_and(|mark| mark.verdict == Verdict::Accepted)
    }

    /// Why there is no submission, or else nothing.
    pub fn reason(&self) -> &str {
        self.student.missing.as_deref().filter(|_| self.marks.is_empty()).unwrap_or_default()
    }
}
