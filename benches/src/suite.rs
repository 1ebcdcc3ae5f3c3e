//! The list of workloads, and the contenders on each.

use anyhow::Result;
use jailbreak::{Algorithm, Field};
use jailbreak_compare::unstable::{Job, RANKED_SIDE, Race, Runner, Workload, is_never_tried};
use jailbreak_families::{Family, cliffs, families, family};

use crate::contenders::{contender, contenders};
use crate::uses;

const WORST_CASES: [&str; 3] = ["door-corridor", "all-walls", "relax-trap"];

/// A workload whose maps are not made yet.
#[derive(Clone, Copy, Debug)]
pub struct WorkloadSpec {
    pub job: Job,
    family: &'static Family,
    pub side: usize,
}

pub fn specs() -> Vec<WorkloadSpec> {
    let mut all = Vec::new();
    let mut add = |job: Job, names: &[&str], sides: &[usize]| {
        for name in names {
            let family = family(name).expect("the list names families");
            all.extend(sides.iter().map(|&side| WorkloadSpec { job, family, side }));
        }
    };
    let realistic = families().filter(|family| family.realistic).map(|family| family.name);
    add(Job::Jailbreak, &realistic.collect::<Vec<_>>(), &[RANKED_SIDE]);
    add(Job::Jailbreak, &WORST_CASES, &[RANKED_SIDE]);
    add(Job::Jailbreak, &cliffs().map(|family| family.name).collect::<Vec<_>>(), &[RANKED_SIDE]);
    add(Job::Algospot, &["noise", "rooms", "caves"], &[RANKED_SIDE]);
    for job in [Job::Field, Job::Route, Job::Join] {
        add(job, &["noise", "rooms", "maze"], &[RANKED_SIDE]);
    }
    add(Job::Jailbreak, &["noise", "maze"], &[10, 32, 320, 1024]);
    add(Job::Parse, &["noise"], &[RANKED_SIDE]);
    add(Job::Batch, &["braid"], &[RANKED_SIDE]);
    add(Job::Finder, &["maze"], &[320]);
    add(Job::Near, &["noise"], &[256]);
    add(Job::Join12, &["braid", "caves"], &[320]);
    add(Job::Join200, &["braid"], &[RANKED_SIDE]);
    add(Job::CostField, &["caves"], &[320]);
    add(Job::CostRoute, &["caves"], &[320]);
    all
}

impl WorkloadSpec {
    pub fn name(self) -> String {
        self.job.workload_name(self.family.name, self.side)
    }

    pub fn workload(self, seed: u64) -> Workload {
        Workload::generated(self.job, self.family, self.side, seed)
            .expect("the list fits the families")
    }

    pub fn contenders(self) -> Vec<&'static str> {
        match self.job.compares_solvers() {
            true => contenders().map(Algorithm::name).collect(),
            false => uses::contenders(self.job).to_vec(),
        }
    }

    /// Without the solvers for which the maps are too large.
    pub fn tried_contenders(self) -> Vec<&'static str> {
        let is_left_out =
            |name| contender(name).is_some_and(|it| is_never_tried(it, self.side.pow(2)));
        self.contenders().into_iter().filter(|name| !is_left_out(name)).collect()
    }
}

/// The contender of that name on `workload`. A solver takes one map a step, and the others all.
pub fn runner<'a>(workload: &'a Workload, name: &'a str) -> Result<Runner<'a>> {
    match workload.info.job.compares_solvers() {
        true => Ok(workload.runner(name, solver_named(name).solver(), Field::default())),
        false => uses::runner(workload, name),
    }
}

/// Enters the contenders of those names on `workload` in `race`.
pub fn enter<'a>(race: &mut Race<'a>, workload: &'a Workload, names: &[&'a str]) -> Result<()> {
    if workload.info.job.compares_solvers() {
        race.enter(workload, &names.iter().map(|name| solver_named(name)).collect::<Vec<_>>());
    } else {
        let runners = names.iter().map(|&name| Ok((name, runner(workload, name)?)));
        race.enter_runners(workload, runners.collect::<Result<_>>()?);
    }
    Ok(())
}

fn solver_named(name: &str) -> Algorithm {
    contender(name).expect("names come from the list")
}
