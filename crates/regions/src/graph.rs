//! Builds the graph: runs that touch become one region, and doors become edges or hub nodes.

use std::cell::OnceCell;
use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::Simd;
use jailbreak_core::internal::{Counter, Spent, Trace, UNREACHED, bits, refill};
use jailbreak_core::{Grid, Point};

use crate::edges::{Edge, Gap};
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
    /// Each edge is two *halves*, which point opposite ways. Those that leave a node lie together,
    /// and this tells for each node where they begin.
    pub(crate) first_halves: Vec<u32>,
    /// For each half, the node that it leads to.
    pub(crate) heads: Vec<u32>,
    /// For each half, where it lies. Only plans and routes ask.
    gaps: OnceCell<Vec<Gap>>,
    edges: Vec<Edge>,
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

    /// Tells a trace of its size, and that building it took every open cell.
    pub(crate) fn describe(&self, grid: &Grid, trace: &mut Trace) {
        // Node 0 stands for no run.
        let nodes = 1..self.blank_labels.len() as u32;
        trace.door_nodes = nodes.clone().filter(|&node| self.is_hub(node)).count() as u64;
        trace.regions = nodes.len() as u64 - trace.door_nodes;
        grid.points().filter(|&at| grid.is_open(at)).for_each(|at| trace.work_on(at));
    }

    #[inline(always)]
    pub(crate) fn node_at(&self, point: Point) -> u32 {
        self.owners[self.runs.at(point) as usize]
    }

    #[inline(always)]
    pub(crate) fn is_hub(&self, node: u32) -> bool {
        self.blank_labels[node as usize] & HUB != 0
    }

    /// The halves that leave `node`.
    #[inline(always)]
    pub(crate) fn halves(&self, node: u32) -> Range<usize> {
        self.first_halves[node as usize] as usize..self.first_halves[node as usize + 1] as usize
    }

    /// The cell that a half leaves, and the cell that it enters.
    #[inline(always)]
    pub(crate) fn cells_of(&self, half: usize) -> [Point; 2] {
        self.gaps.get_or_init(|| self.sorted_gaps())[half].cells(self.runs.words_per_row)
    }

    #[cold]
    fn sorted_gaps(&self) -> Vec<Gap> {
        let mut gaps = vec![Gap::default(); self.heads.len()];
        let ends = &mut self.first_halves[1..].to_vec();
        deal(&self.edges, ends, &mut gaps, |edge| [edge.gap, edge.gap.reversed()]);
        gaps
    }

    /// Whether a `half` of `node` leads back along a best way, by the `label` of each node.
    #[inline(always)]
    pub(crate) fn leads_back(&self, node: u32, half: usize, label: impl Fn(u32) -> u32) -> bool {
        let from = self.heads[half];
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

    /// Sorts the halves by the node that they leave, with a counting sort.
    #[inline(always)]
    fn link_edges(&mut self) {
        refill(&mut self.first_halves, self.blank_labels.len() + 1, 0);
        let (owners, firsts) = (&self.owners[..], &mut self.first_halves[..]);
        for Edge { ends, .. } in &mut self.edges {
            *ends = [owners[ends[0] as usize], owners[ends[1] as usize]];
            firsts[ends[0] as usize] += 1;
            firsts[ends[1] as usize] += 1;
        }
        let mut halves = 0;
        for first in firsts.iter_mut() {
            halves += *first;
            *first = halves;
        }
        self.heads.resize(halves as usize, 0);
        deal(&self.edges, firsts, &mut self.heads, |edge| [edge.ends[1], edge.ends[0]]);
        self.gaps.take();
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

/// Gives the two halves of each edge their `values`. The `cursors` run from where the halves of each
/// node end to where they begin.
#[inline(always)]
fn deal<T>(edges: &[Edge], cursors: &mut [u32], halves: &mut [T], values: impl Fn(Edge) -> [T; 2]) {
    for &edge in edges {
        for (node, value) in edge.ends.into_iter().zip(values(edge)) {
            cursors[node as usize] -= 1;
            halves[cursors[node as usize] as usize] = value;
        }
    }
}
