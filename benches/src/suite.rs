//! The list of workloads, and the contenders on each.

use anyhow::Result;
use jailbreak::{Algorithm, Field};
use jailbreak_compare::internal::{Job, RANKED_SIDE, Race, Runner, Workload};
use jailbreak_families::{Family, cliffs, families, family};

use crate::contenders::{contender, contenders};
use crate::uses;

const WORST_CASES: [&str; 3] = ["door-corridor", "all-walls", "relax-trap"];

/// A workload whose maps are not made yet.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub job: Job,
    family: &'static Family,
    pub side: usize,
}

pub fn recipes() -> Vec<Recipe> {
    let mut all = Vec::new();
    let mut add = |job: Job, names: &[&str], sides: &[usize]| {
        for name in names {
            let family = family(name).expect("the list names families");
            all.extend(sides.iter().map(|&side| Recipe { job, family, side }));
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
    all
}

impl Recipe {
    pub fn name(self) -> String {
        self.job.workload_name(self.family.name, self.side)
    }

    pub fn workload(self) -> Workload {
        Workload::generated(self.job, self.family, self.side).expect("the list fits the families")
    }

    pub fn contenders(self) -> Vec<&'static str> {
        match self.job.compares_solvers() {
            true => contenders().map(Algorithm::name).collect(),
            false => uses::contenders(self.job).to_vec(),
        }
    }
}

/// The contender of that name on `workload`. A solver takes one map a step, and the others all.
pub fn runner<'a>(workload: &'a Workload, name: &str) -> Result<Runner<'a>> {
    match workload.subject.job.compares_solvers() {
        true => Ok(workload.runner(solver_named(name).solver(), Field::default())),
        false => uses::runner(workload, name),
    }
}

/// Checks the contenders of those names on `workload`, and enters them in `race`.
pub fn enter<'a>(race: &mut Race<'a>, workload: &'a Workload, names: &[&str]) -> Result<()> {
    if workload.subject.job.compares_solvers() {
        let algorithms: Vec<Algorithm> = names.iter().map(|name| solver_named(name)).collect();
        return race.enter(workload, &algorithms, |_| false);
    }
    let runners = names.iter().map(|&name| Ok((name, runner(workload, name)?)));
    race.enter_runners(workload, runners.collect::<Result<_>>()?);
    Ok(())
}

fn solver_named(name: &str) -> Algorithm {
    contender(name).expect("names come from the list")
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;

    #[test]
    fn every_contender_is_right_in_every_job() {
        let mut recipes = recipes();
        recipes.sort_by_key(|recipe| (recipe.job, recipe.side));
        recipes.dedup_by_key(|recipe| recipe.job);
        for recipe in recipes {
            let workload = recipe.workload();
            let mut race = Race::new(Instant::now(), Duration::from_secs(86_400));
            enter(&mut race, &workload, &recipe.contenders()).unwrap();
        }
    }
}
