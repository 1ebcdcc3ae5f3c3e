//! The strong bound: the highest potentials that fit, found as the prices of a linear programme.
//!
//! Dual ascent gives each arc to one potential, whole and for good. Sharing arcs gets higher. To find
//! the shares, let each place draw one unit of a *commodity* of its own, and charge each arc for the
//! largest flow on it. A tree is such a set of flows, but so is a blend of trees:
//!
//! ```text
//!         .--1/2--.
//!   root             a        Flow runs where its potential is steeper than the arc's price.
//!         '--1/2--'           A potential rises where too little flow arrives.
//! ```
//!
//! Taking these two steps in turn is the primal-dual hybrid gradient method. It runs in floating
//! point, and is never trusted: its potentials are rounded, and then checked like any others.
//!
//! The places are ranked, and each may draw from any place of higher rank. So most potentials cover
//! few nodes, and a round works only on those and on one ring of nodes around them.

use crate::bound::fit::fit;
use crate::bound::flows::{Commodity, Flow, advance};
use crate::bound::{Dual, Potential};
use crate::effort::{Effort, Stopped};
use crate::graph::{Graph, NONE};

/// The height of one door, once the potentials are rounded.
const UNIT: u32 = 1 << 16;

#[derive(Clone)]
pub(crate) struct Relaxation {
    pub(crate) root: usize,
    /// By rising rank.
    commodities: Vec<Commodity>,
}

/// How much of a node the flows use. In a tree, 1 comes in, and 1 goes out on each way on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// From 0 to 1.
    pub(crate) inflow: f32,
    pub(crate) outflow: f32,
}

impl Relaxation {
    /// Starts from the `dual` of an ascent.
    pub(crate) fn new(dual: &Dual) -> Self {
        let commodity = |potential: &Potential| Commodity {
            place: potential.place,
            heights: potential
                .heights
                .iter()
                .map(|&(node, height)| (node, height as f32))
                .collect(),
            flows: Vec::new(),
        };
        let commodities = dual.potentials.iter().map(commodity).collect();
        Self { root: dual.root, commodities }
    }

    /// Sends each place its flow along a `tree` of nodes with their parents.
    pub(crate) fn flow_along(&mut self, graph: &Graph, tree: &[(usize, usize)]) {
        let ranks = self.ranks(graph);
        let mut parents = vec![NONE; graph.nodes()];
        tree.iter().for_each(|&(node, parent)| parents[node] = parent as u32);
        for (commodity, rank) in self.commodities.iter_mut().zip(0..) {
            let mut to = commodity.place as u32;
            while ranks[to as usize] <= rank {
                let from = parents[to as usize];
                commodity.flows.push(Flow { from, to, amount: 1.0 });
                to = from;
            }
        }
    }

    /// By node. One that is no place has the lowest.
    fn ranks(&self, graph: &Graph) -> Vec<u32> {
        let mut ranks = vec![0; graph.nodes()];
        let places = self.commodities.iter().map(|commodity| commodity.place).chain([self.root]);
        places.zip(0..).for_each(|(place, rank)| ranks[place] = rank);
        ranks
    }

    /// The number of heights that it holds.
    pub(crate) fn size(&self) -> usize {
        self.commodities.iter().map(|commodity| commodity.heights.len()).sum()
    }

    /// Moves over to a reduced `graph`, in which the nodes have these `numbers`.
    pub(crate) fn renumber(&mut self, graph: &Graph, numbers: &[u32]) {
        let renumber = |node: &mut u32| {
            *node = numbers[*node as usize];
            *node != NONE
        };
        self.root = numbers[self.root] as usize;
        let mut is_supplied = vec![false; graph.nodes()];
        is_supplied[self.root] = true;
        // Of places that have merged, the highest in rank stays.
        let mut commodities = Vec::new();
        for mut commodity in self.commodities.drain(..).rev() {
            commodity.place = numbers[commodity.place] as usize;
            if !std::mem::replace(&mut is_supplied[commodity.place], true) {
                commodity.heights.retain_mut(|(node, _)| renumber(node));
                commodity
                    .flows
                    .retain_mut(|flow| renumber(&mut flow.from) && renumber(&mut flow.to));
                commodities.push(commodity);
            }
        }
        let new_places = graph.places.iter().filter(|&&place| !is_supplied[place]);
        commodities.extend(new_places.map(|&place| Commodity { place, ..Commodity::default() }));
        commodities.reverse();
        self.commodities = commodities;
    }

    /// Takes so many `steps`. There is no result if a place is cut off.
    pub(crate) fn round(
        &mut self,
        graph: &Graph,
        steps: u32,
        effort: &mut Effort,
    ) -> Result<Option<(Dual, Vec<Usage>)>, Stopped> {
        let ranks = self.ranks(graph);
        let usage = advance(graph, &mut self.commodities, &ranks, steps, effort)?;

        let rounded = |commodity: &Commodity| {
            let heights = commodity.heights.iter();
            let heights = heights.map(|&(node, height)| (node, (height * UNIT as f32) as u32));
            Potential { place: commodity.place, heights: heights.collect() }
        };
        let potentials = self.commodities.iter().map(rounded).collect();
        let dual = fit(graph, Dual { root: self.root, unit: UNIT, potentials }, &ranks, effort)?;
        Ok(dual.map(|dual| (dual, usage)))
    }
}
