//! The inputs of a stress test, smallest first. All are valid for the judge.

use std::ops::RangeInclusive;
use std::sync::Arc;

use jailbreak::{Case, Problem};
use jailbreak_corpus::dearest_prison;
use jailbreak_families::{Family, Sampler, families_for};
use jailbreak_mistakes::mistakes;

use crate::Input;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Small,
    Mixed,
    Large,
    FullLoad,
}

impl Stage {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Small => "small maps",
            Self::Mixed => "mixed sizes",
            Self::Large => "largest maps",
            Self::FullLoad => "full load",
        }
    }
}

/// The families whose maps take common solutions longest.
const HEAVY: [&str; 4] = ["yard", "noise-dense", "door-corridor", "relax-trap"];

type Round = (Stage, Arc<Input>);

pub(crate) fn all(problem: Problem, seed: u64) -> Vec<Round> {
    let mut sampler = Sampler::new(problem, seed, "stress");
    let mut rounds = random(problem, &mut sampler);
    rounds.extend(extremes(problem, &mut sampler));
    // Chance may miss a rare mistake, so each known one also gets an input that is sure to show it.
    for mistake in mistakes(problem) {
        let witness = Input::new(mistake.witness(problem, seed));
        let stage = match witness.cells() {
            ..=64 => Stage::Small,
            65..10_000 => Stage::Mixed,
            _ => Stage::Large,
        };
        rounds.push((stage, Arc::new(witness)));
    }
    // Among equals, an input of one family goes first: if it is too slow, its family says why.
    rounds.sort_by_key(|(stage, input)| {
        (*stage, input.cases.iter().map(|case| case.grid().area()).max(), input.family.is_none())
    });
    rounds
}

fn round(stage: Stage, family: Option<&'static Family>, cases: Vec<Case>) -> Round {
    (stage, Arc::new(Input { family, ..Input::new(cases) }))
}

/// A maze is a whole run, so there are more runs of far fewer cases.
fn repeats(problem: Problem) -> usize {
    if problem.rules().has_count() { 1 } else { 4 }
}

fn random(problem: Problem, sampler: &mut Sampler) -> Vec<Round> {
    let full = problem.rules().cases;
    let plan: [(Stage, usize, usize, RangeInclusive<usize>); 7] = [
        // The stage, the inputs, the cases in each, and their sides.
        (Stage::Small, 2, 1, 3..=4),
        (Stage::Small, 4, full, 1..=4),
        (Stage::Small, 20, full, 3..=6),
        (Stage::Small, 12, full, 4..=8),
        (Stage::Mixed, 12, full, 4..=14),
        (Stage::Mixed, 6, full, 1..=30),
        (Stage::Mixed, 6, full.min(10), 1..=100),
    ];
    let (mut rounds, mut families) = (Vec::new(), families_for(problem).cycle());
    for (stage, inputs, count, sides) in plan {
        let fits = |family: &&Family| family.least().0.max(family.least().1) <= *sides.end();
        for _ in 0..inputs * repeats(problem) {
            let family = if count == 1 { families.find(fits) } else { None };
            let cases = (0..count).map(|_| match family {
                Some(family) => sampler.of(family, sides.clone()),
                None => sampler.any(sides.clone()),
            });
            rounds.push(round(stage, family, cases.collect()));
        }
    }
    rounds
}

/// The thinnest maps, the largest, and inputs that are full of the largest.
fn extremes(problem: Problem, sampler: &mut Sampler) -> Vec<Round> {
    let (mut rounds, mut light, rules) = (Vec::new(), Vec::new(), problem.rules());
    let most = *rules.sides.end();
    for family in families_for(problem) {
        if family.default_size != (most, most) {
            for size in [(1, 1), (1, most), (most, 1), (3, most), (most, 3)] {
                rounds.push(round(Stage::Mixed, Some(family), vec![sampler.sized(family, size)]));
            }
        }
        for _ in 0..repeats(problem) {
            let case = sampler.sized(family, (most, most));
            rounds.push(round(Stage::Large, Some(family), vec![case.clone()]));
            if !HEAVY.contains(&family.name) {
                light.push(case);
            } else if rules.has_count() {
                rounds.push(round(Stage::FullLoad, Some(family), vec![case; rules.cases]));
            }
        }
    }
    if problem == Problem::Jailbreak {
        rounds.push(round(Stage::Large, None, vec![dearest_prison((most, most))]));
    }
    if rules.has_count() {
        let mixed = light.into_iter().cycle().take(rules.cases).collect();
        rounds.push(round(Stage::FullLoad, None, mixed));
    }
    rounds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_input_is_valid_for_the_judge_and_the_last_is_a_full_load() {
        for problem in Problem::ALL {
            let rounds = all(problem, 7);
            for (_, input) in &rounds {
                assert_eq!(jailbreak::validate(&input.text[..]).unwrap(), problem);
            }
            assert_eq!(rounds.last().unwrap().1.cells(), 10_000 * problem.rules().cases);
        }
    }
}
