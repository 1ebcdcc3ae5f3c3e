//! Builds the graph: runs that touch become one region, and doors become edges or hub nodes.

use fearless_simd::dispatch;
use jailbreak_core::unstable::{Trace, Vectors};
use jailbreak_core::{Grid, Point};

use crate::edges::Edges;
use crate::labels::Labels;
use crate::runs::{Counts, Runs};
use crate::sweep::Sweep;
use crate::union_find::number_sets;

/// Its nodes are the hubs, and after them the regions.
#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) vectors: Vectors,
    pub(crate) runs: Runs,
    sweep: Sweep,
    pub(crate) labels: Labels,
    pub(crate) edges: Edges,
    pub(crate) node_count: usize,
}

impl Graph {
    /// The quick first half of building it, which tells what the second would cost.
    pub(crate) fn survey(&mut self, grid: &Grid) -> Counts {
        dispatch!(self.vectors.level(), simd => self.runs.load(simd, grid));
        self.runs.counts
    }

    pub(crate) fn build(&mut self, grid: &Grid, scratch: &mut Vec<u32>) {
        let Self { vectors, runs, sweep, labels, edges, node_count } = self;
        dispatch!(vectors.level(), simd => sweep.run(simd, grid, runs, labels, edges));
        *node_count = number_sets(&mut labels.parents);
        let nodes = &labels.parents;
        labels.border.iter_mut().for_each(|label| *label = nodes[*label as usize]);
        edges.sort_by_node(nodes, *node_count, scratch);
    }

    /// Tells a trace of the cells at which building it took a step.
    pub(crate) fn describe(&self, grid: &Grid, trace: &mut Trace) {
        for at @ (row, column) in grid.points().filter(|&at| grid.is_open(at)) {
            trace.reach(at);
            let corners = self.runs.corners.words()[row * grid.words_per_row() + column / 64];
            if grid.is_door(at) || corners >> (column % 64) & 1 != 0 {
                trace.work_on(at);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn hub_count(&self) -> usize {
        self.runs.counts.hubs
    }

    #[inline(always)]
    pub(crate) fn is_hub(&self, node: u32) -> bool {
        (node as usize) < self.hub_count()
    }

    /// The nodes that touch the outside, some more than once.
    pub(crate) fn border(&self) -> &[u32] {
        &self.labels.border
    }

    #[inline(always)]
    pub(crate) fn node_of(&self, label: u32) -> u32 {
        self.labels.parents[label as usize]
    }

    /// The node of an open cell.
    pub(crate) fn node_at(&self, grid: &Grid, point: Point) -> u32 {
        self.node_of(self.labels.at(grid, &self.runs, point))
    }

    /// The nodes of some open cells. Floor that follows other floor of the list is left out.
    pub(crate) fn nodes_at(
        &self,
        grid: &Grid,
        cells: impl Iterator<Item = Point>,
    ) -> impl Iterator<Item = u32> {
        let mut next_floor = None;
        cells.filter_map(move |at @ (row, column)| {
            let is_floor = !grid.is_door(at);
            let is_known = is_floor && next_floor == Some(at);
            next_floor = is_floor.then_some((row, column + 1));
            (!is_known).then(|| self.node_at(grid, at))
        })
    }

    /// Whether a best way comes to `node` from its neighbour `from`, by the `distance` of each node.
    #[inline(always)]
    pub(crate) fn comes_from(&self, node: u32, from: u32, distance: impl Fn(u32) -> u32) -> bool {
        let doors = distance(node).wrapping_sub(distance(from));
        doors <= 1 && (doors == 0) == (self.is_hub(from) && !self.is_hub(node))
    }
}
