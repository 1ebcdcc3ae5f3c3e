//! Builds the graph: runs that touch become one region, and doors become edges or hub nodes.

use std::hint::select_unpredictable;

use fearless_simd::Simd;
use jailbreak_core::unstable::{Spent, bits, refill};
use jailbreak_core::{Counter, Grid, Point, UNREACHED};

use crate::edges::{Edges, NONE};
use crate::runs::Runs;
use crate::sweep::Sweep;

// The flags of a node.
pub(crate) const HUB: u32 = 1;
pub(crate) const BORDER: u32 = 2;
pub(crate) const TARGET: u32 = 4;

/// Its nodes are regions and hubs.
#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) runs: Runs,
    /// For each run, first its union-find parent and in the end its node.
    pub(crate) owners: Vec<u32>,
    /// For each node, the label that it has before a search: [`UNREACHED`] plus its flags.
    pub(crate) blank_labels: Vec<u32>,
    /// For each node, one of the halves that leave it.
    pub(crate) anchors: Vec<u32>,
    pub(crate) edges: Edges,
    /// The nodes that touch the outside, some more than once.
    pub(crate) border: Vec<u32>,
    sweep: Sweep,
}

impl Graph {
    /// There is no graph if its runs alone are over budget. That is known before it takes any memory.
    #[inline(always)]
    pub(crate) fn load<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        steps: &impl Counter,
    ) -> Result<(), Spent> {
        self.runs.load(simd, grid);
        steps.count(self.runs.count as usize);
        steps.check()?;
        self.sweep.run(simd, grid, &self.runs, &mut self.owners, &mut self.edges);
        self.number_nodes();
        self.link_edges();
        self.find_border(grid);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn node_at(&self, point: Point) -> u32 {
        self.owners[self.runs.at(point) as usize]
    }

    #[inline(always)]
    pub(crate) fn is_hub(&self, node: u32) -> bool {
        self.blank_labels[node as usize] & HUB != 0
    }

    /// Each half that leaves `node`, and the node that it leads to.
    #[inline(always)]
    pub(crate) fn ring(&self, node: u32) -> impl Iterator<Item = (u32, u32)> {
        let (halves, first) = (self.edges.halves.as_flattened(), self.anchors[node as usize]);
        let next =
            move |&half: &u32| Some(halves[half as usize].next).filter(|&next| next != first);
        let ring = std::iter::successors(Some(first).filter(|&first| first != NONE), next);
        ring.map(|half| (half, halves[half as usize].to))
    }

    /// The cell that a half leaves, and the cell that it enters.
    #[inline(always)]
    pub(crate) fn cells_of(&self, half: u32) -> [Point; 2] {
        self.edges.cells_of(half, self.runs.words_per_row)
    }

    /// Whether a best way comes to `node` from its neighbour `from`, by the `label` of each node.
    #[inline(always)]
    pub(crate) fn comes_from(&self, node: u32, from: u32, label: impl Fn(u32) -> u32) -> bool {
        let doors = label(node).wrapping_sub(label(from));
        doors <= 1 && (doors == 0) == (self.is_hub(from) && !self.is_hub(node))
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
        refill(&mut self.blank_labels, count as usize, UNREACHED);
        let Runs { spans, ground, .. } = &self.runs;
        for (span, ground) in spans.iter().zip(ground.words()) {
            for bit in bits(span.starts & !ground) {
                self.blank_labels[owners[span.run_at(bit) as usize] as usize] |= HUB;
            }
        }
    }

    /// Turns the pairs of runs into pairs of nodes, threaded onto each node's ring.
    #[inline(always)]
    fn link_edges(&mut self) {
        refill(&mut self.anchors, self.blank_labels.len(), NONE);
        let (owners, anchors) = (&self.owners[..], &mut self.anchors[..]);
        for ([there, back], half) in self.edges.halves.iter_mut().zip((0..).step_by(2)) {
            (there.to, back.to) = (owners[there.to as usize], owners[back.to as usize]);
            there.next = std::mem::replace(&mut anchors[back.to as usize], half);
            back.next = std::mem::replace(&mut anchors[there.to as usize], half + 1);
        }
        // Each list ends in `NONE` so far. Closing it makes a ring.
        for [there, back] in &mut self.edges.halves {
            there.next =
                select_unpredictable(there.next == NONE, anchors[back.to as usize], there.next);
            back.next =
                select_unpredictable(back.next == NONE, anchors[there.to as usize], back.next);
        }
    }

    #[inline(always)]
    fn find_border(&mut self, grid: &Grid) {
        let Self { runs, owners, blank_labels, border, .. } = self;
        let (per_row, last_bit) = (grid.words_per_row(), (grid.width() as u32 - 1) % 64);
        border.clear();
        let (spans, open) = (&runs.spans[..grid.words().len()], runs.open.words());
        for span in spans[..per_row].iter().chain(&spans[spans.len() - per_row..]) {
            bits(span.starts).for_each(|bit| border.push(owners[span.run_at(bit) as usize]));
        }
        for (first, bit) in [(0, 0), (per_row - 1, last_bit)] {
            for index in (first..open.len()).step_by(per_row) {
                if open[index] >> bit & 1 != 0 {
                    border.push(owners[spans[index].run_at(bit) as usize]);
                }
            }
        }
        border.iter().for_each(|&node| blank_labels[node as usize] |= BORDER);
    }
}
