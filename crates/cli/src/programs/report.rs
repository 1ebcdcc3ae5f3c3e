//! Describes a failure in words, and saves its input.

use std::path::Path;

use anyhow::Result;
use jailbreak::Case;
use jailbreak_draw::Scene;
use jailbreak_judge::{Clue, Fault, Finding, Input, Limits, Trial, answers_text};
use jailbreak_words::{counted, printable};

/// A longer input, or a taller drawing, would push the verdict out of sight.
const MAX_INPUT_LINES: usize = 32;
const MAX_OUTPUT_LINES: usize = 12;
const MAX_LINE: usize = 160;

/// The verdict comes first. The drawing has colours, and fits in `columns`.
pub(super) fn failure(finding: &Finding, limits: &Limits, columns: usize) -> String {
    let Finding { trial, first, clue } = finding;
    let (now, before) = (size(&trial.input), size(first));
    let shrunk = if now == before { String::new() } else { format!(", shrunk from {before}") };
    let mut report = match clue {
        Some(Clue::NeverReads | Clue::Solves(_)) => format!("{}.\n", heading(trial)),
        _ => format!("{} on {now}{shrunk}.\n", heading(trial)),
    };
    let (early_clue, mistake) = match clue {
        Some(Clue::BehavesLike(_)) => (None, clue.map(sentence)),
        _ => (clue.map(sentence), None),
    };
    let usage = broken_limit(trial, limits);
    let family = usage.as_ref().and_then(|_| family(first, now != before));
    report.extend([usage, family, early_clue].into_iter().flatten().map(|line| line + "\n"));

    // The input is not to blame if the program never saw it, or took it for something else.
    let blames_input = !matches!(clue, Some(Clue::NeverReads | Clue::Solves(_)));
    if blames_input && !is_large(&trial.input) {
        report += &section("Input", &String::from_utf8_lossy(&trial.input.text), MAX_INPUT_LINES);
    }
    report += &outputs(trial, blames_input);
    if blames_input {
        report += &drawing(trial, columns).unwrap_or_default();
    }
    report + &mistake.map(|line| format!("\n{line}\n")).unwrap_or_default()
}

pub(super) fn is_large(input: &Input) -> bool {
    input.text.iter().filter(|&&byte| byte == b'\n').count() > MAX_INPUT_LINES
}

pub(super) fn heading(trial: &Trial) -> String {
    match &trial.fault {
        None => "Right",
        Some(Fault::WrongAnswer) => "Wrong answer",
        Some(Fault::MissingAnswers) => "Wrong answer (fewer answers than cases)",
        Some(Fault::StrayOutput) => {
            "Stray output (it must print one whole number for each case, and nothing else)"
        }
        Some(Fault::Flood) => "Stray output (stopped after 1 MiB)",
        Some(Fault::Crash(status)) => return format!("Crash ({status})"),
        Some(Fault::OverMemory) => "Over the memory limit",
        Some(Fault::TooSlow) => "Too slow",
        Some(Fault::TimeOut | Fault::Hang) => "Time-out",
    }
    .to_owned()
}

pub(super) fn sentence(clue: Clue) -> String {
    match clue {
        Clue::NeverReads => "It never read its input. The input comes on standard input, and not \
                             in a file such as input.txt."
            .to_owned(),
        Clue::Solves(other) => {
            let title = other.rules().title;
            format!("It solves the other problem, {title}. Test it with --problem {other}")
        }
        Clue::ExtraText { answers_are_right: true } => {
            "Without the extra text, its answers would be right on the inputs tried.".to_owned()
        }
        Clue::ExtraText { answers_are_right: false } => {
            "Even without the extra text, some of its answers would be wrong.".to_owned()
        }
        Clue::BehavesLike(mistake) => format!("behaves like: {}", mistake.explanation),
    }
}

/// What the trial used of the limit that it broke, if it broke one.
pub(super) fn broken_limit(trial: &Trial, limits: &Limits) -> Option<String> {
    let (cpu, limit) = (trial.usage.cpu.as_secs_f64(), limits.time.as_secs_f64());
    let time = format!("{cpu:.2} s of processor time; the time limit is {limit} s");
    let (peak, memory) = (trial.usage.peak_mib(), limits.memory());
    Some(match trial.fault.as_ref()? {
        Fault::TooSlow => format!("It took {time}."),
        Fault::TimeOut => format!("It was stopped after {time}."),
        Fault::Hang => format!("It hung: it was stopped for waiting too long, after {time}."),
        Fault::OverMemory if peak > (limits.memory_mib + limits.overhead_mib) as f64 => {
            format!("It had reached {peak:.0} MiB; the memory limit is {memory}.")
        }
        Fault::OverMemory => format!("It asked for too much memory; the limit is {memory}."),
        _ => return None,
    })
}

