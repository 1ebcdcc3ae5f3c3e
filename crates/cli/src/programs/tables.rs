//! What `judge` prints: a line for each test, a line for each submission, or JSON.

use jailbreak_judge::{Fault, Grade, Usage, Verdict};
use jailbreak_words::{counted, printable};
use unicode_width::UnicodeWidthStr;

use super::{report, shown};

/// A line for each test, then the verdict.
pub(super) fn by_test(grade: &Grade) -> String {
    let (language, limits) = match &grade.build {
        Ok(build) => build,
        Err(cause) => return format!("{}: {cause}", grade.verdict().name()),
    };
    let rows = grade.trials.iter().map(|trial| {
        let [time, memory] = figures(trial.usage);
        [Verdict::of(trial).name().to_owned(), time, memory, printable(&trial.input.name)]
    });
    let table = table(["verdict", "time", "memory", "test"], [false, true, true, false], rows);
    let remark = remark(grade).map(|remark| format!("\n{remark}")).unwrap_or_default();
    let (file, verdict) = (shown(&grade.file), grade.verdict().name());
    format!("{file}: {language}, {limits}\n\n{table}\n\n{verdict}: {}{remark}", summary(grade))
}

/// A line for each submission, then what is worth knowing about some of them.
pub(super) fn by_submission(grades: &[Grade]) -> String {
    let rows = grades.iter().map(|grade| {
        let [time, memory] =
            if grade.build.is_ok() { figures(grade.most()) } else { Default::default() };
        [
            shown(&grade.file),
            grade.build.as_ref().map(|(language, _)| language.clone()).unwrap_or_default(),
            grade.verdict().name().to_owned(),
            format!("{}/{}", grade.passed(), grade.tests),
            time,
            memory,
            printable(grade.first_failure().map_or("", |trial| &trial.input.name)),
        ]
    });
    let header = ["file", "language", "verdict", "passed", "time", "memory", "first failing test"];
    let table = table(header, [false, false, false, true, true, true, false], rows);
    let remarks = grades.iter().flat_map(|grade| {
        let lines = [remark(grade), skipped(grade)].into_iter().flatten();
        lines.map(|line| format!("{}: {line}\n", shown(&grade.file)))
    });
    let accepted = grades.iter().filter(|grade| grade.verdict() == Verdict::Accepted).count();
    format!("{table}\n\n{}{accepted} of {} accepted", remarks.collect::<String>(), grades.len())
}

#[derive(serde::Serialize)]
struct Line<'a> {
    file: &'a str,
    verdict: &'a str,
    passed: usize,
    tests: usize,
    cpu_seconds: f64,
    /// `None` if it ran, but the platform did not tell.
    peak_mib: Option<f64>,
}

pub(super) fn json(grade: &Grade) -> serde_json::Result<String> {
    let most = grade.most();
    let line = serde_json::to_string(&Line {
        file: &grade.file.to_string_lossy(),
        verdict: grade.verdict().name(),
        passed: grade.passed(),
        tests: grade.tests,
        cpu_seconds: (most.cpu.as_secs_f64() * 1000.0).round() / 1000.0,
        peak_mib: (most.peak_bytes > 0 || grade.trials.is_empty())
            .then(|| (most.peak_mib() * 10.0).round() / 10.0),
    })?;
    // JSON lets the upper control characters through, and some terminals obey them.
    let escape = |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.into() };
    Ok(line.chars().map(escape).collect())
}

/// Such as "passed 50 of 54 tests; the first to fail was 07-thinnest".
pub(super) fn summary(grade: &Grade) -> String {
    let mut text = format!("passed {} of {}", grade.passed(), counted(grade.tests, "test"));
    if let Some(trial) = grade.first_failure() {
        text += &format!("; the first to fail was {}", printable(&trial.input.name));
    }
    text + "." + &skipped(grade).map(|line| format!("\n{line}")).unwrap_or_default()
}

fn skipped(grade: &Grade) -> Option<String> {
    let (count, run) = (grade.tests - grade.trials.len(), grade.build.is_ok());
    let tests = counted(count, "test");
    (run && count > 0)
        .then(|| format!("It lost so much time that it was not run on the last {tests}."))
}

/// One line on the cause of a failure, where that says more than the verdict.
pub(super) fn remark(grade: &Grade) -> Option<String> {
    if let Err(cause) = &grade.build {
        let (start, rest) = cause.split_once('\n').unwrap_or((cause, ""));
        let error = rest.lines().find(|line| line.to_lowercase().contains("error"));
        return Some(format!("{start} {}", error.unwrap_or_default()).trim_end().to_owned());
    }
    let finding = grade.finding.as_ref()?;
    let says_more = matches!(
        finding.trial.fault,
        Some(Fault::MissingAnswers | Fault::StrayOutput | Fault::Flood | Fault::Crash(_))
    );
    finding
        .clue
        .map(report::sentence)
        .or_else(|| says_more.then(|| report::heading(&finding.trial)))
}

fn figures(usage: Usage) -> [String; 2] {
    let memory = match usage.peak_bytes {
        0 => "not measured".to_owned(),
        _ => format!("{:.1} MiB", usage.peak_mib()),
    };
    [format!("{:.2} s", usage.cpu.as_secs_f64()), memory]
}

fn table<const N: usize>(
    header: [&str; N],
    is_number: [bool; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rows: Vec<_> = [header.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = (0..N).map(|column| {
            let (cell, gap) = (&row[column], " ".repeat(widths[column] - row[column].width()));
            if is_number[column] { gap + cell } else { format!("{cell}{gap}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
