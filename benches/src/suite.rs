//! The list of workloads, and the contenders on each.

use std::hint::black_box;

use anyhow::{Result, ensure};
use jailbreak::{Algorithm, Case, DEFAULT, Reader};
use jailbreak_compare::internal::{BASELINE, Job, RANKED_SIDE, Race, Row, Runner, Workload};
use jailbreak_families::{Family, cliffs, families, family};

use crate::contenders::{contender, contenders};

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
        match self.job {
            Job::Parse => vec!["clean", "spaced-cells"],
            Job::Batch => vec!["one-thread", "all-threads"],
            _ => contenders().map(Algorithm::name).collect(),
        }
    }
}

/// The contender of that name on `workload`. A solver takes one map a step, and the others all.
pub fn runner<'a>(workload: &'a Workload, name: &str) -> Runner<'a> {
    match workload.row.job {
        Job::Parse => {
            let text = text(&workload.cases(), name);
            Runner::new(1, 1, move |_| {
                Reader::new(&text[..]).for_each(|case| drop(black_box(case)))
            })
        }
        Job::Batch => {
            let (cases, threads) = (workload.cases(), threads(name));
            Runner::new(1, 1, move |_| drop(black_box(batch(&cases, &threads))))
        }
        _ => workload.runner(solver_named(name).solver()),
    }
}

/// Checks the contenders of those names on `workload`, and enters them in `race`.
pub fn enter<'a>(race: &mut Race<'a>, workload: &'a Workload, names: &[&str]) -> Result<()> {
    if workload.row.job.compares_solvers() {
        let algorithms: Vec<Algorithm> = names.iter().map(|name| solver_named(name)).collect();
        return race.enter(workload, &algorithms);
    }
    let cases = workload.cases();
    for &name in names {
        let is_right = if workload.row.job == Job::Parse {
            jailbreak::parse(text(&cases, name))? == cases
        } else {
            batch(&cases, &threads(name)) == jailbreak::solve_batch(&cases, solver_named(BASELINE))
        };
        ensure!(is_right, "{name} is wrong on {}", workload.row.label());
        let row = Row { contender: name.to_owned(), ..workload.row.clone() };
        race.enter_runner(row, runner(workload, name));
    }
    Ok(())
}

fn solver_named(name: &str) -> Algorithm {
    contender(name).expect("names come from the list")
}

fn text(cases: &[Case], style: &str) -> Vec<u8> {
    let mut text = Vec::new();
    jailbreak::write(&mut text, cases).expect("prisons make one input");
    let rules = cases[0].problem().rules();
    let spaced = |&byte: &u8| [byte].into_iter().chain(rules.cell(byte).map(|_| b' '));
    if style == "clean" { text } else { text.iter().flat_map(spaced).collect() }
}

fn threads(name: &str) -> rayon::ThreadPool {
    let count = if name == "one-thread" { 1 } else { 0 };
    rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("threads can be started")
}

fn batch(cases: &[Case], threads: &rayon::ThreadPool) -> Vec<Option<u32>> {
    threads.install(|| jailbreak::solve_batch(cases, DEFAULT))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn every_contender_is_right_in_every_job() {
        let mut recipes = recipes();
        recipes.sort_by_key(|recipe| (recipe.job, recipe.side));
        recipes.dedup_by_key(|recipe| recipe.job);
        for recipe in recipes {
            let workload = recipe.workload();
            enter(&mut Race::new(Duration::MAX), &workload, &recipe.contenders()).unwrap();
        }
    }
}
