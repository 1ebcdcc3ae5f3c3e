//! What `gen` says about the corpus that it wrote.

use std::io::Write;

use anyhow::Result;
use jailbreak::Problem;
use jailbreak_core::words::counted;
use jailbreak_corpus::{Entry, Test, answers_text, input_text, right_answers};
use jailbreak_mistakes::mistakes;

pub(crate) fn write(out: &mut impl Write, problem: Problem, all: &[(Test, Entry)]) -> Result<()> {
    let of_problem = all.iter().filter(|(test, _)| test.problem == problem);
    let (inputs, entries): (Vec<_>, Vec<_>) =
        of_problem.map(|(test, entry)| (&test.cases, entry)).unzip();
    let grids = inputs.iter().copied().flatten().map(|case| case.grid());
    let sides = grids.flat_map(|grid| [grid.height(), grid.width()]);
    let (Some(least), Some(most)) = (sides.clone().min(), sides.max()) else { return Ok(()) };

    let mut answers: Vec<i64> = inputs.iter().flat_map(|cases| right_answers(cases)).collect();
    answers.sort_unstable();
    let zeros =
        100.0 * answers.partition_point(|&answer| answer == 0) as f64 / answers.len() as f64;
    let [low, median, high, top] =
        [0, 5, 9, 10].map(|tenths| answers[(answers.len() - 1) * tenths / 10]);
    let input_bytes: usize = inputs.iter().map(|cases| input_text(cases).len()).sum();
    let kilobytes = (input_bytes + answers_text(&answers).len()).div_ceil(1000);
    let known = mistakes(problem);
    let caught = known.iter().filter(|mistake| {
        entries.iter().any(|entry| entry.catches.iter().any(|name| name == mistake.name))
    });

    writeln!(out, "\n{problem}")?;
    writeln!(out, "  files     {} with answers, {kilobytes} kB", counted(inputs.len(), "input"))?;
    writeln!(out, "  cases     {}, with sides from {least} to {most}", answers.len())?;
    writeln!(
        out,
        "  answers   {low} to {top}, median {median}, nine in ten up to {high}, {zeros:.1}% are 0"
    )?;
    Ok(writeln!(out, "  catches   {} of {} known mistakes", caught.count(), known.len())?)
}
