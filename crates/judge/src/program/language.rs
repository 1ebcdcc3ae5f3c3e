//! The languages and their tools, one row of a table each.

use std::path::Path;

use super::java::JavaNames;

/// The name of the copy that is built. Under it, a `heapq.py` does not import itself.
pub(super) const COPY_STEM: &str = "main_copy";

/// How to build and run a source file. In its commands, a name in braces is filled in: see
/// `Build::fill`.
#[derive(Debug)]
pub(crate) struct Language {
    pub(crate) name: &'static str,
    /// The copy that is built gets the first.
    pub(super) extensions: &'static [&'static str],
    /// The judge's one second, with its allowance for slower languages.
    pub(super) seconds: u64,
    /// The first is the compiler or interpreter, `{tool}`.
    pub(super) tools: &'static [Tool],
    /// What reports call each version, and its `{version}`. They are tried until one builds.
    pub(super) versions: &'static [(&'static str, &'static str)],
    /// The same goes for each of these copies.
    pub(super) copies: fn(&[u8]) -> Vec<SourceCopy>,
    /// How a source names the other files of its program.
    pub(super) uses: Uses,
    /// Whether it runs from its first line, and so needs no `main`.
    pub(super) is_script: bool,
    /// The name and the text of each file that is put beside the copy.
    pub(super) extra_files: &'static [(&'static str, &'static str)],
    pub(super) build: &'static str,
    pub(super) run: &'static str,
    /// What its tools need in their environment.
    pub(super) variables: &'static [(&'static str, &'static str)],
    /// A program that does nothing. If that fails too, the fault is not the author's.
    pub(super) empty_program: &'static str,
}

/// How a program of several files hangs together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Uses {
    /// By `#include`. The sources that go with a header are linked.
    Headers,
    /// By a file's or a folder's name, on a line with one of these keywords.
    Modules(&'static [&'static str]),
    /// By the names of classes.
    Classes,
    /// All files of a folder see each other.
    Folder,
}

/// An executable that must be installed.
#[derive(Debug)]
pub(super) struct Tool {
    /// It is the first of these that works.
    pub(super) names: &'static [&'static str],
    /// Arguments that make it print its own path or the folder above its `bin`, and then any other
    /// folders that it needs. That gets past a version manager's wrapper, and past the `python3` of
    /// Windows, which only opens the Store.
    pub(super) ask_path: &'static [&'static str],
    /// What stands before the path on its line.
    pub(super) label: &'static str,
    /// What it needs beside its `bin`, apart from the usual folders.
    pub(super) parts: &'static [&'static str],
    /// How the names of its folders in `/etc` start.
    pub(super) settings: &'static [&'static str],
}

/// The copy of a source that is built.
pub(super) struct SourceCopy {
    /// Its file's name, without the extension.
    pub(super) stem: String,
    /// The class to run, `{main}`, in a language that needs one named.
    pub(super) main: String,
    pub(super) bytes: Vec<u8>,
}

const fn tool(names: &'static [&'static str]) -> Tool {
    Tool { names, ask_path: &[], label: "", parts: &[], settings: &[] }
}

const JAVA_TOOL: Tool = Tool {
    names: &["java"],
    ask_path: &["-XshowSettings:properties", "-version"],
    label: "java.home = ",
    parts: &["conf", "jre", "release"],
    settings: &["java"],
};

const COMPILED: Language = Language {
    name: "",
    extensions: &[],
    seconds: 1,
    tools: &[],
    versions: &[],
    copies: |bytes| vec![plain_copy(as_utf8(bytes))],
    uses: Uses::Folder,
    is_script: false,
    extra_files: &[],
    build: "",
    run: "{binary}",
    variables: &[],
    empty_program: "",
};

const C: Language = Language {
    name: "C",
    extensions: &["c"],
    tools: &[Tool { settings: &["clang"], ..tool(&["gcc", "clang"]) }],
    versions: &[("C", "11"), ("C23", "2x")],
    uses: Uses::Headers,
    build: "{tool} -O2 -std=gnu{version} -w -DONLINE_JUDGE -DBOJ -iquote {headers} -o {binary} \
            {source} {linked} -lm",
    // Where `gcc` is ccache, that would want its cache.
    variables: &[("CCACHE_DISABLE", "1")],
    empty_program: "#include <stdio.h>\nint main(void) { return 0; }\n",
    ..COMPILED
};

