//! The three searches of a prison on its graph, and the ways back through it.

use fearless_simd::dispatch;
use jailbreak_core::unstable::{Contact, ThreeSearches};
use jailbreak_core::{Grid, Mask, Place, Prison, UNREACHED};

use crate::graph::Graph;
use crate::search::Searches;

/// The searches from each prisoner and from outside, which have all run already.
pub(crate) struct GraphSearches<'a> {
    grid: &'a Grid,
    graph: &'a Graph,
    pub(crate) searches: &'a Searches,
    /// How many of them the reduction has asked for.
    asked: usize,
}

impl<'a> GraphSearches<'a> {
    /// Runs the three together, each up to the nearest other terminal.
    pub(crate) fn run(prison: &'a Prison, graph: &'a Graph, searches: &'a mut Searches) -> Self {
        let prisoners = prison.prisoners().map(|cell| graph.node_at(prison.grid(), cell));
        searches.reset(graph, 3);
        for nth in 0..2 {
            searches.start_at(nth, prisoners[nth]);
            searches.aim_at(nth, prisoners[1 - nth]);
            searches.aim_outside(nth, graph);
            searches.aim_at(2, prisoners[nth]);
        }
        searches.start_outside(2, graph);
        searches.run(graph, UNREACHED);
        Self { grid: prison.grid(), graph, searches, asked: 0 }
    }
}

impl ThreeSearches for GraphSearches<'_> {
    type Spot = u32;

    fn grow(&mut self, _: Place, _: [Place; 2], _: u32) -> Option<Contact<u32>> {
        self.asked += 1;
        self.searches.contacts[self.asked - 1]
    }

    /// Finding out could only spare the third search.
    fn overlap(&self) -> bool {
        true
    }

    /// Three legs cannot meet on a gate, which has only two sides.
    fn meeting_below(&mut self, bound: u32) -> Option<(u32, u32)> {
        let [a, b, c] = [0, 1, 2].map(|nth| self.searches.distances(nth));
        let hubs = self.graph.hub_count() as u32;
        dispatch!(self.graph.vectors.level(), _ => {
            let sums = a.iter().zip(b).zip(c).map(|((a, b), c)| a + b + c);
            let mut costs =
                sums.zip(0..a.len() as u32).map(|(sum, node)| sum - 2 * u32::from(node < hubs));
            let least = Some(costs.clone().fold(bound, u32::min)).filter(|&least| least < bound)?;
            Some((least, costs.position(|cost| cost == least)? as u32))
        })
    }

    fn mark_way_back(&self, nth: usize, mut node: u32, marks: &mut Mask) {
        let Self { grid, graph, .. } = self;
        let distances = self.searches.distances(nth);
        while distances[node as usize] > 0 {
            let is_before = |&(_, from): &(usize, u32)| {
                graph.comes_from(node, from, |node| distances[node as usize])
            };
            // Nothing comes before a hub on the border that was entered from outside.
            let Some((arc, from)) = graph.edges.of(node).find(is_before) else { return };
            graph.edges.cells_of(grid, arc).into_iter().for_each(|cell| marks.insert(cell));
            node = from;
        }
    }
}
