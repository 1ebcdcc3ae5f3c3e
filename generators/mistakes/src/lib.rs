//! Wrong solutions, each with one mistake that people make.
//!
//! They prove that a corpus is strong, and they let `jailbreak stress` name a mistake. They expect
//! cases that are valid for the judge.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

mod algospot;
mod jailbreak;
mod map;

use jailbreak_core::{Case, Problem};
use jailbreak_families::Sampler;

use crate::map::{Map, Marking, Moves};

/// What a wrong solution prints. `None` is a value that depends on the program, like its infinity.
pub type Printed = Option<i64>;

// Swapped pushes and the wrong pop mirror each other, so no answer can tell them apart.
const SWAPPED_ENDS: &str = "It mixes up the ends of its deque, in pushing or in popping, so it takes the dearest cell first.";
const STACK_ORDER: &str = "It takes the cell that it queued last, as with pop() for popleft(), so it searches depth first and keeps the first way.";

/// The name, in both problems, of reading the two sides in the wrong order.
pub const SWAPPED_SIDES: &str = "swapped-sides";

/// One wrong solution.
#[derive(Debug)]
pub struct Mistake {
    /// A short name, unique within its problem.
    pub name: &'static str,
    /// One sentence for the person who made it.
    pub explanation: &'static str,
    model: Model,
    /// The name of a mistake whose sentence is true of this one too.
    kind_of: Option<&'static str>,
    /// Whether the corpus has a test that is named for it. One more such test would renumber the
    /// others and change their maps, so a mistake that they already catch goes without.
    pub has_own_test: bool,
}

#[derive(Debug)]
enum Model {
    /// The answer depends on the map alone.
    Plain(fn(&Map) -> Printed),
    /// It also depends on how the program is written, in one of several ways.
    Several(&'static [fn(&Map) -> Printed]),
    /// It also depends on the order in which neighbours are tried.
    Ordered(fn(&Map, Moves) -> Printed),
    /// It depends on that order, and on which of several ways the program is written in.
    SeveralOrdered(&'static [fn(&Map, Moves) -> Printed]),
    /// It depends on that order, and on when a cell counts as visited.
    Marked(fn(&Map, Moves, Marking) -> Printed),
    /// It also depends on the earlier cases, in one of several ways.
    Stateful(&'static [SolveAll]),
}

type SolveAll = fn(&[Map]) -> Vec<Printed>;

/// The known mistakes in solutions to `problem`.
pub fn mistakes(problem: Problem) -> &'static [Mistake] {
    match problem {
        Problem::Jailbreak => jailbreak::MISTAKES,
        Problem::Algospot => algospot::MISTAKES,
        _ => &[],
    }
}

/// By the textbook solver, and only to search for witnesses.
fn right_answers(cases: &[Case]) -> Vec<i64> {
    let mut solver = jailbreak_deque::ALGORITHM.solver();
    cases.iter().map(|case| solver.solve(case).map_or(-1, i64::from)).collect()
}

impl Mistake {
    const fn new(name: &'static str, explanation: &'static str, model: Model) -> Self {
        Self { name, explanation, model, kind_of: None, has_own_test: true }
    }

    const fn without_own_test(self) -> Self {
        Self { has_own_test: false, ..self }
    }

    const fn kind_of(self, wider: &'static str) -> Self {
        Self { kind_of: Some(wider), ..self }
    }

    /// Whether its sentence is true of a program with the `other` mistake.
    pub fn covers(&self, other: &Self) -> bool {
        other.name == self.name || other.kind_of == Some(self.name)
    }

    /// The ways to write it that give different answers, such as one for each order of neighbours.
    /// Probes are picked by the first, so the way that is hardest to catch goes there.
    pub fn variants(&self) -> std::ops::Range<usize> {
        0..match self.model {
            Model::Plain(_) => 1,
            Model::Several(ways) => ways.len(),
            Model::Ordered(_) => map::ORDERS,
            Model::SeveralOrdered(ways) => ways.len() * map::ORDERS,
            Model::Marked(_) => 2 * map::ORDERS,
            Model::Stateful(ways) => ways.len(),
        }
    }

    /// Whether its answer to a case depends on the cases before.
    pub fn is_stateful(&self) -> bool {
        matches!(self.model, Model::Stateful(_))
    }

    /// What one variant prints for one input, case by case.
    pub fn run<'a>(
        &self,
        variant: usize,
        cases: &'a [Case],
    ) -> Box<dyn Iterator<Item = Printed> + 'a> {
        let maps = cases.iter().map(Map::of);
        match self.model {
            Model::Plain(solve) => Box::new(maps.map(move |map| solve(&map))),
            Model::Several(ways) => Box::new(maps.map(move |map| ways[variant](&map))),
            Model::Ordered(solve) => {
                Box::new(maps.map(move |map| solve(&map, &map::order(variant))))
            }
            Model::SeveralOrdered(ways) => {
                let solve = ways[variant / map::ORDERS];
                Box::new(maps.map(move |map| solve(&map, &map::order(variant % map::ORDERS))))
            }
            Model::Marked(solve) => {
                let marking = [Marking::WhenQueued, Marking::WhenTaken][variant / map::ORDERS];
                Box::new(
                    maps.map(move |map| solve(&map, &map::order(variant % map::ORDERS), marking)),
                )
            }
            Model::Stateful(ways) => Box::new(ways[variant](&maps.collect::<Vec<_>>()).into_iter()),
        }
    }

    /// Whether one variant gets some case of an input wrong.
    pub fn is_caught(&self, variant: usize, cases: &[Case], answers: &[i64]) -> bool {
        self.run(variant, cases).zip(answers).any(|(printed, &answer)| printed != Some(answer))
    }

    /// A small input that catches every variant, or else the one tried that catches most.
    pub fn witness(&self, problem: Problem, seed: u64) -> Vec<Case> {
        self.witness_among(problem, seed, &|_| true)
    }

    /// The same, among the inputs that are allowed.
    pub fn witness_among(
        &self,
        problem: Problem,
        seed: u64,
        is_allowed: &dyn Fn(&[Case]) -> bool,
    ) -> Vec<Case> {
        let mut sampler = Sampler::new(problem, seed, self.name);
        let length = if self.is_stateful() { 2 } else { 1 };
        let mut best = (0, Vec::new());
        for (sides, tries) in
            [(1..=3, 100), (2..=6, 1500), (3..=12, 1500), (8..=30, 200), (100..=100, 300)]
        {
            for _ in 0..tries {
                let cases: Vec<Case> = (0..length).map(|_| sampler.any(sides.clone())).collect();
                if !is_allowed(&cases) {
                    continue;
                }
                let answers = right_answers(&cases);
                let caught = self
                    .variants()
                    .take_while(|&variant| self.is_caught(variant, &cases, &answers));
                let caught = caught.count();
                if caught == self.variants().len() {
                    return cases;
                }
                if caught > best.0 || best.1.is_empty() {
                    best = (caught, cases);
                }
            }
        }
        best.1
    }
}
