//! Turns the samples of a run into times and intervals.
//!
//! The run is cut into ten stretches of time, and each keeps its best sample, which drops short
//! disturbances. The time is the third best of those ten. Slow phases cannot drag it while three
//! stretches escape them, and nor can a rare burst of speed.
//!
//! The interval says where another run would find its time. It reaches up to the seventh best, and
//! as far down. Another run ends above that only if it has at most two of the nine best of all
//! twenty stretches. The chance is 3.5%, whatever the shape of the noise.
//!
//! ```text
//! stretches' bests   15 10 12 14 8 17 10 11 11 16      time: 10, seventh best: 14
//! ```

const STRETCHES: usize = 10;
/// Processes differ by about this share even on a calm machine, and one run cannot show that.
const LEAST_SPREAD: f64 = 0.03;
/// However wide their intervals, times that differ by this factor are no tie.
pub(crate) const WIDEST_TIE: f64 = 1.15;

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub(crate) low: f64,
    pub(crate) mid: f64,
    pub(crate) high: f64,
}

/// The estimate for each benchmark of one run, from its samples in the order of the rounds.
pub(crate) fn estimates(benchmarks: &[&[f64]]) -> Vec<Option<Estimate>> {
    let scatters: Vec<Option<f64>> = benchmarks.iter().map(|samples| scatter(samples)).collect();
    // A benchmark whose bests happen to agree ran on the same machine as the rest.
    let mut known: Vec<f64> = scatters.iter().copied().flatten().collect();
    known.sort_by(f64::total_cmp);
    let usual = known.get(known.len() / 2).copied().unwrap_or_default();
    let estimate = |(samples, scatter): (&&[f64], Option<f64>)| {
        Some(Estimate::around(time(samples)?, LEAST_SPREAD + scatter?.max(usual)))
    };
    benchmarks.iter().zip(scatters).map(estimate).collect()
}

pub(crate) fn time(samples: &[f64]) -> Option<f64> {
    time_and_reach(samples).map(|[time, _]| time)
}

/// How far, as a logarithm, the samples alone make the interval reach.
fn scatter(samples: &[f64]) -> Option<f64> {
    time_and_reach(samples).map(|[time, reach]| (reach / time).ln())
}

/// The third and the seventh best stretch. A run of six rounds has six, and takes its second and fifth.
fn time_and_reach(samples: &[f64]) -> Option<[f64; 2]> {
    let edge = |stretch: usize| stretch * samples.len() / STRETCHES;
    let best_in = |nth: usize| samples[edge(nth)..edge(nth + 1)].iter().copied().reduce(f64::min);
    let mut bests: Vec<f64> = (0..STRETCHES).filter_map(best_in).collect();
    bests.sort_by(f64::total_cmp);
    let reach = bests.len().checked_sub(2)?.min(6);
    Some([bests[(bests.len() - 1) / 4], bests[reach]])
}

impl Estimate {
    fn around(mid: f64, spread: f64) -> Self {
        Self { low: mid / spread.exp(), mid, high: mid * spread.exp() }
    }

    /// Half the width of the interval, as a logarithm: 0.1 is about 10% either way.
    pub(crate) fn spread(self) -> f64 {
        (self.high / self.low).ln().abs() / 2.0
    }

    /// The ratio of two times of one run. They met the same phases, so their spreads do not add up.
    pub(crate) fn divided_by(self, other: Self) -> Self {
        Self::around(self.mid / other.mid, self.spread().midpoint(other.spread()))
    }

    /// The geometric mean of ratios. Their errors partly cancel, but never below the least spread.
    pub(crate) fn geometric_mean(ratios: &[Self]) -> Option<Self> {
        let count = ratios.len() as f64;
        let mean = |part: fn(&Self) -> f64| ratios.iter().map(part).sum::<f64>() / count;
        let spread = (mean(|ratio| ratio.spread()) / count.sqrt()).max(LEAST_SPREAD);
        (!ratios.is_empty()).then(|| Self::around(mean(|ratio| ratio.mid.ln()).exp(), spread))
    }

