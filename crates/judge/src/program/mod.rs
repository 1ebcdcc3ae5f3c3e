//! Turns a source file, or a command, into something that can be run again and again.

mod build;
mod java;
mod language;
mod parts;
mod runtime;
mod scratch;
mod source;
mod submission;
mod toolchain;

use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use jailbreak::Problem;

use self::build::Build;
pub(crate) use self::language::Language;
use self::runtime::{NODE, Runtime, node_stack_option};
use self::scratch::Scratch;
pub(crate) use self::source::Source;
pub(crate) use self::submission::{OwnFiles, Submission};
pub(crate) use self::toolchain::Toolchain;
use crate::Error;
use crate::run::{self, End, Keep, Request, Run, Stdin, Timeouts};

/// For a command, whose language we do not know.
const COMMAND_SECONDS: u64 = 5;
/// A program may sleep or be blocked for this long, and for its time limit on top.
const WAITING: Duration = Duration::from_secs(10);
const FILE_BYTES: u64 = 64 << 20;

/// What the user asked for.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The problem that programs should solve.
    pub problem: Problem,
    /// In place of the language's own.
    pub time_limit: Option<Duration>,
    /// In place of the problem's own.
    pub memory_mib: Option<u64>,
    /// Whether compilers and programs get the user's rights. If not, they are confined.
    pub trusts: bool,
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

/// A program that is ready to run.
#[derive(Clone, Debug)]
pub struct Program {
    /// What it is judged by.
    pub limits: Limits,
    /// Whether its trials overlook the text around its answers.
    pub(crate) ignores_extra_text: bool,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    /// It runs as the user would run it, with these variables added.
    Command {
        argv: Vec<OsString>,
        variables: Vec<(OsString, OsString)>,
    },
    Built {
        build: Arc<Build>,
        tools: Arc<Toolchain>,
    },
    #[cfg(test)]
    Function(crate::fake::Function),
}

impl Settings {
    /// The memory limit.
    pub fn memory_mib(&self) -> u64 {
        self.memory_mib.unwrap_or(self.problem.rules().memory_mib)
    }
}

impl Limits {
    fn new(argv: &[OsString], seconds: u64, settings: &Settings) -> Self {
        Self {
            time: settings.time_limit.unwrap_or(Duration::from_secs(seconds)),
            memory_mib: settings.memory_mib(),
            overhead_mib: Runtime::of(argv).map_or(0, |runtime| runtime.overhead_mib),
        }
    }

