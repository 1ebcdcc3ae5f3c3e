//! Describes and saves the input that a stress test ended on.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use jailbreak::Case;
use jailbreak_draw::Scene;
use jailbreak_judge::{Fault, Trial, cells};

use crate::{counted, show};

const MAX_INPUT_LINES: usize = 40;
const MAX_OUTPUT_LINES: usize = 12;
const MAX_LINE: usize = 160;

pub(crate) fn failure(trial: &Trial, (cases, area): (usize, usize), limit: Duration) -> String {
    let heading = match trial.fault {
        Some(Fault::Crash(status)) => format!("Crash ({status})"),
        Some(Fault::TimeOut) => format!("Time-out (still running after {} s)", limit.as_secs_f64()),
        Some(Fault::StrayOutput) => {
            "Stray output (more than one whole number for each case)".to_owned()
        }
        Some(Fault::Flood) => "Stray output (stopped after 1 MiB)".to_owned(),
        Some(Fault::MissingAnswers) => "Wrong answer (fewer answers than cases)".to_owned(),
        _ => "Wrong answer".to_owned(),
    };
    let size = |cases: usize, area: usize| {
        format!("{} of {}", counted(cases, "case"), counted(area, "cell"))
    };
    let (now, before) = (size(trial.cases.len(), cells(&trial.cases)), size(cases, area));
    let mut report = format!(
        "{heading} on {now}{}.\n",
        if now == before { String::new() } else { format!(", shrunk from {before}") }
    );

    let expected: Vec<String> = trial.expected.iter().map(i64::to_string).collect();
    report += &section("Input", input_text(trial).lines(), MAX_INPUT_LINES);
    report += &section("Expected", expected.iter().map(String::as_str), MAX_OUTPUT_LINES);
    report += &section("Actual", trial.stdout.lines(), MAX_OUTPUT_LINES);
    if !trial.stderr.trim().is_empty() {
        let last = trial
            .stderr
            .lines()
            .skip(trial.stderr.lines().count().saturating_sub(MAX_OUTPUT_LINES));
        report += &section("End of standard error", last, MAX_OUTPUT_LINES);
    }
    report + &drawing(trial)
}

pub(crate) fn too_slow(trial: &Trial, tried: &str, limit: Duration) -> String {
    let (count, limit) = (trial.cases.len(), limit.as_secs_f64());
    let took = match trial.fault {
        None => format!("took {:.2} s", trial.time.as_secs_f64()),
        Some(_) => "did not finish".to_owned(),
    };
    let grid = telling_case(trial).1.grid();
    format!(
        "{}\nToo slow at full load, but right on all {tried} that it finished.\n\
         It {took} on {} of up to {} × {}; the time limit is {limit} s.\n",
        drawing(trial).trim_start(),
        counted(count, "case"),
        grid.height(),
        grid.width(),
    )
}

/// Writes the input, its answers and a picture. Returns the input's path.
pub(crate) fn save(trial: &Trial, out: Option<&Path>) -> Result<PathBuf> {
    let folder = match out {
        Some(folder) => fs::create_dir_all(folder).map(|()| folder.to_owned()),
        None => new_folder(),
    };
    let input =
        folder.context("cannot make a folder for the counterexample")?.join("counterexample.in");
    let answers = trial.expected.iter().map(|answer| format!("{answer}\n")).collect();
    let picture = with_scene(telling_case(trial).1, |scene| scene.svg());
    for (extension, text) in [("in", input_text(trial)), ("ans", answers), ("svg", picture)] {
        let path = input.with_extension(extension);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(input)
}

fn new_folder() -> std::io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let folder = PathBuf::from(format!("counterexample-{number}"));
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            result => return result.map(|()| folder),
        }
    }
}

fn input_text(trial: &Trial) -> String {
    let mut text = Vec::new();
    jailbreak::write(&mut text, &trial.cases).expect("the program was given this input");
    String::from_utf8_lossy(&text).into_owned()
}

/// The first case with a wrong answer, or else the largest, and its number.
fn telling_case(trial: &Trial) -> (usize, &Case) {
    let wrong =
        trial.printed.iter().zip(&trial.expected).position(|(printed, right)| printed != right);
    let largest =
        (0..trial.cases.len()).rev().max_by_key(|&index| trial.cases[index].grid().area());
    let index = wrong.or(largest).unwrap_or(0);
    (index + 1, &trial.cases[index])
}

fn with_scene(case: &Case, draw: impl Fn(&Scene) -> String) -> String {
    draw(&Scene::new(case, jailbreak::DEFAULT.solver().plan(case).as_ref()))
}

fn drawing(trial: &Trial) -> String {
    let (number, case) = telling_case(trial);
    with_scene(case, |scene| {
        let too_large = "It is too large for the terminal; see the saved .svg file.\n";
        let picture = scene.text(show::columns()).unwrap_or_else(|| too_large.to_owned());
        format!("\nA best plan for case {number}: {}\n{picture}", scene.verdict())
    })
}

/// A heading and some lines, cut short and safe for a terminal.
fn section<'a>(heading: &str, mut lines: impl Iterator<Item = &'a str>, most: usize) -> String {
    let tame = |character: char| match character.is_control() && character != '\t' {
        true => character.escape_debug().to_string(),
        false => character.to_string(),
    };
    let shown = lines.by_ref().take(most).map(|line| {
        let cut = if line.chars().nth(MAX_LINE).is_some() { "…" } else { "" };
        line.chars().take(MAX_LINE).map(tame).collect::<String>() + cut + "\n"
    });
    let shown: String = shown.collect();
    match lines.count() {
        0 if shown.is_empty() => format!("\n{heading}: nothing\n"),
        0 => format!("\n{heading}:\n{shown}"),
        more => format!("\n{heading}:\n{shown}… and {}\n", counted(more, "more line")),
    }
}
