//! Builds the graph: runs that touch become one region, and doors become edges or hub nodes.

use std::hint::select_unpredictable;

use jailbreak_core::{Grid, Place, Point};

use crate::runs::{Runs, bits};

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
    merges: Vec<[u32; 2]>,
    hubs: Vec<u32>,
}

impl Graph {
    #[inline(always)]
    pub(crate) fn load(&mut self, grid: &Grid, source: Place) {
        self.runs.load(grid, source);
        self.join_runs(grid);
        self.number_nodes();
        self.collect_edges(grid);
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

    /// Gives each run the parent of the first run above it, and merges it with any others.
    #[inline(always)]
    fn join_runs(&mut self, grid: &Grid) {
        let Self { runs, owners: parents, merges, .. } = self;
        parents.clear();
        parents.extend(0..runs.count + 1);
        let parents = &mut parents[..];
        for (span, above) in runs.spans[grid.words_per_row()..].iter().zip(&runs.spans) {
            let touching = span.ground & above.ground & !span.column_gates;
            let contacts = touching & !(touching << 1);
            // A carry from the start of each run stops at its first contact.
            let body = span.ground & !span.row_gates;
            let body_starts = body & (span.starts | span.row_gates << 1);
            let first = (body & !contacts).wrapping_add(body_starts) & contacts;
            for bit in bits(first) {
                parents[span.run_at(bit) as usize] = parents[above.run_at(bit) as usize];
            }
            merges.extend(bits(contacts & !first).map(|bit| [span.run_at(bit), above.run_at(bit)]));
            // Merging in batches lets the processor overlap their walks to the root.
            if merges.len() > 256 {
                merge(parents, merges);
            }
        }
        merge(parents, merges);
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

    /// Lists every gate, and every side of a hub that is not a wall, as a pair of runs.
    #[inline(always)]
    fn collect_edges(&mut self, grid: &Grid) {
        let Self { runs, edges, hubs, .. } = self;
        let (spans, words, per_row) = (&runs.spans, grid.words(), grid.words_per_row());
        edges.clear();
        hubs.clear();
        let edge = |ends: [u32; 2]| ends.map(|to| Arc { to, next: NO_ARC });
        for (index, (span, word)) in spans.iter().zip(words).enumerate() {
            let above = spans.get(index.wrapping_sub(per_row)).unwrap_or(span);
            edges.extend(bits(span.row_gates | span.column_gates).map(|bit| {
                let (run, in_row) = (span.run_at(bit), span.row_gates >> bit & 1 != 0);
                edge([run, select_unpredictable(in_row, run - 1, above.run_at(bit))])
            }));
            let hub_cells = word.door & !span.ground;
            if hub_cells == 0 {
                continue;
            }
            // An edge between two hubs is added by the later one.
            let mut add = |ends| edges.push(edge(ends));
            let at = |index: usize| words.get(index).copied().unwrap_or_default();
            let before = if index % per_row == 0 { 0 } else { at(index - 1).open() };
            let after = if (index + 1) % per_row == 0 { 0 } else { at(index + 1).floor };
            bits(hub_cells).for_each(|bit| hubs.push(span.run_at(bit)));
            for bit in bits(hub_cells & (word.open() << 1 | before >> 63)) {
                add([span.run_at(bit), span.run_at(bit) - 1]);
            }
            for bit in bits(hub_cells & (word.floor >> 1 | after << 63)) {
                add([span.run_at(bit), span.run_at(bit) + 1]);
            }
            for bit in bits(hub_cells & at(index.wrapping_sub(per_row)).open()) {
                add([span.run_at(bit), above.run_at(bit)]);
            }
            for bit in bits(hub_cells & at(index + per_row).floor) {
                add([span.run_at(bit), spans[index + per_row].run_at(bit)]);
            }
        }
    }

    /// Turns the pairs of runs into pairs of nodes, threaded onto each node's ring.
    #[inline(always)]
    fn link_edges(&mut self) {
        let Self { owners, nodes, anchors, edges, hubs, .. } = self;
        for &run in &*hubs {
            nodes[owners[run as usize] as usize].flags = HUB;
        }
        let (arcs, owners, anchors) = (edges.as_flattened_mut(), &owners[..], &mut anchors[..]);
        for first in (0..arcs.len()).step_by(2) {
            let ends = [first, first + 1].map(|arc| owners[arcs[arc].to as usize]);
            for (arc, from, to) in [(first, ends[0], ends[1]), (first + 1, ends[1], ends[0])] {
                // The lowest arc is the anchor, and a lone arc is a ring by itself.
                let anchor = anchors[from as usize].min(arc as u32);
                anchors[from as usize] = anchor;
                let next = std::mem::replace(&mut arcs[anchor as usize].next, arc as u32);
                arcs[arc] = Arc { to, next: next.min(arc as u32) };
            }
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

/// Unites sets under the earlier root, halving paths on the way up.
#[inline(always)]
fn merge(parents: &mut [u32], pairs: &mut Vec<[u32; 2]>) {
    for pair in pairs.drain(..) {
        let [a, b] = pair.map(|mut run| {
            loop {
                let grandparent = parents[parents[run as usize] as usize];
                parents[run as usize] = grandparent;
                if parents[grandparent as usize] == grandparent {
                    break grandparent;
                }
                run = grandparent;
            }
        });
        parents[a.max(b) as usize] = a.min(b);
    }
}