pub(super) fn family(input: &Input, was_shrunk: bool) -> Option<String> {
    let subject = if was_shrunk { "Before shrinking, the input was" } else { "The input is" };
    input
        .family
        .map(|family| format!("{subject} of the family {}: {}.", family.name, family.summary))
}

pub(super) fn size(input: &Input) -> String {
    let cases = counted(input.expected.len(), "case");
    match input.cells() {
        0 => cases,
        cells => format!("{cases} of {}", counted(cells, "cell")),
    }
}

/// Writes the input, its answers and a picture to `stem` with `.in`, `.ans` and `.svg` added.
pub(super) fn save(trial: &Trial, stem: &Path) -> Result<()> {
    super::write(&stem.with_added_extension("in"), &trial.input.text)?;
    super::write(&stem.with_added_extension("ans"), answers_text(&trial.input.expected))?;
    telling_case(trial).map_or(Ok(()), |(_, case)| {
        super::write(&stem.with_added_extension("svg"), with_scene(case, |scene| scene.svg()))
    })
}

/// What should have been printed and what was, from the first wrong answer on if that is far down.
fn outputs(trial: &Trial, with_expected: bool) -> String {
    let mut text = String::new();
    match first_wrong(trial).filter(|&index| index >= MAX_OUTPUT_LINES) {
        Some(index) => {
            let (expected, actual) = (trial.input.expected[index], trial.printed[index]);
            text += &format!("\nFor case {}, expected {expected} and got {actual}.\n", index + 1);
        }
        None if trial.fault == Some(Fault::TooSlow) => {}
        None => {
            if with_expected {
                text +=
                    &section("Expected", &answers_text(&trial.input.expected), MAX_OUTPUT_LINES);
            }
            text += &section("Actual", &trial.stdout, MAX_OUTPUT_LINES);
        }
    }
    if !trial.stderr.trim().is_empty() {
        let lines: Vec<&str> = trial.stderr.trim_end().lines().collect();
        let last = lines[lines.len().saturating_sub(MAX_OUTPUT_LINES)..].join("\n");
        text += &section("End of standard error", &last, MAX_OUTPUT_LINES);
    }
    text
}

fn first_wrong(trial: &Trial) -> Option<usize> {
    trial.printed.iter().zip(&trial.input.expected).position(|(printed, right)| printed != right)
}

/// The first case with a wrong answer, or else the largest, and its number.
fn telling_case(trial: &Trial) -> Option<(usize, &Case)> {
    let cases = &trial.input.cases;
    let largest = (0..cases.len()).rev().max_by_key(|&index| cases[index].grid().area());
    let index = first_wrong(trial).or(largest)?;
    Some((index + 1, cases.get(index)?))
}

fn with_scene<T>(case: &Case, draw: impl Fn(&Scene) -> T) -> T {
    draw(&Scene::plan(case, jailbreak::DEFAULT.solver().plan(case).as_ref()))
}

/// `None` if the map is too large to show.
pub(super) fn drawing(trial: &Trial, columns: usize) -> Option<String> {
    let (number, case) =
        telling_case(trial).filter(|(_, case)| case.grid().height() <= MAX_INPUT_LINES)?;
    with_scene(case, |scene| {
        let picture = scene.text(columns)?;
        Some(format!("\nA best plan for case {number}: {}\n{picture}", scene.verdict()))
    })
}

/// A heading and some lines, cut short and safe for a terminal.
fn section(heading: &str, text: &str, most: usize) -> String {
    let mut lines = text.lines();
    let shown = lines.by_ref().take(most).map(|line| {
        let cut = if line.chars().nth(MAX_LINE).is_some() { "…" } else { "" };
        let start: String = line.chars().take(MAX_LINE).collect();
        printable(start.replace('\t', "    ")) + cut + "\n"
    });
    let shown: String = shown.collect();
    match lines.next() {
        None if shown.is_empty() => format!("\n{heading}: nothing\n"),
        None => format!("\n{heading}:\n{shown}"),
        Some(_) => format!("\n{heading}:\n{shown}… and more\n"),
    }
}
