//! Turns recipes into tests, no two of them alike, and checks them.

use std::collections::HashSet;

use anyhow::{Context, Result};
use jailbreak::{ALGORITHMS, Case, Problem};
use jailbreak_families::Family;
use jailbreak_output::{Progress, in_parallel};

use crate::recipes::{self, Recipe};

/// One input of the corpus.
#[derive(Debug)]
pub struct Test {
    /// The problem that it tests.
    pub problem: Problem,
    /// Such as `07-against-meet-on-door`.
    pub name: String,
    /// The family of its maps, if they have the same one.
    pub family: Option<&'static Family>,
    /// Its maps.
    pub cases: Vec<Case>,
}

/// The solvers gave different answers, so none can be trusted.
#[derive(Debug, thiserror::Error)]
#[error("{0}; nothing was written")]
pub struct Disagreement(pub String);

/// The tests of `problem`, from the smallest to the largest.
pub fn tests(problem: Problem, seed: u64, progress: Progress) -> Vec<Test> {
    tests_where(problem, seed, |_| true, progress)
}

/// The tests whose full names are wanted. Each is the same as in the whole corpus.
pub(crate) fn tests_where(
    problem: Problem,
    seed: u64,
    is_wanted: impl Fn(&str) -> bool,
    progress: Progress,
) -> Vec<Test> {
    // A test must differ from those before it, so these are made even if they are not wanted.
    let mut recipes = recipes::of(problem);
    recipes.sort_by_key(|recipe| !recipe.has_no_choice());
    let Some(last) = recipes.iter().rposition(|recipe| is_wanted(&recipe.full_name())) else {
        return Vec::new();
    };
    let recipes = &recipes[..=last];
    let first_choice = |recipe: &Recipe| recipe.cases(seed, &|_| true);
    let choices = in_parallel(recipes, &format!("making {problem} tests"), progress, first_choice);

    let (mut taken, mut tests) = (HashSet::new(), Vec::new());
    for (recipe, mut cases) in recipes.iter().zip(choices) {
        if taken.contains(&cases) {
            cases = recipe.cases(seed, &|cases| !taken.contains(cases));
        }
        taken.insert(cases.clone());
        if is_wanted(&recipe.full_name()) {
            tests.push(Test { problem, name: recipe.name.clone(), family: recipe.family(), cases });
        }
    }
    tests.sort_by(|a, b| a.name.cmp(&b.name));
    tests
}

impl Test {
    /// The texts of the input and the answers, if the input is valid and all solvers agree on it.
    pub(crate) fn checked_texts(&self) -> Result<[Vec<u8>; 2]> {
        let name = format!("{}/{}", self.problem, self.name);
        let input = input_text(&self.cases);
        jailbreak::validate(&input[..])
            .with_context(|| format!("{name} is not valid for the judge"))?;
        let answers = jailbreak::solve_batch(&self.cases, ALGORITHMS[0]);
        for &other in &ALGORITHMS[1..] {
            if jailbreak::solve_batch(&self.cases, other) != answers {
                let (first, other) = (ALGORITHMS[0].name(), other.name());
                return Err(Disagreement(format!("{first} and {other} disagree on {name}")).into());
            }
        }
        Ok([input, answers_text(&right_answers(&self.cases)).into_bytes()])
    }
}

/// The answers as a judge has them, by the default solver.
pub fn right_answers(cases: &[Case]) -> Vec<i64> {
    let mut solver = jailbreak::DEFAULT.solver();
    cases.iter().map(|case| solver.solve(case).map_or(-1, i64::from)).collect()
}

/// An input in the judge's format.
///
/// # Panics
///
/// Unless `cases` are one or more prisons, or exactly one maze.
pub fn input_text(cases: &[Case]) -> Vec<u8> {
    let mut text = Vec::new();
    jailbreak::write(&mut text, cases).expect("the cases make one input");
    text
}

/// One answer a line.
pub fn answers_text(answers: &[i64]) -> String {
    answers.iter().map(|answer| format!("{answer}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Mazes are where tests collide: each is one map, and the strongest maps are few.
    #[test]
    fn no_two_mazes_are_alike_and_one_alone_is_the_same_as_among_the_others() {
        for seed in [1, 7] {
            let all = tests(Problem::Algospot, seed, &|_, _, _| {});
            assert_eq!(all.iter().map(|test| &test.cases).collect::<HashSet<_>>().len(), all.len());
            assert_eq!(right_answers(&all.last().unwrap().cases), [197]);
            for test in [&all[7], &all[12]] {
                let is_wanted = |name: &str| name.ends_with(&test.name);
                let alone = tests_where(Problem::Algospot, seed, is_wanted, &|_, _, _| {});
                assert!(alone.len() == 1 && alone[0].cases == test.cases);
            }
        }
    }
}
