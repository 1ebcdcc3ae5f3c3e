//! What is measured: a job on a pool of maps of one family and size.

use jailbreak::{Case, Problem};
use jailbreak_families::{families, family};
use serde::{Deserialize, Serialize};

use crate::contenders::contenders;

pub const SEED: u64 = 1;
/// The side of the judges' largest maps, at which the solvers are ranked.
pub const RANKED_SIDE: usize = 100;
/// So many cells make a pool too long for a branch predictor to learn.
const POOL_CELLS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Job {
    Jailbreak,
    Algospot,
    Field,
    Parse,
    Batch,
}

impl Job {
    pub fn compares_solvers(self) -> bool {
        !matches!(self, Self::Parse | Self::Batch)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Jailbreak => "Jailbreak",
            Self::Algospot => "Algospot",
            Self::Field => "Distance field",
            Self::Parse => "Parsing",
            Self::Batch => "A batch with the default solver",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Workload {
    pub job: Job,
    pub family: &'static str,
    pub realistic: bool,
    pub side: usize,
    pub maps: usize,
}

pub fn workloads() -> Vec<Workload> {
    let realistic = families().filter(|family| family.realistic).map(|family| family.name);
    let mut all = Vec::new();
    let mut add = |job: Job, names: &[&'static str], sides: &[usize]| {
        for (&name, &side) in
            names.iter().flat_map(|name| sides.iter().map(move |side| (name, side)))
        {
            // All traps are alike by design, and relax could not finish a full pool of them.
            let maps = if name == "relax-trap" { 12 } else { (POOL_CELLS / (side * side)).max(4) };
            let realistic = family(name).is_some_and(|family| family.realistic);
            all.push(Workload { job, family: name, realistic, side, maps });
        }
    };
    add(Job::Jailbreak, &realistic.collect::<Vec<_>>(), &[RANKED_SIDE]);
    add(Job::Jailbreak, &["door-corridor", "all-walls", "relax-trap"], &[RANKED_SIDE]);
    add(Job::Algospot, &["noise", "rooms", "caves"], &[RANKED_SIDE]);
    add(Job::Field, &["noise", "rooms", "maze"], &[RANKED_SIDE]);
    add(Job::Jailbreak, &["noise", "maze"], &[10, 32, 320, 1024]);
    add(Job::Parse, &["noise"], &[RANKED_SIDE]);
    add(Job::Batch, &["braid"], &[RANKED_SIDE]);
    all
}

impl Workload {
    /// Such as `jailbreak-maze-100`.
    pub fn name(self) -> String {
        format!("{:?}-{}-{}", self.job, self.family, self.side).to_lowercase()
    }

    pub fn contenders(self) -> Vec<&'static str> {
        match self.job {
            Job::Parse => vec!["clean", "spaced-cells"],
            Job::Batch => vec!["one-thread", "all-threads"],
            _ => contenders().map(|algorithm| algorithm.name()).collect(),
        }
    }

    pub fn cases(self) -> Vec<Case> {
        let problem =
            if self.job == Job::Algospot { Problem::Algospot } else { Problem::Jailbreak };
        let case = |index| {
            family(self.family)?.generate(problem, (self.side, self.side), SEED, index).ok()
        };
        (0..self.maps as u64)
            .map(|index| case(index).expect("the list fits the families"))
            .collect()
    }
}
