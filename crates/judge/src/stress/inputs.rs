//! The inputs of a stress test, smallest first. All are valid for the judge.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use jailbreak::{Case, Problem};
use jailbreak_corpus::dearest_prison;
use jailbreak_families::{Family, Sampler, families_for};
use jailbreak_mistakes::mistakes;
use jailbreak_output::in_parallel;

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
const HEAVY_FAMILIES: [&str; 4] = ["yard", "noise-dense", "door-corridor", "relax-trap"];

type StagedInput = (Stage, Arc<Input>);

/// The inputs for one seed.
pub(crate) struct Inputs {
    problem: Problem,
    seed: u64,
    /// Small random maps. Most wrong programs fail on one of these.
    first: Vec<StagedInput>,
    /// These take far longer to make, so they wait until they are needed.
    rest: OnceLock<Vec<StagedInput>>,
}

impl Inputs {
    pub(crate) fn new(problem: Problem, seed: u64) -> Self {
        let first = random(problem, Stage::Small, &mut Sampler::new(problem, seed, "stress"));
        Self { problem, seed, first: by_size(first), rest: OnceLock::new() }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &StagedInput> {
        let rest = std::iter::once_with(|| self.rest.get_or_init(|| self.make_rest()));
        self.first.iter().chain(rest.flatten())
    }

    pub(crate) fn count_so_far(&self) -> usize {
        self.first.len() + self.rest.get().map_or(0, Vec::len)
    }

    fn make_rest(&self) -> Vec<StagedInput> {
        let Self { problem, seed, .. } = *self;
        let mut sampler = Sampler::new(problem, seed, "larger");
        let mut inputs = random(problem, Stage::Mixed, &mut sampler);
        inputs.extend(extremes(problem, &mut sampler));
        // Chance may miss a rare mistake, so each known one also gets an input that is sure to show it.
        inputs.extend(in_parallel(mistakes(problem), "", &|_, _, _| {}, |mistake| {
            let witness = Input::new(mistake.witness(problem, seed));
            let stage = match witness.cells() {
                ..=64 => Stage::Small,
                65..10_000 => Stage::Mixed,
                _ => Stage::Large,
            };
            (stage, Arc::new(witness))
        }));
        by_size(inputs)
    }
}

fn by_size(mut inputs: Vec<StagedInput>) -> Vec<StagedInput> {
    // Among equals, an input of one family goes first: if it is too slow, its family says why.
    inputs.sort_by_key(|(stage, input)| {
        (*stage, input.cases.iter().map(|case| case.grid().area()).max(), input.family.is_none())
    });
    inputs
}

fn staged(stage: Stage, family: Option<&'static Family>, cases: Vec<Case>) -> StagedInput {
    (stage, Arc::new(Input { family, ..Input::new(cases) }))
}

/// A maze is a whole run, so there are more runs of far fewer cases.
fn repeats(problem: Problem) -> usize {
    if problem.rules().has_count() { 1 } else { 4 }
}

fn random(problem: Problem, wanted: Stage, sampler: &mut Sampler) -> Vec<StagedInput> {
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
    let mut inputs = Vec::new();
    let mut families = families_for(problem).cycle();
    for (stage, runs, count, sides) in plan.into_iter().filter(|row| row.0 == wanted) {
        let fits = |family: &&Family| family.least().0.max(family.least().1) <= *sides.end();
        for _ in 0..runs * repeats(problem) {
            let family = if count == 1 { families.find(fits) } else { None };
            let cases = (0..count).map(|_| match family {
                Some(family) => sampler.of(family, sides.clone()),
                None => sampler.any(sides.clone()),
            });
            inputs.push(staged(stage, family, cases.collect()));
        }
    }
    inputs
}

/// The thinnest maps, the largest, and inputs that are full of the largest.
fn extremes(problem: Problem, sampler: &mut Sampler) -> Vec<StagedInput> {
    let mut inputs = Vec::new();
    let mut light = Vec::new();
    let rules = problem.rules();
    let most = *rules.sides.end();
    for family in families_for(problem) {
        if family.default_size != (most, most) {
            for size in [(1, 1), (1, most), (most, 1), (3, most), (most, 3)] {
                inputs.push(staged(Stage::Mixed, Some(family), vec![sampler.sized(family, size)]));
            }
        }
        for _ in 0..repeats(problem) {
            let case = sampler.sized(family, (most, most));
            inputs.push(staged(Stage::Large, Some(family), vec![case.clone()]));
            if !HEAVY_FAMILIES.contains(&family.name) {
                light.push(case);
            } else if rules.has_count() {
                inputs.push(staged(Stage::FullLoad, Some(family), vec![case; rules.cases]));
            }
        }
    }
    if problem == Problem::Jailbreak {
        inputs.push(staged(Stage::Large, None, vec![dearest_prison((most, most))]));
    }
    if rules.has_count() {
        let mixed = light.into_iter().cycle().take(rules.cases).collect();
        inputs.push(staged(Stage::FullLoad, None, mixed));
    }
    inputs
}
