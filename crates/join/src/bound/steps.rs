//! The steps of the relaxation, as loops that the compiler turns into vector code.
//!
//! Each hill has its own copy of the nodes near it, called *spots*, and of the arcs into them,
//! called *pipes*. The pipes of one arc share its cost. So they lie in one lane of a *bundle*,
//! beside those of other arcs that have about as many:
//!
//! ```text
//!          arc 3   arc 8   arc 9   ...
//! row 0    hill a  hill a  hill c
//! row 1    hill b  hill d  (idle)
//! ```
//!
//! The steps follow Halpern's scheme with reflection: each goes twice as far as a plain one, and is
//! then drawn back a little towards where the round began.

use std::array::from_fn;
use std::ops::Range;

use crate::effort::{Effort, Stopped};

pub(crate) const LANES: usize = 8;
/// The spot of all that is not on a hill. Its height is always 0, and an idle pipe has it at both ends.
pub(crate) const GROUND: u32 = 0;

/// How far a flow moves in a step. The less it is, the faster the heights may move.
const FLOW_RATE: f32 = 0.06;

type Lanes = [f32; LANES];

/// A pipe in each lane.
pub(crate) struct Row {
    from: [u32; LANES],
    pub(crate) to: [u32; LANES],
    /// Where the last plain step led. In the end, this is the result.
    pub(crate) flows: Lanes,
    /// Where the next step starts from.
    reflected: Lanes,
    /// Where the round began.
    first: Lanes,
}

pub(crate) struct Bundle {
    pub(crate) rows: Range<usize>,
    pub(crate) arcs: [u32; LANES],
    pub(crate) costs: Lanes,
}

/// Takes so many `steps`. Each spot of `peaks` wants one unit of flow.
pub(crate) fn run(
    heights: &mut [f32],
    peaks: &[usize],
    rows: &mut [Row],
    bundles: &[Bundle],
    steps: u32,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    let rates = height_rates(heights.len(), rows);
    let (first, mut reflected) = (heights.to_vec(), heights.to_vec());
    let mut shortfalls = vec![0.0; heights.len()];
    for step in 0..steps {
        let pull = 1.0 / (step + 2) as f32;
        peaks.iter().for_each(|&peak| shortfalls[peak] = 1.0);
        for bundle in bundles {
            let rows = &mut rows[bundle.rows.clone()];
            rows.iter_mut().for_each(|row| row.run_uphill(&reflected));
            let ceilings = ceilings(rows, bundle.costs.map(|cost| cost * FLOW_RATE));
            rows.iter_mut().for_each(|row| row.deliver(ceilings, pull, &mut shortfalls));
        }
        for spot in 0..heights.len() {
            let shortfall = std::mem::take(&mut shortfalls[spot]);
            heights[spot] = larger(reflected[spot] + rates[spot] * shortfall, 0.0);
            let twice = 2.0 * heights[spot] - reflected[spot];
            reflected[spot] = twice + pull * (first[spot] - twice);
        }
        effort.spend(rows.len() * LANES / 2)?;
    }
    Ok(())
}

/// The highest rates at which the method is sure to converge.
fn height_rates(spots: usize, rows: &[Row]) -> Vec<f32> {
    let mut pipes = vec![0_u32; spots];
    let ends = rows.iter().flat_map(|row| row.from.into_iter().chain(row.to));
    ends.for_each(|spot| pipes[spot as usize] += 1);
    let rate = |pipes: u32| 1.0 / (2.0 * FLOW_RATE * pipes.max(1) as f32);
    let mut rates: Vec<f32> = pipes.into_iter().map(rate).collect();
    rates[GROUND as usize] = 0.0;
    rates
}

impl Row {
    pub(crate) fn new(from: [u32; LANES], to: [u32; LANES], flows: Lanes) -> Self {
        Self { from, to, flows, reflected: flows, first: flows }
    }

    #[inline(always)]
    fn run_uphill(&mut self, heights: &[f32]) {
        let [from, to] = [self.from, self.to].map(|spots| spots.map(|spot| heights[spot as usize]));
        let flow = |lane: usize| self.reflected[lane] + FLOW_RATE * (to[lane] - from[lane]);
        self.flows = from_fn(|lane| larger(flow(lane), 0.0));
    }

    #[inline(always)]
    fn deliver(&mut self, ceilings: Lanes, pull: f32, shortfalls: &mut [f32]) {
        self.flows = from_fn(|lane| smaller(self.flows[lane], ceilings[lane]));
        let twice: Lanes = from_fn(|lane| 2.0 * self.flows[lane] - self.reflected[lane]);
        self.reflected = from_fn(|lane| twice[lane] + pull * (self.first[lane] - twice[lane]));
        for (lane, flow) in twice.into_iter().enumerate() {
            shortfalls[self.to[lane] as usize] -= flow;
            shortfalls[self.from[lane] as usize] += flow;
        }
    }
}

/// An arc is charged only for its largest flow, so its toll comes off the top of all its flows
/// together. This finds the level down to which that cuts them, by Newton's method.
#[inline(always)]
fn ceilings(rows: &[Row], tolls: Lanes) -> Lanes {
    if let [row] = rows {
        return from_fn(|lane| larger(row.flows[lane] - tolls[lane], 0.0));
    }
    let (mut levels, mut counts_before) = ([0.0; LANES], [0.0; LANES]);
    loop {
        let (mut sums, mut counts) = ([0.0; LANES], [0.0; LANES]);
        for flows in rows.iter().map(|row| row.flows) {
            let is_above: Lanes =
                from_fn(|lane| if flows[lane] > levels[lane] { 1.0 } else { 0.0 });
            sums = from_fn(|lane| sums[lane] + is_above[lane] * flows[lane]);
            counts = from_fn(|lane| counts[lane] + is_above[lane]);
        }
        if counts == counts_before {
            return levels;
        }
        let level = |lane: usize| (sums[lane] - tolls[lane]) / larger(counts[lane], 1.0);
        (levels, counts_before) = (from_fn(|lane| larger(level(lane), levels[lane])), counts);
    }
}

/// Unlike `f32::max`, this takes no care of NaN, and so is one instruction.
#[inline(always)]
fn larger(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

#[inline(always)]
fn smaller(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}
