//! Turns the samples of a run into times and intervals.
//!
//! The contenders on a workload take their turns next to each other, and so meet the same phase of
//! the machine. Each sample is therefore split in two: the *pace* of its round, which all have in
//! common, and the contender's *share*, which is the rest.
//!
//! ```text
//! round       1    2    3    4
//! quick      10   17   16   10     share 0.5
//! middle     20   34   32   20     share 1
//! slow       80  136  190   80     share 4, as the odd round is left out
//! pace       20   34   32   20
//! ```
//!
//! Shares repeat well in any phase, and ratios rest on them alone. A time is the share at a good
//! pace, and its interval takes in the other paces. All of this is worked out in logarithms.

/// The run is cut into so many stretches of time, and each keeps its best pace.
const STRETCHES: usize = 10;
/// Further ones hardly change anything.
const POLISHES: usize = 3;
/// Processes differ by about this share even on a calm machine, and one run cannot show that.
const LEAST_SPREAD: f64 = 0.02;
/// So many standard errors make a 95% interval, where the error is known from 16 batches.
const STUDENTS_T: f64 = 2.13;
/// However wide their intervals, times that differ by this factor are no tie.
pub(crate) const WIDEST_TIE: f64 = 1.15;

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) low: f64,
    pub(crate) mid: f64,
    pub(crate) high: f64,
}

/// What the samples say about one contender.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timing {
    pub(crate) time: Estimate,
    /// The part of the time's spread that the workload's other contenders do not have in common.
    /// The first release did not work it out.
    pub(crate) own_spread: Option<f64>,
}

/// The timing of each contender on one workload, from its samples in the order of the rounds.
/// One that has no samples gets none.
pub(crate) fn timings(contenders: &[&[f64]]) -> Vec<Option<Timing>> {
    let logarithms = |samples: &&[f64]| samples.iter().map(|time| time.ln()).collect();
    let contenders: Vec<Vec<f64>> = contenders.iter().map(logarithms).collect();
    let timed: Vec<&[f64]> =
        contenders.iter().map(Vec::as_slice).filter(|samples| !samples.is_empty()).collect();
    let paces = paces(&timed);
    let timing = |samples: &Vec<f64>| {
        let [pace, pace_spread] = good_pace(&paces)?;
        let shares = sorted(samples.iter().zip(&paces).map(|(time, pace)| time - pace));
        let middle_half = &shares[shares.len() / 4..shares.len() - shares.len() / 4];
        // For normal noise, this is about two standard errors of the mean.
        let scatter = 2.0 * (middle_half.last()? - middle_half[0]) / (shares.len() as f64).sqrt();
        let own_spread = LEAST_SPREAD + scatter;
        let time = Estimate::around((pace + mean(middle_half)).exp(), pace_spread + own_spread);
        // Alone, a contender has nobody to share the pace with.
        let own_spread = if timed.len() > 1 { own_spread } else { time.spread() };
        Some(Timing { time, own_spread: Some(own_spread) })
    };
    contenders.iter().map(timing).collect()
}

/// For each round, how slow the typical contender was. This is Tukey's median polish: paces and
/// shares are found from each other in turn, so that no single sample drags them.
fn paces(contenders: &[&[f64]]) -> Vec<f64> {
    let rounds = contenders.iter().map(|samples| samples.len()).min().unwrap_or(0);
    let mut shares: Vec<f64> = contenders.iter().map(|samples| mean(samples)).collect();
    let mut paces = Vec::new();
    for _ in 0..POLISHES {
        let pace = |round: usize| {
            median(contenders.iter().zip(&shares).map(|(samples, share)| samples[round] - share))
        };
        paces = (0..rounds).filter_map(pace).collect();
        let share =
            |samples: &&[f64]| median(samples.iter().zip(&paces).map(|(time, pace)| time - pace));
        shares = contenders.iter().filter_map(share).collect();
    }
    paces
}

/// The pace of the second best stretch, as the best may be a rare burst of speed. With it comes
/// its distance from the best or from the third worst, whichever is greater.
fn good_pace(paces: &[f64]) -> Option<[f64; 2]> {
    let edge = |stretch: usize| stretch * paces.len() / STRETCHES;
    let best_in = |nth: usize| paces[edge(nth)..edge(nth + 1)].iter().copied().reduce(f64::min);
    let bests = sorted((0..STRETCHES).filter_map(best_in));
    let (good, poor) = (*bests.get(1)?, bests[bests.len().saturating_sub(3)]);
    Some([good, (good - bests[0]).max(poor - good)])
}

/// How far a speed against the baseline may move on as many other maps of the same family, as a
/// logarithm. It takes the times of both solvers on the same batches of maps.
///
/// The speed is a ratio of two means, whose standard error follows from the batches. The speed on
/// other maps has such an error too, which makes the gap between the two √2 times as wide.
pub(crate) fn spread_between_maps(own: &[f64], baseline: &[f64]) -> Option<f64> {
    let batches = own.len() as f64;
    let (own_mean, baseline_mean) = (mean(own), mean(baseline));
    let gaps = own.iter().zip(baseline).map(|(own, other)| own / own_mean - other / baseline_mean);
    let variance = gaps.map(|gap| gap * gap).sum::<f64>() / (batches - 1.0);
    (own.len() > 1).then(|| STUDENTS_T * (2.0 * variance / batches).sqrt())
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(crate) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values = sorted(values);
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}

pub(crate) fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

impl Estimate {
    pub(crate) fn map(self, each: impl Fn(f64) -> f64) -> Self {
        Self { low: each(self.low), mid: each(self.mid), high: each(self.high) }
    }

