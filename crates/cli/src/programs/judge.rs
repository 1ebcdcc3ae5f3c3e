//! `jailbreak judge`.

use std::path::PathBuf;

use anyhow::Result;
use jailbreak::Problem;
use jailbreak_judge::{JudgeOptions, Layout};

use super::{LimitOptions, Terminal};
use crate::{Status, note, print};

pub(super) const AFTER_HELP: &str = "\
Each source file is one submission. A single submission gets a line for each test, and several get \
one table. The exit status is 0 if all are accepted, 1 if not, and 2 if they could not be judged.

Without --tests, the tests are the public ones that `gen` writes, and as many from a fresh seed. \
The folder of --out remembers its problem, tests and limits, so to judge one student again, pass \
only their file and the same --out.

Compilers and submissions are confined: they cannot read your files, or reach the network or \
another process. That needs Linux 5.13 or later.

Examples:
  jailbreak judge solution.py
  jailbreak judge class/ --by-student --problem algospot --out graded";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Source files, or folders of them, in C, C++, Rust, Go, Java, Kotlin, Python or JavaScript
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The problem that they solve: jailbreak or algospot [default: that of the tests, or jailbreak]
    #[arg(long, value_name = "P")]
    problem: Option<Problem>,
    /// Use your own tests: a folder with each NAME.in beside its NAME.ans or NAME.out
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Use a corpus from `gen` even if some of its tests are missing or changed
    #[arg(long, requires = "tests")]
    partial: bool,
    /// Repeat the fresh tests of the run that printed this seed
    #[arg(long, value_name = "N", conflicts_with = "tests")]
    seed: Option<u64>,
    #[command(flatten)]
    limits: LimitOptions,
    /// Give each student one grade, from their best file. PATH is a download from Moodle, Canvas or
    /// Blackboard, or holds a file or a folder for each student
    #[arg(long)]
    by_student: bool,
    /// Like --by-student, and say what PATH is: moodle, canvas, blackboard or plain
    #[arg(long, value_name = "NAME")]
    layout: Option<Layout>,
    /// Do not confine compilers and submissions: they run with all your rights
    #[arg(long)]
    trust: bool,
    /// Print one line of JSON for each submission, or for each student
    #[arg(long)]
    json: bool,
    /// Write results.csv and a page of feedback for each submission to this folder. With
    /// --by-student, also write students.csv and index.html
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(options: &Options) -> Result<Status> {
    let options = JudgeOptions {
        paths: options.paths.clone(),
        problem: options.problem,
        tests: options.tests.clone(),
        may_be_partial: options.partial,
        seed: options.seed,
        time_limit: options.limits.time_limit,
        memory_mib: options.limits.memory_limit,
        by_student: options.by_student,
        layout: options.layout,
        trusts: options.trust,
        as_json: options.json,
        out: options.out.clone(),
    };
    let result = jailbreak_judge::judge(&options, &Terminal)?;
    print(&result.text)?;
    result.written.iter().for_each(note);
    match result.error {
        Some(error) => Err(error),
        None if result.is_all_accepted => Ok(Status::Fine),
        None => Ok(Status::Finding),
    }
}
