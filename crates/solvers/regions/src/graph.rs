//! Builds the graph: runs that touch become one region, and doors become edges or hub nodes.

use fearless_simd::dispatch;
use jailbreak_core::unstable::strips::Spot;
use jailbreak_core::unstable::{Spent, Trace, Vectors};
use jailbreak_core::{Counter, Grid, Point};

use crate::edges::{Detail, Edges, HUB};
use crate::labels::Labels;
use crate::map::Map;
use crate::sweep::Sweep;

/// Its nodes are the regions and the hubs.
#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) vectors: Vectors,
    pub(crate) map: Map,
    sweep: Option<Box<Sweep>>,
    pub(crate) labels: Labels,
    pub(crate) edges: Edges,
}

impl Graph {
    /// It counts each door as a step, and each event that is no hub. It gives up once the `steps` are
    /// over their budget.
    pub(crate) fn build(
        &mut self,
        grid: &Grid,
        detail: Detail,
        steps: &dyn Counter,
    ) -> Result<(), Spent> {
        let Self { vectors, map, sweep, labels, edges } = self;
        dispatch!(vectors.level(), simd => map.load(simd, grid));
        steps.count(map.door_count);
        steps.check()?;
        labels.reset(map);
        edges.reset(map, detail);
        let sweep = sweep.get_or_insert_with(bytemuck::zeroed_box);
        sweep.run(vectors.level(), map, labels, edges, steps)?;
        let node_count = labels.number_nodes();
        edges.link(labels, node_count);
        Ok(())
    }

    /// Tells a trace of the cells at which building it took a step.
    pub(crate) fn describe(&self, grid: &Grid, trace: &mut Trace) {
        for at in grid.points().filter(|&at| grid.is_open(at)) {
            trace.reach(at);
            let Spot { word, cell } = self.map.strips.spot(at);
            if grid.is_door(at) || self.labels.events[word] & cell != 0 {
                trace.work_on(at);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn is_hub(&self, node: u32) -> bool {
        self.edges.nodes[node as usize] & HUB != 0
    }

    /// The nodes that touch the outside, some more than once.
    pub(crate) fn border(&self) -> &[u32] {
        &self.labels.border
    }

    /// The node of floor or of a hub.
    pub(crate) fn node_at(&self, point: Point) -> u32 {
        self.labels.nodes()[self.labels.at(&self.map, self.map.strips.spot(point)) as usize]
    }

    /// The nodes of some open cells. A gate stands for the floor on both its sides.
    ///
    /// It skips floor right after other floor of the list, since both have the same node.
    pub(crate) fn each_node_at(
        &self,
        cells: impl Iterator<Item = Point>,
        mut each: impl FnMut(u32),
    ) {
        let mut next_floor = None;
        for at @ (row, column) in cells {
            let is_floor = self.map.floor.contains(self.map.strips.spot(at));
            if let Some(sides) = self.map.sides_of_gate(at) {
                sides.into_iter().for_each(|side| each(self.node_at(side)));
            } else if !(is_floor && next_floor == Some(at)) {
                each(self.node_at(at));
            }
            next_floor = is_floor.then_some((row, column + 1));
        }
    }

    /// Whether a best way comes to `node` from its neighbour `from`, by the `distance` of each node.
    ///
    /// The step from a hub onto floor is free, and every other step costs 1.
    #[inline(always)]
    pub(crate) fn comes_from(&self, node: u32, from: u32, distance: impl Fn(u32) -> u32) -> bool {
        let doors = distance(node).wrapping_sub(distance(from));
        doors <= 1 && (doors == 0) == (self.is_hub(from) && !self.is_hub(node))
    }
}
