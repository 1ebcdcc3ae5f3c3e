//! The strong bound: the highest hills that fit, found as the prices of a linear programme.
//!
//! Dual ascent gives each arc to one hill, whole and for good. Sharing arcs gets higher. To find the
//! shares, let each place draw one unit of flow up its hill, and charge each arc for the largest
//! flow on it. A tree is such a set of flows, but so is a blend of trees:
//!
//! ```text
//!         .--1/2--.
//!   root             a        Flow runs where its hill is steeper than the arc's price.
//!         '--1/2--'           A hill rises where too little flow arrives.
//! ```
//!
//! Taking these two steps in turn is the primal-dual hybrid gradient method. It runs in floating
//! point, and is never trusted: its hills are rounded, and then checked like any others.
//!
//! The places are ranked, and each may draw from any place of higher rank. So most hills stay small,
//! and a round works only on each hill and one ring of nodes around it.

use crate::bound::fit::fit;
use crate::bound::flows::{Supply, advance};
use crate::bound::{Hill, Hills};
use crate::effort::{Effort, Stopped};
use crate::graph::{Graph, NONE};

/// The height of one door, once the hills are rounded.
const UNIT: u32 = 1 << 16;

#[derive(Clone)]
pub(crate) struct Relaxation {
    root: usize,
    /// By rising rank.
    supplies: Vec<Supply>,
}

pub(crate) struct Round {
    pub(crate) hills: Hills,
    /// How much of each node the flows use, from 0 to 1.
    pub(crate) usage: Vec<f32>,
}

impl Relaxation {
    /// Starts from the `hills` of an ascent.
    pub(crate) fn new(hills: &Hills) -> Self {
        let supply = |hill: &Hill| Supply {
            place: hill.peak,
            heights: hill.heights.iter().map(|&(node, height)| (node, height as f32)).collect(),
            flows: Vec::new(),
        };
        let supplies = hills.hills.iter().map(supply).collect();
        Self { root: hills.root, supplies }
    }

    /// The number of heights that it holds.
    pub(crate) fn size(&self) -> usize {
        self.supplies.iter().map(|supply| supply.heights.len()).sum()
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
        let mut supplies = Vec::new();
        for mut supply in self.supplies.drain(..).rev() {
            supply.place = numbers[supply.place] as usize;
            if !std::mem::replace(&mut is_supplied[supply.place], true) {
                supply.heights.retain_mut(|(node, _)| renumber(node));
                supply.flows.retain_mut(|flow| renumber(&mut flow.from) && renumber(&mut flow.to));
                supplies.push(supply);
            }
        }
        let new_places = graph.places.iter().filter(|&&place| !is_supplied[place]);
        supplies.extend(new_places.map(|&place| Supply { place, ..Supply::default() }));
        supplies.reverse();
        self.supplies = supplies;
    }

    /// Takes so many `steps`. There is no result if a place is cut off.
    pub(crate) fn round(
        &mut self,
        graph: &Graph,
        steps: u32,
        effort: &mut Effort,
    ) -> Result<Option<Round>, Stopped> {
        let mut ranks = vec![0; graph.nodes()];
        let places = self.supplies.iter().map(|supply| supply.place).chain([self.root]);
        places.zip(0..).for_each(|(place, rank)| ranks[place] = rank);

        let usage = advance(graph, &mut self.supplies, &ranks, steps, effort)?;

        let rounded = |supply: &Supply| {
            let heights = supply.heights.iter();
            let heights = heights.map(|&(node, height)| (node, (height * UNIT as f32) as u32));
            Hill { peak: supply.place, heights: heights.collect() }
        };
        let hills = self.supplies.iter().map(rounded).collect();
        let hills = fit(graph, Hills { root: self.root, unit: UNIT, hills }, &ranks, effort)?;
        Ok(hills.map(|hills| Round { hills, usage }))
    }
}
