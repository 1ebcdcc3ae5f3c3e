//! Runs a program on one input and says what, if anything, went wrong.

use std::sync::Arc;

use jailbreak::Case;
use jailbreak_corpus::{answers_text, input_text, right_answers};
use jailbreak_families::Family;

use crate::run::{End, Run, Timeouts, Usage};
use crate::{Error, Program};

/// How much of each output a trial keeps. A class makes thousands of trials.
const KEPT_CHARACTERS: usize = 4096;
/// How many calls it keeps of a stack trace.
const KEPT_FRAMES: usize = 3;
/// Running out of time on an input with more cells than this is put down to its size.
const SMALL_CELLS: usize = 1000;

/// What runtimes say when they are refused memory, before they have used it.
const OUT_OF_MEMORY: [&str; 6] = [
    "java.lang.OutOfMemoryError",
    "JavaScript heap out of memory",
    "\nMemoryError",
    "std::bad_alloc",
    "memory allocation of",
    "runtime: out of memory",
];

/// One input, and its answers.
#[derive(Debug, Default)]
pub struct Input {
    /// The test's name, if it is one of a suite.
    pub name: String,
    /// What a verdict calls it: the number that its name starts with, or else its name.
    pub number: String,
    /// How the user's answers to it differ from ours, if they do.
    pub doubt: Option<String>,
    /// The family of its maps, if they are known to have the same one.
    pub family: Option<&'static Family>,
    /// Its maps. A user's test that we cannot read has none.
    pub cases: Vec<Case>,
    /// What the program is given.
    pub text: Vec<u8>,
    /// What it should print.
    pub expected: Vec<i64>,
}

impl Input {
    pub(crate) fn new(cases: Vec<Case>) -> Self {
        let text = input_text(&cases);
        let expected = right_answers(&cases);
        Self { cases, text, expected, ..Self::default() }
    }

    /// Whether it is valid for the judge and has the right answers. A user's test may not.
    pub(crate) fn is_regular(&self) -> bool {
        jailbreak::validate(&self.text[..]).is_ok() && right_answers(&self.cases) == self.expected
    }

    /// Orders inputs from small to large, whatever they are called.
    pub(crate) fn size_order(&self) -> (usize, &[u8]) {
        (self.text.len(), &self.text)
    }

    /// The cells of all its maps together.
    pub fn cells(&self) -> usize {
        self.cases.iter().map(|case| case.grid().area()).sum()
    }
}

/// A way to fail. Shrinking keeps to the same one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It printed a number for each case, and one is wrong.
    WrongAnswer,
    /// It printed fewer numbers than there are cases.
    MissingAnswers,
    /// It printed more numbers than there are cases, or something else.
    StrayOutput,
    /// It printed so much that it was stopped.
    Flood,
    /// It ended with this signal, or this exit status other than 0.
    Crash(String),
    /// It used more memory than the limit, or asked for more than it could get.
    OverMemory,
    /// Its answers were right, but came after the time limit.
    TooSlow,
    /// It was stopped while computing.
    TimeOut,
    /// It was stopped while waiting.
    Hang,
}

/// One run of a program.
#[derive(Clone, Debug)]
pub struct Trial {
    /// What it was given.
    pub input: Arc<Input>,
    /// The numbers that it printed before anything else, up to one for each case.
    pub printed: Vec<i64>,
    /// The start of its standard output.
    pub stdout: String,
    /// The end of its standard error, or the part that says why it crashed.
    pub stderr: String,
    /// Its time and memory.
    pub usage: Usage,
    /// `None` if all was right.
    pub fault: Option<Fault>,
    /// Its answers without any other text, where it is plain which they are.
    pub(crate) bare_answers: Option<Vec<i64>>,
    /// See [`Run::has_read`].
    pub(crate) has_read: bool,
    /// Whether it went over the time limit, whatever else it did.
    is_late: bool,
}

