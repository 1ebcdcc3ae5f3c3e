//! Timing in rounds.
//!
//! A machine has slow phases that last seconds or minutes. Contenders that are timed one after
//! another meet different phases, and their ratio is luck. So a round gives every contender one
//! short turn on every workload, and rounds repeat until the time is up.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::ops::Range;
use std::time::{Duration, Instant};

use crate::clock::Clock;

/// With fewer rounds, little can be said about the noise.
pub(crate) const ENOUGH_ROUNDS: u32 = 6;
/// So many are run even past the deadline.
const LEAST_ROUNDS: u32 = 3;
/// Getting ready for a turn is stretched so that there are no more rounds than this.
const MOST_ROUNDS: u32 = 200;
/// A longer step is its own warm-up.
const LONG_STEP: Duration = Duration::from_millis(10);

/// A contender on a workload, as numbered steps. A *pass* takes each timed step once.
pub struct Runner<'a> {
    step: Box<dyn FnMut(usize) + 'a>,
    timed_steps: usize,
    all_steps: usize,
    next_step: usize,
    passes_in_sample: usize,
    clock: Clock,
    /// How long the last pass took.
    pub(crate) pass_time: Duration,
}

impl fmt::Debug for Runner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Runner").field("pass_time", &self.pass_time).finish_non_exhaustive()
    }
}

impl<'a> Runner<'a> {
    /// The steps below `timed_steps` are timed. The others only warm the contender up.
    pub fn new(timed_steps: usize, all_steps: usize, step: impl FnMut(usize) + 'a) -> Self {
        let (step, pass_time) = (Box::new(step), Duration::ZERO);
        let clock = Clock::for_one_thread();
        Self { step, timed_steps, all_steps, next_step: 0, passes_in_sample: 1, clock, pass_time }
    }

    /// For a contender that has other threads work for it.
    pub fn on_wall_clock(self) -> Self {
        Self { clock: Clock::Wall, ..self }
    }

    /// Times the next `steps` of all steps. It starts again after the last.
    pub fn advance(&mut self, steps: usize) -> Duration {
        let Self { clock, step, next_step, all_steps, .. } = self;
        let advance = |_| {
            step(*next_step);
            *next_step = (*next_step + 1) % *all_steps;
        };
        clock.time(|| (0..steps).for_each(advance)).1
    }

    /// Takes each timed step once.
    pub fn pass(&mut self) {
        (0..self.timed_steps).for_each(&mut self.step);
    }

    /// Makes a sample of so many passes, for steps that are too quick for the clock.
    pub(crate) fn with_passes_in_sample(self, passes_in_sample: usize) -> Self {
        Self { passes_in_sample, ..self }
    }

    /// How long the timed part of a turn takes.
    pub(crate) fn sample_time(&self) -> Duration {
        self.pass_time * self.passes_in_sample as u32
    }

    /// Keeps the better of its last time and a new one.
    pub(crate) fn time_again(&mut self) {
        let last = self.pass_time;
        self.sample();
        self.pass_time = self.pass_time.min(last);
    }

    /// Gets ready for about `preparation`, and returns the nanoseconds that a pass takes.
    ///
    /// Code and buffers must be warm, but the processor must not know the timed maps by heart.
    /// It may have learnt them a moment ago from a contender that shares this one's code.
    fn turn(&mut self, preparation: Duration) -> f64 {
        if self.all_steps > self.timed_steps {
            scramble_branch_predictor(preparation / 2);
            self.warm_up(self.timed_steps..self.all_steps, preparation / 2);
        } else {
            self.warm_up(0..self.timed_steps, preparation / 2);
            scramble_branch_predictor(preparation / 2);
        }
        self.sample()
    }

    fn sample(&mut self) -> f64 {
        let (clock, passes) = (self.clock, self.passes_in_sample);
        let ((), time) = clock.time(|| (0..passes).for_each(|_| self.pass()));
        self.pass_time = time / self.passes_in_sample as u32;
        time.as_nanos().max(1) as f64 / self.passes_in_sample as f64
    }

    fn warm_up(&mut self, steps: Range<usize>, time: Duration) {
        if self.pass_time > LONG_STEP * self.timed_steps as u32 {
            return;
        }
        let start = Instant::now();
        for step in steps.cycle() {
            (self.step)(step);
            if start.elapsed() >= time {
                break;
            }
        }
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
pub(crate) fn control() -> Runner<'static> {
    Runner::new(1, 1, |_| {
        // Independent streams fill the core, so that a neighbour who shares it is felt.
        // Their last steps differ, to keep them out of vector registers.
        let [mut a, mut b, mut c, mut d] = black_box([1_u64, 2, 3, 4]);
        for _ in 0..black_box(200_000) {
            (a, b) = (xorshift(a), xorshift(b).rotate_left(1));
            (c, d) = (xorshift(c).swap_bytes(), xorshift(d).wrapping_add(1));
        }
        black_box(a ^ b ^ c ^ d);
    })
}

/// Runs rounds for `budget`, or until `deadline` if they are still too few. A group is the runners
/// of one workload, which take their turns next to each other.
///
/// Returns each runner's nanoseconds a pass, round by round.
pub(crate) fn run(
    groups: &mut [Vec<&mut Runner>],
    budget: Duration,
    deadline: Duration,
    progress: &mut dyn FnMut(u32),
) -> Vec<Vec<Vec<f64>>> {
    let turns: usize = groups.iter().map(Vec::len).sum();
    let preparation = budget / MOST_ROUNDS / turns.max(1) as u32;
    let mut times: Vec<_> = groups.iter().map(|group| vec![Vec::new(); group.len()]).collect();
    let start = Instant::now();
    for round in 0..MOST_ROUNDS {
        let limit = if round < ENOUGH_ROUNDS { deadline } else { budget };
        // Stop where one more round would overrun the limit by more than half its length.
        if round >= LEAST_ROUNDS && start.elapsed() + start.elapsed() / (2 * round) > limit {
            break;
        }
        for (group, times) in groups.iter_mut().zip(&mut times) {
            progress(round + 1);
            for index in order(group.len(), round as usize) {
                let mut turn = || group[index].turn(preparation);
                times[index].push(deeper_in_the_stack(round * 37 % 64, &mut turn));
            }
        }
    }
    times
}

/// Where the stack happens to lie can slow a solver for the whole life of a process. So each round
/// runs at another depth.
#[inline(never)]
fn deeper_in_the_stack(frames: u32, turn: &mut dyn FnMut() -> f64) -> f64 {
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
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn all_take_one_turn_a_round_in_changing_order() {
        let orders: Vec<Vec<usize>> = (0..4).map(|round| order(3, round).collect()).collect();
        assert_eq!(orders, [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2]]);
    }

    #[test]
    fn turns_run_at_changing_places_in_the_stack() {
        let mut places = Vec::new();
        let mut runner = Runner::new(1, 1, |step| places.push((&raw const step).addr()));
        run(&mut [vec![&mut runner]], Duration::ZERO, Duration::MAX, &mut |_| ());
        drop(runner);
        places.sort();
        places.dedup_by_key(|place| *place / 256);
        assert!(places.len() >= ENOUGH_ROUNDS as usize, "{places:?}");
    }

    #[test]
    fn a_turn_warms_up_on_other_steps_than_it_times() {
        let steps = RefCell::new(Vec::new());
        Runner::new(2, 3, |step| steps.borrow_mut().push(step)).turn(Duration::ZERO);
        assert_eq!(steps.into_inner(), [2, 0, 1]);
    }
}
