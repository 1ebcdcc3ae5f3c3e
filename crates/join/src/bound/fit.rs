//! Mends potentials that do not quite fit, so that the check has no excess to take off.
//!
//! ```text
//! an arc that costs 1      potential a climbs 0.9       a gets 0.75
//!                          potential b climbs 0.3       b gets 0.25
//! ```
//!
//! Each potential gets its share of each arc. Then it is built anew, as high as its shares and the
//! unclaimed rest allow. That height is a shortest way, down to a place of higher rank.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bound::{Dual, Potential};
use crate::effort::{Effort, Stopped};
use crate::graph::Graph;

/// There are none if a place is cut off from all of higher rank.
pub(crate) fn fit(
    graph: &Graph,
    mut dual: Dual,
    ranks: &[u32],
    effort: &mut Effort,
) -> Result<Option<Dual>, Stopped> {
    let mut heights = vec![0; graph.nodes()];
    let mut claims = vec![0; graph.arcs()];
    for potential in &dual.potentials {
        for_each_climb(graph, potential, &mut heights, |arc, climb| {
            claims[arc] += u64::from(climb)
        });
        effort.spend(4 * potential.heights.len())?;
    }
    let costs = graph.arc_costs(dual.unit);
    let rest = |(&cost, &claim): (&u32, &u64)| u64::from(cost).saturating_sub(claim) as u32;
    let mut unclaimed: Vec<u32> = costs.iter().zip(&claims).map(rest).collect();

    let mut depths = vec![u32::MAX; graph.nodes()];
    for potential in &mut dual.potentials {
        for_each_climb(graph, potential, &mut heights, |arc, climb| {
            let share = u64::from(climb) * u64::from(costs[arc]) / claims[arc];
            unclaimed[arc] += climb.min(share as u32);
        });
        let Some(highest) =
            highest_potential(graph, potential.place, &unclaimed, ranks, &mut depths)
        else {
            return Ok(None);
        };
        *potential = highest;
        for_each_climb(graph, potential, &mut heights, |arc, climb| unclaimed[arc] -= climb);
        effort.spend(24 * potential.heights.len())?;
    }
    Ok(Some(dual))
}

/// Visits the arcs that lead up `potential`. `heights` is all zeros, before and after.
fn for_each_climb(
    graph: &Graph,
    potential: &Potential,
    heights: &mut [u32],
    mut each: impl FnMut(usize, u32),
) {
    potential.heights.iter().for_each(|&(node, height)| heights[node as usize] = height);
    for &(node, height) in &potential.heights {
        for (arc, from) in graph.neighbours(node as usize) {
            if height > heights[from] {
                each(arc, height - heights[from]);
            }
        }
    }
    potential.heights.iter().for_each(|&(node, _)| heights[node as usize] = 0);
}

/// Dijkstra's algorithm, down from `place`. `depths` is all `u32::MAX`, before and after.
fn highest_potential(
    graph: &Graph,
    place: usize,
    lengths: &[u32],
    ranks: &[u32],
    depths: &mut [u32],
) -> Option<Potential> {
    let mut queue = BinaryHeap::from([Reverse((0_u32, place as u32))]);
    let mut seen = vec![place];
    // Most of a potential is level, and what is as deep as the node at hand needs no sorting.
    let mut level = Vec::new();
    depths[place] = 0;
    let foot = loop {
        let Reverse((depth, node)) = level.pop().or_else(|| queue.pop())?;
        let node = node as usize;
        if ranks[node] > ranks[place] {
            break depth;
        }
        for (arc, from) in graph.neighbours(node) {
            let deeper = depth.saturating_add(lengths[arc]).min(u32::MAX - 1);
            if deeper < depths[from] {
                if std::mem::replace(&mut depths[from], deeper) == u32::MAX {
                    seen.push(from);
                }
                let entry = Reverse((deeper, from as u32));
                if deeper == depth { level.push(entry) } else { queue.push(entry) }
            }
        }
    };
    let height = |node: usize| foot.saturating_sub(std::mem::replace(&mut depths[node], u32::MAX));
    let heights = seen.iter().map(|&node| node as u32).zip(seen.iter().copied().map(height));
    Some(Potential { place, heights: heights.filter(|&(_, height)| height > 0).collect() })
}
