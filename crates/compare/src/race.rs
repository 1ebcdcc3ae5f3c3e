//! One run from start to end: try the contenders, leave out the slow ones, and time the rest.

use std::time::{Duration, Instant};

use anyhow::Result;
use jailbreak::Algorithm;

use crate::check::BASELINE;
use crate::clock::Usage;
use crate::machine::Machine;
use crate::memory::Memory;
use crate::results::{Entry, Line, Results, Subject};
use crate::rounds::{self, ENOUGH_ROUNDS, Runner};
use crate::search::Searches;
use crate::statistics::{rounded, timings};
use crate::trial::{Entrant, Limits, Trial, too_slow};
use crate::workload::Workload;

/// Checking a solver and counting its work take up to this many turns.
const TURNS_OF_TRIAL: u32 = 5;
/// Where rounds are long, a run may take this much longer than it should.
const OVERRUN: f64 = 1.4;

/// Contenders that were checked and wait to be timed.
#[derive(Debug)]
pub struct Race<'a> {
    groups: Vec<Group<'a>>,
    budget: Duration,
    /// The slowest entrants are skipped until a round takes no longer than this.
    longest_round: Duration,
    memory: Memory,
    start: Instant,
}

#[derive(Debug)]
struct Group<'a> {
    workload: &'a Workload,
    entrants: Vec<Entrant<'a>>,
}

/// A run of `budget` has time for enough rounds if none is longer than this.
pub(crate) fn longest_round(budget: Duration) -> Duration {
    budget / ENOUGH_ROUNDS
}

impl<'a> Race<'a> {
    /// Checking and timing are to be over about `budget` after `start`.
    pub fn new(start: Instant, budget: Duration) -> Self {
        let (groups, memory) = (Vec::new(), Memory::new());
        Self { groups, budget, longest_round: longest_round(budget), memory, start }
    }

    /// Rather overruns the budget than skips an entrant, while a round takes at most this long.
    pub fn with_longest_round(self, longest_round: Duration) -> Self {
        Self { longest_round, ..self }
    }

    /// Checks each of `algorithms` on `workload`, and counts its work. A wrong one is an error.
    /// The work of one that `must_count` names is counted even if it is too slow to time.
    pub fn enter(
        &mut self,
        workload: &'a Workload,
        algorithms: &[Algorithm],
        must_count: impl Fn(&str) -> bool,
    ) -> Result<()> {
        // If time or memory runs short, the baseline must not be the one to go without.
        let mut order: Vec<usize> = (0..algorithms.len()).collect();
        order.sort_by_key(|&index| algorithms[index].name() != BASELINE);
        let (mut trial, mut entrants) = (Trial::new(workload), Vec::new());
        for index in order {
            let (algorithm, left) = (algorithms[index], self.time_to_deadline());
            let limits = Limits {
                run: self.budget,
                turn: (left / TURNS_OF_TRIAL).clamp(self.longest_round / 16, self.longest_round),
                bytes: self.memory.room(),
                must_count: must_count(algorithm.name()),
            };
            entrants.push((index, trial.admit(algorithm, limits)?));
        }
        entrants.sort_by_key(|&(index, _)| index);
        let entrants = entrants.into_iter().map(|(_, entrant)| entrant).collect();
        self.groups.push(Group { workload, entrants });
        Ok(())
    }

