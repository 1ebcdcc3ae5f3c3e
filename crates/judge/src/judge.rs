//! Runs the program on one input and says what, if anything, went wrong.

use std::io::Seek;
use std::process::ExitStatus;
use std::time::Duration;

use jailbreak_core::Case;
use jailbreak_mistakes::right_answers;

use crate::process::{self, End};
use crate::{Error, Program};

/// A way to fail. Shrinking keeps to the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It printed a number for each case, and one is wrong.
    WrongAnswer,
    /// It printed fewer numbers than there are cases.
    MissingAnswers,
    /// It printed more numbers than there are cases, or something else.
    StrayOutput,
    /// It printed so much that it was stopped.
    Flood,
    /// It was killed by a signal, or its exit status was not 0.
    Crash(ExitStatus),
    /// It was still running at the time limit.
    TimeOut,
}

/// One run of the program.
#[derive(Clone)]
pub struct Trial {
    /// The input.
    pub cases: Vec<Case>,
    /// The right answers.
    pub expected: Vec<i64>,
    /// The numbers that it printed before anything else.
    pub printed: Vec<i64>,
    /// The start of its standard output.
    pub stdout: String,
    /// The end of its standard error.
    pub stderr: String,
    /// Its wall time.
    pub time: Duration,
    /// `None` if all was right.
    pub fault: Option<Fault>,
}

pub(crate) fn run(program: &Program, cases: &[Case], limit: Duration) -> Result<Trial, Error> {
    // From a file, as on a judge. A pipe would block us on a program that never reads.
    let mut input = tempfile::tempfile()?;
    jailbreak_format::write(&mut input, cases)?;
    input.rewind()?;
    let run = process::run(program.command(), input.into(), limit, &program.tag)?;

    let expected = right_answers(cases);
    let words = run.stdout.split_ascii_whitespace();
    // A judge compares text, so 007 and +7 are not 7.
    let number = |word: &str| word.parse().ok().filter(|number: &i64| number.to_string() == word);
    let printed: Vec<i64> = words.clone().map_while(number).collect();
    let fault = match run.end {
        End::Flooded => Some(Fault::Flood),
        End::TimedOut => Some(Fault::TimeOut),
        End::Exited(status) if !status.success() => Some(Fault::Crash(status)),
        _ if words.count() > printed.len().min(cases.len()) => Some(Fault::StrayOutput),
        _ if printed.len() < cases.len() => Some(Fault::MissingAnswers),
        _ => (printed != expected).then_some(Fault::WrongAnswer),
    };
    let (stdout, stderr, time) = (run.stdout, run.stderr, run.time);
    Ok(Trial { cases: cases.to_vec(), expected, printed, stdout, stderr, time, fault })
}
