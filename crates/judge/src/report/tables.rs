//! What `judge` prints: a line for each test, submission or student, as a table or as JSON.

use jailbreak_core::words::{counted, printable, shown};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::failure;
use crate::class::{Grade, Verdict};
use crate::gradebook::{Mark, Standing};
use crate::{Fault, Finding};

/// A line for each test, then the verdict.
pub(crate) fn by_test(grade: &Grade) -> String {
    let (language, limits) = match &grade.build {
        Ok(build) => build,
        Err(cause) => return format!("{}: {cause}", grade.verdict().name()),
    };
    let rows = grade.trials.iter().map(|trial| {
        let usage = trial.usage;
        let [time, memory] =
            figures(usage.cpu.as_secs_f64(), (usage.peak_bytes > 0).then(|| usage.peak_mib()));
        [Verdict::of(trial).name().to_owned(), time, memory, printable(&trial.input.name)]
    });
    let table = table(["verdict", "time", "memory", "test"], [false, true, true, false], rows);
    let remark: String =
        grade.finding.iter().flat_map(causes).map(|line| format!("\n{line}")).collect();
    let file = shown(&grade.submission.file);
    let verdict = grade.verdict().name();
    format!("{file}: {language}, {limits}\n\n{table}\n\n{verdict}: {}{remark}", summary(grade))
}

/// A line for each submission, then what is worth knowing about some of them.
pub(crate) fn by_submission(marks: &[Mark]) -> String {
    let rows = marks.iter().map(|mark| {
        let has_run = mark.verdict != Verdict::CompileError;
        let [time, memory] =
            if has_run { figures(mark.cpu_seconds, mark.peak_mib) } else { Default::default() };
        [
            printable(&mark.file),
            mark.language.clone(),
            mark.verdict.name().to_owned(),
            format!("{}/{}", mark.passed, mark.tests),
            skipped_cell(mark),
            time,
            memory,
            printable(&mark.first_failing_test),
            mark.mistake.clone(),
        ]
    });
    let header = [
        "file",
        "language",
        "verdict",
        "passed",
        "skipped",
        "time",
        "memory",
        "first failing test",
        "mistake",
    ];
    let table = table(header, [false, false, false, true, true, true, true, false, false], rows);
    let remarks: String = marks.iter().map(|mark| remarks_on(&mark.file, &mark.remarks)).collect();
    let accepted = marks.iter().filter(|mark| mark.verdict == Verdict::Accepted).count();
    format!("{table}\n\n{remarks}{accepted} of {} accepted", marks.len())
}

/// The same for the best submission of each student.
pub(crate) fn by_student(standings: &[Standing]) -> String {
    let rows = standings.iter().map(|standing| {
        let of_best = |cell: fn(&Mark) -> String| standing.best().map(cell).unwrap_or_default();
        [
            printable(&standing.student.name),
            standing.verdict().to_owned(),
            of_best(|mark| format!("{}/{}", mark.passed, mark.tests)),
            of_best(skipped_cell),
            of_best(|mark| mark.mistake.clone()),
            of_best(|mark| printable(&mark.file)),
        ]
    });
    let header = ["student", "verdict", "passed", "skipped", "mistake", "file"];
    let table = table(header, [false, false, true, true, false, false], rows);
    let remarks = standings.iter().map(|standing| match standing.best() {
        Some(best) => remarks_on(&standing.student.name, &best.remarks),
        None => remarks_on(&standing.student.name, &[standing.reason().to_owned()]),
    });
    let accepted = standings.iter().filter(|standing| standing.is_accepted()).count();
    let all = counted(standings.len(), "student");
    format!("{table}\n\n{}{accepted} of {all} accepted", remarks.collect::<String>())
}

fn skipped_cell(mark: &Mark) -> String {
    mark.skipped.filter(|&count| count > 0).map(|count| count.to_string()).unwrap_or_default()
}

fn remarks_on(name: &str, remarks: &[String]) -> String {
    remarks.iter().map(|line| format!("{}: {line}\n", printable(name))).collect()
}

#[derive(Default, Serialize)]
struct Line<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    student: Option<&'a str>,
    file: Option<&'a str>,
    verdict: &'a str,
    passed: usize,
    tests: usize,
    cpu_seconds: f64,
    peak_mib: Option<f64>,
    skipped: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

