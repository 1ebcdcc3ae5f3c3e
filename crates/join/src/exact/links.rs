//! A cheapest set of ways from place to place that connects them all, after Mehlhorn.
//!
//! One search from all places at once gives each node its nearest place. An edge between the
//! regions of two places stands for a way between them.

use super::on_graph::Set;
use crate::effort::{Effort, Stopped};
use crate::graph::buckets::Buckets;
use crate::graph::{Graph, NONE, find_leader};

pub(super) struct Links {
    /// The doors and the two places of each, with the cheapest first.
    links: Vec<(u32, [usize; 2])>,
    places: usize,
}

impl Links {
    pub(super) fn new(
        graph: &Graph,
        places: &[usize],
        effort: &mut Effort,
    ) -> Result<Self, Stopped> {
        let count = places.len();
        let mut nearest = vec![NONE; graph.nodes()];
        let mut distances = vec![0; graph.nodes()];
        let mut cheapest = vec![u32::MAX; count * count];
        let mut queue = Buckets::default();
        for (place, &node) in (0..).zip(places) {
            nearest[node] = place;
            queue.push(0, node);
        }
        while let Some((distance, node)) = queue.pop() {
            for (_, next) in graph.neighbours(node) {
                if nearest[next] == NONE {
                    nearest[next] = nearest[node];
                    distances[next] = distance + graph.cost(next);
                    queue.push(distances[next], next);
                } else if nearest[next] != nearest[node] {
                    let pair = nearest[node] as usize * count + nearest[next] as usize;
                    cheapest[pair] = cheapest[pair].min(distance + distances[next]);
                }
            }
            effort.spend(graph.arcs_into(node).len())?;
        }
        let pairs = cheapest.into_iter().enumerate().filter(|&(_, doors)| doors < u32::MAX);
        let mut links: Vec<_> =
            pairs.map(|(pair, doors)| (doors, [pair / count, pair % count])).collect();
        links.sort_unstable();
        let mut leaders: Vec<u32> = (0..count as u32).collect();
        links.retain(|&(_, ends)| unite(&mut leaders, ends));
        Ok(Self { links, places: count })
    }

    /// The doors of links that lead from each place of `set` to some place outside it.
    pub(super) fn cost_to_outside(&self, set: Set) -> u32 {
        let last = self.places as u32 - 1;
        let leader = |place: u32| if set >> place & 1 == 1 { place } else { last };
        let mut leaders: Vec<u32> = (0..=last).map(leader).collect();
        let needed = self.links.iter().filter(|&&(_, ends)| unite(&mut leaders, ends));
        needed.map(|&(doors, _)| doors).sum()
    }
}

/// Returns whether the two were apart.
fn unite(leaders: &mut [u32], ends: [usize; 2]) -> bool {
    let [one, other] = ends.map(|end| find_leader(leaders, end));
    leaders[one] = other as u32;
    one != other
}
