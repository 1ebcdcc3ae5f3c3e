//! Rules out the edges that are in no tree better than the best one known.
//!
//! A tree that uses an arc also holds a way from the root to its tail, and one from its head on to a
//! place. It pays the bound, and the slack of all three. If that is as much as the best tree pays,
//! the arc is of no use.
//!
//! ```text
//! root ~~~~~ x ---> y ~~~~~ place       bound 40 + slack 1 + 0 + 2 = 43,
//!        1      0       2               and a tree of 43 is known
//! ```

use crate::bound::Proof;
use crate::effort::{Effort, Stopped};
use crate::graph::buckets::Buckets;
use crate::graph::{Graph, MAX_NODES};

/// Slack is rounded down to this part of a door, so that a list for each distance will do.
const PARTS: u32 = 256;

/// For each node, the least slack on the ways that a tree needs to hold it.
pub(crate) struct Detours<'a> {
    graph: &'a Graph,
    pub(crate) proof: &'a Proof,
    from_root: Vec<u32>,
    to_place: Vec<u32>,
}

impl<'a> Detours<'a> {
    /// They are followed only as far as a tree of fewer than `doors` could afford.
    pub(crate) fn new(
        graph: &'a Graph,
        proof: &'a Proof,
        doors: u32,
        effort: &mut Effort,
    ) -> Result<Self, Stopped> {
        let room = room(proof, doors);
        let root = proof.root;
        let outwards = |arc| slack(proof, graph.reverse(arc));
        let from_root = distances(graph, [root], outwards, room, effort)?;
        let leaves = graph.places.iter().copied().filter(|&place| place != root);
        let to_place = distances(graph, leaves, |arc| slack(proof, arc), room, effort)?;
        Ok(Self { graph, proof, from_root, to_place })
    }

    /// Whether a tree can hold `node` and pay no slack for it.
    pub(crate) fn is_free(&self, node: usize) -> bool {
        self.from_root[node] + self.to_place[node] == 0
    }

    /// Every way from the root to `node` has at least this slack.
    #[inline]
    pub(crate) fn slack_from_root(&self, node: usize) -> u64 {
        u64::from(self.from_root[node]) << dropped_bits(self.proof)
    }

    /// One arc of each edge that no tree of fewer than `doors` needs.
    pub(crate) fn useless_edges(
        &self,
        doors: u32,
        effort: &mut Effort,
    ) -> Result<Vec<usize>, Stopped> {
        let &Self { graph, proof, ref from_root, ref to_place } = self;
        let room = room(proof, doors);
        let is_useless = |arc: usize, from: usize, to: usize| {
            to == proof.root || from_root[from] + slack(proof, arc) + to_place[to] > room
        };
        let mut edges = Vec::new();
        for node in 0..graph.nodes() {
            for (arc, next) in graph.neighbours(node).take_while(|&(_, next)| next < node) {
                if is_useless(arc, next, node) && is_useless(graph.reverse(arc), node, next) {
                    edges.push(arc);
                }
            }
            effort.spend(2)?;
        }
        Ok(edges)
    }
}

#[inline]
fn slack(proof: &Proof, arc: usize) -> u32 {
    proof.slack[arc] >> dropped_bits(proof)
}

/// The slack that a tree of fewer than `doors` can pay, in parts of a door.
fn room(proof: &Proof, doors: u32) -> u32 {
    // No way is as long as the upper limit, which keeps sums of distances in range.
    (proof.room(doors) >> dropped_bits(proof)).clamp(0, (MAX_NODES * PARTS as usize) as i64) as u32
}

#[inline]
fn dropped_bits(proof: &Proof) -> u32 {
    (proof.unit / PARTS).max(1).ilog2()
}

/// Dijkstra's algorithm. A step to a neighbour has the `length` of the arc from that neighbour.
/// What is farther than `limit` gets `limit + 1`.
fn distances(
    graph: &Graph,
    sources: impl IntoIterator<Item = usize>,
    length: impl Fn(usize) -> u32,
    limit: u32,
    effort: &mut Effort,
) -> Result<Vec<u32>, Stopped> {
    let mut distances = vec![limit + 1; graph.nodes()];
    let mut queue = Buckets::default();
    for source in sources {
        distances[source] = 0;
        queue.push(0, source);
    }
    while let Some((distance, node)) = queue.pop() {
        if distance > distances[node] {
            continue;
        }
        for (arc, next) in graph.neighbours(node) {
            if distance + length(arc) < distances[next] {
                distances[next] = distance + length(arc);
                queue.push(distances[next], next);
            }
        }
        effort.spend(2 * graph.arcs_into(node).len())?;
    }
    Ok(distances)
}
