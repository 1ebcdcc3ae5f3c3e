//! Builds a copy of a source file in a folder of its own.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jailbreak_words::{printable, shown};

use super::language::{JAVA, Language, NODE, SourceCopy};
use crate::Error;
use crate::run::{self, End, Part, Patience, Request, Run, Stdin};

const SOURCE_BYTES: u64 = 16 << 20;
const PATIENCE: Patience =
    Patience { cpu: Duration::from_secs(60), waiting: Duration::from_secs(60) };
const MEMORY_BYTES: u64 = 2 << 30;
const ERROR_LINES: usize = 30;
const ERROR_COLUMNS: usize = 240;

pub(super) struct Build<'a> {
    pub(super) language: &'static Language,
    folder: &'a Path,
    memory_mib: u64,
    /// The source's own folder, where its own headers are.
    home: PathBuf,
    tool: PathBuf,
    main: String,
    /// The names of the copy and of the source.
    pub(super) names: [String; 2],
}

impl<'a> Build<'a> {
    /// Copies `source` into `folder`, and finds the tool that builds it.
    pub(super) fn prepare(source: &Path, folder: &'a Path, memory_mib: u64) -> Result<Self, Error> {
        let bytes = read(source)
            .map_err(|error| Error::Setup(format!("cannot read {}: {error}", shown(source))))?;
        let language = Language::of(source).ok_or_else(|| {
            Error::Setup(format!(
                "cannot tell the language of {}: the known extensions are {}. To run anything \
                 else, use `jailbreak stress -- COMMAND...`",
                shown(source),
                Language::known_extensions()
            ))
        })?;
        if bytes.trim_ascii().is_empty() {
            return Err(Error::Setup(format!("{} is empty", shown(source))));
        }
        let SourceCopy { stem, main, text } =
            (language.copy)(encoding_rs::UTF_8.decode(&bytes).0.into_owned());
        let copy = format!("{stem}.{}", language.extensions[0]);
        fs::write(folder.join(&copy), text)
            .map_err(|error| Error::Setup(format!("cannot copy {}: {error}", shown(source))))?;

        let names = [copy, source.file_name().unwrap_or_default().display().to_string()];
        let home = std::path::absolute(source)?.with_file_name("");
        Ok(Self { language, folder, memory_mib, home, tool: find_tool(language)?, main, names })
    }

    /// Builds the copy. Returns the language with its version, and the command that runs it.
    pub(super) fn finish(&self) -> Result<(String, Vec<OsString>), Error> {
        let Language { name, versions, build, run, .. } = self.language;
        let mut first_failure = None;
        for version in *versions {
            let attempt = run_tool(self.words(build, version), Some(self.folder))?;
            if attempt.end == End::Fine {
                return Ok((format!("{name}{version}"), self.words(run, version)));
            }
            // A build that ran out of time or memory would do so again.
            let may_retry = matches!(attempt.end, End::Crashed(_));
            first_failure.get_or_insert(attempt);
            if !may_retry {
                break;
            }
        }
        let failure = first_failure.expect("a language has a version");
        Err(Error::Setup(format!("the {name} build failed{}", self.cause(&failure))))
    }

    /// Fills in a command of the table. A path stays one word, whatever it holds.
    fn words(&self, command: &str, version: &str) -> Vec<OsString> {
        // Node's stack stays a little below the real one, so that Node notices an overflow itself.
        let node = format!(
            "{} --stack-size={}",
            (NODE.heap_options)(self.memory_mib),
            self.memory_mib.min(1024) * 900
        );
        let java = (JAVA.heap_options)(self.memory_mib)
            + " -XX:+UseSerialGC -XX:-UsePerfData -DONLINE_JUDGE=1 -DBOJ=1";
        let binary = self.folder.join("solution").with_extension(std::env::consts::EXE_EXTENSION);
        let value = |name: &str| -> &OsStr {
            match name {
                "tool" => self.tool.as_ref(),
                "folder" => self.folder.as_ref(),
                "home" => self.home.as_ref(),
                "binary" => binary.as_ref(),
                "source" => self.names[0].as_ref(),
                "main" => self.main.as_ref(),
                "version" => version.as_ref(),
                _ => unreachable!("the table has no {{{name}}}"),
            }
        };
        let fill = |word: &str| -> OsString {
            let mut filled = OsString::new();
            for (index, piece) in word.split(['{', '}']).enumerate() {
                filled.push(if index % 2 == 1 { value(piece) } else { piece.as_ref() });
            }
            filled
        };
        let command = command.replace("{node}", &node).replace("{java}", &java);
        command.split_whitespace().map(fill).collect()
    }

