//! Dual ascent on a graph. The cuts round each place become the contour lines of its potential.

use std::ops::Range;

use fastrand::Rng;

use super::{Ascent, Moat, Network};
use crate::bound::{Dual, Potential};
use crate::effort::{Effort, Stopped};
use crate::graph::{Graph, NONE};

/// A potential for each place but `root`, in the order in which they were finished. There are none
/// if a place is cut off from the root.
pub(crate) fn ascend(
    graph: &Graph,
    root: usize,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<Option<Dual>, Stopped> {
    let network = GraphNetwork {
        graph,
        is_paid: graph.arc_costs(1).into_iter().map(|cost| cost == 0).collect(),
        marks: vec![NONE; graph.nodes()],
        turn: 0,
    };
    let places = graph.places.iter().enumerate().filter(|&(_, &node)| node != root);
    let moats = places.map(|(place, &node)| Moat::new(place, node)).collect();
    let moats = Ascent::new(network, graph.places.len()).run(moats, rng, effort)?;
    Ok(moats.map(|moats| Dual {
        root,
        unit: 1,
        potentials: moats.into_iter().map(potential).collect(),
    }))
}

fn potential(Moat { centre, mut inside, paid_cuts, .. }: Moat) -> Potential {
    inside.truncate(inside.partition_point(|&(_, before)| before < paid_cuts));
    inside.iter_mut().for_each(|(_, height)| *height = paid_cuts - *height);
    Potential { place: centre, heights: inside }
}

struct GraphNetwork<'a> {
    graph: &'a Graph,
    is_paid: Vec<bool>,
    /// A node is marked if this is `turn`.
    marks: Vec<u32>,
    turn: u32,
}

impl Network for GraphNetwork<'_> {
    const KEEPS_NODES: bool = true;

    fn arcs_into(&self, node: usize) -> Range<usize> {
        self.graph.arcs_into(node)
    }

    fn tail(&self, arc: usize) -> Option<usize> {
        Some(self.graph.tail(arc))
    }

    fn is_paid(&self, arc: usize) -> bool {
        self.is_paid[arc]
    }

    fn pay(&mut self, arc: usize) {
        self.is_paid[arc] = true;
    }

    fn place_at(&self, node: usize) -> Option<usize> {
        self.graph.is_place(node).then(|| self.graph.places.partition_point(|&place| place < node))
    }

    fn mark(&mut self, node: usize) -> bool {
        std::mem::replace(&mut self.marks[node], self.turn) != self.turn
    }

    fn is_marked(&self, node: usize) -> bool {
        self.marks[node] == self.turn
    }

    fn begin_turn(&mut self, _: usize) {
        self.turn += 1;
    }
}
