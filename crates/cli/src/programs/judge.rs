//! `jailbreak judge`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use jailbreak::Problem;
use jailbreak_judge::{Depth, Grade, Submissions, Suite, Verdict};
use jailbreak_words::counted;

use super::{LimitOptions, feedback, shown, tables};
use crate::{Status, note, print};

pub(super) const AFTER_HELP: &str = "\
Submissions run with your rights, and can do all that you can. Code from strangers belongs in a \
container or on a real judge.

Each source file is one submission. One gets a line for each test, and several get one table. \
The exit status is 0 if all are accepted, and 1 if not.

Examples:
  jailbreak judge solution.py
  jailbreak judge class/ --problem algospot --out graded";

const MAX_FILES_NAMED: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Source files, or folders of them, in C, C++, Rust, Go, Java, Kotlin, Python or JavaScript
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The problem that they solve: jailbreak or algospot [default: the problem of --tests, or else jailbreak]
    #[arg(long, value_name = "P")]
    problem: Option<Problem>,
    /// Use your own tests: a folder with each NAME.in beside its NAME.ans or NAME.out
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitOptions,
    /// Print one line of JSON for each submission
    #[arg(long)]
    json: bool,
    /// Write results.csv to this folder, and a page of feedback for each submission
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(options: &Options) -> Result<Status> {
    super::get_ready(options.out.as_deref())?;
    let own_folders: Vec<_> =
        options.out.iter().chain(&options.tests).map(PathBuf::as_path).collect();
    let Submissions { files, others } = Submissions::under(&options.paths, &own_folders)?;
    note_others(&others);
    let suite = match &options.tests {
        Some(folder) => Suite::read(folder, options.problem)?,
        None => super::with_progress(|progress| {
            Suite::standard(options.problem.unwrap_or(Problem::Jailbreak), progress)
        }),
    };
    suite.notes.iter().for_each(|text| note(format_args!("note: {text}")));
    if let Some(out) = &options.out {
        std::fs::create_dir_all(out).with_context(|| format!("cannot make {}", shown(out)))?;
    }

    let (submissions, tests) =
        (counted(files.len(), "submission"), counted(suite.tests.len(), "test"));
    note(format_args!("Judging {submissions} on {tests} of {}", suite.problem));
    let depth = match (&options.out, options.json) {
        (Some(_), _) => Depth::Counterexamples,
        (None, false) => Depth::Clues,
        (None, true) => Depth::Verdicts,
    };
    let settings = options.limits.settings(suite.problem);
    let grades = super::with_progress(|progress| {
        jailbreak_judge::grade(&files, &suite, &settings, depth, progress)
    })?;

    // The files are written even if nobody reads the table, and the table printed even if they cannot be.
    let written = options.out.as_ref().map(|out| feedback::write(out, &grades).map(|()| out));
    show(&grades, options.json)?;
    if let Some(out) = written.transpose()? {
        note(format_args!("Wrote results.csv and the feedback to {}", shown(out)));
    }
    let all_accepted = grades.iter().all(|grade| grade.verdict() == Verdict::Accepted);
    Ok(if all_accepted { Status::Fine } else { Status::Finding })
}

/// A student's file in an unknown language must not vanish in silence.
fn note_others(others: &[PathBuf]) {
    for file in others.iter().take(MAX_FILES_NAMED) {
        note(format_args!("note: {} is left out: it is in no known language", shown(file)));
    }
    if others.len() > MAX_FILES_NAMED {
        note(format_args!("note: and {} more like it", others.len() - MAX_FILES_NAMED));
    }
}

fn show(grades: &[Grade], as_json: bool) -> Result<()> {
    match grades {
        _ if as_json => {
            for grade in grades {
                // JSON has no room for the cause, which may be a missing compiler.
                if let Some(remark) = tables::remark(grade).filter(|_| grade.build.is_err()) {
                    note(format_args!("note: {}: {remark}", shown(&grade.file)));
                }
                print(tables::json(grade)?)?;
            }
        }
        [only] => print(tables::by_test(only))?,
        _ => print(tables::by_submission(grades))?,
    }
    Ok(())
}
