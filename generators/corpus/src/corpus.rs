//! Makes and checks every test in memory, then hands them to the store.

use std::path::Path;

use anyhow::{Result, ensure};
use jailbreak::Problem;
use jailbreak_mistakes::mistakes;
use jailbreak_output::{Progress, Written, in_parallel};
use rayon::prelude::*;

use crate::manifest::Entry;
use crate::store::{self, Pair};
use crate::test::tests_where;
use crate::{Test, right_answers};

/// Which corpus to write, and where.
#[derive(Debug)]
pub struct Options<'a> {
    /// The corpus's folder.
    pub out: &'a Path,
    /// The same seed gives the same bytes.
    pub seed: u64,
    /// The extension of the answer files.
    pub answers: &'a str,
    /// The one problem to write tests for, if not both. The tests of the other stay.
    pub problem: Option<Problem>,
    /// The name of the one test to write, if not all.
    pub only: Option<&'a str>,
}

/// Writes a corpus, and returns each test with its entry in the manifest.
pub fn write_corpus(options: &Options, progress: Progress) -> Result<Vec<(Test, Entry)>> {
    // A folder that cannot be used is refused before the work, not after it.
    if options.out.exists() {
        store::open(options.out, progress)?;
    }

    let only = options.only.map(|name| name.strip_suffix(".in").unwrap_or(name));
    let is_wanted =
        |name: &str| only.is_none_or(|only| name == only || name.ends_with(&format!("/{only}")));
    let of_problem = |problem| tests_where(problem, options.seed, is_wanted, progress);
    let problems = options.problem.map_or(Problem::ALL.to_vec(), |problem| vec![problem]);
    let tests: Vec<Test> = problems.into_iter().flat_map(of_problem).collect();
    ensure!(
        !tests.is_empty(),
        "no test is named {:?}; names look like jailbreak/01-smallest",
        only.unwrap_or_default()
    );

    let pairs = in_parallel(&tests, "checking with every solver", progress, |test| {
        let texts = test.checked_texts()?;
        Ok(Pair { entry: entry(test, &texts, options), texts })
    });
    let pairs: Vec<Pair> = pairs.into_iter().collect::<Result<_>>()?;
    let is_replaced = |name: &str| {
        only.is_none() && options.problem.is_none_or(|it| name.starts_with(&format!("{it}/")))
    };
    store::save(options.out, &pairs, is_replaced, progress)?;
    Ok(tests.into_iter().zip(pairs.into_iter().map(|pair| pair.entry)).collect())
}

fn entry(test: &Test, [input, output]: &[Vec<u8>; 2], options: &Options) -> Entry {
    let (name, answers) = (format!("{}/{}", test.problem, test.name), right_answers(&test.cases));
    let caught =
        mistakes(test.problem).par_iter().filter(|each| each.is_caught(0, &test.cases, &answers));
    Entry {
        command: format!("gen --seed {} --answers {} --only {name}", options.seed, options.answers),
        cases: test.cases.len(),
        input: Written::new(&format!("{name}.in"), input),
        answers: Written::new(&format!("{name}.{}", options.answers), output),
        catches: caught.map(|mistake| mistake.name.to_owned()).collect(),
        name,
    }
}
