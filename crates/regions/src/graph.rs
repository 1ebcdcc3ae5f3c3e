//! Builds the graph: runs that touch become one region, and doors become edges or hub nodes.

use jailbreak_core::{Grid, Place, Point};

use crate::runs::{Runs, bits};

pub(crate) const NO_ARC: u32 = u32::MAX;
pub(crate) const HUB: u8 = 1;
pub(crate) const BORDER: u8 = 2;

/// A region or a hub.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) first_arc: u32,
    /// The sum of its distances in the searches so far.
    pub(crate) distance: u32,
    /// [`HUB`], [`BORDER`], and the marks of the searches.
    pub(crate) flags: u8,
}

/// One direction of an edge, in the list of the node that it leaves.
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

    /// Gives each run the parent of a run above it. A run below two also merges their sets.
    #[inline(always)]
    fn join_runs(&mut self, grid: &Grid) {
        self.owners.clear();
        self.owners.extend(0..=self.runs.count);
        let (parents, spans) = (&mut self.owners[..], &self.runs.spans);
        let (words, per_row) = (grid.words(), grid.words_per_row());
        self.merges.resize(1024, [0; 2]);
        let merges = &mut self.merges[..];
        let (mut pending, mut last_run, mut last_parent) = (0, 0, 0);
        let above = words.iter().zip(spans);
        for ((word, span), (word_above, span_above)) in above.clone().skip(per_row).zip(above) {
            let touching = word.floor & word_above.floor;
            for bit in bits(touching & !(touching << 1)) {
                let (run, parent) = (span.run_at(bit), parents[span_above.run_at(bit) as usize]);
                parents[run as usize] = parent;
                // Whether to merge cannot be predicted, so merges are noted without a branch.
                merges[pending] = [last_parent, parent];
                pending += usize::from((run == last_run) & (parent != last_parent));
                (last_run, last_parent) = (run, parent);
            }
            if pending + 64 > merges.len() {
                merge(parents, &merges[..std::mem::take(&mut pending)]);
            }
        }
        merge(parents, &merges[..pending]);
    }

    /// Parents come before their children, so one pass turns every parent into a node number.
    #[inline(always)]
    fn number_nodes(&mut self) {
        let (owners, mut count) = (&mut self.owners[..], 0);
        for run in 0..owners.len() {
            let parent = owners[run] as usize;
            owners[run] = count;
            owners[run] = owners[parent];
            count += u32::from(parent == run);
        }
        self.nodes.clear();
        self.nodes.resize(count as usize, Node { first_arc: NO_ARC, distance: 0, flags: 0 });
    }

    /// Lists every gate, and every side of a hub that is not a wall, as a pair of runs.
    #[inline(always)]
    fn collect_edges(&mut self, grid: &Grid) {
        let Self { runs, edges, hubs, .. } = self;
        let (spans, words, per_row) = (&runs.spans, grid.words(), grid.words_per_row());
        edges.clear();
        hubs.clear();
        let mut add = |ends: [u32; 2]| edges.push(ends.map(|to| Arc { to, next: NO_ARC }));
        for (index, (span, word)) in spans.iter().zip(words).enumerate() {
            for bit in bits(span.row_gates) {
                add([span.run_at(bit), span.run_at(bit) + 1]);
            }
            for bit in bits(span.column_gates) {
                add([spans[index - per_row].run_at(bit), spans[index + per_row].run_at(bit)]);
            }
            let hub_cells = word.door & span.starts;
            if hub_cells == 0 {
                continue;
            }
            // An edge between two hubs is added by the later one.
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
                add([span.run_at(bit), spans[index - per_row].run_at(bit)]);
            }
            for bit in bits(hub_cells & at(index + per_row).floor) {
                add([span.run_at(bit), spans[index + per_row].run_at(bit)]);
            }
        }
    }

    /// Turns the pairs of runs into pairs of nodes, threaded onto each node's list.
    #[inline(always)]
    fn link_edges(&mut self) {
        let Self { owners, nodes, edges, hubs, .. } = self;
        for &run in &*hubs {
            nodes[owners[run as usize] as usize].flags = HUB;
        }
        for (index, arcs) in edges.iter_mut().enumerate() {
            let ends = arcs.map(|arc| owners[arc.to as usize]);
            for side in 0..2 {
                let first_arc = &mut nodes[ends[side] as usize].first_arc;
                arcs[side] = Arc { to: ends[1 - side], next: *first_arc };
                *first_arc = (2 * index + side) as u32;
            }
        }
    }

    #[inline(always)]
    fn find_border(&mut self, grid: &Grid) {
        let Self { runs, owners, nodes, border, .. } = self;
        let (per_row, last_bit) = (grid.words_per_row(), (grid.width() as u32 - 1) % 64);
        border.clear();
        for (row, (words, spans)) in grid.rows().zip(runs.spans.chunks_exact(per_row)).enumerate() {
            let mut add = |column: usize, cells: u64| {
                border.extend(bits(cells).map(|bit| owners[spans[column].run_at(bit) as usize]));
            };
            if row == 0 || row == grid.height() - 1 {
                (0..per_row).for_each(|column| add(column, spans[column].starts));
            } else {
                add(0, words[0].open() & 1);
                add(per_row - 1, words[per_row - 1].open() & 1 << last_bit);
            }
        }
        border.iter().for_each(|&node| nodes[node as usize].flags |= BORDER);
    }
}

/// Unites sets under the earlier root, halving paths on the way up.
#[inline(always)]
fn merge(parents: &mut [u32], pairs: &[[u32; 2]]) {
    for pair in pairs {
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
