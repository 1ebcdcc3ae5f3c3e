//! Timing in rounds.
//!
//! A machine has slow phases that last seconds or minutes. Contenders that are timed one after
//! another meet different phases, and their ratio is luck. So a round gives every contender one
//! short turn on every workload, and rounds repeat until the time is up. A workload with long turns
//! sits out some rounds, or it would leave the others too few.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::clock::Clock;

/// With fewer rounds, little can be said about the noise.
pub const ENOUGH_ROUNDS: u32 = 6;
/// With fewer rounds, nothing can.
pub const LEAST_ROUNDS: u32 = 3;
/// Getting ready for a turn is stretched so that there are no more rounds than this.
const MOST_ROUNDS: u32 = 200;
/// A longer step is its own warm-up.
const LONG_STEP: Duration = Duration::from_millis(10);

/// A contender on a workload, as numbered steps. A *pass* takes each timed step once.
pub struct Runner<'a> {
    step: Box<dyn FnMut(usize) -> Result<()> + 'a>,
    timed_steps: usize,
    all_steps: usize,
    passes_in_sample: usize,
    clock: Clock,
    /// How long the last pass took.
    pub(crate) pass_time: Duration,
    /// If a pass is cut into batches of steps, the best time of each.
    batch_times: Vec<Duration>,
}

impl fmt::Debug for Runner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Runner").field("pass_time", &self.pass_time).finish_non_exhaustive()
    }
}

impl<'a> Runner<'a> {
    /// The steps below `timed_steps` are timed. The others only warm the contender up.
    pub fn new(
        timed_steps: usize,
        all_steps: usize,
        step: impl FnMut(usize) -> Result<()> + 'a,
    ) -> Self {
        Self {
            step: Box::new(step),
            timed_steps,
            all_steps,
            passes_in_sample: 1,
            clock: Clock::for_one_thread(),
            pass_time: Duration::ZERO,
            batch_times: Vec::new(),
        }
    }

    /// For a contender that has other threads work for it.
    pub fn on_wall_clock(self) -> Self {
        Self { clock: Clock::Wall, ..self }
    }

    pub(crate) fn is_on_wall_clock(&self) -> bool {
        self.clock == Clock::Wall
    }

    /// Takes these steps, untimed.
    pub fn take(&mut self, mut steps: Range<usize>) -> Result<()> {
        steps.try_for_each(&mut self.step)
    }

    /// Takes each timed step once.
    pub fn pass(&mut self) -> Result<()> {
        let batches = self.batch_times.len();
        if batches == 0 {
            return self.take(0..self.timed_steps);
        }
        let mut start = Instant::now();
        for batch in 0..batches {
            let [first, end] = [batch, batch + 1].map(|nth| nth * self.timed_steps / batches);
            self.take(first..end)?;
            let now = Instant::now();
            self.batch_times[batch] = self.batch_times[batch].min(now - start);
            start = now;
        }
        Ok(())
    }

    /// Makes a sample of so many passes, for steps that are too quick for the clock.
    pub(crate) fn with_passes_in_sample(self, passes_in_sample: usize) -> Self {
        Self { passes_in_sample, ..self }
    }

    /// Also times so many parts of each pass, which shows how much the maps differ.
    pub(crate) fn with_batches(self, batches: usize) -> Self {
        Self { batch_times: vec![Duration::MAX; batches], ..self }
    }

    pub(crate) fn batch_ns(&self) -> Vec<f64> {
        self.batch_times.iter().map(|time| time.as_nanos() as f64).collect()
    }

    /// How long the timed part of a turn takes.
    pub(crate) fn sample_time(&self) -> Duration {
        self.pass_time * self.passes_in_sample as u32
    }

