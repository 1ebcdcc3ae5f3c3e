//! `jailbreak judge`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use jailbreak::Problem;
use jailbreak_core::words::{counted, printable, shown};
use jailbreak_judge::{
    Depth, Grade, Gradebook, Mark, Roll, Search, Standing, Suite, Verdict, can_confine, standings,
};

use super::{LimitOptions, feedback, tables, with_progress};
use crate::{Status, note, print};

pub(super) const AFTER_HELP: &str = "\
Compilers and submissions are confined: they can read the system's files, but not yours, and can \
reach no network and no other process. That takes Linux 5.13 or later.

Each source file is one submission. One gets a line for each test, and several get one table. \
The exit status is 0 if all are accepted, 1 if not, and 2 if they could not be judged.

Examples:
  jailbreak judge solution.py
  jailbreak judge class/ --by-student --problem algospot --out graded";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Source files, or folders of them, in C, C++, Rust, Go, Java, Kotlin, Python or JavaScript
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The problem that they solve: jailbreak or algospot [default: that of --tests or of the grades in --out, or else jailbreak]
    #[arg(long, value_name = "P")]
    problem: Option<Problem>,
    /// Use your own tests: a folder with each NAME.in beside its NAME.ans or NAME.out
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitOptions,
    /// Grade each student by their best file: a student is a folder directly under PATH, as from
    /// Moodle or GitHub Classroom, or a prefix of file names, as from Canvas
    #[arg(long)]
    by_student: bool,
    /// Do not confine compilers and submissions: they run with all your rights
    #[arg(long)]
    trust: bool,
    /// Print one line of JSON for each submission, or for each student
    #[arg(long)]
    json: bool,
    /// Keep results.csv in this folder, and a page of feedback for each submission; by student, also
    /// students.csv and index.html
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(options: &Options) -> Result<Status> {
    if !options.trust {
        can_confine().context(
            "submissions cannot be confined here; to run them with all your rights, pass --trust",
        )?;
    }
    let out = options.out.as_deref();
    let book =
        out.map(|out| with_progress(|progress| Gradebook::open(out, progress))).transpose()?;
    let roll = find_submissions(options, book.as_ref())?;
    let suite = match &options.tests {
        Some(folder) => Suite::read(folder, options.problem)?,
        None => {
            let problem = options.problem.or_else(|| book.as_ref()?.problem());
            with_progress(|progress| {
                Suite::standard(problem.unwrap_or(Problem::Jailbreak), progress)
            })
        }
    };
    let mut feedback = book
        .as_ref()
        .map(|book| book.prepare(&roll, suite.problem))
        .transpose()?
        .unwrap_or_default();
    roll.notes.iter().chain(&suite.notes).for_each(|text| note(format_args!("note: {text}")));

    let grades = grade(&roll, &suite, options)?;
    let marks: Vec<Mark> =
        grades.iter().map(|grade| Mark::of(grade, tables::remarks(grade))).collect();
    let standings = standings(&roll.students, &Vec::from_iter(&marks));
    feedback.iter_mut().zip(&grades).for_each(|(each, grade)| feedback::fill_in(each, grade));

    // The files are written even if nobody reads the table, and the table printed even if they cannot be.
    let written = book.map(|book| book.enter(&roll, &suite, &marks, feedback));
    show(&grades, &marks, &standings, options.json)?;
    if let (Some(remark), Some(out)) = (written.transpose()?, out) {
        remark.iter().for_each(|text| note(format_args!("note: {text}")));
        let more = if standings.is_empty() { "" } else { "index.html, students.csv, " };
        note(format_args!("Wrote {more}results.csv and the feedback to {}", shown(out)));
    }
    let all_accepted = match &standings[..] {
        [] => marks.iter().all(|mark| mark.verdict == Verdict::Accepted),
        standings => standings.iter().all(Standing::is_accepted),
    };
    Ok(if all_accepted { Status::Fine } else { Status::Finding })
}

fn find_submissions(options: &Options, book: Option<&Gradebook>) -> Result<Roll> {
    let search = Search {
        by_student: options.by_student || book.is_some_and(Gradebook::has_students),
        classes: &book.map(Gradebook::classes).unwrap_or_default(),
        tests: options.tests.as_deref(),
        out: options.out.as_deref(),
        trusts: options.trust,
    };
    Ok(search.among(&options.paths)?)
}

fn grade(roll: &Roll, suite: &Suite, options: &Options) -> Result<Vec<Grade>> {
    let settings = options.limits.settings(suite.problem, options.trust);
    super::get_ready(&settings)?;
    let (submissions, tests) =
        (counted(roll.submissions.len(), "submission"), counted(suite.tests.len(), "test"));
    note(format_args!("Judging {submissions} on {tests} of {}", suite.problem));
    let depth = match &options.out {
        Some(_) => Depth::Counterexamples,
        // A clue tells a student's solution from a script beside it.
        None if options.json && roll.students.is_empty() => Depth::Verdicts,
        None => Depth::Clues,
    };
    let out = options.out.as_deref();
    Ok(with_progress(|progress| {
        jailbreak_judge::grade(&roll.submissions, suite, out, &settings, depth, progress)
    })?)
}

fn show(grades: &[Grade], marks: &[Mark], standings: &[Standing], as_json: bool) -> Result<()> {
    if as_json {
        // JSON has no room for the cause.
        for mark in marks.iter().filter(|mark| mark.verdict == Verdict::CompileError) {
            note(format_args!("note: {}: {}", printable(&mark.file), mark.remarks.join(" ")));
        }
    }
    match (standings, grades) {
        ([], _) if as_json => marks.iter().try_for_each(|mark| print(tables::json(mark)?))?,
        (_, _) if as_json => {
            standings.iter().try_for_each(|it| print(tables::student_json(it)?))?
        }
        ([], [only]) => print(tables::by_test(only))?,
        ([], _) => print(tables::by_submission(marks))?,
        (_, _) => print(tables::by_student(standings))?,
    }
    Ok(())
}
