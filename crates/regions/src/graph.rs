//! Builds the graph: runs that touch become one region, and doors become edges or hub nodes.

use std::hint::select_unpredictable;

use jailbreak_core::internal::bits;
use jailbreak_core::{Grid, Place, Point};

use crate::runs::Runs;
use crate::sweep::Sweep;

pub(crate) const NO_ARC: u32 = u32::MAX;

// The flags of a node.
pub(crate) const HUB: u32 = 1;
pub(crate) const BORDER: u32 = 2;
pub(crate) const TARGET: u32 = 4;
/// The mark of the first search. Each later one takes the next bit.
pub(crate) const SEEN: u32 = 8;

/// A region or a hub.
#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    /// The sum of its distances in the searches so far.
    pub(crate) distance: u32,
    pub(crate) flags: u32,
}

/// One direction of an edge; arc `n ^ 1` is the other. The arcs that leave a node form a ring.
#[derive(Clone, Copy)]
pub(crate) struct Arc {
    pub(crate) to: u32,
    pub(crate) next: u32,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) runs: Runs,
    /// For each run, first its union-find parent and in the end its node.
    pub(crate) owners: Vec<u32>,
    pub(crate) nodes: Vec<Node>,
    /// For each node, one of its arcs.
    pub(crate) anchors: Vec<u32>,
    pub(crate) edges: Vec<[Arc; 2]>,
    /// The nodes that touch the outside, some more than once.
    pub(crate) border: Vec<u32>,
    sweep: Sweep,
}

impl Graph {
    #[inline(always)]
    pub(crate) fn load(&mut self, grid: &Grid, source: Place) {
        self.runs.load(grid, source);
        self.sweep.run(grid, &self.runs, &mut self.owners, &mut self.edges);
        self.number_nodes();
        self.link_edges();
        self.find_border(grid);
    }

    #[inline(always)]
    pub(crate) fn node_at(&self, point: Point) -> u32 {
        self.owners[self.runs.at(point) as usize]
    }

    pub(crate) fn node_mut(&mut self, point: Point) -> &mut Node {
        let node = self.node_at(point);
        &mut self.nodes[node as usize]
    }

    /// Parents come before their children, so one pass turns every parent into a node number.
    #[inline(always)]
    fn number_nodes(&mut self) {
        let (owners, mut count) = (&mut self.owners[..], 0);
        for run in 0..owners.len() {
            let parent = owners[run] as usize;
            owners[run] = select_unpredictable(parent == run, count, owners[parent]);
            count += u32::from(parent == run);
        }
        self.nodes.clear();
        self.nodes.resize(count as usize, Node::default());
        self.anchors.clear();
        self.anchors.resize(count as usize, NO_ARC);
    }

    /// Turns the pairs of runs into pairs of nodes, threaded onto each node's ring.
    #[inline(always)]
    fn link_edges(&mut self) {
        let Self { owners, nodes, anchors, edges, sweep, .. } = self;
        for &run in &sweep.hubs {
            nodes[owners[run as usize] as usize].flags = HUB;
        }
        let (owners, anchors) = (&owners[..], &mut anchors[..]);
        for (arcs, first) in edges.iter_mut().zip((0..).step_by(2)) {
            let [a, b] = arcs.map(|arc| owners[arc.to as usize]);
            arcs[0] = Arc { to: b, next: std::mem::replace(&mut anchors[a as usize], first) };
            arcs[1] = Arc { to: a, next: std::mem::replace(&mut anchors[b as usize], first + 1) };
        }
        // Each list ends in `NO_ARC` so far. Closing it makes a ring.
        for [there, back] in edges {
            there.next =
                select_unpredictable(there.next == NO_ARC, anchors[back.to as usize], there.next);
            back.next =
                select_unpredictable(back.next == NO_ARC, anchors[there.to as usize], back.next);
        }
    }

    #[inline(always)]
    fn find_border(&mut self, grid: &Grid) {
        let Self { runs, owners, nodes, border, .. } = self;
        let (per_row, last_bit) = (grid.words_per_row(), (grid.width() as u32 - 1) % 64);
        border.clear();
        let spans = &runs.spans;
        for span in spans[..per_row].iter().chain(&spans[spans.len() - per_row..]) {
            bits(span.starts).for_each(|bit| border.push(owners[span.run_at(bit) as usize]));
        }
        for (words, spans) in grid.rows().zip(spans.chunks_exact(per_row)) {
            for (column, bit) in [(0, 0), (per_row - 1, last_bit)] {
                if words[column].open() >> bit & 1 != 0 {
                    border.push(owners[spans[column].run_at(bit) as usize]);
                }
            }
        }
        border.iter().for_each(|&node| nodes[node as usize].flags |= BORDER);
    }
}
