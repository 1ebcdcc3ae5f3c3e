//! The languages, one row of a table each.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::java::JavaNames;

/// How to build and run a source file. In its commands, a name in braces is filled in: see
/// `Build::words`.
pub(crate) struct Language {
    pub(super) name: &'static str,
    /// The copy that is built gets the first.
    pub(super) extensions: &'static [&'static str],
    /// The judge's one second, with its allowance for slower languages.
    pub(super) seconds: u64,
    /// The compiler or interpreter, `{tool}`, is the first of these that is installed.
    pub(super) tools: &'static [&'static str],
    /// Arguments that make a real tool print its own path. See `find_tool`.
    pub(super) ask_path: &'static [&'static str],
    /// Each is tried as `{version}`, until one builds the source.
    pub(super) versions: &'static [&'static str],
    pub(super) copy: fn(String) -> SourceCopy,
    pub(super) build: &'static str,
    pub(super) run: &'static str,
}

/// The copy of a source that is built.
pub(super) struct SourceCopy {
    /// Its file's name, without the extension.
    pub(super) stem: String,
    /// The class to run, `{main}`, in a language that needs one named.
    pub(super) main: String,
    pub(super) text: String,
}

const COMPILED: Language = Language {
    name: "",
    extensions: &[],
    seconds: 1,
    tools: &[],
    ask_path: &[],
    versions: &[""],
    copy: plain_copy,
    build: "",
    run: "{binary}",
};

/// Warnings are off everywhere, so that they cannot bury the first error.
const LANGUAGES: &[Language] = &[
    Language {
        name: "C",
        extensions: &["c"],
        tools: &["gcc", "clang"],
        build: "{tool} -O2 -std=gnu11 -w -DONLINE_JUDGE -DBOJ -iquote {home} -o {binary} {source} -lm",
        ..COMPILED
    },
    Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        tools: &["g++", "clang++"],
        versions: &["17", "20", "14"],
        build: "{tool} -O2 -std=gnu++{version} -w -fmax-errors=10 -DONLINE_JUDGE -DBOJ \
                -iquote {home} -o {binary} {source}",
        ..COMPILED
    },
    Language {
        name: "Rust",
        extensions: &["rs"],
        tools: &["rustc"],
        build: "{tool} -O --edition=2021 -Awarnings --cfg=ONLINE_JUDGE --cfg=BOJ -o {binary} {source}",
        ..COMPILED
    },
    Language {
        name: "Go",
        extensions: &["go"],
        seconds: 3,
        tools: &["go"],
        build: "{tool} build -o {binary} {source}",
        ..COMPILED
    },
    Language {
        name: "Java",
        extensions: &["java"],
        seconds: 3,
        tools: &["javac"],
        copy: java_copy,
        build: "{tool} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -nowarn -encoding UTF-8 -d . {source}",
        run: "java {java} -cp {folder} {main}",
        ..COMPILED
    },
    Language {
        name: "Kotlin",
        extensions: &["kt"],
        seconds: 3,
        tools: &["kotlinc"],
        build: "{tool} -nowarn {source} -include-runtime -d solution.jar",
        run: "java {java} -jar {folder}/solution.jar",
        ..COMPILED
    },
    Language {
        name: "Python",
        extensions: &["py"],
        seconds: 5,
        tools: &["python3", "python", "py"],
        ask_path: &["-c", "import sys; print(sys.executable)"],
        copy: python_copy,
        build: "{tool} -m py_compile {source}",
        run: "{tool} -B {folder}/{source}",
        ..COMPILED
    },
    JAVASCRIPT,
    // Node tells a module by its extension, so the copy must keep it.
    Language { extensions: &["mjs"], ..JAVASCRIPT },
];

const JAVASCRIPT: Language = Language {
    name: "JavaScript",
    extensions: &["js", "cjs"],
    seconds: 5,
    tools: &["node", "nodejs"],
    build: "{tool} --check {source}",
    run: "{tool} {node} {folder}/{source}",
    ..COMPILED
};

