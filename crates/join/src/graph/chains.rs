//! The graph with each chain of nodes that have only two edges seen as one long edge.
//!
//! ```text
//! (a)--1--(floor)--1--1--<        (a)----- 3 ----->        A chain ends at places and forks.
//! ```
//!
//! In a building every door is such a node, and so is most of a graph that has been reduced.

use std::ops::Range;

use crate::graph::{Graph, NONE};

pub(crate) struct Chain {
    pub(crate) ends: [u32; 2],
    /// What it costs to go along the chain to each end.
    pub(crate) costs: [u32; 2],
    inner: Range<u32>,
}

pub(crate) struct Chains {
    pub(crate) chains: Vec<Chain>,
    inner: Vec<u32>,
    /// For an arc into an end: twice the number of its chain, plus which end that is.
    by_arc: Vec<u32>,
}

/// Whether chains end at `node`.
#[inline]
pub(crate) fn is_end(graph: &Graph, node: usize) -> bool {
    graph.arcs_into(node).len() != 2 || graph.is_place(node)
}

impl Chains {
    pub(crate) fn new(graph: &Graph) -> Self {
        let mut chains = Vec::with_capacity(graph.arcs() / 2);
        let mut inner = Vec::new();
        let mut by_arc = vec![NONE; graph.arcs()];
        for first in (0..graph.nodes()).filter(|&node| is_end(graph, node)) {
            for (arc, mut node) in graph.neighbours(first) {
                if by_arc[arc] != NONE {
                    continue;
                }
                let start = inner.len() as u32;
                let mut last_arc = graph.reverse(arc);
                let mut cost = 0;
                while !is_end(graph, node) {
                    inner.push(node as u32);
                    cost += graph.cost(node);
                    let arcs = graph.arcs_into(node);
                    let back = if arcs.start == last_arc { arcs.start + 1 } else { arcs.start };
                    last_arc = graph.reverse(back);
                    node = graph.tail(back);
                }
                by_arc[arc] = 2 * chains.len() as u32;
                by_arc[last_arc] = by_arc[arc] + 1;
                chains.push(Chain {
                    ends: [first as u32, node as u32],
                    costs: [cost + graph.cost(first), cost + graph.cost(node)],
                    inner: start..inner.len() as u32,
                });
            }
        }
        Self { chains, inner, by_arc }
    }

    /// For an arc into an end: the number of its chain, and which end that is.
    #[inline]
    pub(crate) fn of_arc(&self, arc: usize) -> (usize, usize) {
        let code = self.by_arc[arc] as usize;
        (code / 2, code % 2)
    }

    /// For an arc into an end: the other end of its chain.
    #[inline]
    pub(crate) fn far_end(&self, arc: usize) -> usize {
        let (chain, end) = self.of_arc(arc);
        self.chains[chain].ends[1 - end] as usize
    }

    /// The nodes between the ends of `chain`, from the first end on.
    #[inline]
    pub(crate) fn inner(&self, chain: &Chain) -> &[u32] {
        &self.inner[chain.inner.start as usize..chain.inner.end as usize]
    }
}