    /// The rest of the sentence "the build failed".
    fn cause(&self, failure: &Run) -> String {
        let output = format!("{}\n{}", failure.stderr.trim_end(), failure.stdout);
        let errors =
            first_errors(&super::as_the_author_knows_it(&output, self.folder, &self.names));
        match (&failure.end, missing_header(&output)) {
            (End::OverTime | End::Hung, _) => format!(": it did not end in {:?}", PATIENCE.cpu),
            (End::OverMemory, _) => format!(": it took over {} GiB", MEMORY_BYTES >> 30),
            (_, Some("bits/stdc++.h")) => format!(
                ": the header bits/stdc++.h is missing. Only GCC has it, and Apple's g++ is not \
                 GCC. Install GCC, or include the standard headers by name.\n{errors}"
            ),
            (_, Some(header)) => {
                format!(": the header {} is missing.\n{errors}", printable(header))
            }
            (_, None) => format!(":\n{errors}"),
        }
    }
}

fn read(source: &Path) -> std::io::Result<Vec<u8>> {
    match fs::metadata(source)? {
        file if !file.is_file() => Err(std::io::Error::other("it is not a file")),
        file if file.len() > SOURCE_BYTES => Err(std::io::Error::other("it is over 16 MiB")),
        _ => fs::read(source),
    }
}

/// Where a language can, its tool is asked for its own path. That passes over the `python3` of
/// Windows, which only opens the Store, and spares each run the start of a version manager's wrapper.
fn find_tool(language: &Language) -> Result<PathBuf, Error> {
    for tool in language.tools.iter().filter_map(|name| which::which_all(name).ok()).flatten() {
        if language.ask_path.is_empty() {
            return Ok(std::path::absolute(tool)?);
        }
        let words = [tool.as_os_str()].into_iter().chain(language.ask_path.iter().map(OsStr::new));
        match run_tool(words.map(OsString::from).collect(), None) {
            Ok(run) if run.end == End::Fine && Path::new(run.stdout.trim()).is_absolute() => {
                return Ok(run.stdout.trim().into());
            }
            Ok(_) | Err(Error::Setup(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Err(Error::Setup(format!(
        "cannot build {}: {} was not found: it is not installed, or not on the PATH",
        language.name, language.tools[0]
    )))
}

fn run_tool(words: Vec<OsString>, folder: Option<&Path>) -> Result<Run, Error> {
    run::run(&Request {
        words,
        folder: folder.map(OsString::from),
        variables: Vec::new(),
        stdin: Stdin::Nothing,
        patience: PATIENCE,
        memory_bytes: MEMORY_BYTES,
        stack_bytes: None,
        stdout_bytes: 1 << 20,
        stderr_part: Part::Start,
    })
}

/// A compiler's output from just before its first error, cut short and safe to print.
fn first_errors(output: &str) -> String {
    let lines: Vec<&str> = output.trim().lines().collect();
    let first = lines.iter().position(|line| line.to_lowercase().contains("error")).unwrap_or(0);
    let shown = lines[first.saturating_sub(ERROR_LINES / 3)..].iter().take(ERROR_LINES);
    let cut = |line: &str| line.replace('\t', " ").chars().take(ERROR_COLUMNS).collect::<String>();
    shown.map(|line| printable(cut(line))).collect::<Vec<_>>().join("\n")
}

/// The header that GCC or Clang could not find.
fn missing_header(output: &str) -> Option<&str> {
    output.lines().find_map(|line| {
        let complaint = line.split_once("fatal error: ")?.1;
        let clang = || complaint.strip_prefix('\'')?.strip_suffix("' file not found");
        complaint.strip_suffix(": No such file or directory").or_else(clang)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_header_is_told_from_either_compiler() {
        let gcc = "a.cpp:1:10: fatal error: conio.h: No such file or directory\n";
        let clang = "a.cpp:1:10: fatal error: 'bits/stdc++.h' file not found\n";
        let found = [gcc, clang, "a.cpp:1:1: error: expected ';'"].map(missing_header);
        assert_eq!(found, [Some("conio.h"), Some("bits/stdc++.h"), None]);
    }

    #[test]
    fn the_first_error_is_kept_as_text_behind_any_number_of_notes() {
        let output = "note\n".repeat(500) + "error: \x1b[2Jfirst\n" + &"error: later\n".repeat(500);
        let errors = first_errors(&output);
        assert!(errors.contains("error: \\u{1b}[2Jfirst") && errors.lines().count() == ERROR_LINES);
    }
}