    pub(crate) fn around(mid: f64, spread: f64) -> Self {
        Self { low: mid / spread.exp(), mid, high: mid * spread.exp() }
    }

    /// Half the width of the interval, as a logarithm: 0.1 is about 10% either way.
    pub(crate) fn spread(self) -> f64 {
        (self.high / self.low).ln().abs() / 2.0
    }

    /// The ratio of two values whose errors are independent.
    pub(crate) fn divided_by(self, other: Self) -> Self {
        Self::around(self.mid / other.mid, self.spread().hypot(other.spread()))
    }

    /// With one more error, which is independent of the others.
    pub(crate) fn widened(self, spread: f64) -> Self {
        Self::around(self.mid, self.spread().hypot(spread))
    }

    /// The geometric mean of ratios. Their errors partly cancel, but never below the least spread.
    pub(crate) fn geometric_mean(ratios: &[Self]) -> Option<Self> {
        let count = ratios.len() as f64;
        let mean = |part: fn(&Self) -> f64| ratios.iter().map(part).sum::<f64>() / count;
        let spread = (mean(|ratio| ratio.spread().powi(2)) / count).sqrt().max(LEAST_SPREAD);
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
        timings(&[samples])[0].unwrap().time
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
        let timings = timings(&samples.iter().map(Vec::as_slice).collect::<Vec<_>>());
        timings.into_iter().map(|timing| timing.unwrap().time).collect()
    }

    #[test]
    fn a_slow_phase_widens_the_interval_and_leaves_the_time_alone() {
        let calm = estimate(&[100.0; 30]);
        assert_eq!([calm.low, calm.mid, calm.high].map(f64::round), [98.0, 100.0, 102.0]);

        let mostly_slow: Vec<f64> =
            (0..30).map(|round| if round < 24 { 170.0 } else { 100.0 }).collect();
        let disturbed = estimate(&mostly_slow);
        assert!(disturbed.mid.round() == 100.0 && disturbed.high > 170.0, "{disturbed:?}");
    }

    #[test]
    fn short_disturbances_change_nothing() {
        let spiky: Vec<f64> =
            (0..30).map(|round| if round % 3 == 0 { 100.0 } else { 900.0 }).collect();
        assert_eq!(estimate(&spiky).high.round(), 102.0);
    }

    #[test]
    fn a_rare_burst_of_speed_widens_the_interval_and_leaves_the_time_alone() {
        for rounds in [6, 17, 200] {
            let mut samples = vec![100.0; rounds];
            samples[4] = 70.0;
            let found = estimate(&samples);
            assert!(found.mid.round() == 100.0 && found.low < 70.0, "{found:?}");
        }
    }

    #[test]
    fn a_ratio_holds_when_only_one_contender_catches_the_quick_phase() {
        let mut samples = [[17.0; 12], [34.0; 12], [136.0; 12]];
        (samples[0][3], samples[0][9], samples[2][5]) = (10.0, 10.0, 400.0);
        let found = timings(&[&samples[0], &[], &samples[1], &samples[2]]);
        let times = found.iter().map(|timing| timing.map(|it| it.time.mid.round()));
        assert_eq!(times.collect::<Vec<_>>(), [Some(17.0), None, Some(34.0), Some(136.0)]);
    }

    #[test]
    fn a_phase_that_all_meet_is_no_part_of_their_own_spreads() {
        let samples = [1.0, 3.0].map(|time| [1.0, 1.0, 1.7, 1.7, 1.7, 1.7].map(|pace| time * pace));
        let found = timings(&[&samples[0], &samples[1]])[1].unwrap();
        assert!(found.own_spread.unwrap() < 0.021 && found.time.high > 3.0 * 1.7, "{found:?}");
    }

    #[test]
    fn a_steady_drift_widens_the_interval_whichever_way_it_goes() {
        let mut drifting: Vec<f64> = (100..130).map(f64::from).collect();
        assert_eq!(estimate(&drifting).high.round(), 123.0);
        drifting.reverse();
        assert_eq!(estimate(&drifting).high.round(), 123.0);
    }

    #[test]
    fn times_repeat_and_intervals_cover_the_next_run_under_short_and_long_phases() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        // Phases that last a third of a run can leave it fewer than two quick stretches.
        for (change, least) in [(0.5, 0.95), (0.2, 0.93), (0.1, 0.85)] {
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
    fn the_spread_between_maps_covers_the_speed_on_other_maps() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut run = || {
            let baseline: Vec<f64> = (0..16).map(|_| random.random_range(1.0..5.0)).collect();
            let slower = |time: &f64| time * random.random_range(0.2..1.0_f64).powi(2);
            let own: Vec<f64> = baseline.iter().map(slower).collect();
            (mean(&baseline) / mean(&own), spread_between_maps(&own, &baseline).unwrap())
        };
        let is_covered = |_: &u32| {
            let ((speed, spread), (other_speed, _)) = (run(), run());
            (other_speed / speed).ln().abs() < spread
        };
        let covered = (0..1000).filter(is_covered).count();
        assert!((920..980).contains(&covered), "{covered}");
        assert_eq!(spread_between_maps(&[1.0, 3.0], &[2.0, 6.0]), Some(0.0));
    }

    #[test]
    fn a_tie_needs_overlapping_intervals_and_close_values() {
        let time = Estimate::around;
        assert!(time(100.0, 0.05).ties(time(108.0, 0.05)));
        assert!(!time(100.0, 0.02).ties(time(108.0, 0.02)));
        assert!(!time(100.0, 0.5).ties(time(71.0, 0.5)));
    }
}
