//! Turns a source file, or a command, into something that can be run again and again.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::Error;
use crate::java::JavaNames;
use crate::process::{self, End};

const BUILD_LIMIT: Duration = Duration::from_secs(300);
const JAVA: [&str; 5] =
    ["java", "-DONLINE_JUDGE=1", "-Xss64m", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

/// A program that is ready to run. Dropping it removes its build and ends its stray children.
pub struct Program {
    /// The language's name, if it was built from source.
    pub language: Option<&'static str>,
    /// The judge's 1 second, with its allowance for slower languages.
    pub time_limit: Duration,
    /// Unique to this program, and inherited by all that it starts.
    pub(crate) tag: String,
    words: Vec<OsString>,
    folder: TempDir,
}

/// A command line from strings and paths alike.
macro_rules! words {
    ($($word:expr),*) => { vec![$(OsString::from(AsRef::<OsStr>::as_ref(&$word))),*] };
}

impl Program {
    /// Runs `words` as they are, with no shell. There must be at least one.
    pub fn from_command(words: Vec<OsString>) -> Result<Self, Error> {
        let folder = tempfile::Builder::new().prefix("jailbreak-judge-").tempdir()?;
        let tag = folder.path().display().to_string();
        Ok(Self { language: None, time_limit: Duration::from_secs(5), tag, words, folder })
    }

    /// Builds `source` in a temporary folder, in the language that its extension names.
    pub fn from_source(source: &Path) -> Result<Self, Error> {
        let mut program = Self::from_command(Vec::new())?;
        let shown = source.display();
        let text = std::fs::read(source)
            .map_err(|error| Error::Setup(format!("cannot read {shown}: {error}")))?;
        // An absolute path cannot be taken for an option.
        let source = std::path::absolute(source)?;
        let folder = program.folder.path();
        let binary = folder.join("solution").with_extension(std::env::consts::EXE_EXTENSION);
        let java = |rest: Vec<OsString>| JAVA.map(OsString::from).into_iter().chain(rest).collect();

        let extension = source.extension().unwrap_or_default().to_string_lossy();
        let (language, seconds, build, run) = match &*extension {
            "c" => {
                let build = words![
                    installed(&["gcc", "clang"]),
                    "-O2",
                    "-std=gnu11",
                    "-DONLINE_JUDGE",
                    "-o",
                    binary,
                    source,
                    "-lm"
                ];
                ("C", 1, build, words![binary])
            }
            "cpp" | "cc" | "cxx" | "c++" | "C" => {
                let build = words![
                    installed(&["g++", "clang++"]),
                    "-O2",
                    "-std=gnu++20",
                    "-DONLINE_JUDGE",
                    "-o",
                    binary,
                    source
                ];
                ("C++", 1, build, words![binary])
            }
            "rs" => {
                let build = words![
                    "rustc",
                    "-O",
                    "--edition=2021",
                    "--cfg=ONLINE_JUDGE",
                    "--crate-name=solution",
                    "-o",
                    binary,
                    source
                ];
                ("Rust", 1, build, words![binary])
            }
            "py" => {
                let python = installed(&["python3", "python"]);
                // Syntax errors come out as a failed build. The interpreter's own path spares
                // every run the start-up of a version manager's wrapper.
                let check = "import sys; sys.tracebacklimit = 0; \
                             compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); print(sys.executable)";
                let interpreter = program.build("Python", words![python, "-c", check, source])?;
                ("Python", 5, Vec::new(), words![interpreter.trim(), "-B", source])
            }
            "java" => {
                let names = JavaNames::of(&String::from_utf8_lossy(&text));
                let copy = folder.join(names.file_stem).with_extension("java");
                std::fs::write(&copy, text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&text))?;
                let build = words!["javac", "-encoding", "UTF-8", "-d", folder, copy];
                ("Java", 3, build, java(words!["-cp", folder, names.main_class]))
            }
            "kt" => {
                let jar = folder.join("solution.jar");
                (
                    "Kotlin",
                    3,
                    words!["kotlinc", source, "-include-runtime", "-d", jar],
                    java(words!["-jar", jar]),
                )
            }
            _ => {
                return Err(Error::Setup(format!(
                    "cannot tell the language of {shown}: the known extensions are .c, .cpp, .py, .rs, \
                     .java and .kt. To run anything else, use `jailbreak stress -- COMMAND...`"
                )));
            }
        };
        if !build.is_empty() {
            program.build(language, build)?;
        }
        (program.language, program.time_limit, program.words) =
            (Some(language), Duration::from_secs(seconds), run);
        Ok(program)
    }

    /// Runs a compiler, and returns its standard output.
    fn build(&self, language: &str, words: Vec<OsString>) -> Result<String, Error> {
        let run = process::run(command(&words), Stdio::null(), BUILD_LIMIT, &self.tag);
        let run = run.map_err(|error| match error {
            Error::Setup(cause) => Error::Setup(format!("cannot build {language}: {cause}")),
            other => other,
        })?;
        match run.end {
            End::Exited(status) if status.success() => Ok(run.stdout),
            End::TimedOut => {
                Err(Error::Setup(format!("the {language} build did not end in {BUILD_LIMIT:?}")))
            }
            _ => {
                let messages: Vec<&str> =
                    run.stderr.lines().chain(run.stdout.lines()).take(40).collect();
                Err(Error::Setup(format!("the {language} build failed:\n{}", messages.join("\n"))))
            }
        }
    }

    pub(crate) fn command(&self) -> Command {
        command(&self.words)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        process::kill_tagged(&self.tag);
    }
}

fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// The first of `names` on the PATH, or the first of all, for the error to name.
fn installed(names: &[&'static str]) -> &'static str {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = |name: &&&str| {
        let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
        std::env::split_paths(&path).any(|folder| folder.join(&file).is_file())
    };
    names.iter().find(found).unwrap_or(&names[0])
}
