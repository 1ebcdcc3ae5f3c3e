//! Breadth-first search of the contracted graph.
//!
//! Every step to a new node passes one door, except the step from a hub to a region beside it.
//! So those regions are entered together with the hub, and a plain FIFO queue is enough.

use jailbreak_core::internal::{Balls, Counter, Stop};
use jailbreak_core::{Grid, Place};

use crate::graph::{Arc, BORDER, Graph, HUB, Node};

/// The mark of the first search. Each later one uses the next bit.
pub(crate) const SEEN: u8 = 4;

pub(crate) struct GraphBalls<C> {
    pub(crate) graph: Graph,
    /// The nodes of the latest ball, with their distances.
    queue: Vec<(u32, u32)>,
    searches: u32,
    steps: C,
}

impl<C: Counter> GraphBalls<C> {
    pub(crate) fn new(steps: C) -> Self {
        Self { graph: Graph::default(), queue: Vec::new(), searches: 0, steps }
    }

    #[inline(always)]
    pub(crate) fn load(&mut self, grid: &Grid, source: Place) {
        self.graph.load(grid, source);
        self.steps.count(self.graph.runs.count as usize);
        self.searches = 0;
    }

    /// Labels nodes until it is the turn of a target, or of a node at `limit`.
    pub(crate) fn search(&mut self, source: Place, targets: &[Place], limit: u32) -> Option<Stop> {
        let Self { graph, queue, steps, .. } = self;
        let node_of = |place: Place| match place {
            Place::At(point) => Some(graph.node_at(point)),
            _ => None,
        };
        let source = node_of(source);
        let cells = [0, 1].map(|index| targets.get(index).and_then(|&target| node_of(target)));
        let border = if targets.contains(&Place::Outside) { BORDER } else { 0 };

        queue.clear();
        let (nodes, arcs) = (&mut graph.nodes[..], graph.edges.as_flattened());
        let mut ball = Ball { nodes, arcs, queue, mark: SEEN << self.searches };
        self.searches += 1;
        if let Some(node) = source {
            ball.enter(node, 0);
        } else {
            for (kind, distance) in [(0, 0), (HUB, 1)] {
                for &node in &graph.border {
                    if ball.nodes[node as usize].flags & HUB == kind {
                        ball.enter(node, distance);
                    }
                }
            }
        }

        let mut head = 0;
        while let Some(&(at, distance)) = ball.queue.get(head).filter(|entry| entry.1 < limit) {
            steps.count(1);
            head += 1;
            let Node { first_arc: mut arc, flags, .. } = ball.nodes[at as usize];
            let outside = flags & border != 0;
            if outside || cells.contains(&Some(at)) {
                return Some(Stop { distance, outside });
            }
            while let Some(&Arc { to, next }) = arcs.get(arc as usize) {
                ball.enter(to, distance + 1);
                arc = next;
            }
        }
        None
    }

    /// The nodes that lie in every ball so far.
    fn common(&self) -> impl Iterator<Item = Node> {
        let marks = (SEEN << self.searches) - SEEN;
        let latest = self.queue.iter().map(|&(node, _)| self.graph.nodes[node as usize]);
        latest.filter(move |node| node.flags & marks == marks)
    }
}

impl<C: Counter> Balls for GraphBalls<C> {
    fn grow(&mut self, source: Place, targets: [Place; 2], limit: u32) -> Option<Stop> {
        self.search(source, &targets, limit)
    }

    fn overlap(&self) -> bool {
        self.common().next().is_some()
    }

    /// Three legs cannot meet on a gate, which has only two sides.
    fn best_meeting(&mut self, bound: u32) -> u32 {
        let costs = self.common().map(|node| node.distance - 2 * u32::from(node.flags & HUB));
        costs.fold(bound, u32::min)
    }
}

/// One search in progress.
struct Ball<'a> {
    nodes: &'a mut [Node],
    arcs: &'a [Arc],
    queue: &'a mut Vec<(u32, u32)>,
    mark: u8,
}

impl Ball<'_> {
    #[inline(always)]
    fn enter(&mut self, at: u32, distance: u32) {
        let Node { first_arc: mut arc, flags, .. } = self.nodes[at as usize];
        self.label_unless(self.mark, at, distance);
        if flags & (HUB | self.mark) == HUB {
            while let Some(&Arc { to, next }) = self.arcs.get(arc as usize) {
                self.label_unless(HUB | self.mark, to, distance);
                arc = next;
            }
        }
    }

    #[inline(always)]
    fn label_unless(&mut self, flags: u8, at: u32, distance: u32) {
        let node = &mut self.nodes[at as usize];
        if node.flags & flags == 0 {
            node.flags |= self.mark;
            node.distance += distance;
            self.queue.push((at, distance));
        }
    }
}
