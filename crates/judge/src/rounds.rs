//! The inputs of a stress test, smallest first. All are valid for the judge.

use std::ops::RangeInclusive;

use jailbreak_core::{Case, Problem};
use jailbreak_families::{Sampler, families_for};
use jailbreak_mistakes::mistakes;

use crate::cells;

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

pub(crate) fn all(problem: Problem, seed: u64) -> Vec<(Stage, Vec<Case>)> {
    let mut sampler = Sampler::new(problem, seed, "stress");
    let full = problem.rules().cases;
    // A maze is a whole run, so there are more runs of far fewer cases.
    let repeats = if full == 1 { 4 } else { 1 };
    let mut rounds = Vec::new();
    let mut add = |stage: Stage, inputs: usize, cases: usize, sides: RangeInclusive<usize>| {
        for _ in 0..inputs * repeats {
            let input = (0..cases.min(full)).map(|_| sampler.any(sides.clone())).collect();
            rounds.push((stage, input));
        }
    };
    add(Stage::Small, 2, 1, 3..=4);
    add(Stage::Small, 4, full, 1..=4);
    add(Stage::Small, 20, full, 3..=6);
    add(Stage::Small, 12, full, 4..=8);
    add(Stage::Mixed, 12, full, 4..=14);
    add(Stage::Mixed, 6, full, 1..=30);
    add(Stage::Mixed, 6, 10, 1..=100);

    // Chance may miss a rare mistake, so each known one also gets an input that is sure to show it.
    for witness in mistakes(problem).iter().map(|mistake| mistake.witness(problem, seed)) {
        let stage = match cells(&witness) {
            ..=64 => Stage::Small,
            65..10_000 => Stage::Mixed,
            _ => Stage::Large,
        };
        rounds.push((stage, witness));
    }

    let mut largest = Vec::new();
    for family in families_for(problem) {
        if family.default_size != (100, 100) {
            for size in [(1, 1), (1, 100), (100, 1), (3, 100), (100, 3)] {
                rounds.push((Stage::Mixed, vec![sampler.sized(family, size)]));
            }
        }
        largest.extend((0..repeats).map(|_| (family.name, sampler.sized(family, (100, 100)))));
    }
    rounds.extend(largest.iter().map(|(_, case)| (Stage::Large, vec![case.clone()])));
    if full > 1 {
        let all = largest.iter().filter(|(name, _)| !HEAVY.contains(name)).map(|(_, case)| case);
        rounds.push((Stage::FullLoad, all.cycle().take(full).cloned().collect()));
        for (_, case) in largest.iter().filter(|(name, _)| HEAVY.contains(name)) {
            rounds.push((Stage::FullLoad, vec![case.clone(); full]));
        }
    }
    rounds
        .sort_by_key(|(stage, cases)| (*stage, cases.iter().map(|case| case.grid().area()).max()));
    rounds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_input_is_valid_for_the_judge_and_the_last_is_a_full_load() {
        for problem in Problem::ALL {
            let rounds = all(problem, 7);
            for (_, cases) in &rounds {
                let mut text = Vec::new();
                jailbreak_format::write(&mut text, cases).unwrap();
                assert_eq!(jailbreak_format::validate(&text[..]).unwrap(), problem);
            }
            assert_eq!(cells(&rounds.last().unwrap().1), 10_000 * problem.rules().cases);
        }
    }
}
