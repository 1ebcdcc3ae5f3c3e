//! The searches of one contracted map, which add up their distances on its nodes.

use jailbreak_core::internal::{Balls, Counter, Stop};
use jailbreak_core::{Grid, Place};

use crate::graph::{BORDER, Graph, HUB, SEEN, TARGET};
use crate::search::{Search, Turn};

pub(crate) struct GraphBalls<C> {
    pub(crate) graph: Graph,
    queue: Vec<Turn>,
    /// The marks of the searches so far.
    marks: u32,
    steps: C,
}

impl<C: Counter> GraphBalls<C> {
    pub(crate) fn new(steps: C) -> Self {
        Self { graph: Graph::default(), queue: Vec::new(), marks: 0, steps }
    }

    #[inline(always)]
    pub(crate) fn load(&mut self, grid: &Grid, source: Place) {
        self.graph.load(grid, source);
        self.steps.count(self.graph.runs.count as usize);
        self.queue.resize(self.queue.len().max(self.graph.nodes.len() + 1), [0; 2]);
        self.marks = 0;
    }

    /// Labels level after level, until one holds a target or level `limit` is labelled.
    pub(crate) fn search(&mut self, source: Place, targets: &[Place], limit: u32) -> Option<Stop> {
        let mut stop_flags = TARGET;
        for &target in targets {
            match target {
                Place::At(point) => self.graph.node_mut(point).flags |= TARGET,
                _ => stop_flags |= BORDER,
            }
        }
        let mark = self.marks + SEEN;
        self.marks |= mark;
        let stop = Search::run(
            &mut self.graph,
            &mut self.queue,
            source,
            mark,
            stop_flags,
            limit,
            &self.steps,
        );
        for &target in targets {
            if let Place::At(point) = target {
                self.graph.node_mut(point).flags &= !TARGET;
            }
        }
        stop
    }
}

impl<C: Counter> Balls for GraphBalls<C> {
    fn grow(&mut self, source: Place, targets: [Place; 2], limit: u32) -> Option<Stop> {
        self.search(source, &targets, limit)
    }

    fn overlap(&self) -> bool {
        // No early exit, so that it vectorises.
        self.graph.nodes.iter().fold(false, |any, node| any | (self.marks & !node.flags == 0))
    }

    /// Three legs cannot meet on a gate, which has only two sides.
    #[inline(always)]
    fn best_meeting(&mut self, bound: u32) -> u32 {
        let costs = self.graph.nodes.iter().map(|node| {
            let cost = node.distance.wrapping_sub(2 * (node.flags & HUB));
            cost | u32::from(self.marks & !node.flags != 0).wrapping_neg()
        });
        costs.fold(bound, u32::min)
    }
}
