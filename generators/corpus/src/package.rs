//! Lays out a problem package in the legacy ICPC format, which most judges import.
//!
//! The sources are in `problems/`, beside `src/`.

use std::path::Path;

use anyhow::Result;
use jailbreak::Problem;
use jailbreak_output::{Progress, in_parallel};

use crate::archive::{self, Files};
use crate::statement::Statement;
use crate::tests;

/// What a package holds beside its statement and tests.
struct Kit {
    problem: Problem,
    /// Judges know a problem by it, so it never changes.
    uuid: &'static str,
    source: &'static str,
    validator: &'static str,
    /// Each solution's path under `submissions/`, and its text.
    solutions: &'static [(&'static str, &'static str)],
}

macro_rules! files {
    ($folder:literal: $($path:literal),*) => {
        &[$(($path, include_str!(concat!("../problems/", $folder, $path)))),*]
    };
}

const KITS: [Kit; 2] = [
    Kit {
        problem: Problem::Jailbreak,
        uuid: "7f8ba4b7-07ca-4491-9e58-57944d38286e",
        source: "BAPC 2013, problem J (Baekjoon Online Judge 9376)",
        validator: include_str!("../problems/jailbreak/validate.cpp"),
        solutions: files!("jailbreak/":
            "accepted/three_searches.cpp",
            "wrong_answer/first_visit_wins.cpp",
            "wrong_answer/separate_escapes.cpp",
            "time_limit_exceeded/sweeps.cpp"
        ),
    },
    Kit {
        problem: Problem::Algospot,
        uuid: "e424d2b5-71e8-411b-87d2-392b592784ec",
        source: "Baekjoon Online Judge 1261",
        validator: include_str!("../problems/algospot/validate.cpp"),
        solutions: files!("algospot/":
            "accepted/zero_one_bfs.cpp",
            "wrong_answer/first_visit_wins.cpp",
            "wrong_answer/right_and_down.cpp",
            "time_limit_exceeded/depth_first.cpp"
        ),
    },
];

/// What the programs share. A judge builds each program alone, so these are pasted into it.
const HEADERS: &[(&str, &str)] = files!("": "strict.h", "maze.h", "prison.h");

/// Writes the package of `problem` to a folder in `out` and to a zip, both named for the problem.
/// Returns the number of its tests, the sample included.
pub fn write_package(problem: Problem, seed: u64, out: &Path, progress: Progress) -> Result<usize> {
    let kit = KITS.iter().find(|kit| kit.problem == problem).expect("every problem has a kit");
    let (statement, rules) = (Statement::of(problem), problem.rules());
    let mut files = Files::new();
    let mut add = |path: &str, text: String| files.insert(path.to_owned(), text.into_bytes());

    add("problem.yaml", kit.description());
    // Hydro would keep quotes round a value.
    add("domjudge-problem.ini", format!("name={}\ntimelimit=1\n", rules.title));
    // Neither Hydro nor DOMjudge reads TeX. The one looks for Markdown, and the other for text.
    add("problem.md", crate::statement(problem));
    add("problem.txt", crate::statement(problem));
    add("problem_statement/problem.en.tex", statement.tex());
    add("input_validators/validate.cpp", standing_alone(kit.validator));
    for (path, text) in kit.solutions {
        add(&format!("submissions/{path}"), standing_alone(text));
    }

    let secret = tests(problem, seed, progress).into_iter().map(|test| ("secret", test));
    let all: Vec<_> = secret.chain([("sample", statement.sample())]).collect();
    let texts =
        in_parallel(&all, "checking with every solver", progress, |(_, test)| test.checked_texts());
    for ((group, test), texts) in all.iter().zip(texts) {
        let paths = ["in", "ans"].map(|end| format!("data/{group}/{}.{end}", test.name));
        files.extend(paths.into_iter().zip(texts?));
    }
    archive::save(out, rules.name, &files, progress)?;
    Ok(all.len())
}

impl Kit {
    /// The format has no word for the MIT licence. "cc by" asks the same: credit, for any use.
    fn description(&self) -> String {
        let rules = self.problem.rules();
        format!(
            "name: {}\nuuid: {}\nsource: {}\n\
             # The statement, tests and programs are under the MIT licence.\n\
             license: cc by\nrights_owner: The jailbreak contributors\n\
             limits:\n  memory: {}\n",
            rules.title, self.uuid, self.source, rules.memory_mib
        )
    }
}

fn standing_alone(program: &str) -> String {
    let paste = |line: &'_ str| -> String {
        let included = line.strip_prefix("#include \"").and_then(|path| path.rsplit('/').next());
        let header = HEADERS.iter().find(|(name, _)| included == Some(&format!("{name}\"\n")));
        header.map_or(line, |(_, text)| text).to_owned()
    };
    program.split_inclusive('\n').map(paste).collect()
}
