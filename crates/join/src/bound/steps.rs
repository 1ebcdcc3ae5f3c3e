//! The gradient steps of the relaxation, in vectors.
//!
//! Each commodity has its own copies of the nodes and edges near it. The copies of one edge share
//! its cost. So they lie in one lane of a *bundle*, beside those of other edges that have about as
//! many:
//!
//! ```text
//!          edge 3   edge 8   edge 9   ...
//! row 0    place a  place a  place c
//! row 1    place b  place d  (idle)
//! ```
//!
//! A flow is positive towards the second end of its edge, and negative towards the first. The steps
//! follow Halpern's scheme with reflection: each goes twice as far as a plain one, and is then drawn
//! back a little towards where the round began. Every vector level gives the same numbers.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use jailbreak_core::unstable::Vectors;

use crate::effort::{Effort, Stopped};

pub(crate) const LANES: usize = 8;
/// Stands for every node that a commodity has no copy of. Its height is always 0.
pub(crate) const GROUND: u32 = 0;

/// How far a flow moves in a step. The less it is, the faster the heights may move.
const FLOW_RATE: f32 = 0.15;

type Lanes = [f32; LANES];

/// A copy of an edge in each lane. An idle one has the ground at both ends.
#[derive(Clone, Default)]
pub(crate) struct Row {
    pub(crate) ends: [[u32; LANES]; 2],
    /// The flows before and after the round. In between, where the next step starts from.
    pub(crate) flows: Lanes,
    /// Where the round began.
    first: Lanes,
}

#[derive(Default)]
pub(crate) struct Bundle {
    pub(crate) rows: Range<usize>,
    pub(crate) edges: [u32; LANES],
    /// Towards each end.
    pub(crate) costs: [Lanes; 2],
    /// Where the last step cut off the flows towards each end.
    ceilings: [Lanes; 2],
}

/// Takes so many `steps`. Each node of `sinks` wants one unit of flow.
pub(crate) fn run(
    heights: &mut Vec<f32>,
    sinks: &[usize],
    rows: &mut [Row],
    bundles: &mut [Bundle],
    steps: u32,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    rows.iter_mut().for_each(|row| row.first = row.flows);
    let rates = height_rates(heights.len(), rows);
    let first = heights.clone();
    // With such a length, a mask takes the place of every check of an index.
    heights.resize(first.len().next_power_of_two(), 0.0);
    let mut shortfalls = vec![0.0; heights.len()];
    let mut wanted = vec![[0.0; LANES]; bundles.iter().map(|it| it.rows.len()).max().unwrap_or(0)];
    for step in 0..steps {
        // The last step is a plain one, since only such a step is near to feasible.
        let is_last = step + 1 == steps;
        let reach = if is_last { 1.0 } else { 2.0 };
        let pull = if is_last { 0.0 } else { 1.0 / (step + 2) as f32 };
        sinks.iter().for_each(|&sink| shortfalls[sink] = 1.0);
        dispatch!(Vectors::detect().level(), simd => {
            for bundle in &mut *bundles {
                let rows = &mut rows[bundle.rows.clone()];
                run_uphill(simd, bundle, rows, heights, &mut wanted);
                deliver(simd, bundle, rows, &wanted, [reach, pull], &mut shortfalls);
            }
            let nodes = heights.iter_mut().zip(&mut shortfalls).zip(rates.iter().zip(&first));
            for ((height, shortfall), (rate, first)) in nodes {
                let rise = rate * std::mem::take(shortfall);
                let rise = if rise > -*height { rise } else { -*height };
                let far = *height + reach * rise;
                *height = far + pull * (first - far);
            }
        });
        effort.spend(rows.len() * LANES / 2)?;
    }
    heights.truncate(first.len());
    Ok(())
}

/// The highest rates at which the method is sure to converge.
fn height_rates(nodes: usize, rows: &[Row]) -> Vec<f32> {
    let mut degrees = vec![0_u32; nodes];
    let ends = rows.iter().flat_map(|row| row.ends.as_flattened());
    ends.for_each(|&node| degrees[node as usize] += 1);
    let rate = |degree: u32| 1.0 / (2.0 * FLOW_RATE * degree.max(1) as f32);
    let mut rates: Vec<f32> = degrees.into_iter().map(rate).collect();
    rates[GROUND as usize] = 0.0;
    rates
}

