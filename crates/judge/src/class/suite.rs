//! The tests that a class is graded on: generated ones, or a folder of the user's.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jailbreak::Problem;
use jailbreak_core::words::{counted, shown};
use jailbreak_corpus::{answers_text, input_text, right_answers};
use jailbreak_format::read_answers;
use jailbreak_output::{Progress, sha256};

use super::manifest;
use crate::{Error, Input, files};

/// The seed of the corpus that a plain `gen` writes, and that anybody can know.
const PUBLIC_SEED: u64 = 1;

/// Where tests come from.
#[derive(Clone, Debug, PartialEq)]
pub enum TestSource {
    /// The public corpus, and the corpus of `seed`. Only grades from release 0.1.2 have no seed.
    Generated { seed: Option<u64> },
    /// The user's own. Unless they may be partial, a corpus must be as its manifest says.
    Folder { path: PathBuf, may_be_partial: bool },
}

impl TestSource {
    /// With a seed that nobody can guess. It has 48 bits, so any reader of JSON keeps it exact.
    pub fn fresh() -> Result<Self, Error> {
        let random = getrandom::u64();
        let random =
            random.map_err(|error| Error::Setup(format!("cannot draw a seed: {error}")))?;
        Ok(Self::Generated { seed: Some(random >> 16) })
    }

    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Generated { .. } => None,
            Self::Folder { path, .. } => Some(path),
        }
    }
}

/// Tests of one problem.
#[derive(Debug)]
pub struct Suite {
    /// That problem.
    pub problem: Problem,
    pub source: TestSource,
    /// The tests, by name.
    pub tests: Vec<Arc<Input>>,
    /// What the user should know about the files that they came from.
    pub notes: Vec<String>,
    /// Those files.
    pub files: Vec<PathBuf>,
}

impl Suite {
    /// Unless `problem` is given, it is one that there are tests of: `preferred` if possible.
    pub fn new(
        source: TestSource,
        problem: Option<Problem>,
        preferred: Problem,
        progress: Progress,
    ) -> Result<Self, Error> {
        match &source {
            TestSource::Generated { seed } => {
                Ok(Self::generated(problem.unwrap_or(preferred), *seed, progress))
            }
            TestSource::Folder { path, may_be_partial } => {
                let suite = Self::read(path, problem, preferred, source.clone())?;
                if !may_be_partial {
                    manifest::ensure_whole(path, &suite)?;
                }
                Ok(suite)
            }
        }
    }

    /// A program can hold the answers to the public tests in a table, but not those to fresh ones.
    pub fn generated(problem: Problem, seed: Option<u64>, progress: Progress) -> Self {
        let corpus = |seed, prefix: &'static str| {
            jailbreak_corpus::tests(problem, seed, progress).into_iter().map(move |test| Input {
                name: format!("{prefix}{}", test.name),
                family: test.family,
                ..Input::new(test.cases)
            })
        };
        let fresh = seed.into_iter().flat_map(|seed| corpus(seed, "fresh/"));
        Self {
            problem,
            source: TestSource::Generated { seed },
            tests: numbered(corpus(PUBLIC_SEED, "").chain(fresh).collect()),
            notes: Vec::new(),
            files: Vec::new(),
        }
    }

    /// Every input under `folder` that has a file of answers.
    fn read(
        folder: &Path,
        problem: Option<Problem>,
        preferred: Problem,
        source: TestSource,
    ) -> Result<Self, Error> {
        if !folder.is_dir() {
            return Err(Error::Setup(format!("--tests: {} is not a folder", shown(folder))));
        }
        let mut tests = Vec::new();
        let mut notes = Vec::new();
        let mut found = files::tests_under(folder);
        let mut used = Vec::new();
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
        let found = [preferred].into_iter().chain(Problem::ALL).find(has_tests);
        let problem = problem.or(found).unwrap_or(preferred);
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
        Ok(Self { problem, source, tests: numbered(tests), notes, files: used })
    }

    /// Such as "57 tests of algospot from secret".
    pub fn description(&self) -> String {
        let tests = format!("{} of {}", counted(self.tests.len(), "test"), self.problem);
        match &self.source {
            TestSource::Generated { seed: None } => format!("{tests}: the public ones"),
            TestSource::Generated { seed: Some(seed) } => {
                format!("{tests}: the public ones, and fresh ones from --seed {seed}")
            }
            TestSource::Folder { path, .. } => format!("{tests} from {}", shown(path)),
        }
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
        let answers = counted(theirs.len(), "answer");
        let cases = counted(ours.len(), "case");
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
