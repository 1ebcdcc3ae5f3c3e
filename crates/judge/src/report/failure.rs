//! Describes a failure in words, and makes the files that show its input.

use jailbreak::Case;
use jailbreak_core::words::{counted, printable};
use jailbreak_corpus::answers_text;
use jailbreak_draw::Scene;

use crate::{Clue, Fault, Finding, Input, Limits, Trial};

/// A longer input, or a taller drawing, would push the verdict out of sight.
const MAX_INPUT_LINES: usize = 32;
const MAX_OUTPUT_LINES: usize = 12;
const MAX_LINE: usize = 160;

/// The verdict comes first. The drawing has colours, and fits in `columns`.
pub(super) fn failure(finding: &Finding, limits: &Limits, columns: usize) -> String {
    let Finding { trial, first, clue, behind_the_text } = finding;
    let now = size(&trial.input);
    let before = size(first);
    let shrunk = if now == before { String::new() } else { format!(", shrunk from {before}") };
    // The input is not to blame if the program never saw it, or took it for something else.
    let blames_input = !matches!(clue, Some(Clue::NeverReads | Clue::Solves(_)));
    let place = if blames_input { format!(" on {now}{shrunk}") } else { String::new() };
    let mut report = format!("{}{place}.\n", heading(trial));

    let (early_clue, mistake) = match clue {
        Some(Clue::BehavesLike(_) | Clue::AmongOthers(_)) => (None, clue.map(sentence)),
        _ => (clue.map(sentence), None),
    };
    let advice = advice_on_speed(trial).filter(|_| blames_input);
    let lines = [broken_limit(trial, limits), advice, early_clue];
    report.extend(lines.into_iter().flatten().map(|line| line + "\n"));

    if blames_input && !is_large(&trial.input) {
        report += &section("Input", &String::from_utf8_lossy(&trial.input.text), MAX_INPUT_LINES);
    }
    report += &outputs(trial, blames_input);
    if let Some(other) = behind_the_text {
        return format!("{report}\n{}\n\n{}", also_fails(other), failure(other, limits, columns));
    }
    if blames_input {
        report += &drawing(trial, columns).unwrap_or_default();
    }
    report + &mistake.map(|line| format!("\n{line}\n")).unwrap_or_default()
}

/// For a program whose answers were all right, but late. `tried` says how much it answered.
pub(super) fn too_slow(trial: &Trial, limits: &Limits, tried: &str, columns: usize) -> String {
    let is_full_size = trial.input.cases.iter().any(|case| {
        case.grid().height().min(case.grid().width()) == *case.problem().rules().sides.end()
    });
    let load = if is_full_size { " at full load" } else { "" };
    let lines = [
        Some(format!("Too slow{load}, on {}.", size(&trial.input))),
        broken_limit(trial, limits),
        advice_on_speed(trial),
        Some(format!("It was right on all {tried} that it finished.")),
    ];
    let report: String = lines.into_iter().flatten().map(|line| line + "\n").collect();
    report + &drawing(trial, columns).unwrap_or_default()
}

/// What to do about a wrong answer that has no known cause. `input` is its file, as a shell word.
pub(super) fn next_step(finding: &Finding, input: &str) -> Option<String> {
    let Finding { trial, clue, .. } = finding.main();
    let case = first_wrong(trial).filter(|&index| index < trial.input.cases.len())? + 1;
    let choice =
        if trial.input.cases.len() > 1 { format!(" --case {case}") } else { String::new() };
    let is_unexplained =
        clue.is_none() && trial.fault == Some(Fault::WrongAnswer) && trial.input.doubt.is_none();
    is_unexplained.then(|| {
        format!(
            "No known mistake fits. Print the distances that your program finds, and compare them \
             with the right ones:\n  jailbreak show {input}{choice} --explain"
        )
    })
}

/// What leads from extra text to the `other` failure behind it.
pub(super) fn also_fails(other: &Finding) -> &'static str {
    match other.trial.fault {
        Some(Fault::WrongAnswer) => {
            "Even without the extra text, some of its answers would be wrong."
        }
        _ => "Apart from the extra text, it also fails in another way.",
    }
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
        Clue::OnlyExtraText => {
            "Without the extra text, its answers would be right, and within the limits.".to_owned()
        }
        Clue::OnlyExtraTextUntilStopped => {
            "Without the extra text, its answers would be right wherever it finished. On other \
             inputs it printed so much that it was stopped."
                .to_owned()
        }
        Clue::BehavesLike(mistake) => {
            format!("behaves like: {} ({})", mistake.explanation, mistake.name)
        }
        Clue::AmongOthers(mistake) => {
            format!("one of its mistakes: {} ({})", mistake.explanation, mistake.name)
        }
    }
}

/// What the trial used of the limit that it broke, if it broke one.
pub(super) fn broken_limit(trial: &Trial, limits: &Limits) -> Option<String> {
    let cpu = trial.usage.cpu.as_secs_f64();
    let limit = limits.time.as_secs_f64();
    let time = format!("{cpu:.2} s of processor time; the time limit is {limit} s");
    let peak = trial.usage.peak_mib();
    let memory = limits.memory();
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

/// For a program that took too long on a large input.
pub(super) fn advice_on_speed(trial: &Trial) -> Option<String> {
    // What follows a colon in a family's summary is for those who write tests.
    let looks = trial.input.family.and_then(|family| family.summary.split(':').next());
    let maps = looks.map(|looks| format!("Each map in it is of one kind: {looks}.\n"));
    (trial.is_slow_for_its_size()).then(|| {
        maps.unwrap_or_default()
            + "A common cause is to visit a cell again for each cheaper way to it. A deque avoids \
               that: see \"0-1 BFS\" in docs/tutorial.md."
    })
}

/// The sides are in the order of the input.
pub(super) fn size(input: &Input) -> String {
    let cases = counted(input.expected.len(), "case");
    let sides =
        |case: &Case| case.problem().rules().reorder([case.grid().height(), case.grid().width()]);
    let Some(largest) = input.cases.iter().max_by_key(|case| case.grid().area()) else {
        return cases;
    };
    let [first, second] = sides(largest);
    if input.cases.len() == 1 {
        format!("{cases} of {first} × {second} cells")
    } else if input.cases.iter().all(|case| sides(case) == [first, second]) {
        format!("{cases} of {first} × {second} cells each")
    } else {
        format!("{cases}, the largest of {first} × {second} cells")
    }
}

/// The input, its answers and a picture, each with its file's extension.
pub(crate) fn files(trial: &Trial) -> Vec<(&'static str, Vec<u8>)> {
    let picture = telling_case(trial).map(|(_, case)| with_scene(case, |scene| scene.svg()));
    let texts =
        [("in", trial.input.text.clone()), ("ans", answers_text(&trial.input.expected).into())];
    texts.into_iter().chain(picture.map(|svg| ("svg", svg.into()))).collect()
}

/// What should have been printed and what was, from the first wrong answer on if that is far down.
fn outputs(trial: &Trial, with_expected: bool) -> String {
    let mut text = String::new();
    let broke_a_limit = matches!(
        trial.fault,
        Some(Fault::TooSlow | Fault::TimeOut | Fault::Hang | Fault::OverMemory)
    );
    match first_wrong(trial).filter(|&index| index >= MAX_OUTPUT_LINES) {
        Some(index) => {
            let expected = trial.input.expected[index];
            let actual = trial.printed[index];
            text += &format!("\nFor case {}, expected {expected} and got {actual}.\n", index + 1);
        }
        None if broke_a_limit => {}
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
