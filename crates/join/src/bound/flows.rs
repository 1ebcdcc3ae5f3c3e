//! Lays out the heights and flows for a round of [`steps`], and reads them back after it.
//!
//! ```text
//!     . o o .
//!     o H H o        H  where a commodity has a height or a flow
//!     o H o .        o  the ring into which it may spread in this round
//!     . o . .        .  the ground, from which it may draw for free
//! ```
//!
//! The steps see each chain of the graph as one edge, which makes them fewer and shorter.

use crate::bound::relaxation::Usage;
use crate::bound::steps::{self, Bundle, GROUND, LANES, Row};
use crate::effort::{Effort, Stopped};
use crate::graph::Graph;
use crate::graph::chains::{Chain, Chains, is_end};

/// Less than these count as nothing between two rounds, which keeps the copies few.
const LEAST_HEIGHT: f32 = 0.02;
const LEAST_FLOW: f32 = 0.002;
/// Edges are bundled among so many that follow each other, which keeps their nodes in the cache.
const NEARBY_EDGES: usize = 2048;

#[derive(Clone, Copy)]
pub(crate) struct Flow {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) amount: f32,
}

/// The potential of one place, and the flow that runs up it to the place.
#[derive(Clone, Default)]
pub(crate) struct Commodity {
    pub(crate) place: usize,
    pub(crate) heights: Vec<(u32, f32)>,
    pub(crate) flows: Vec<Flow>,
}

#[derive(Clone, Copy, Default)]
struct NodeCopy {
    node: u32,
    commodity: u32,
}

/// One commodity's copy of a chain, between two of its copies of nodes.
#[derive(Clone, Copy)]
struct EdgeCopy {
    chain: u32,
    ends: [u32; 2],
    flow: f32,
}

/// Takes so many `steps`, and returns how much of each node the flows use.
pub(crate) fn advance(
    graph: &Graph,
    commodities: &mut [Commodity],
    ranks: &[u32],
    steps: u32,
    effort: &mut Effort,
) -> Result<Vec<Usage>, Stopped> {
    let chains = &Chains::new(graph);
    let mut layout = Layout {
        graph,
        chains,
        nodes: vec![NodeCopy::default()],
        heights: vec![0.0],
        sinks: Vec::new(),
        edges: Vec::new(),
        copy_of: vec![GROUND; graph.nodes()],
        flow_on: vec![0.0; chains.chains.len()],
    };
    for (commodity, rank) in commodities.iter_mut().zip(0..) {
        let first = layout.copy_nodes(commodity, rank, ranks);
        layout.copy_edges(commodity, first);
        commodity.heights.clear();
        commodity.flows.clear();
        effort.spend(20 * (layout.nodes.len() - first))?;
    }
    let Layout { nodes, mut heights, sinks, edges, .. } = layout;
    let (mut rows, mut bundles) = bundle(&chains.chains, edges, effort)?;
    steps::run(&mut heights, &sinks, &mut rows, &mut bundles, steps, effort)?;

    for (copy, &height) in nodes.iter().zip(&heights).filter(|&(_, &height)| height > LEAST_HEIGHT)
    {
        commodities[copy.commodity as usize].heights.push((copy.node, height));
    }
    let mut usage = vec![Usage::default(); graph.nodes()];
    for bundle in &bundles {
        let rows = &rows[bundle.rows.clone()];
        for lane in 0..LANES {
            let chain = &chains.chains[bundle.edges[lane] as usize];
            let inner = chains.inner(chain);
            let mut largest = [0.0_f32; 2];
            for row in rows {
                let ends = row.ends.map(|ends| ends[lane] as usize);
                let flow = row.flows[lane];
                if flow.abs() > LEAST_FLOW || !inner.is_empty() && ends != [GROUND as usize; 2] {
                    let owner = nodes[ends[0].max(ends[1])].commodity;
                    let commodity = &mut commodities[owner as usize];
                    commodity.add_slope(graph, chain, inner, ends.map(|end| heights[end]));
                    commodity.add_flow(chain, inner, flow);
                    largest = [largest[0].max(-flow), largest[1].max(flow)];
                }
            }
            for end in 0..2 {
                usage[chain.ends[end] as usize].inflow += largest[end];
                usage[chain.ends[end] as usize].outflow += largest[1 - end];
            }
            for &node in inner {
                usage[node as usize].inflow += largest[0] + largest[1];
                usage[node as usize].outflow += largest[0] + largest[1];
            }
        }
        effort.spend(LANES * rows.len())?;
    }
    usage.iter_mut().for_each(|used| used.inflow = used.inflow.min(1.0));
    Ok(usage)
}

impl Commodity {
    /// Gives the `inner` nodes of a chain heights that rise evenly with the doors on the way up.
    fn add_slope(&mut self, graph: &Graph, chain: &Chain, inner: &[u32], heights: [f32; 2]) {
        let top = usize::from(heights[1] > heights[0]);
        if inner.is_empty() || heights[top] <= LEAST_HEIGHT {
            return;
        }
        let rise = (heights[top] - heights[1 - top]) / chain.costs[top] as f32;
        let mut height = heights[1 - top];
        for nth in 0..inner.len() {
            let node = inner[if top == 1 { nth } else { inner.len() - 1 - nth }];
            height += rise * graph.cost(node as usize) as f32;
            self.heights.push((node, height.min(heights[top])));
        }
    }

