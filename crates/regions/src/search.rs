//! Breadth-first search of the contracted graph.
//!
//! Every step to a new node passes one door, except the step from a hub to a region beside it.
//! So those regions are entered together with the hub, and every other arc leads one level on.
//!
//! The queue holds stretches of the nodes' rings of arcs. A stretch leaves out the arc that leads
//! back, so a dead end is never queued and a corridor costs one arc a node.

use std::hint::select_unpredictable;

use jailbreak_core::Place;
use jailbreak_core::internal::{Counter, Stop};

use crate::graph::{Arc, Graph, HUB, NO_ARC, Node, TARGET};

/// The first arc to follow, and the arc at which the round of their node is complete.
pub(crate) type Turn = [u32; 2];

pub(crate) struct Search<'a> {
    nodes: &'a mut [Node],
    arcs: &'a [Arc],
    queue: &'a mut [Turn],
    tail: usize,
    mark: u32,
    level: u32,
}

impl Search<'_> {
    /// Stops after the level in which a node has one of `stop_flags`, or after level `limit`.
    pub(crate) fn run(
        graph: &mut Graph,
        queue: &mut [Turn],
        source: Place,
        mark: u32,
        stop_flags: u32,
        limit: u32,
        steps: &impl Counter,
    ) -> Option<Stop> {
        let (cell, border) = match source {
            Place::At(point) => (Some(graph.node_at(point)), &[][..]),
            _ => (None, &graph.border[..]),
        };
        let (nodes, arcs, anchors) =
            (&mut graph.nodes[..], graph.edges.as_flattened(), &graph.anchors);
        let mut search = Search { nodes, arcs, queue, tail: 0, mark, level: 0 };
        // The flags of all labelled nodes together.
        let (mut met, mut head) = (0, 0);
        for &node in cell.iter().chain(border) {
            if cell.is_some() || search.nodes[node as usize].flags & HUB == 0 {
                met |= search.start(node, anchors[node as usize]);
            }
        }

        while met & stop_flags == 0 {
            let level_end = search.tail;
            if search.level == limit || (head == level_end && search.level > 0) {
                return None;
            }
            search.level += 1;
            if search.level == 1 {
                border.iter().for_each(|&hub| met |= search.start(hub, anchors[hub as usize]));
            }
            while head < level_end {
                let [mut arc, end] = search.queue[head];
                head += 1;
                loop {
                    steps.count(1);
                    let flags = search.follow(arc);
                    met |= flags;
                    if flags & (HUB | mark) == HUB {
                        met |= search.enter_regions_around(arc ^ 1);
                    }
                    arc = arcs[arc as usize].next;
                    if arc == end {
                        break;
                    }
                }
            }
        }
        Some(Stop { distance: search.level, outside: met & TARGET == 0 })
    }

    #[inline(always)]
    fn start(&mut self, node: u32, anchor: u32) -> u32 {
        let flags = self.label(node, [anchor; 2], anchor != NO_ARC);
        let is_new_hub = flags & (HUB | self.mark) == HUB && anchor != NO_ARC;
        flags | if is_new_hub { self.enter_regions_around(anchor) } else { 0 }
    }

    /// Labels the far end of `arc`.
    #[inline(always)]
    fn follow(&mut self, arc: u32) -> u32 {
        let (back, onward) = (arc ^ 1, self.arcs[arc as usize ^ 1].next);
        self.label(self.arcs[arc as usize].to, [onward, back], onward != back)
    }

    #[inline(always)]
    fn enter_regions_around(&mut self, first_arc: u32) -> u32 {
        let (mut arc, mut met) = (first_arc, 0);
        loop {
            let Arc { to, next } = self.arcs[arc as usize];
            if self.nodes[to as usize].flags & HUB == 0 {
                met |= self.follow(arc);
            }
            arc = next;
            if arc == first_arc {
                return met;
            }
        }
    }

    /// Labels and queues a node if it is new, without a branch. Returns the flags that it had.
    #[inline(always)]
    fn label(&mut self, node: u32, turn: Turn, has_turn: bool) -> u32 {
        let node = &mut self.nodes[node as usize];
        let (flags, is_new) = (node.flags, node.flags & self.mark == 0);
        node.flags |= self.mark;
        node.distance += select_unpredictable(is_new, self.level, 0);
        self.queue[self.tail] = turn;
        self.tail += usize::from(is_new & has_turn);
        flags
    }
}
