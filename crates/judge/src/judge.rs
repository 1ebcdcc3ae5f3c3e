//! `jailbreak judge`: finds the submissions and the tests, grades, and keeps the grades.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use jailbreak::Problem;
use jailbreak_core::words::{counted, printable, shown};

use crate::class::{Depth, Grade, Grading, Layout, Roster, Search, Student, Suite};
use crate::class::{TestSource, Verdict};
use crate::gradebook::{Gradebook, Mark, PageName, Standing, standings};
use crate::report::{self, tables};
use crate::run::{self, can_confine};
use crate::{Messages, Settings};

/// What the user asked of `judge`. What is not given comes from the grades in `out`, if any.
#[derive(Debug)]
pub struct JudgeOptions {
    /// Source files, or folders of them.
    pub paths: Vec<PathBuf>,
    /// The problem that they solve.
    pub problem: Option<Problem>,
    /// A folder of the user's own tests.
    pub tests: Option<PathBuf>,
    /// Whether that folder may lack tests that its manifest lists.
    pub may_be_partial: bool,
    /// The seed of the fresh tests, which there are without such a folder.
    pub seed: Option<u64>,
    /// In place of each language's own.
    pub time_limit: Option<Duration>,
    /// In place of the problem's own.
    pub memory_mib: Option<u64>,
    /// Whether each student gets one grade.
    pub by_student: bool,
    /// How file names tell the student. It implies `by_student`.
    pub layout: Option<Layout>,
    /// Whether compilers and programs get the user's rights.
    pub trusts: bool,
    /// Whether the result is wanted as JSON.
    pub as_json: bool,
    /// The folder that keeps the grades.
    pub out: Option<PathBuf>,
}

/// The verdicts of one run.
#[derive(Debug)]
pub struct JudgeResult {
    /// A table, or lines of JSON.
    pub text: String,
    /// Whether every submission, or every student, is accepted.
    pub is_all_accepted: bool,
    /// A line on the files that were written, to follow the text.
    pub written: Option<String>,
    /// What went wrong after the verdicts were known. They hold all the same.
    pub error: Option<anyhow::Error>,
}

/// Grades the submissions. If that fails for a reason that is not their authors', nobody gets a grade.
pub fn judge(options: &JudgeOptions, messages: &impl Messages) -> Result<JudgeResult> {
    if !options.trusts {
        can_confine().context(
            "submissions cannot be confined here; to run them with all your rights, pass --trust",
        )?;
    }
    let out = options.out.as_deref();
    let book = out.map(|out| messages.with_progress(|progress| Gradebook::open(out, progress)));
    let mut book = book.transpose()?;
    let source = test_source(options, book.as_ref())?;
    let roster = find_submissions(options, source.as_ref(), book.as_ref())?;
    let suite = choose_suite(options, source, &roster, book.as_ref(), messages)?;
    let (time_limit, memory_mib) = book.as_ref().map(Gradebook::limits).unwrap_or_default();
    let settings = Settings {
        problem: suite.problem,
        time_limit: options.time_limit.or(time_limit),
        memory_mib: options.memory_mib.or(memory_mib),
        trusts: options.trusts,
    };
    let mut pages = Vec::new();
    if let Some(book) = &book {
        book.ensure_same_conditions(&roster, &suite, &settings)?;
        pages = book.name_pages(&roster)?;
    }

    roster.layouts.iter().for_each(|line| messages.say(line));
    roster.notes.iter().chain(&suite.notes).for_each(|text| messages.note(text));
    run::get_ready(settings.memory_mib(), messages)?;
    let submissions = counted(roster.submissions.len(), "submission");
    messages.say(&format!("Judging {submissions} on {}", suite.description()));
    let mut grading = messages.with_progress(|progress| {
        Grading::run(&roster.submissions, &suite, out, &settings, progress)
    })?;

    let mut save = |grading: &Grading| {
        let Some(book) = &mut book else { return Ok(()) };
        let entry = |(index, page): (usize, &PageName)| {
            let grade = &grading.grades[index];
            (Mark::of(grade), report::feedback(grade, page, grading.is_investigated(index)))
        };
        let entries = pages.iter().enumerate().map(entry).collect();
        book.enter(&roster, &suite, &settings, &pages, entries)
    };
    // Looking into failures can take minutes, and must not put the verdicts at risk.
    let mut saved = save(&grading);
    let mut investigated = Ok(());
    if let Some(depth) = depth(options, &roster)
        && saved.is_ok()
        && grading.has_failures()
    {
        investigated = messages.with_progress(|it| grading.investigate(suite.problem, depth, it));
        saved = save(&grading);
    }

    let mut result = summarise(&grading.grades, &roster.students, options.as_json, messages)?;
    result.written = out.filter(|_| saved.is_ok()).map(|out| {
        let more = if roster.students.is_empty() { "" } else { "index.html, students.csv, " };
        format!("Wrote {more}results.csv and the feedback to {}", shown(out))
    });
    result.error = saved.err().or(investigated.err().map(Into::into));
    Ok(result)
}