    /// Notes a `flow` on the last arc of the chain, by which the next round finds it again.
    fn add_flow(&mut self, chain: &Chain, inner: &[u32], flow: f32) {
        let end = usize::from(flow > 0.0);
        let before = if end == 1 { inner.last() } else { inner.first() };
        let from = before.copied().unwrap_or(chain.ends[1 - end]);
        if flow.abs() > LEAST_FLOW {
            self.flows.push(Flow { from, to: chain.ends[end], amount: flow.abs() });
        }
    }
}

struct Layout<'a> {
    graph: &'a Graph,
    chains: &'a Chains,
    nodes: Vec<NodeCopy>,
    heights: Vec<f32>,
    sinks: Vec<usize>,
    edges: Vec<EdgeCopy>,
    /// For the commodity at hand, by node and by chain.
    copy_of: Vec<u32>,
    flow_on: Vec<f32>,
}

impl Layout<'_> {
    /// Returns the number of the first copy. Places of higher rank are ground.
    fn copy_nodes(&mut self, commodity: &Commodity, rank: u32, ranks: &[u32]) -> usize {
        let Self { graph, chains, .. } = *self;
        let first = self.nodes.len();
        let add = |layout: &mut Self, node: usize, height: f32| {
            if layout.copy_of[node] == GROUND && ranks[node] <= rank && is_end(graph, node) {
                layout.copy_of[node] = layout.nodes.len() as u32;
                layout.nodes.push(NodeCopy { node: node as u32, commodity: rank });
                layout.heights.push(height);
            }
        };
        commodity.heights.iter().for_each(|&(node, height)| add(self, node as usize, height));
        add(self, commodity.place, 0.0);
        for flow in &commodity.flows {
            add(self, flow.from as usize, 0.0);
            add(self, flow.to as usize, 0.0);
        }
        for copy in first..self.nodes.len() {
            let arcs = graph.arcs_into(self.nodes[copy].node as usize);
            arcs.for_each(|arc| add(self, chains.far_end(arc), 0.0));
        }
        self.sinks.push(self.copy_of[commodity.place] as usize);
        first
    }

    fn copy_edges(&mut self, commodity: &Commodity, first_copy: usize) {
        let Self { graph, chains, nodes, edges, copy_of, flow_on, .. } = self;
        for flow in commodity.flows.iter().filter(|flow| copy_of[flow.to as usize] != GROUND) {
            if let Some(arc) = graph.arc(flow.from as usize, flow.to as usize) {
                let (chain, end) = chains.of_arc(arc);
                flow_on[chain] = if end == 1 { flow.amount } else { -flow.amount };
            }
        }
        for copy in &nodes[first_copy..] {
            for (chain, end) in graph.arcs_into(copy.node as usize).map(|arc| chains.of_arc(arc)) {
                let ends = chains.chains[chain].ends.map(|node| copy_of[node as usize]);
                // An edge between two copies is met from both.
                if end == 0 || ends[0] == GROUND {
                    let flow = std::mem::take(&mut flow_on[chain]);
                    edges.push(EdgeCopy { chain: chain as u32, ends, flow });
                }
            }
        }
        nodes[first_copy..].iter().for_each(|copy| copy_of[copy.node as usize] = GROUND);
    }
}

/// Gives each chain a lane, in a bundle with chains that have about as many copies.
fn bundle(
    chains: &[Chain],
    copies: Vec<EdgeCopy>,
    effort: &mut Effort,
) -> Result<(Vec<Row>, Vec<Bundle>), Stopped> {
    let mut counts = vec![0_u32; chains.len()];
    copies.iter().for_each(|copy| counts[copy.chain as usize] += 1);
    let mut order: Vec<u32> = (0..chains.len() as u32).collect();
    order.retain(|&chain| counts[chain as usize] > 0);
    for nearby in order.chunks_mut(NEARBY_EDGES) {
        // Neighbours are kept apart, or their lanes would wait for each other at a shared node.
        nearby.sort_unstable_by_key(|&chain| (counts[chain as usize], chain % 16, chain));
        effort.spend(4 * NEARBY_EDGES)?;
    }

    // For each chain, where its next copy goes: the row times `LANES`, plus the lane.
    let mut slots = vec![0; chains.len()];
    let mut bundles = Vec::with_capacity(order.len().div_ceil(LANES));
    let mut row_count = 0;
    for lanes in order.chunks(LANES) {
        let mut bundle = Bundle::default();
        let length = lanes.iter().map(|&chain| counts[chain as usize]).max().unwrap_or(0);
        bundle.rows = row_count..row_count + length as usize;
        for (lane, &chain) in lanes.iter().enumerate() {
            slots[chain as usize] = row_count * LANES + lane;
            bundle.edges[lane] = chain;
            for end in 0..2 {
                bundle.costs[end][lane] = chains[chain as usize].costs[end] as f32;
            }
        }
        row_count = bundle.rows.end;
        bundles.push(bundle);
    }
    let mut rows = vec![Row::default(); row_count];
    for EdgeCopy { chain, ends, flow } in copies {
        let slot = slots[chain as usize];
        slots[chain as usize] += LANES;
        let row = &mut rows[slot / LANES];
        row.ends[0][slot % LANES] = ends[0];
        row.ends[1][slot % LANES] = ends[1];
        row.flows[slot % LANES] = flow;
        effort.spend(2)?;
    }
    Ok((rows, bundles))
}
