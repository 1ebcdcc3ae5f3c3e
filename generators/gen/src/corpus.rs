//! Makes and checks every test in memory, then hands them to the store.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use jailbreak::internal::counted;
use jailbreak::{ALGORITHMS, Case, Problem};
use jailbreak_mistakes::mistakes;
use rayon::prelude::*;

use crate::CorpusOptions;
use crate::manifest::{Entry, File};
use crate::recipes::{self, Recipe};
use crate::store::Store;

/// The solvers gave different answers, so none can be trusted.
#[derive(Debug, thiserror::Error)]
#[error("{0}; nothing was written")]
pub(crate) struct Disagreement(String);

pub(crate) struct Test {
    pub(crate) entry: Entry,
    /// The input's text, then the answers'.
    pub(crate) texts: [Vec<u8>; 2],
    problem: Problem,
    answers: Vec<i64>,
    sides: Vec<usize>,
}

pub(crate) fn write(options: &CorpusOptions) -> Result<()> {
    let mut recipes = recipes::all();
    if let Some(only) = &options.only {
        let only = only.strip_suffix(".in").unwrap_or(only);
        recipes.retain(|recipe| recipe.name == only || recipe.name.ends_with(&format!("/{only}")));
        ensure!(
            !recipes.is_empty(),
            "no test is named {only:?}; names look like {}",
            recipes::all()[0].name
        );
    }
    let store = Store::open(&options.out)?;

    let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let bar = if plain { ProgressBar::hidden() } else { ProgressBar::new(recipes.len() as u64) };
    let tests = recipes.par_iter().with_max_len(1).map(|recipe| make(recipe, options));
    let tests: Result<Vec<Test>> = tests.inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    let tests = tests?;

    store.save(&tests, options.only.is_none())?;
    let mut out = io::stderr().lock();
    writeln!(
        out,
        "Wrote {} with seed {}; all solvers agree.",
        options.out.display(),
        options.seed
    )?;
    Problem::ALL.into_iter().try_for_each(|problem| summarise(&mut out, problem, &tests))
}

fn make(recipe: &Recipe, options: &CorpusOptions) -> Result<Test> {
    let (name, cases) = (&recipe.name, recipe.cases(options.seed));
    let mut input = Vec::new();
    jailbreak::write(&mut input, &cases)?;
    jailbreak::validate(&input[..])
        .with_context(|| format!("{name} is not valid for the judge"))?;
    let answers = agreed_answers(name, &cases)?;
    let output: String = answers.iter().map(|answer| format!("{answer}\n")).collect();

    let caught =
        mistakes(recipe.problem).par_iter().filter(|each| each.is_caught(0, &cases, &answers));
    let entry = Entry {
        name: name.clone(),
        command: format!("gen --seed {} --answers {} --only {name}", options.seed, options.answers),
        cases: cases.len(),
        input: File::new(format!("{name}.in"), &input),
        answers: File::new(format!("{name}.{}", options.answers), output.as_bytes()),
        catches: caught.map(|mistake| mistake.name.to_owned()).collect(),
    };
    let sides = cases.iter().flat_map(|case| [case.grid().height(), case.grid().width()]).collect();
    Ok(Test { entry, texts: [input, output.into_bytes()], problem: recipe.problem, answers, sides })
}

fn agreed_answers(name: &str, cases: &[Case]) -> Result<Vec<i64>, Disagreement> {
    let answers = jailbreak::solve_batch(cases, ALGORITHMS[0]);
    for &other in &ALGORITHMS[1..] {
        if jailbreak::solve_batch(cases, other) != answers {
            let (first, other) = (ALGORITHMS[0].name(), other.name());
            return Err(Disagreement(format!("{first} and {other} disagree on {name}")));
        }
    }
    Ok(answers.into_iter().map(|answer| answer.map_or(-1, i64::from)).collect())
}

fn summarise(out: &mut impl Write, problem: Problem, tests: &[Test]) -> Result<()> {
    let tests: Vec<&Test> = tests.iter().filter(|test| test.problem == problem).collect();
    let mut answers: Vec<i64> = tests.iter().flat_map(|test| test.answers.clone()).collect();
    answers.sort_unstable();
    let sides = tests.iter().flat_map(|test| &test.sides);
    let (Some(least), Some(most)) = (sides.clone().min(), sides.max()) else { return Ok(()) };
    let bytes: usize = tests.iter().flat_map(|test| &test.texts).map(Vec::len).sum();
    let zeros =
        100.0 * answers.partition_point(|&answer| answer == 0) as f64 / answers.len() as f64;
    let [low, median, high, top] =
        [0, 5, 9, 10].map(|tenths| answers[(answers.len() - 1) * tenths / 10]);
    let known = mistakes(problem);
    let caught = known.iter().filter(|mistake| {
        tests.iter().any(|test| test.entry.catches.iter().any(|name| name == mistake.name))
    });
    writeln!(out, "\n{problem}")?;
    writeln!(
        out,
        "  files     {} with answers, {} kB",
        counted(tests.len(), "input"),
        bytes.div_ceil(1000)
    )?;
    writeln!(out, "  cases     {}, with sides from {least} to {most}", answers.len())?;
    writeln!(
        out,
        "  answers   {low} to {top}, median {median}, nine in ten up to {high}, {zeros:.1}% are 0"
    )?;
    Ok(writeln!(out, "  catches   {} of {} known mistakes", caught.count(), known.len())?)
}