/// The tests that were asked for, or else those that the grades were made with.
fn test_source(options: &JudgeOptions, book: Option<&Gradebook>) -> Result<Option<TestSource>> {
    if let Some(path) = options.tests.clone() {
        let was_partial = matches!(
            book.and_then(Gradebook::test_source),
            Some(TestSource::Folder { path: earlier, may_be_partial: true })
                if path.canonicalize().is_ok_and(|real| real == earlier)
        );
        let may_be_partial = options.may_be_partial || was_partial;
        return Ok(Some(TestSource::Folder { path, may_be_partial }));
    }
    if options.seed.is_some() {
        return Ok(Some(TestSource::Generated { seed: options.seed }));
    }
    let remembered = book.and_then(Gradebook::test_source);
    if let Some(folder) = remembered.as_ref().and_then(TestSource::folder)
        && !folder.is_dir()
    {
        bail!(
            "the tests of these grades were in {}; pass --tests with their new place",
            shown(folder)
        );
    }
    Ok(remembered)
}

fn find_submissions(
    options: &JudgeOptions,
    source: Option<&TestSource>,
    book: Option<&Gradebook>,
) -> Result<Roster> {
    let known = book.map(Gradebook::known_class).unwrap_or_default();
    let search = Search {
        by_student: options.by_student || options.layout.is_some() || !known.students.is_empty(),
        layout: options.layout,
        known: &known,
        tests: source.and_then(TestSource::folder),
        out: options.out.as_deref(),
        trusts: options.trusts,
    };
    Ok(search.among(&options.paths)?)
}

fn choose_suite(
    options: &JudgeOptions,
    source: Option<TestSource>,
    roster: &Roster,
    book: Option<&Gradebook>,
    messages: &impl Messages,
) -> Result<Suite> {
    let preferred = book.and_then(Gradebook::problem).unwrap_or(Problem::Jailbreak);
    let make = |source| {
        messages.with_progress(|progress| Suite::new(source, options.problem, preferred, progress))
    };
    let public_only = TestSource::Generated { seed: None };
    let keeps_grades = book.is_some_and(|book| book.keeps_grades(roster));
    let source = match (source, book.filter(|book| book.has_grades())) {
        // Release 0.1.2 kept only a fingerprint of the tests.
        (None, Some(book)) => {
            let public = messages.with_progress(|it| Suite::generated(preferred, None, it));
            book.ensure_judged_on(&public)?;
            public_only.clone()
        }
        (None, None) => TestSource::fresh()?,
        (Some(source), _) => source,
    };
    let can_add_fresh = source == public_only && !keeps_grades;
    Ok(make(if can_add_fresh { TestSource::fresh()? } else { source })?)
}

/// How much to find out about failures, if anything would show it.
fn depth(options: &JudgeOptions, roster: &Roster) -> Option<Depth> {
    match &options.out {
        Some(_) => Some(Depth::Counterexamples),
        // A clue tells a student's solution from a script beside it.
        None if options.as_json && roster.students.is_empty() => None,
        None => Some(Depth::Clues),
    }
}

fn summarise(
    grades: &[Grade],
    students: &[Student],
    as_json: bool,
    messages: &impl Messages,
) -> Result<JudgeResult> {
    let marks: Vec<Mark> = grades.iter().map(Mark::of).collect();
    let standings = standings(students, &Vec::from_iter(&marks));
    let text = if as_json {
        // JSON has no room for the cause.
        for mark in marks.iter().filter(|mark| mark.verdict == Verdict::CompileError) {
            messages.note(&format!("{}: {}", printable(&mark.file), mark.remarks.join(" ")));
        }
        let lines: serde_json::Result<Vec<String>> = match students {
            [] => marks.iter().map(tables::json).collect(),
            _ => standings.iter().map(tables::student_json).collect(),
        };
        lines?.join("\n")
    } else {
        match (students, grades) {
            ([], [only]) => tables::by_test(only),
            ([], _) => tables::by_submission(&marks),
            _ => tables::by_student(&standings),
        }
    };
    let is_all_accepted = match students {
        [] => marks.iter().all(|mark| mark.verdict == Verdict::Accepted),
        _ => standings.iter().all(Standing::is_accepted),
    };
    Ok(JudgeResult { text, is_all_accepted, written: None, error: None })
}