impl Program {
    pub(crate) fn test(&self, input: &Arc<Input>) -> Result<Trial, Error> {
        self.test_with(input, self.limits.timeouts())
    }

    pub(crate) fn test_with(&self, input: &Arc<Input>, timeouts: Timeouts) -> Result<Trial, Error> {
        let mut run = self.run(&input.text, timeouts)?;
        // A busy machine adds a little even to processor time, so a near miss gets a second try.
        let is_late = |run: &Run| run.usage.cpu > self.limits.time;
        if run.end == End::Fine && is_late(&run) && run.usage.cpu <= self.limits.timeouts().cpu {
            run = self.run(&input.text, timeouts)?;
        }
        let is_late = is_late(&run);
        let mut trial = Trial { is_late, ..Trial::of(input, run) };
        if is_late {
            trial.fault.get_or_insert(Fault::TooSlow);
        }
        Ok(if self.ignores_extra_text { trial.without_extra_text() } else { trial })
    }

    /// The same program, judged as if it printed only its answers.
    pub(crate) fn without_extra_text(&self) -> Self {
        let mut program = self.clone();
        program.ignores_extra_text = true;
        program
    }
}

impl Trial {
    pub(crate) fn of(input: &Arc<Input>, run: Run) -> Self {
        let count = input.expected.len();
        let words = run.stdout.split_ascii_whitespace();
        let printed: Vec<i64> = words.clone().map_while(number).take(count).collect();
        let was_refused_memory = || OUT_OF_MEMORY.iter().any(|words| run.stderr.contains(words));
        let fault = match run.end {
            End::OverMemory => Some(Fault::OverMemory),
            End::Flooded => Some(Fault::Flood),
            End::OverTime => Some(Fault::TimeOut),
            End::Hung => Some(Fault::Hang),
            // When only one of Java's threads dies, the exit status is still 0.
            _ if printed.len() < count && was_refused_memory() => Some(Fault::OverMemory),
            End::Crashed(status) | End::Unstarted(status) => Some(Fault::Crash(status)),
            End::Fine if words.count() > printed.len() => Some(Fault::StrayOutput),
            End::Fine if printed.len() < count => Some(Fault::MissingAnswers),
            End::Fine => (printed != input.expected).then_some(Fault::WrongAnswer),
        };
        let stderr = up_to_the_cause(&run.stderr);
        let dropped = stderr.chars().count().saturating_sub(KEPT_CHARACTERS);
        Self {
            input: Arc::clone(input),
            printed,
            bare_answers: bare_answers(&run.stdout, count)
                .or_else(|| ends_in(&run.stdout, &input.expected).then(|| input.expected.clone())),
            stdout: run.stdout.chars().take(KEPT_CHARACTERS).collect(),
            stderr: stderr.chars().skip(dropped).collect(),
            usage: run.usage,
            fault,
            has_read: run.has_read,
            is_late: false,
        }
    }

    /// How it would have gone with only the answers printed, where it is plain which they are.
    pub(crate) fn without_extra_text(&self) -> Self {
        let (Some(Fault::StrayOutput), Some(answers)) = (&self.fault, &self.bare_answers) else {
            return self.clone();
        };
        let wrong = (*answers != self.input.expected).then_some(Fault::WrongAnswer);
        let fault = wrong.or(self.is_late.then_some(Fault::TooSlow));
        Self { fault, printed: answers.clone(), stdout: answers_text(answers), ..self.clone() }
    }

    /// Whether it took too long, on an input too large to say that it was stuck.
    pub fn is_slow_for_its_size(&self) -> bool {
        match self.fault {
            Some(Fault::TimeOut) => self.input.cells() > SMALL_CELLS,
            ref fault => *fault == Some(Fault::TooSlow),
        }
    }

    /// Whether it printed other text, or so much that its answers are not known.
    pub(crate) fn has_extra_text(&self) -> bool {
        matches!(self.fault, Some(Fault::StrayOutput | Fault::Flood))
    }
}