    /// Gets ready for about `preparation`, and returns the nanoseconds that a pass takes.
    ///
    /// Code and buffers must be warm, but the processor must not know the timed maps by heart.
    /// It may have learnt them a moment ago from a contender that shares this one's code.
    fn turn(&mut self, preparation: Duration) -> Result<f64> {
        if self.all_steps > self.timed_steps {
            scramble_branch_predictor(preparation / 2);
            self.warm_up(self.timed_steps..self.all_steps, preparation / 2)?;
        } else {
            self.warm_up(0..self.timed_steps, preparation / 2)?;
            scramble_branch_predictor(preparation / 2);
        }
        let (clock, passes) = (self.clock, self.passes_in_sample);
        let (outcome, time) = clock.time(|| (0..passes).try_for_each(|_| self.pass()));
        self.pass_time = time / passes as u32;
        outcome.map(|()| time.as_nanos().max(1) as f64 / passes as f64)
    }

    fn warm_up(&mut self, steps: Range<usize>, time: Duration) -> Result<()> {
        if self.pass_time > LONG_STEP * self.timed_steps as u32 {
            return Ok(());
        }
        let start = Instant::now();
        for step in steps.cycle() {
            (self.step)(step)?;
            if start.elapsed() >= time {
                break;
            }
        }
        Ok(())
    }
}

/// Takes random branches, which push out what the processor has learnt about others.
fn scramble_branch_predictor(time: Duration) {
    let (start, mut random) = (Instant::now(), RandomState::new().hash_one(0) | 1);
    while start.elapsed() < time {
        for _ in 0..1000 {
            random = xorshift(random);
            // Each `black_box` is an effect, so the compiler has to keep the branches.
            if random & 1 == 0 {
                black_box(1);
            }
            if random & 2 == 0 {
                black_box(2);
            }
        }
    }
}

fn xorshift(mut state: u64) -> u64 {
    state ^= state << 13;
    state ^= state >> 7;
    state ^ state << 17
}

/// Fixed work that shows how fast the machine is at the moment. Changing it would make old runs
/// look faster or slower than they were.
fn control() -> Runner<'static> {
    Runner::new(1, 1, |_| {
        // Independent streams fill the core, so that a neighbour who shares it is felt.
        // Their last steps differ, to keep them out of vector registers.
        let [mut a, mut b, mut c, mut d] = black_box([1_u64, 2, 3, 4]);
        for _ in 0..black_box(200_000) {
            (a, b) = (xorshift(a), xorshift(b).rotate_left(1));
            (c, d) = (xorshift(c).swap_bytes(), xorshift(d).wrapping_add(1));
        }
        black_box(a ^ b ^ c ^ d);
        Ok(())
    })
}

/// The nanoseconds of a pass, round by round.
pub(crate) struct Samples {
    /// For each runner of each group.
    pub(crate) of_groups: Vec<Vec<Vec<f64>>>,
    /// For the fixed work.
    pub(crate) of_control: Vec<f64>,
}

/// The runners of one workload, which take their turns next to each other.
struct Group<'r, 'a> {
    runners: Vec<&'r mut Runner<'a>>,
    samples: Vec<Vec<f64>>,
    rounds: u32,
    spent: Duration,
}

impl<'r, 'a> Group<'r, 'a> {
    fn new(runners: Vec<&'r mut Runner<'a>>) -> Self {
        Self { samples: vec![Vec::new(); runners.len()], runners, rounds: 0, spent: Duration::ZERO }
    }

    /// Whether it takes part in a round, `elapsed` into a run of `time` that has so many `groups`.
    fn takes_part(&self, elapsed: Duration, time: Duration, groups: u32) -> bool {
        let fits = elapsed + self.spent / self.rounds.max(1) <= time;
        let is_due = elapsed >= time * self.rounds / ENOUGH_ROUNDS;
        let is_cheap = self.spent <= 2 * elapsed / groups;
        fits && (is_due || is_cheap)
    }

    fn take_turns(&mut self, preparation: Duration) -> Result<()> {
        let start = Instant::now();
        for index in order(self.runners.len(), self.rounds as usize) {
            let mut turn = || self.runners[index].turn(preparation);
            self.samples[index].push(deeper_in_the_stack(self.rounds * 37 % 64, &mut turn)?);
        }
        self.rounds += 1;
        self.spent += start.elapsed();
        Ok(())
    }
}