    /// Enters contenders other than solvers, by name. The caller has checked them.
    pub fn enter_runners(&mut self, workload: &'a Workload, runners: Vec<(&str, Runner<'a>)>) {
        let entrant = |(name, runner)| Entrant {
            entry: Entry::timed(name, Vec::new()),
            runner: Some(runner),
            search: None,
        };
        self.groups.push(Group { workload, entrants: runners.into_iter().map(entrant).collect() });
    }

    /// Times all in rounds. `progress` gets the number of the round.
    pub fn run(&mut self, machine: Machine, progress: &mut dyn FnMut(u32)) -> Results {
        self.shorten_round();
        let budget = self.budget.saturating_sub(self.start.elapsed()).max(self.budget / 3);
        let time = [budget, self.time_to_deadline().max(budget)];
        let mut results = time_groups(self.groups.iter_mut().collect(), time, machine, progress);
        for (line, group) in results.lines.iter_mut().zip(&self.groups) {
            line.searches = group.searches();
        }
        results
    }

    /// Times some of the workloads once more, for `budget`.
    pub(crate) fn run_again(
        &mut self,
        is_wanted: impl Fn(&Subject) -> bool,
        budget: Duration,
        machine: Machine,
        progress: &mut dyn FnMut(u32),
    ) -> Results {
        let groups = self.groups.iter_mut().filter(|group| is_wanted(&group.workload.subject));
        time_groups(groups.collect(), [budget; 2], machine, progress)
    }

    fn time_to_deadline(&self) -> Duration {
        let whole = self.budget.max(self.longest_round * ENOUGH_ROUNDS).mul_f64(OVERRUN);
        whole.saturating_sub(self.start.elapsed())
    }

    /// Skips the slowest entrants until the rest fit a round. Each gets a second chance first.
    fn shorten_round(&mut self) {
        let mut waiting = Vec::new();
        for Group { workload, entrants } in &mut self.groups {
            let maps = workload.subject.maps * workload.passes_in_sample();
            waiting.extend(entrants.iter_mut().map(|entrant| (entrant, maps, false)));
        }
        let turn = |it: &Entrant| it.runner.as_ref().map_or(Duration::ZERO, Runner::sample_time);
        let mut time_for_chances = self.longest_round * 2;
        while waiting.iter().map(|(it, ..)| turn(it)).sum::<Duration>() > self.longest_round {
            let slowest = waiting.iter_mut().max_by_key(|(entrant, ..)| turn(entrant));
            let Some((entrant, maps, had_chance)) = slowest else { return };
            if *had_chance || time_for_chances.is_zero() {
                entrant.entry.skip = Some(too_slow(turn(entrant), *maps, self.budget));
                entrant.runner = None;
            } else {
                entrant.runner.iter_mut().for_each(Runner::time_again);
                (*had_chance, time_for_chances) =
                    (true, time_for_chances.saturating_sub(turn(entrant)));
            }
        }
    }
}

/// `time` is the budget of the rounds, and their deadline.
fn time_groups(
    mut groups: Vec<&mut Group>,
    time: [Duration; 2],
    machine: Machine,
    progress: &mut dyn FnMut(u32),
) -> Results {
    let mut runners: Vec<Vec<&mut Runner>> = (groups.iter_mut())
        .map(|group| group.entrants.iter_mut().filter_map(|it| it.runner.as_mut()).collect())
        .collect();
    let has_runners = runners.iter().any(|runners| !runners.is_empty());
    let [budget, deadline] = if has_runners { time } else { [Duration::ZERO; 2] };
    let (mut control, usage) = (rounds::control(), Usage::start());
    runners.push(vec![&mut control]);
    let mut times = rounds::run(&mut runners, budget, deadline, progress);

    let control = times.pop().unwrap_or_default().concat();
    let machine = Machine {
        rounds: control.len(),
        control_ns: timings(&[&control])[0].map(|timing| rounded(timing.time.mid, 1)),
        processor_share: usage.share().map(|share| rounded(share, 2)),
        ..machine
    };
    Results { machine, lines: groups.iter().zip(times).map(|(it, times)| it.line(times)).collect() }
}

impl Group<'_> {
    /// `times` has the nanoseconds of a pass in each round, for the entrants that have a runner.
    fn line(&self, times: Vec<Vec<f64>>) -> Line {
        let (subject, mut times) = (&self.workload.subject, times.into_iter());
        let entries = self.entrants.iter().map(|entrant| {
            let passes = entrant.runner.as_ref().and_then(|_| times.next()).unwrap_or_default();
            let samples = passes.iter().map(|pass| pass / subject.maps as f64).collect();
            Entry { samples, ..entrant.entry.clone() }
        });
        Line::new(subject.clone(), entries.collect())
    }

    fn searches(&self) -> Option<Searches> {
        let solvers = self.entrants.iter().filter_map(|entrant| entrant.search.clone());
        let has_solvers = self.workload.subject.job.compares_solvers();
        has_solvers.then(|| Searches::new(self.workload.largest_task(), solvers.collect()))
    }
}
