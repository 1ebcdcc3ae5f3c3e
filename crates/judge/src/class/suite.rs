//! The tests that a class is graded on: the default corpus, or a folder of the user's.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jailbreak::Problem;
use jailbreak_core::words::{counted, shown};
use jailbreak_corpus::{answers_text, input_text, right_answers};
use jailbreak_format::read_answers;
use jailbreak_output::{Progress, sha256};

use crate::{Error, Input, files};

/// The seed of the corpus that a plain `gen` writes.
const DEFAULT_SEED: u64 = 1;

/// Tests of one problem.
#[derive(Debug)]
pub struct Suite {
    /// That problem.
    pub problem: Problem,
    /// The tests, in the order in which they are run.
    pub tests: Vec<Arc<Input>>,
    /// What the user should know about the files that they came from.
    pub notes: Vec<String>,
    /// Those files.
    pub(crate) files: Vec<PathBuf>,
}

impl Suite {
    /// The default corpus.
    pub fn standard(problem: Problem, progress: Progress) -> Self {
        let tests = jailbreak_corpus::tests(problem, DEFAULT_SEED, progress).into_iter();
        let input = |test: jailbreak_corpus::Test| Input {
            name: test.name,
            family: test.family,
            ..Input::new(test.cases)
        };
        Self {
            problem,
            tests: numbered(tests.map(input).collect()),
            notes: Vec::new(),
            files: Vec::new(),
        }
    }

    /// Every input under `folder` that has a file of answers. Unless `problem` is given, it is that
    /// of the tests, or Jailbreak if they are of both.
    pub fn read(folder: &Path, problem: Option<Problem>) -> Result<Self, Error> {
        if !folder.is_dir() {
            return Err(Error::Setup(format!("--tests: {} is not a folder", shown(folder))));
        }
        let (mut tests, mut notes) = (Vec::new(), Vec::new());
        let (mut found, mut used) = (files::tests_under(folder), Vec::new());
        found.sort_by_cached_key(|file| in_counting_order(&file.to_string_lossy()));
        for file in found.iter().filter(|file| files::is_input(file)) {
            let Some(answers) = files::answer_file(file) else {
                notes.push(format!("{} is left out: it has no file of answers", shown(file)));
                continue;
            };
            let name = file.strip_prefix(folder).unwrap_or(file).display().to_string();
            let name = name.strip_suffix(".in").unwrap_or(&name).to_owned();
            tests.push(Input { name, ..read_test(file, &answers, &mut notes)? });
            used.extend([file.clone(), answers]);
        }

        let problem_of = |test: &Input| Some(test.cases.first()?.problem());
        let has_tests =
            |&problem: &Problem| tests.iter().any(|test| problem_of(test) == Some(problem));
        let problem =
            problem.or(Problem::ALL.into_iter().find(has_tests)).unwrap_or(Problem::ALL[0]);
        let others =
            tests.extract_if(.., |test| problem_of(test).is_some_and(|its| its != problem));
        let others = others.count();
        if tests.is_empty() {
            let cause = match others {
                0 => "a test is a file NAME.in beside NAME.ans or NAME.out",
                _ => "its tests are of the other problem",
            };
            let folder = shown(folder);
            return Err(Error::Setup(format!("{folder} has no test of {problem}: {cause}")));
        }
        if others > 0 {
            let others = counted(others, "test");
            notes.push(format!("left out {others} of the other problem; --problem chooses"));
        }
        Ok(Self { problem, tests: numbered(tests), notes, files: used })
    }

    /// The same for the same inputs and answers, wherever they came from.
    pub(crate) fn fingerprint(&self) -> String {
        let hash = |test: &Arc<Input>| sha256(&test.text) + &answers_text(&test.expected);
        sha256(self.tests.iter().map(hash).collect::<String>().as_bytes())
    }
}

/// A name such as `12-against-small-infinity` would read as a diagnosis, so a verdict gives only
/// the number, unless another test has it too.
fn numbered(tests: Vec<Input>) -> Vec<Arc<Input>> {
    let number = |test: &Input| {
        let start = test.name.rfind(std::path::is_separator).map_or(0, |at| at + 1);
        let end = test.name[start..].find('-').map_or(test.name.len(), |at| start + at);
        let is_number = test.name[start..end].parse::<u32>().is_ok();
        if is_number { test.name[..end].to_owned() } else { test.name.clone() }
    };
    let numbers: Vec<String> = tests.iter().map(number).collect();
    let with_number = |(test, number): (Input, &String)| {
        let is_shared = numbers.iter().filter(|&other| other == number).count() > 1;
        Arc::new(Input { number: if is_shared { &test.name } else { number }.clone(), ..test })
    };
    tests.into_iter().zip(&numbers).map(with_number).collect()
}

/// The user's answers stand even where we would give others.
fn read_test(file: &Path, answers: &Path, notes: &mut Vec<String>) -> Result<Input, Error> {
    let text = fs::read(file).map_err(|error| Error::unreadable(file, error))?;
    let expected = fs::read(answers).map_err(|error| Error::unreadable(answers, error))?;
    let expected =
        read_answers(&expected[..]).map_err(|error| Error::unreadable(answers, error))?;
    if expected.is_empty() {
        return Err(Error::unreadable(answers, "it holds no answer"));
    }
    match jailbreak::parse(&text) {
        Ok(cases) => {
            let doubt = doubt(&expected, &right_answers(&cases));
            if let Some(doubt) = &doubt {
                notes.push(format!("{} is used, but {doubt}", shown(answers)));
            }
            // A byte order mark or a carriage return is not the submission's fault.
            let text = input_text(&cases);
            if let Err(error) = jailbreak::validate(&text[..]) {
                notes.push(format!("{} is used, but breaks the statement: {error}", shown(file)));
            }
            Ok(Input { text, cases, expected, doubt, ..Input::default() })
        }
        Err(error) => {
            notes
                .push(format!("{} is used as it is, but is not well formed: {error}", shown(file)));
            Ok(Input { text, expected, ..Input::default() })
        }
    }
}

/// How the user's answers differ from ours, if they do.
fn doubt(theirs: &[i64], ours: &[i64]) -> Option<String> {
    if theirs.len() != ours.len() {
        let (answers, cases) = (counted(theirs.len(), "answer"), counted(ours.len(), "case"));
        return Some(format!("it has {answers} for {cases}"));
    }
    let (case, (theirs, ours)) = (1..).zip(theirs.iter().zip(ours)).find(|(_, (a, b))| a != b)?;
    Some(format!("it has {theirs} for case {case}, where `jailbreak solve` gives {ours}"))
}

/// A key that puts `2.in` before `10.in`.
fn in_counting_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}
