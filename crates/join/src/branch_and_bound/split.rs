//! Splits a branch in two: the trees that hold one node, and those that do not.
//!
//! The relaxation mostly uses a node by half just because two ways tie, and splitting there doubles
//! the work for nothing. So a few nodes are tried, to see which raises the bound in both cases.
//! That is *strong branching*.

use fastrand::Rng;

use super::branch::{Branch, Round};
use crate::bound::relaxation::Usage;
use crate::effort::{Effort, Stopped};

const NODES_TRIED: usize = 8;
/// A node is taken at once if both cases gain this part of a door.
const CLEAR_GAIN: f64 = 0.05;

/// The two cases, after so many `steps` each. `round` is the last of `branch`, and a tree of so
/// many `doors` is known.
pub(super) fn split(
    branch: &Branch,
    round: &Round,
    steps: u32,
    doors: u32,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<[Branch; 2], Stopped> {
    let nodes = (0..branch.graph.nodes()).filter(|&node| !branch.graph.is_place(node));
    let mut nodes: Vec<(f32, usize)> =
        nodes.map(|node| (doubt(round.usage[node]) * (1.0 + rng.f32() / 2.0), node)).collect();
    nodes.sort_by(|one, other| other.0.total_cmp(&one.0));

    let mut best: Option<(f64, [Branch; 2])> = None;
    for &(_, node) in nodes.iter().take(NODES_TRIED) {
        let mut cases = [branch.clone(), branch.clone()];
        cases[0].reduce(effort, |graph| graph.remove(node))?;
        cases[1].reduce(effort, |graph| graph.require(node))?;
        let mut gains = [1.0; 2];
        for (case, gain) in cases.iter_mut().zip(&mut gains) {
            if let Some(after) = case.relax(steps, effort)?.filter(|_| case.bound < doors) {
                *gain = after.proof.doors() - round.proof.doors();
            }
        }
        let least = gains[0].min(gains[1]);
        let most = gains[0].max(gains[1]);
        // Where one case is finished, the other is a gain for nothing.
        if least >= CLEAR_GAIN || cases.iter().any(|case| case.bound >= doors) {
            return Ok(cases);
        }
        let score = 5.0 * least + most;
        if best.as_ref().is_none_or(|(highest, _)| score > *highest) {
            best = Some((score, cases));
        }
    }
    Ok(best.expect("there is a door between two places").1)
}

/// It is greatest at a fork that is used by half, since only forks let a blend be cheaper than a tree.
fn doubt(Usage { inflow, outflow }: Usage) -> f32 {
    inflow.min(1.0 - inflow) * (0.1 + (outflow - inflow).clamp(0.0, 0.5))
}