/// Works out the flows that the slopes call for, and the ceilings that the costs put on those.
#[inline(always)]
fn run_uphill<S: Simd>(
    simd: S,
    bundle: &mut Bundle,
    rows: &[Row],
    heights: &[f32],
    wanted: &mut [Lanes],
) {
    let mask = heights.len() - 1;
    let heights = &heights[..=mask];
    let wanted = &mut wanted[..rows.len()];
    for (row, wanted) in rows.iter().zip(&mut *wanted) {
        let from = f32x8::from_fn(simd, |lane| heights[row.ends[0][lane] as usize & mask]);
        let to = f32x8::from_fn(simd, |lane| heights[row.ends[1][lane] as usize & mask]);
        let flow = f32x8::load_array_ref(simd, &row.flows) + (to - from) * FLOW_RATE;
        flow.store_array(wanted);
    }
    move_ceiling(simd, &mut bundle.ceilings[0], &bundle.costs[0], wanted, -1.0);
    move_ceiling(simd, &mut bundle.ceilings[1], &bundle.costs[1], wanted, 1.0);
}

/// Moves the flows, and books them at both ends.
#[inline(always)]
fn deliver<S: Simd>(
    simd: S,
    bundle: &Bundle,
    rows: &mut [Row],
    wanted: &[Lanes],
    [reach, pull]: [f32; 2],
    shortfalls: &mut [f32],
) {
    let mask = shortfalls.len() - 1;
    let shortfalls = &mut shortfalls[..=mask];
    let least = -f32x8::load_array_ref(simd, &bundle.ceilings[0]);
    let most = f32x8::load_array_ref(simd, &bundle.ceilings[1]);
    for (row, wanted) in rows.iter_mut().zip(wanted) {
        let before = f32x8::load_array_ref(simd, &row.flows);
        let change = f32x8::load_array_ref(simd, wanted).min(most).max(least) - before;
        let far = before + change * reach;
        let first = f32x8::load_array_ref(simd, &row.first);
        (far + (first - far) * pull).store_array(&mut row.flows);
        let booked = before + change * 2.0;
        if booked.simd_eq(0.0).all_true() {
            continue;
        }
        for (lane, flow) in booked.to_array().into_iter().enumerate() {
            shortfalls[row.ends[0][lane] as usize & mask] += flow;
            shortfalls[row.ends[1][lane] as usize & mask] -= flow;
        }
    }
}

/// An arc is charged only for its largest flow, so its toll comes off the top of all its flows
/// together. This finds the level down to which that cuts them, by Newton's method. It starts from
/// the last level, which mostly has the same flows above it, and then needs one step.
#[inline(always)]
fn move_ceiling<S: Simd>(simd: S, ceiling: &mut Lanes, costs: &Lanes, flows: &[Lanes], sign: f32) {
    let toll = f32x8::load_array_ref(simd, costs) * FLOW_RATE;
    if let [flows] = flows {
        return (f32x8::load_array_ref(simd, flows) * sign - toll).max(0.0).store_array(ceiling);
    }
    // A free arc cuts nothing off.
    let least = toll.simd_eq(0.0).select(f32x8::splat(simd, f32::MAX), f32x8::splat(simd, 0.0));
    let (mut sum, mut count) = above(f32x8::load_array_ref(simd, ceiling), flows, sign);
    let mut level = least;
    loop {
        level = level.max((sum - toll) / count.max(1.0));
        let before = count;
        (sum, count) = above(level, flows, sign);
        if count.simd_eq(before).all_true() {
            return level.store_array(ceiling);
        }
    }
}

/// The sum and the number of those `flows` that are above `level`.
#[inline(always)]
fn above<S: Simd>(level: f32x8<S>, flows: &[Lanes], sign: f32) -> (f32x8<S>, f32x8<S>) {
    let zero = f32x8::splat(level.simd, 0.0);
    let mut sum = zero;
    let mut count = zero;
    for flows in flows {
        let flow = f32x8::load_array_ref(level.simd, flows) * sign;
        let is_above = flow.simd_gt(level);
        sum += is_above.select(flow, zero);
        count += is_above.select(f32x8::splat(level.simd, 1.0), zero);
    }
    (sum, count)
}