pub(crate) fn json(mark: &Mark) -> serde_json::Result<String> {
    spelled(&Line {
        student: mark.student.as_deref(),
        file: Some(&mark.file),
        verdict: mark.verdict.name(),
        passed: mark.passed,
        tests: mark.tests,
        cpu_seconds: mark.cpu_seconds,
        peak_mib: mark.peak_mib,
        skipped: mark.skipped.unwrap_or_default(),
        reason: None,
    })
}

pub(crate) fn student_json(standing: &Standing) -> serde_json::Result<String> {
    let student = Some(&*standing.student.name);
    let reason = Some(standing.reason());
    match standing.best() {
        Some(best) => json(best),
        None => spelled(&Line { student, verdict: standing.verdict(), reason, ..Line::default() }),
    }
}

fn spelled(line: &Line) -> serde_json::Result<String> {
    let line = serde_json::to_string(line)?;
    // JSON lets the upper control characters through, and some terminals obey them.
    let escape = |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.into() };
    Ok(line.chars().map(escape).collect())
}

/// Such as "passed 50 of 54 tests; the first to fail was test 07".
pub(crate) fn summary(grade: &Grade) -> String {
    let mut text = format!("passed {} of {}", grade.passed(), counted(grade.tests, "test"));
    if let Some(trial) = grade.first_failure() {
        text += &format!("; the first to fail was test {}", printable(&trial.input.number));
    }
    text + "." + &skipped(grade).map(|line| format!("\n{line}")).unwrap_or_default()
}

fn skipped(grade: &Grade) -> Option<String> {
    (grade.skipped() > 0).then(|| {
        format!(
            "It timed out again and again, so it was not run on the {} left. Of the {} that it \
             was run on, it failed {}.",
            counted(grade.skipped(), "larger test"),
            grade.trials.len(),
            grade.trials.len() - grade.passed()
        )
    })
}

/// What is worth knowing beside the verdict, a line for each thing.
pub(crate) fn remarks(grade: &Grade) -> Vec<String> {
    if let Err(cause) = &grade.build {
        let (start, rest) = cause.split_once('\n').unwrap_or((cause, ""));
        let error = rest.lines().find(|line| line.to_lowercase().contains("error"));
        return vec![format!("{start} {}", error.unwrap_or_default()).trim_end().to_owned()];
    }
    grade.finding.iter().flat_map(causes).chain(skipped(grade)).collect()
}

/// The cause of a failure, where that says more than the verdict.
fn causes(finding: &Finding) -> Vec<String> {
    let says_more = matches!(
        finding.trial.fault,
        Some(Fault::MissingAnswers | Fault::StrayOutput | Fault::Flood | Fault::Crash(_))
    );
    let heading = says_more.then(|| failure::heading(&finding.trial));
    let mut lines = Vec::from_iter(heading.into_iter().chain(finding.clue.map(failure::sentence)));
    if let Some(other) = &finding.behind_the_text {
        let how =
            (other.trial.fault != Some(Fault::WrongAnswer)).then(|| failure::heading(&other.trial));
        lines.push(
            failure::also_fails(other).to_owned()
                + &how.map_or(String::new(), |it| format!(" {it}.")),
        );
        lines.extend(other.clue.map(failure::sentence));
    }
    lines
}

fn figures(seconds: f64, mib: Option<f64>) -> [String; 2] {
    [
        format!("{seconds:.2} s"),
        mib.map_or("not measured".to_owned(), |mib| format!("{mib:.1} MiB")),
    ]
}

/// A column that is empty in every row is left out.
fn table<const N: usize>(
    header: [&str; N],
    is_number: [bool; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rows: Vec<_> = [header.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let is_used = |&column: &usize| rows[1..].iter().any(|row| !row[column].is_empty());
    let columns: Vec<usize> = (0..N).filter(is_used).collect();
    let line = |row: &[String; N]| {
        let cells = columns.iter().map(|&column| {
            let cell = &row[column];
            let gap = " ".repeat(widths[column] - row[column].width());
            if is_number[column] { gap + cell } else { format!("{cell}{gap}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