/// Warnings are off everywhere, so that they cannot bury the first error.
const LANGUAGES: &[Language] = &[
    C,
    Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        tools: &[Tool { settings: &["clang"], ..tool(&["g++", "clang++"]) }],
        versions: &[("C++17", "17"), ("C++20", "20"), ("C++14", "14")],
        build: "{tool} -O2 -std=gnu++{version} -w -fmax-errors=10 -DONLINE_JUDGE -DBOJ \
                -iquote {headers} -o {binary} {source} {linked}",
        empty_program: "#include <cstdio>\nint main() {}\n",
        ..C
    },
    Language {
        name: "Rust",
        extensions: &["rs"],
        tools: &[Tool { ask_path: &["--print=sysroot"], ..tool(&["rustc"]) }],
        versions: &[("Rust", "2021"), ("Rust 2024", "2024"), ("Rust 2018", "2018")],
        uses: Uses::Modules(&["mod", "path", "include"]),
        build: "{tool} -O --edition={version} -Awarnings --cfg=ONLINE_JUDGE --cfg=BOJ -o {binary} \
                {source}",
        empty_program: "fn main() {}\n",
        ..COMPILED
    },
    Language {
        name: "Go",
        extensions: &["go"],
        seconds: 3,
        tools: &[Tool {
            ask_path: &["env", "GOROOT"],
            parts: &["go.env", "pkg", "src", "VERSION"],
            ..tool(&["go"])
        }],
        versions: &[("Go", "")],
        build: "{tool} build -o {binary} {source} {linked}",
        // Go would start threads and compilers by the number of the machine's cores.
        variables: &[("GOENV", "off"), ("GOTOOLCHAIN", "local"), ("GOMAXPROCS", "4")],
        empty_program: "package main\nfunc main() {}\n",
        ..COMPILED
    },
    Language {
        name: "Java",
        extensions: &["java"],
        seconds: 3,
        tools: &[Tool {
            names: &["javac"],
            ask_path: &["-J-XshowSettings:properties", "-version"],
            ..JAVA_TOOL
        }],
        versions: &[("Java", "")],
        copies: java_copies,
        uses: Uses::Classes,
        build: "{tool} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData -nowarn \
                -encoding UTF-8 -d . {source} {linked}",
        run: "java {java} -cp {folder} {main}",
        empty_program: "class Main { public static void main(String[] words) {} }\n",
        ..COMPILED
    },
    Language {
        name: "Kotlin",
        extensions: &["kt"],
        seconds: 3,
        tools: &[Tool { parts: &["build.txt"], ..tool(&["kotlinc"]) }, JAVA_TOOL],
        versions: &[("Kotlin", "")],
        build: "{tool} -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-Djava.io.tmpdir=. -nowarn {source} \
                {linked} -include-runtime -d solution.jar",
        run: "java {java} -jar {folder}/solution.jar",
        empty_program: "fun main() {}\n",
        ..COMPILED
    },
    Language {
        name: "Python",
        extensions: &["py"],
        seconds: 5,
        tools: &[Tool {
            ask_path: &[
                "-c",
                "import site, sys\n\
                 for path in sys.executable, sys.base_prefix + '/lib', site.getusersitepackages():\n \
                 sys.stdout.buffer.write(path.encode() + b'\\n')",
            ],
            parts: &["pyvenv.cfg"],
            settings: &["python"],
            ..tool(&["python3", "python", "py"])
        }],
        versions: &[("Python", "")],
        copies: python_copies,
        uses: Uses::Modules(&["import"]),
        is_script: true,
        // It hides our own package from a trusted program too, and says why.
        extra_files: &[(
            "jailbreak_grid.py",
            "raise ImportError('a solution may not use jailbreak_grid')\n",
        )],
        build: "{tool} -m py_compile {source}",
        run: "{tool} -B {source}",
        empty_program: "import collections\n",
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
    tools: &[Tool { ask_path: &["-p", "process.execPath"], ..tool(&["node", "nodejs"]) }],
    versions: &[("JavaScript", "")],
    uses: Uses::Modules(&["require", "import", "from"]),
    is_script: true,
    build: "{tool} --check {source}",
    run: "{tool} {node} {source}",
    // Node does not start if it cannot read the system's settings for OpenSSL.
    variables: &[("OPENSSL_CONF", "/dev/null")],
    empty_program: "0;\n",
    ..COMPILED
};

impl Language {
    /// The language that the file's extension names, in any letter case. Only `.C` is not `.c`.
    pub(crate) fn of(file: &Path) -> Option<&'static Self> {
        let extension = file.extension()?.to_str()?;
        let find = |wanted: &str| LANGUAGES.iter().find(|each| each.extensions.contains(&wanted));
        find(extension).or_else(|| find(&extension.to_ascii_lowercase()))
    }

    /// The time limit, unless the user gives one, of a program that reports call `version`.
    pub(crate) fn default_seconds(version: &str) -> Option<u64> {
        let has_it = |language: &&Self| language.versions.iter().any(|&(name, _)| name == version);
        Some(LANGUAGES.iter().find(has_it)?.seconds)
    }

    /// One extension for each row, for a message.
    pub(crate) fn known_extensions() -> String {
        let all: Vec<_> = LANGUAGES.iter().map(|each| format!(".{}", each.extensions[0])).collect();
        all.join(" ")
    }
}

/// Follows a byte order mark, and replaces what is not valid.
pub(super) fn as_utf8(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

fn plain_copy(bytes: impl Into<Vec<u8>>) -> SourceCopy {
    SourceCopy { stem: COPY_STEM.to_owned(), main: String::new(), bytes: bytes.into() }
}

fn java_copies(bytes: &[u8]) -> Vec<SourceCopy> {
    let text = as_utf8(bytes);
    let names = JavaNames::of(&text);
    vec![SourceCopy { stem: names.file_stem, main: names.main_class, bytes: text.into() }]
}

/// A comment on the first two lines may declare an encoding, and then Python is the one to decode
/// the bytes. An editor may have made the comment untrue, so the other copy is UTF-8 and lacks it.
fn python_copies(bytes: &[u8]) -> Vec<SourceCopy> {
    let mut cleaned = String::new();
    let mut is_declared = false;
    for (index, line) in as_utf8(bytes).split_inclusive('\n').enumerate() {
        if index < 2 && line.trim_start().starts_with('#') {
            let declares = line.contains("coding:") || line.contains("coding=");
            is_declared |= declares && !line.to_lowercase().contains("utf");
            cleaned += &line.replace("coding", "");
        } else {
            cleaned += line;
        }
    }
    let as_saved = (is_declared && str::from_utf8(bytes).is_err()).then(|| plain_copy(bytes));
    as_saved.into_iter().chain([plain_copy(cleaned)]).collect()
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
}
