//! The three searches of one contracted map, and the ways back through it.

use jailbreak_core::unstable::{Contact, ThreeSearches, Waves};
use jailbreak_core::{Counter, Grid, Mask, Place, Query, UNREACHED};

use crate::graph::{Graph, HUB};
use crate::search::{Chore, Search};

pub(crate) struct GraphSearches<'a, C> {
    pub(crate) grid: &'a Grid,
    pub(crate) graph: &'a Graph,
    pub(crate) labels: &'a mut [Vec<u32>; 3],
    pub(crate) queue: &'a mut Vec<Chore>,
    pub(crate) steps: &'a C,
    pub(crate) grown: usize,
}

impl<C: Counter> ThreeSearches for GraphSearches<'_, C> {
    type Spot = u32;

    fn grow(&mut self, source: Place, targets: [Place; 2], limit: u32) -> Option<Contact<u32>> {
        let labels = &mut self.labels[self.grown];
        self.grown += 1;
        let query = Query::from(&source).to(&targets[..]).within(limit);
        Search::new(self.graph, self.grid, labels, self.queue, &query)
            .run(&Waves::apart_from_outside(self.grid, &query), self.steps)
    }

    /// It is asked after two balls. There is no early exit, so that it vectorises.
    #[inline(always)]
    fn overlap(&self) -> bool {
        let [a, b, _] = &*self.labels;
        a.iter().zip(b).fold(false, |any, (a, b)| any | (a | b < UNREACHED))
    }

    /// Three legs cannot meet on a gate, which has only two sides.
    #[inline(always)]
    fn meeting_below(&mut self, bound: u32) -> Option<(u32, u32)> {
        let [a, b, c] = &*self.labels;
        let labels = a.iter().zip(b).zip(c).zip(&self.graph.blank_labels);
        let mut costs = labels.map(|(((a, b), c), blank)| a + b + c - 2 * (blank & HUB));
        let least = Some(costs.clone().fold(bound, u32::min)).filter(|&least| least < bound)?;
        Some((least, costs.position(|cost| cost == least)? as u32))
    }

    fn mark_way_back(&self, nth: usize, mut node: u32, marks: &mut Mask) {
        let (graph, labels) = (self.graph, &self.labels[nth]);
        while labels[node as usize] > 0 {
            let is_before =
                |&(_, from): &(u32, u32)| graph.comes_from(node, from, |it| labels[it as usize]);
            // Nothing comes before a hub on the border that was entered from outside.
            let Some((half, from)) = graph.ring(node).find(is_before) else { return };
            graph.cells_of(half).into_iter().for_each(|cell| marks.insert(cell));
            node = from;
        }
    }
}