    /// Whether the two are too close to call.
    pub(crate) fn ties(self, other: Self) -> bool {
        let overlap = self.low <= other.high && other.low <= self.high;
        overlap && self.mid.max(other.mid) < WIDEST_TIE * self.mid.min(other.mid)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn estimate(samples: &[f64]) -> Estimate {
        estimates(&[samples])[0].unwrap()
    }

    /// 30 rounds of 10 benchmarks whose true time is 100. The machine changes between a quick and
    /// a slow phase with the chance `change` in each round. That costs them 25% to 70%.
    fn made_up_run(random: &mut ChaCha8Rng, change: f64) -> Vec<Estimate> {
        let mut is_slow = random.random_bool(0.5);
        let mut next_phase = |_| {
            is_slow ^= random.random_bool(change);
            is_slow
        };
        let phases: Vec<bool> = (0..30).map(&mut next_phase).collect();
        let benchmark = |index: u32| -> Vec<f64> {
            let luck_of_the_process = random.random_range(0.99..1.01);
            let penalty =
                |&is_slow: &bool| if is_slow { 1.25 + 0.05 * f64::from(index) } else { 1.0 };
            let times = phases.iter().map(|phase| 100.0 * luck_of_the_process * penalty(phase));
            times.map(|time| time * random.random_range(1.0..1.05)).collect()
        };
        let samples: Vec<Vec<f64>> = (0..10).map(benchmark).collect();
        estimates(&samples.iter().map(Vec::as_slice).collect::<Vec<_>>())
            .into_iter()
            .flatten()
            .collect()
    }

    #[test]
    fn a_slow_phase_widens_the_interval_and_leaves_the_time_alone() {
        let calm = estimate(&[100.0; 30]);
        assert_eq!([calm.low, calm.mid, calm.high].map(f64::round), [97.0, 100.0, 103.0]);

        let mostly_slow: Vec<f64> =
            (0..30).map(|round| if round < 21 { 170.0 } else { 100.0 }).collect();
        let disturbed = estimate(&mostly_slow);
        assert!(disturbed.mid == 100.0 && disturbed.high > 170.0, "{disturbed:?}");
    }

    #[test]
    fn short_disturbances_change_nothing() {
        let spiky: Vec<f64> =
            (0..30).map(|round| if round % 3 == 0 { 100.0 } else { 900.0 }).collect();
        assert_eq!(estimate(&spiky).high.round(), 103.0);
    }

    #[test]
    fn a_rare_burst_of_speed_changes_nothing() {
        for rounds in [6, 17, 200] {
            let mut samples = vec![100.0; rounds];
            samples[4] = 70.0;
            let found = estimate(&samples);
            assert_eq!([found.mid, found.high.round()], [100.0, 103.0]);
        }
    }

    #[test]
    fn a_steady_drift_widens_the_interval_whichever_way_it_goes() {
        let mut drifting: Vec<f64> = (100..130).map(f64::from).collect();
        assert_eq!(estimate(&drifting).high.round(), 122.0);
        drifting.reverse();
        assert_eq!(estimate(&drifting).high.round(), 122.0);
    }

    #[test]
    fn times_repeat_and_intervals_cover_the_next_run_under_short_and_long_phases() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        // Phases that last a third of a run can fill most of one, which no estimate can undo.
        for (change, least) in [(0.5, 0.95), (0.2, 0.93), (0.1, 0.8)] {
            let runs: Vec<_> = (0..400).map(|_| made_up_run(&mut random, change)).collect();
            let share = |holds: fn(&Estimate, &Estimate) -> bool| {
                let pairs = runs.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
                pairs.filter(|(run, next)| holds(run, next)).count() as f64 / 3990.0
            };
            let repeated = share(|run, next| (next.mid / run.mid - 1.0).abs() < 0.1);
            let covered = share(|run, next| (run.low..=run.high).contains(&next.mid));
            assert!(repeated > least && covered > least, "{change}: {repeated} and {covered}");
        }
    }

    #[test]
    fn a_tie_needs_overlapping_intervals_and_close_values() {
        let time = Estimate::around;
        assert!(time(100.0, 0.05).ties(time(108.0, 0.05)));
        assert!(!time(100.0, 0.02).ties(time(108.0, 0.02)));
        assert!(!time(100.0, 0.5).ties(time(71.0, 0.5)));
    }
}
