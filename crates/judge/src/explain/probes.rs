//! Small cases on which the known mistakes have been tried, so that a program can be compared.

use std::collections::HashSet;
use std::slice;
use std::sync::OnceLock;

use jailbreak::{Case, Cell, Grid, Problem};
use jailbreak_corpus::right_answers;
use jailbreak_families::{Sampler, families_for};
use jailbreak_mistakes::{Mistake, Printed, mistakes};

const CASES_OF_EACH_SIZE: usize = 700;
const MOST_MORE_DRAWS: usize = 5000;
const PLAINEST: usize = 24;
/// Of so many cases that show a mistake, the plainest are picked.
const CANDIDATES: usize = 100;

pub(super) struct Probe {
    pub(super) case: Case,
    pub(super) answer: i64,
    /// For each known mistake, whether its first variant is wrong.
    shows: Vec<bool>,
}

/// The probes of one problem. A whole class shares them.
pub(super) struct Pool {
    /// Those that show the fewest mistakes first, and the smallest among them.
    pub(super) probes: Vec<Probe>,
    /// For each known mistake, places in `probes`.
    plainest: Vec<Vec<usize>>,
}

impl Probe {
    fn new(case: Case) -> Self {
        let cases = slice::from_ref(&case);
        let known = mistakes(case.problem()).iter();
        let answers = right_answers(cases);
        let shows = known.map(|mistake| mistake.is_caught(0, cases, &answers)).collect();
        Self { case, answer: answers[0], shows }
    }

    pub(super) fn model(&self, mistake: &Mistake, variant: usize) -> Printed {
        mistake.run(variant, slice::from_ref(&self.case)).next().flatten()
    }
}

impl Pool {
    pub(super) fn of(problem: Problem) -> &'static Self {
        static POOLS: [OnceLock<Pool>; 2] = [const { OnceLock::new() }; 2];
        POOLS[usize::from(problem == Problem::Jailbreak)].get_or_init(|| Self::new(problem))
    }

    fn new(problem: Problem) -> Self {
        let mut sampler = Sampler::new(problem, 1, "probes");
        let mut cases = Vec::new();
        for sides in [2..=6, 4..=8, 5..=13] {
            cases.extend((0..CASES_OF_EACH_SIZE).map(|_| sampler.any(sides.clone())));
        }
        // Chance seldom makes a detour, or a meeting on a door that is far from any floor.
        if let Some(detour) = families_for(problem).find(|family| family.name == "detour") {
            cases.extend((0..CANDIDATES).map(|_| sampler.of(detour, 4..=14)));
            cases.extend((0..CASES_OF_EACH_SIZE).filter_map(|_| all_doors(&sampler.any(7..=15))));
        }
        let mut seen = HashSet::new();
        cases.retain(|case| seen.insert(case.clone()));
        let mut probes: Vec<Probe> = cases.into_iter().map(Probe::new).collect();
        // A rare mistake gets more draws of its own, unless small maps hardly ever show it.
        for (index, mistake) in mistakes(problem).iter().enumerate() {
            let showing = probes.iter().filter(|probe| probe.shows[index]).count();
            if (PLAINEST..CANDIDATES).contains(&showing) {
                let is_new_and_shows = |case: &Case| {
                    let cases = slice::from_ref(case);
                    mistake.is_caught(0, cases, &right_answers(cases)) && seen.insert(case.clone())
                };
                let draws = (0..MOST_MORE_DRAWS).map(|_| sampler.any(4..=10));
                probes.extend(
                    draws.filter(is_new_and_shows).take(CANDIDATES - showing).map(Probe::new),
                );
            }
        }
        probes.sort_by_cached_key(|probe| probe.shows.iter().filter(|&&shows| shows).count());

        let plainest = |(index, mistake): (usize, &Mistake)| {
            let showing = (0..probes.len()).filter(|&at| probes[at].shows[index]);
            let mut places: Vec<usize> = showing.take(CANDIDATES).collect();
            places.sort_by_cached_key(|&at| {
                let is_spared =
                    |&it: &usize| probes[at].model(mistake, it) == Some(probes[at].answer);
                mistake.variants().filter(is_spared).count()
            });
            places.truncate(PLAINEST);
            places
        };
        let plainest = mistakes(problem).iter().enumerate().map(plainest).collect();
        Self { probes, plainest }
    }

    /// All that show the known mistake at `index`.
    pub(super) fn showing(&self, index: usize) -> impl Iterator<Item = &Probe> {
        self.probes.iter().filter(move |probe| probe.shows[index])
    }

    /// A few of those, which catch the most variants of it.
    pub(super) fn plainest(&self, index: usize) -> impl Iterator<Item = &Probe> {
        self.plainest[index].iter().map(|&at| &self.probes[at])
    }
}

fn all_doors(case: &Case) -> Option<Case> {
    let grid = case.grid();
    let ends = case.ends();
    let cell = |at| match grid.get(at) {
        Some(Cell::Floor) if !ends.contains(&at) => Cell::Door,
        cell => cell.unwrap_or(Cell::Wall),
    };
    Case::assemble(case.problem(), Grid::from_fn(grid.height(), grid.width(), cell).ok()?, ends)
        .ok()
}
