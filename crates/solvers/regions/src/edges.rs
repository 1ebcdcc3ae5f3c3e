//! The edges of the graph, and where on the map they lie.

use std::mem::replace;

use jailbreak_core::unstable::strips::Spot;
use jailbreak_core::unstable::{refill, reserve};
use jailbreak_core::{Point, UNREACHED};

use crate::labels::Labels;
use crate::map::Map;

// All about a node fits one number:
//
//     bit 31   bit 30   bit 29      bits 28 to 0
//     TARGET   HUB      UNREACHED   its first arc
//
// A search sets `TARGET` and `UNREACHED` in its own copy, and overwrites it all with the distance.
// A map has at most four arcs for each of its 2²⁶ cells.
pub(crate) const TARGET: u32 = 4 * UNREACHED;
pub(crate) const HUB: u32 = 2 * UNREACHED;
pub(crate) const ARC_MASK: u32 = UNREACHED - 1;
/// Ends the list of a node's arcs.
pub(crate) const NO_ARC: u32 = ARC_MASK;

/// What a question needs to know of an edge.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) enum Detail {
    #[default]
    Nodes,
    /// Also where it lies on the map, as plans and routes do.
    Gaps,
}

/// Where an edge lies: just before a cell, either in its row or in its column.
#[derive(Clone, Copy)]
pub(crate) struct Gap(u32);

impl Gap {
    /// Above `spot`, or else to its left.
    #[inline(always)]
    pub(crate) fn new(spot: Spot, is_above: bool) -> Self {
        Self(2 * spot.number() + u32::from(is_above))
    }
}

/// One direction of an edge.
#[derive(Clone, Copy)]
pub(crate) struct Arc {
    pub(crate) to: u32,
    /// The next arc that leaves the same node.
    pub(crate) next: u32,
}

/// Edge `n` has two arcs: `2 * n` leads to the left or up, and `2 * n + 1` back.
#[derive(Default)]
pub(crate) struct Edges {
    /// Until they are linked, they lead to labels and not to nodes.
    pairs: Vec<[Arc; 2]>,
    /// For each node, its first arc and its [`HUB`] flag.
    pub(crate) nodes: Vec<u32>,
    /// For each edge, if that detail is wanted.
    pub(crate) gaps: Vec<Gap>,
    pub(crate) detail: Detail,
}

impl Edges {
    pub(crate) fn reset(&mut self, map: &Map, detail: Detail) {
        // A gate is one edge, and a hub has up to four.
        let most =
            (map.door_count + 3 * map.hub_count).min(2 * map.strips.height * map.strips.width);
        reserve(&mut self.pairs, most);
        reserve(&mut self.gaps, if detail == Detail::Gaps { most } else { 0 });
        self.detail = detail;
    }

    /// Adds edges between labels. The one to the left or above comes first.
    #[inline(always)]
    pub(crate) fn extend(&mut self, ends: impl Iterator<Item = [u32; 2]>) {
        self.pairs.extend(ends.map(|ends| ends.map(|to| Arc { to, next: 0 })));
    }

    /// Turns each label into its node, and puts each arc on the list of the node that it leaves.
    pub(crate) fn link(&mut self, labels: &Labels, node_count: usize) {
        let node_of = labels.nodes();
        // A few nodes without arcs let vectors take them 16 at a time.
        refill(&mut self.nodes, node_count.next_multiple_of(16), NO_ARC);
        let nodes = &mut self.nodes[..];
        for (pair, edge) in self.pairs.iter_mut().zip(0..) {
            let [near, far] = pair.map(|arc| node_of[arc.to as usize]);
            *pair = [
                Arc { to: near, next: replace(&mut nodes[far as usize], 2 * edge) },
                Arc { to: far, next: replace(&mut nodes[near as usize], 2 * edge + 1) },
            ];
        }
        for &hub in &labels.hubs {
            nodes[node_of[hub as usize] as usize] |= HUB;
        }
    }

    #[inline(always)]
    pub(crate) fn arcs(&self) -> &[Arc] {
        self.pairs.as_flattened()
    }

    /// Each arc that leaves `node`, and the node that it leads to.
    #[inline(always)]
    pub(crate) fn of(&self, node: u32) -> impl Iterator<Item = (u32, u32)> {
        let mut number = self.nodes[node as usize] & ARC_MASK;
        std::iter::from_fn(move || {
            let arc = self.arcs().get(number as usize)?;
            Some((replace(&mut number, arc.next), arc.to))
        })
    }

    /// The cell that an arc leaves, the gate that it passes if any, and the cell that it enters.
    #[inline(always)]
    pub(crate) fn cells_of(&self, map: &Map, arc: u32) -> (Point, Option<Point>, Point) {
        let Gap(gap) = self.gaps[arc as usize / 2];
        let far = map.strips.point(Spot::numbered(gap / 2));
        let up = gap as usize % 2;
        let back = |(row, column): Point| (row - up, column - (1 - up));
        let gate = Some(back(far)).filter(|&cell| map.is_gate(cell));
        let near = back(gate.unwrap_or(far));
        if arc % 2 == 1 { (near, gate, far) } else { (far, gate, near) }
    }
}
