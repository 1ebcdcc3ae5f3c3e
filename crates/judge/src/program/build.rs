//! Builds a copy of a source in a folder of its own.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jailbreak_core::words::printable;

use super::language::COPY_STEM;
use super::runtime::{JAVA, NODE, node_stack_option};
use super::scratch::Scratch;
use super::source::Source;
use super::toolchain::Toolchain;
use crate::Error;
use crate::run::{self, End, Keep, Request, Run, Stdin, Timeouts};

const TIMEOUTS: Timeouts =
    Timeouts { cpu: Duration::from_secs(60), waiting: Duration::from_secs(60) };
const MEMORY_BYTES: u64 = 2 << 30;
/// A large array with one value given is in the executable whole, and in two files before that.
const FILE_BYTES: u64 = 1 << 30;
const ERROR_LINES: usize = 30;
const ERROR_COLUMNS: usize = 240;

/// A source that has been built. Dropping it removes its files.
#[derive(Debug)]
pub(super) struct Build {
    pub(super) scratch: Scratch,
    /// Such as `C++17`.
    pub(super) language: &'static str,
    /// The command that runs it.
    pub(super) argv: Vec<OsString>,
    /// The copy of the source.
    copy: PathBuf,
    /// The name of the source's file, for messages.
    source_name: String,
    /// Where the compiler looks for the author's headers.
    headers: PathBuf,
    /// The other sources that the compiler is given.
    linked: Vec<PathBuf>,
}

impl Build {
    /// Fails with [`Error::Rejected`] if the compiler does.
    pub(super) fn new(source: &Source, tools: &Toolchain, memory_mib: u64) -> Result<Self, Error> {
        let language = source.language;
        let scratch = Scratch::new()?;
        let beside = scratch.path().join(source.name.with_file_name(""));
        let mut build = Self {
            language: "",
            argv: Vec::new(),
            copy: PathBuf::new(),
            source_name: printable(source.name.file_name().unwrap_or_default().display()),
            headers: source.header_folder.clone().unwrap_or(beside),
            linked: source.provide_parts(&scratch)?,
            scratch,
        };
        let copies = (language.copies)(&source.bytes);
        let mut first_failure = None;
        let attempts =
            copies.iter().flat_map(|copy| language.versions.iter().map(move |v| (copy, v)));
        for (copy, &(name, version)) in attempts {
            let file_name = format!("{}.{}", copy.stem, language.extensions[0]);
            build.copy = build.scratch.write(source.name.with_file_name(file_name), &copy.bytes)?;
            let argv = |command| build.fill(command, tools, &copy.main, version, memory_mib);
            let attempt = build.compile(argv(language.build), tools)?;
            match attempt.end {
                End::Fine => {
                    let argv = argv(language.run);
                    build.make_executable()?;
                    return Ok(Self { language: name, argv, ..build });
                }
                End::Unstarted(cause) => return Err(Error::Setup(cause)),
                _ => build.scratch.ensure_disk_was_not_full(&attempt, FILE_BYTES)?,
            }
            // A build that ran out of time or memory would do so again.
            let may_retry = matches!(attempt.end, End::Crashed(_));
            first_failure.get_or_insert(attempt);
            if !may_retry {
                break;
            }
        }
        let failure = first_failure.expect("a language has a version");
        Err(Error::Rejected(format!("the {} build failed{}", language.name, build.cause(&failure))))
    }

    fn compile(&self, argv: Vec<OsString>, tools: &Toolchain) -> Result<Run, Error> {
        let folder = self.scratch.path();
        run::run(&Request {
            argv,
            folder: Some(folder.into()),
            variables: tools.variables(folder),
            inherits_variables: Toolchain::INHERITS_VARIABLES,
            confinement: tools.confinement(&[], folder, FILE_BYTES),
            stdin: Stdin::Nothing,
            timeouts: TIMEOUTS,
            memory_bytes: MEMORY_BYTES,
            stack_bytes: None,
            stdout_bytes: 1 << 20,
            stderr_keep: Keep::Start,
        })
    }

    fn binary(&self) -> PathBuf {
        self.scratch.path().join(COPY_STEM).with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// A confined linker cannot change a file's mode.
    fn make_executable(&self) -> std::io::Result<()> {
        match fs::metadata(self.binary()) {
            #[cfg(unix)]
            Ok(_) => {
                let mode = std::os::unix::fs::PermissionsExt::from_mode(0o700);
                fs::set_permissions(self.binary(), mode)
            }
            _ => Ok(()),
        }
    }

    /// Fills in a command of the table. A path stays one word, whatever it holds.
    fn fill(
        &self,
        command: &str,
        tools: &Toolchain,
        main_class: &str,
        version: &str,
        memory_mib: u64,
    ) -> Vec<OsString> {
        let node = format!("{} {}", (NODE.heap_options)(memory_mib), node_stack_option(memory_mib));
        let java = (JAVA.heap_options)(memory_mib)
            + " -XX:+UseSerialGC -XX:-UsePerfData -Djava.io.tmpdir=. -DONLINE_JUDGE=1 -DBOJ=1";
        let binary = self.binary();
        let value = |name: &str| -> &OsStr {
            match name {
                "tool" => tools.tool.as_ref(),
                "folder" => self.scratch.path().as_ref(),
                "headers" => self.headers.as_ref(),
                "binary" => binary.as_ref(),
                "source" => self.copy.as_ref(),
                "main" => main_class.as_ref(),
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
        let mut argv = Vec::new();
        for word in command.split_whitespace() {
            match word {
                "{linked}" => argv.extend(self.linked.iter().map(OsString::from)),
                _ => argv.push(fill(word)),
            }
        }
        argv[0] = tools.on_path(&argv[0]);
        argv
    }

    /// Makes messages speak of the source, and not of its copy.
    pub(super) fn as_the_author_knows_it(&self, messages: &str) -> String {
        let start = |folder: &Path| folder.join("").display().to_string();
        let copy = self.copy.file_name().unwrap_or_default().to_string_lossy();
        let messages = messages.replace(&start(&self.headers), "");
        messages.replace(&start(self.scratch.path()), "").replace(&*copy, &self.source_name)
    }

    /// The rest of the sentence "the build failed".
    fn cause(&self, failure: &Run) -> String {
        let output = format!("{}\n{}", failure.stderr.trim_end(), failure.stdout);
        let errors = first_errors(&self.as_the_author_knows_it(&output));
        match (&failure.end, missing_header(&output)) {
            (End::OverTime | End::Hung, _) => format!(": it did not end in {:?}", TIMEOUTS.cpu),
            (End::OverMemory, _) => format!(": it took over {} GiB", MEMORY_BYTES >> 30),
            (End::Crashed(status), _) if errors.is_empty() => format!(" ({status})"),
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