/// Runs rounds for `time`, and then until each group has had `least_rounds`.
pub(crate) fn run(
    groups: Vec<Vec<&mut Runner>>,
    time: Duration,
    least_rounds: u32,
    progress: &mut dyn FnMut(u32),
) -> Result<Samples> {
    let mut groups: Vec<Group> = groups.into_iter().map(Group::new).collect();
    let mut timed: Vec<&mut Group> =
        groups.iter_mut().filter(|it| !it.runners.is_empty()).collect();
    let group_count = timed.len() as u32;
    let turns: usize = timed.iter().map(|group| group.runners.len()).sum();
    let preparation = time / MOST_ROUNDS / (turns as u32 + 1);
    let mut fixed_work = control();
    let mut control = Group::new(vec![&mut fixed_work]);
    let start = Instant::now();
    let mut is_time_up = false;
    loop {
        let mut has_run = false;
        for group in &mut timed {
            let takes_part = match is_time_up {
                false => group.takes_part(start.elapsed(), time, group_count),
                true => group.rounds < least_rounds,
            };
            if takes_part {
                progress(control.rounds + 1);
                group.take_turns(preparation)?;
                has_run = true;
            }
        }
        if has_run {
            control.take_turns(preparation)?;
        } else if is_time_up {
            break;
        }
        is_time_up |= !has_run || control.rounds >= MOST_ROUNDS;
    }
    let of_groups = groups.into_iter().map(|group| group.samples).collect();
    Ok(Samples { of_groups, of_control: control.samples.concat() })
}

/// Where the stack happens to lie can slow a solver for the whole life of a process. So each round
/// runs at another depth.
#[inline(never)]
fn deeper_in_the_stack<T>(frames: u32, turn: &mut dyn FnMut() -> T) -> T {
    let padding = [0_u8; 48];
    let time = if frames == 0 { turn() } else { deeper_in_the_stack(frames - 1, turn) };
    black_box(&padding);
    time
}

/// Each contender goes first in turn, and every other round runs backwards.
fn order(count: usize, round: usize) -> impl Iterator<Item = usize> {
    let stride = if round.is_multiple_of(2) { 1 } else { count.saturating_sub(1) };
    (0..count).map(move |place| (round / 2 + place * stride) % count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_take_one_turn_a_round_in_changing_order() {
        let orders: Vec<Vec<usize>> = (0..4).map(|round| order(3, round).collect()).collect();
        assert_eq!(orders, [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2]]);
    }

    #[test]
    fn turns_run_at_changing_places_in_the_stack() {
        let mut places = Vec::new();
        let mut runner = Runner::new(1, 1, |step| {
            places.push((&raw const step).addr());
            Ok(())
        });
        run(vec![vec![&mut runner]], Duration::ZERO, ENOUGH_ROUNDS, &mut |_| ()).unwrap();
        drop(runner);
        places.sort();
        places.dedup_by_key(|place| *place / 256);
        assert!(places.len() >= ENOUGH_ROUNDS as usize, "{places:?}");
    }

    #[test]
    fn a_turn_warms_up_on_other_steps_than_it_times() {
        let mut steps = Vec::new();
        let runner = Runner::new(2, 3, |step| {
            steps.push(step);
            Ok(())
        });
        runner.with_batches(2).turn(Duration::ZERO).unwrap();
        assert_eq!(steps, [2, 0, 1]);
    }

    #[test]
    fn a_group_with_long_turns_spreads_few_rounds_over_the_run_and_none_overruns_it() {
        let takes_part = |rounds, spent, elapsed| {
            let group = Group { rounds, spent: Duration::from_secs(spent), ..Group::new(vec![]) };
            group.takes_part(Duration::from_secs(elapsed), Duration::from_secs(60), 20)
        };
        assert!(takes_part(9, 1, 15) && !takes_part(2, 8, 15) && takes_part(2, 8, 20));
        assert!(takes_part(5, 20, 56) && !takes_part(5, 20, 57));
    }
}
