//! The three searches of a prison on its graph, and the ways back through it.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};
use jailbreak_core::unstable::{Contact, ThreeSearches};
use jailbreak_core::{Counter, Mask, Place, Prison, UNREACHED};

use crate::edges::HUB;
use crate::graph::Graph;
use crate::search::{Lists, Search};

pub(crate) struct GraphSearches<'a, C> {
    prison: &'a Prison,
    graph: &'a Graph,
    /// The nodes of the prisoners.
    prisoners: [u32; 2],
    lists: &'a mut Lists,
    /// For each search, the distance of each node.
    distances: &'a mut [Vec<u32>; 3],
    grown: usize,
    steps: &'a C,
}

impl<'a, C> GraphSearches<'a, C> {
    pub(crate) fn new(
        prison: &'a Prison,
        graph: &'a Graph,
        lists: &'a mut Lists,
        distances: &'a mut [Vec<u32>; 3],
        steps: &'a C,
    ) -> Self {
        let prisoners = prison.prisoners().map(|cell| graph.node_at(cell));
        Self { prison, graph, prisoners, lists, distances, grown: 0, steps }
    }

    /// The node of a terminal, unless that is the outside.
    fn node_of(&self, terminal: Place) -> Option<u32> {
        let nth = self.prison.prisoners().iter().position(|&cell| terminal == Place::At(cell))?;
        Some(self.prisoners[nth])
    }
}

impl<C: Counter> ThreeSearches for GraphSearches<'_, C> {
    type Spot = u32;

    fn grow(&mut self, source: Place, targets: [Place; 2], limit: u32) -> Option<Contact<u32>> {
        let source = self.node_of(source);
        let targets = targets.map(|target| self.node_of(target));
        let mut search =
            Search::new(self.graph, self.lists, &mut self.distances[self.grown], limit);
        self.grown += 1;
        for target in targets {
            match target {
                Some(node) => search.aim_at(node),
                None => search.aim_outside(),
            }
        }
        match source {
            Some(node) => search.start_at(node),
            None => search.start_outside(),
        }
        let (distance, spot) = search.finish(self.prison.grid(), self.steps)?;
        Some(Contact { distance, outside: !targets.contains(&Some(spot)), spot })
    }

    /// Finding out could only spare the third search.
    fn overlap(&self) -> bool {
        true
    }

    /// Three legs cannot meet on a gate, which has only two sides.
    fn meeting_below(&mut self, bound: u32) -> Option<(u32, u32)> {
        dispatch!(self.graph.vectors.level(), simd => {
            cheapest_meeting(simd, &self.graph.edges.nodes, self.distances, bound)
        })
    }

    fn mark_way_back(&self, nth: usize, mut node: u32, marks: &mut Mask) {
        let graph = self.graph;
        let distances = &self.distances[nth];
        while distances[node as usize] > 0 {
            let is_before = |&(_, from): &(u32, u32)| {
                graph.comes_from(node, from, |node| distances[node as usize])
            };
            // Nothing comes before a hub on the border that was entered from outside.
            let Some((arc, from)) = graph.edges.of(node).find(is_before) else { return };
            let (here, gate, there) = graph.edges.cells_of(&graph.map, arc);
            marks.insert(here);
            marks.insert(gate.unwrap_or(there));
            node = from;
        }
    }
}

/// The least cost below `bound` of three legs that meet on one of the `nodes`, and that node.
#[inline(always)]
fn cheapest_meeting<S: Simd>(
    simd: S,
    nodes: &[u32],
    searches: &[Vec<u32>; 3],
    mut bound: u32,
) -> Option<(u32, u32)> {
    let mut best = None;
    for (nth, flags) in nodes.as_chunks().0.iter().enumerate() {
        // Each leg has paid for a hub that they meet on.
        let mut costs = (u32x16::load_array_ref(simd, flags) & HUB) >> (HUB.ilog2() - 1);
        costs = u32x16::splat(simd, 0) - costs;
        for distances in searches {
            costs += u32x16::from_slice(simd, &distances[16 * nth..][..16]).min(UNREACHED);
        }
        if costs.simd_lt(bound).any_true() {
            bound = costs.reduce_min();
            best =
                Some((bound, 16 * nth as u32 + costs.simd_eq(bound).to_bitmask().trailing_zeros()));
        }
    }
    best
}