/// Java, Node and Go name the cause of a crash first, and a long trace would push it out of sight.
fn up_to_the_cause(stderr: &str) -> String {
    // Java announces the options that we gave it.
    let mut lines: Vec<&str> =
        stderr.lines().filter(|line| !line.contains("Picked up JDK_")).collect();
    let is_cause_in_go =
        |line: &&str| line.starts_with("panic: ") || line.starts_with("fatal error: ");
    if let Some(cause) = lines.iter().rposition(is_cause_in_go) {
        lines.truncate(cause + 2 * KEPT_FRAMES + 1);
    }
    let is_frame =
        |line: &str| line.starts_with([' ', '\t']) && line.trim_start().starts_with("at ");
    let traces = lines.chunk_by(|above, below| is_frame(above) && is_frame(below));
    traces.flat_map(|trace| trace.iter().take(KEPT_FRAMES)).flat_map(|line| [line, "\n"]).collect()
}

/// A judge compares text, so 007 and +7 are not 7.
fn number(word: &str) -> Option<i64> {
    word.parse().ok().filter(|number: &i64| number.to_string() == word)
}

/// The answers are plain to see if `count` lines hold one number and nothing else. Failing that,
/// they are plain if there are just `count` lines and each ends in a number, as in `Case 1: 4`.
fn bare_answers(stdout: &str, count: usize) -> Option<Vec<i64>> {
    let lines = stdout.lines().map(str::trim).filter(|line| !line.is_empty());
    let alone: Vec<i64> = lines.clone().filter_map(number).collect();
    let last_words = || lines.map(|line| number(line.rsplit([' ', ':', '=']).next()?)).collect();
    let answers: Option<Vec<i64>> = if alone.is_empty() { last_words() } else { Some(alone) };
    answers.filter(|answers| answers.len() == count)
}

/// Among other numbers, answers can be recognised only if they are right: when they come last, or
/// each after the same number of other words.
fn ends_in(stdout: &str, expected: &[i64]) -> bool {
    let words: Vec<&str> = stdout.split_ascii_whitespace().collect();
    let strides = [1, words.len() / expected.len().max(1)];
    strides.into_iter().filter(|&stride| stride > 0).any(|stride| {
        let last = words.iter().rev().step_by(stride).map(|word| number(word));
        last.take(expected.len()).eq(expected.iter().rev().copied().map(Some))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_of_a_crash_stays_among_the_last_lines() {
        let java = "StackOverflowError\n".to_owned() + &"\tat Main.go(Main.java:3)\n".repeat(99);
        let go = "fatal error: stack overflow\n".to_owned() + &"main.f()\n\ta.go:3\n".repeat(99);
        for stderr in [java, go] {
            let kept = up_to_the_cause(&stderr);
            assert!(stderr.starts_with(&kept) && (2..12).contains(&kept.lines().count()), "{kept}");
        }
    }

    #[test]
    fn answers_are_picked_out_of_other_text_only_where_that_is_plain() {
        assert_eq!(bare_answers("at 0 1\n4\n\nqueue: 7\n 5 \n", 2), Some(vec![4, 5]));
        assert_eq!(bare_answers("Case #1: 4\nanswer=5\n", 2), Some(vec![4, 5]));
        for unclear in ["7\n4\n5\n", "at 0 1\nanswer 4\nanswer 5\n", "4\nanswer 5\n", "a\nb\n"] {
            assert_eq!(bare_answers(unclear, 2), None, "{unclear:?}");
        }
        let outputs = ["2\n4\n5\n", "9 9\n4\n8 8\n5\n", "4\n5\n2\n", "9\n3\n8\n5\n", "5\n"];
        assert_eq!(outputs.map(|it| ends_in(it, &[4, 5])), [true, true, false, false, false]);
    }
}