    /// A little over the time limit, so that a near miss is seen to be one.
    pub(crate) fn timeouts(&self) -> Timeouts {
        Timeouts { cpu: self.time.mul_f64(1.25), waiting: WAITING + self.time }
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
    /// Runs `argv` in the current folder and with no shell. There must be at least one.
    pub fn from_command(mut argv: Vec<OsString>, settings: &Settings) -> Self {
        let limits = Limits::new(&argv, COMMAND_SECONDS, settings);
        let mut variables = Vec::new();
        if let Some(Runtime { variable, heap_options, .. }) = Runtime::of(&argv)
            && std::env::var_os(variable).is_none()
        {
            variables.push((variable.into(), heap_options(limits.memory_mib).into()));
        }
        let is_node = |word: &OsString| {
            Path::new(word).file_name().is_some_and(|name| NODE.is_called(&name.to_string_lossy()))
        };
        if let Some(node) = argv.iter().position(is_node) {
            argv.insert(node + 1, node_stack_option(limits.memory_mib).into());
        }
        // Unlike a plain start, this also finds a `.bat` or `.cmd` file on Windows.
        if let Ok(path) = which::which(&argv[0]) {
            argv[0] = path.into();
        }
        Self { limits, ignores_extra_text: false, kind: Kind::Command { argv, variables } }
    }

    #[cfg(test)]
    pub(crate) fn from_function(function: crate::fake::Function) -> Self {
        let limits = Limits { time: Duration::from_secs(1), memory_mib: 256, overhead_mib: 0 };
        Self { limits, ignores_extra_text: false, kind: Kind::Function(function) }
    }

    /// Builds a copy of `file`, in the language that its extension names.
    pub fn from_source(file: &Path, settings: &Settings) -> Result<Self, Error> {
        let mut submission = Submission::alone(file);
        // The user has named this one file, so a link is theirs.
        if let Some(target) = file.canonicalize().ok().filter(|_| file.is_symlink()) {
            submission.file = target;
        }
        let source = Source::read(&submission, settings.trusts)?;
        let tools = Arc::new(Toolchain::find(source.language, settings.trusts)?);
        Self::build(&source, &tools, settings)
    }

    pub(crate) fn build(
        source: &Source,
        tools: &Arc<Toolchain>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let built = Self::unchecked(source, tools, settings);
        if matches!(built, Err(Error::Rejected(_))) {
            ensure_tools_work(tools)?;
        }
        built
    }

    fn unchecked(
        source: &Source,
        tools: &Arc<Toolchain>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let build = Arc::new(Build::new(source, tools, settings.memory_mib())?);
        let limits = Limits::new(&build.argv, source.language.seconds, settings);
        Ok(Self {
            limits,
            ignores_extra_text: false,
            kind: Kind::Built { build, tools: Arc::clone(tools) },
        })
    }

    /// Such as `C++17`, if it was built from source.
    pub fn language(&self) -> Option<&str> {
        match &self.kind {
            Kind::Command { .. } => None,
            Kind::Built { build, .. } => Some(build.language),
            #[cfg(test)]
            Kind::Function(_) => None,
        }
    }

    /// Runs it once, with `text` in a file as its standard input.
    pub(crate) fn run(&self, text: &[u8], timeouts: Timeouts) -> Result<Run, Error> {
        #[cfg(test)]
        if let Kind::Function(function) = &self.kind {
            return function.run(text, timeouts);
        }
        let scratch = Scratch::new()?;
        let input = Stdin::File(scratch.write("input", text)?.into());
        let run = self.run_in(&scratch, input, text.len(), timeouts)?;
        if let (End::Crashed(_), Kind::Built { tools, .. }) = (&run.end, &self.kind) {
            scratch.ensure_disk_was_not_full(&run, FILE_BYTES)?;
            ensure_tools_work(tools)?;
        }
        Ok(run)
    }

    /// Runs it once, with the start of `text` in a pipe as its standard input.
    pub(crate) fn run_on_a_pipe(&self, text: &[u8]) -> Result<Run, Error> {
        #[cfg(test)]
        if let Kind::Function(function) = &self.kind {
            return function.run(text, self.limits.timeouts());
        }
        // Every platform's pipe holds this much without a reader.
        let start = Stdin::Pipe(text[..text.len().min(512)].to_vec());
        self.run_in(&Scratch::new()?, start, 0, self.limits.timeouts())
    }

    fn run_in(
        &self,
        scratch: &Scratch,
        stdin: Stdin,
        input_bytes: usize,
        timeouts: Timeouts,
    ) -> Result<Run, Error> {
        let mut request = Request {
            argv: Vec::new(),
            folder: None,
            variables: ["ONLINE_JUDGE", "BOJ"].map(|name| (name.into(), "1".into())).into(),
            inherits_variables: true,
            confinement: None,
            stdin,
            timeouts,
            memory_bytes: (self.limits.memory_mib + self.limits.overhead_mib) << 20,
            stack_bytes: Some(self.limits.memory_mib << 20),
            // The answers are always shorter than the input.
            stdout_bytes: input_bytes.max(1 << 20),
            stderr_keep: Keep::End,
        };
        match &self.kind {
            Kind::Command { argv, variables } => {
                request.argv.clone_from(argv);
                request.variables.extend(variables.iter().cloned());
                match run::run(&request)? {
                    Run { end: End::Unstarted(cause), .. } => Err(Error::Setup(cause)),
                    run => Ok(run),
                }
            }
            Kind::Built { build, tools } => {
                // Each run starts in an empty folder, so runs cannot meet through their files.
                let empty = scratch.make_folder("run")?;
                // `/dev/stdin` opens the input again.
                let readable = [scratch.path(), build.scratch.path()];
                request.confinement = tools.confinement(&readable, &empty, FILE_BYTES);
                request.argv.clone_from(&build.argv);
                request.variables.extend(tools.variables(&empty));
                request.inherits_variables = Toolchain::INHERITS_VARIABLES;
                request.folder = Some(empty.into());
                let mut run = run::run(&request)?;
                run.stderr = build.as_the_author_knows_it(&run.stderr);
                // A compiler can be made to put out something that is no program.
                if let End::Unstarted(cause) = &run.end {
                    run.end = End::Crashed(build.as_the_author_knows_it(cause));
                }
                Ok(run)
            }
            #[cfg(test)]
            Kind::Function(_) => unreachable!("a function needs no process"),
        }
    }
}

/// Before a failure is put down to an author, a program that does nothing must be seen to work.
fn ensure_tools_work(tools: &Arc<Toolchain>) -> Result<(), Error> {
    let mut are_checked = tools.are_checked.lock().expect("no thread panics while it holds this");
    if *are_checked {
        return Ok(());
    }
    let problem = Problem::Jailbreak;
    let trusts = tools.trusts();
    let settings = Settings { problem, time_limit: Some(WAITING), memory_mib: None, trusts };
    let run = Program::unchecked(&Source::empty_program(tools.language), tools, &settings)
        .and_then(|it| it.run_in(&Scratch::new()?, Stdin::Nothing, 0, it.limits.timeouts()));
    let cause = match run {
        Ok(Run { end: End::Fine, .. }) => {
            *are_checked = true;
            return Ok(());
        }
        Ok(Run { end, stdout, stderr, .. }) => {
            let status =
                if let End::Crashed(status) = end { status } else { "it was stopped".into() };
            let lines =
                stderr.lines().chain(stdout.lines()).take(5).map(jailbreak_core::words::printable);
            lines.fold(status, |text, line| text + "\n" + &line)
        }
        Err(Error::Rejected(cause)) => cause,
        Err(error) => return Err(error),
    };
    let name = tools.language.name;
    let how = if trusts { "" } else { " when it is confined" };
    Err(Error::Setup(format!(
        "{name} does not work here{how}, not even for a program that does nothing: {cause}"
    )))
}