impl Language {
    /// The language that the file's extension names, in any letter case. Only `.C` is not `.c`.
    pub(crate) fn of(file: &Path) -> Option<&'static Self> {
        let extension = file.extension()?.to_str()?;
        let find = |wanted: &str| LANGUAGES.iter().find(|each| each.extensions.contains(&wanted));
        find(extension).or_else(|| find(&extension.to_ascii_lowercase()))
    }

    /// One extension for each row, for a message.
    pub(crate) fn known_extensions() -> String {
        let all: Vec<_> = LANGUAGES.iter().map(|each| format!(".{}", each.extensions[0])).collect();
        all.join(" ")
    }
}

/// Under a neutral name, a `heapq.py` does not import itself.
fn plain_copy(text: String) -> SourceCopy {
    SourceCopy { stem: "solution".to_owned(), main: String::new(), text }
}

fn java_copy(text: String) -> SourceCopy {
    let names = JavaNames::of(&text);
    SourceCopy { stem: names.file_stem, main: names.main_class, text }
}

/// A comment on the first two lines may declare an encoding, which the copy no longer has.
fn python_copy(text: String) -> SourceCopy {
    let lines = text.split_inclusive('\n').enumerate().map(|(index, line)| {
        let is_declaration = index < 2 && line.trim_start().starts_with('#');
        if is_declaration { line.replace("coding", "") } else { line.to_owned() }
    });
    plain_copy(lines.collect())
}

/// A virtual machine. It needs memory of its own, and would size its heap by the whole computer's.
pub(super) struct Runtime {
    /// How its executable's name starts.
    name: &'static str,
    /// What it may use on top of the memory limit.
    pub(super) overhead_mib: u64,
    /// The environment variable that takes its options.
    pub(super) variable: &'static str,
    /// The options that fit its heap to a memory limit in MiB.
    pub(super) heap_options: fn(u64) -> String,
}

pub(super) const JAVA: Runtime = Runtime {
    name: "java",
    overhead_mib: 128,
    variable: "JAVA_TOOL_OPTIONS",
    // New objects get 32 MiB on top, so that lasting ones can fill the whole limit.
    heap_options: |mib| format!("-Xmx{}m -Xmn32m -Xss{}m", mib + 32, mib.min(1024)),
};

pub(super) const NODE: Runtime = Runtime {
    name: "node",
    overhead_mib: 80,
    variable: "NODE_OPTIONS",
    heap_options: |mib| format!("--max-old-space-size={} --max-semi-space-size=8", mib + 8),
};

const PYPY: Runtime = Runtime {
    name: "pypy",
    overhead_mib: 128,
    variable: "PYPY_GC_NURSERY",
    heap_options: |_| "4MB".to_owned(),
};

impl Runtime {
    /// The one that a command starts, directly or through a wrapper such as `env` or `sh -c`.
    pub(super) fn of(words: &[OsString]) -> Option<Self> {
        let pieces = words.iter().filter_map(|word| word.to_str()).flat_map(str::split_whitespace);
        let mut names =
            pieces.filter_map(|piece| Path::new(piece).file_name().and_then(OsStr::to_str));
        names.find_map(|name| [JAVA, NODE, PYPY].into_iter().find(|each| each.is_called(name)))
    }

    /// `pypy3.10`, `nodejs` and `java.exe` count, but `node_solution` does not.
    fn is_called(&self, name: &str) -> bool {
        let rest = name.trim_end_matches(".exe").strip_prefix(self.name);
        rest.is_some_and(|rest| {
            rest == "js" || rest.chars().all(|c| c.is_ascii_digit() || c == '.')
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extensions_name_languages_in_any_letter_case() {
        let name = |file: &str| Language::of(Path::new(file)).map(|language| language.name);
        let files = ["OK.CPP", "a.C", "a.c", "A.Py", "a.JS", "a.go", "a.txt", "cpp"];
        let names = ["C++", "C++", "C", "Python", "JavaScript", "Go", "", ""];
        assert_eq!(files.map(|file| name(file).unwrap_or_default()), names);
    }

    #[test]
    fn only_a_command_that_names_a_runtime_gets_its_overhead() {
        let name = |words: &[&str]| {
            Runtime::of(&words.iter().map(OsString::from).collect::<Vec<_>>()).map(|each| each.name)
        };
        assert_eq!(name(&["/usr/bin/pypy3.9", "a.py"]), Some("pypy"));
        assert_eq!(name(&["sh", "-c", "cd out && java Main"]), Some("java"));
        assert_eq!(name(&["./node_solution", "Main.java"]), None);
    }
}
