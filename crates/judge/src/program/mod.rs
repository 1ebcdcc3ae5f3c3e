//! Turns a source file, or a command, into something that can be run again and again.

mod build;
mod java;
mod language;

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;
use std::{fmt, fs};

use jailbreak::Problem;
use tempfile::TempDir;

use self::build::Build;
pub(crate) use self::language::Language;
use self::language::Runtime;
use crate::Error;
use crate::run::{self, Part, Patience, Request, Run, Stdin};

/// For a command, whose language we do not know.
const COMMAND_SECONDS: u64 = 5;
/// A program may sleep or be blocked for this long, and for its time limit on top.
const WAITING: Duration = Duration::from_secs(10);

/// What the user asked for.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The problem that programs should solve.
    pub problem: Problem,
    /// In place of the language's own.
    pub time_limit: Option<Duration>,
    /// In place of the problem's own.
    pub memory_mib: Option<u64>,
}

/// What one run may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Processor time.
    pub time: Duration,
    /// Peak memory.
    pub memory_mib: u64,
    /// What a virtual machine may use on top of that.
    pub overhead_mib: u64,
}

/// A program that is ready to run. Dropping it removes its build.
#[derive(Debug)]
pub struct Program {
    /// Such as `C++17`, if it was built from source.
    pub language: Option<String>,
    /// What it is judged by.
    pub limits: Limits,
    words: Vec<OsString>,
    variables: Vec<(String, String)>,
    /// The folder of the build, and the names of the copy there and of the source.
    build: Option<(TempDir, [String; 2])>,
}

impl Settings {
    fn memory_mib(&self) -> u64 {
        self.memory_mib.unwrap_or(self.problem.rules().memory_mib)
    }
}

impl Limits {
    /// A little over the time limit, so that a near miss is seen to be one.
    pub(crate) fn patience(&self) -> Patience {
        Patience { cpu: self.time.mul_f64(1.25), waiting: WAITING + self.time }
    }

    /// The memory limit in words.
    pub fn memory(&self) -> String {
        match self.overhead_mib {
            0 => format!("{} MiB", self.memory_mib),
            overhead => format!("{} MiB (and {overhead} MiB for the runtime)", self.memory_mib),
        }
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "time limit {} s, memory limit {}", self.time.as_secs_f64(), self.memory())
    }
}

impl Program {
    /// Runs `words` as they are, in the current folder and with no shell. There must be at least one.
    pub fn from_command(words: Vec<OsString>, settings: &Settings) -> Self {
        let mut program = Self::new(words, COMMAND_SECONDS, settings);
        if let Some(Runtime { variable, heap_options, .. }) = Runtime::of(&program.words)
            && std::env::var_os(variable).is_none()
        {
            program.variables.push((variable.to_owned(), heap_options(settings.memory_mib())));
        }
        program
    }

    /// Builds a copy of `source`, in the language that its extension names.
    pub fn from_source(source: &Path, settings: &Settings) -> Result<Self, Error> {
        let folder = scratch_folder()?;
        let build = Build::prepare(source, folder.path(), settings.memory_mib())?;
        let (language, words) = build.finish()?;
        let (seconds, names) = (build.language.seconds, build.names);
        let program = Self::new(words, seconds, settings);
        Ok(Self { language: Some(language), build: Some((folder, names)), ..program })
    }

    fn new(mut words: Vec<OsString>, seconds: u64, settings: &Settings) -> Self {
        let limits = Limits {
            time: settings.time_limit.unwrap_or(Duration::from_secs(seconds)),
            memory_mib: settings.memory_mib(),
            overhead_mib: Runtime::of(&words).map_or(0, |runtime| runtime.overhead_mib),
        };
        // Unlike a plain start, this also finds a `.bat` or `.cmd` file on Windows.
        if let Ok(path) = which::which(&words[0]) {
            words[0] = path.into();
        }
        let variables = ["ONLINE_JUDGE", "BOJ"].map(|name| (name.to_owned(), "1".to_owned()));
        Self { language: None, limits, words, variables: variables.into(), build: None }
    }

    /// Runs it once, with `text` in a file as its standard input.
    pub(crate) fn run(&self, text: &[u8], patience: Patience) -> Result<Run, Error> {
        let scratch = scratch_folder()?;
        let input = scratch.path().join("input");
        fs::write(&input, text)?;
        self.run_in(&scratch, Stdin::File(input.into()), text.len(), patience)
    }

    /// Runs it once, with the start of `text` in a pipe as its standard input.
    pub(crate) fn run_on_a_pipe(&self, text: &[u8]) -> Result<Run, Error> {
        // Every platform's pipe holds this much without a reader.
        let start = Stdin::Pipe(text[..text.len().min(512)].to_vec());
        self.run_in(&scratch_folder()?, start, 0, self.limits.patience())
    }

    fn run_in(
        &self,
        scratch: &TempDir,
        stdin: Stdin,
        input_bytes: usize,
        patience: Patience,
    ) -> Result<Run, Error> {
        // Each run starts in an empty folder, so runs cannot meet through the files that they write.
        let empty = scratch.path().join("run");
        fs::create_dir(&empty)?;
        let mut run = run::run(&Request {
            words: self.words.clone(),
            folder: self.build.is_some().then(|| empty.into()),
            variables: self.variables.clone(),
            stdin,
            patience,
            memory_bytes: (self.limits.memory_mib + self.limits.overhead_mib) << 20,
            stack_bytes: Some(self.limits.memory_mib << 20),
            // The answers are always shorter than the input.
            stdout_bytes: input_bytes.max(1 << 20),
            stderr_part: Part::End,
        })?;
        if let Some((folder, names)) = &self.build {
            run.stderr = as_the_author_knows_it(&run.stderr, folder.path(), names);
        }
        Ok(run)
    }
}

fn scratch_folder() -> std::io::Result<TempDir> {
    tempfile::Builder::new().prefix("jailbreak-judge-").tempdir()
}

/// Makes messages speak of the source, and not of its copy.
fn as_the_author_knows_it(messages: &str, folder: &Path, [copy, source]: &[String; 2]) -> String {
    let source = jailbreak_words::printable(source);
    messages.replace(&folder.join("").display().to_string(), "").replace(copy, &source)
}
