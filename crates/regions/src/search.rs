//! Breadth-first search of the contracted graph.
//!
//! Every step to a new node passes one door, except the step from a hub to a region beside it.
//! So those regions are entered together with the hub, and every other arc leads one level on.
//!
//! A loop over a node's arcs would end where no processor can predict. Instead the lists hold
//! single arcs. Following one queues the next arc of the same node for this level, and the first
//! arc beyond it for the next level, both without a branch.

use std::hint::select_unpredictable;

use jailbreak_core::Place;
use jailbreak_core::internal::{Counter, Stop};

use crate::graph::{Arc, Graph, HUB, NO_ARC, Node, TARGET};

/// An arc to follow, and the arc at which the round of its node is complete.
pub(crate) type Turn = [u32; 2];

pub(crate) struct Search<'a> {
    nodes: &'a mut [Node],
    arcs: &'a [Arc],
    next: &'a mut [Turn],
    next_length: usize,
    mark: u32,
    level: u32,
    /// The flags of all labelled nodes together.
    met: u32,
}

impl Search<'_> {
    /// Stops after the level in which a node has one of `stop_flags`, or after level `limit`.
    pub(crate) fn run(
        graph: &mut Graph,
        lists: &mut [Vec<Turn>; 2],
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
        let mask = lists[0].len() - 1;
        let [mut now, next] = lists.each_mut().map(|list| &mut list[..=mask]);
        let (nodes, arcs, anchors) =
            (&mut graph.nodes[..], graph.edges.as_flattened(), &graph.anchors);
        let mut search = Search { nodes, arcs, next, next_length: 0, mark, level: 0, met: 0 };
        for &node in cell.iter().chain(border) {
            if cell.is_some() || search.nodes[node as usize].flags & HUB == 0 {
                search.start(node, anchors[node as usize]);
            }
        }

        while search.met & stop_flags == 0 {
            let (mut head, mut tail) = (0, std::mem::take(&mut search.next_length));
            if search.level == limit || (tail == 0 && search.level > 0) {
                return None;
            }
            std::mem::swap(&mut now, &mut search.next);
            search.level += 1;
            if search.level == 1 {
                border.iter().for_each(|&hub| search.start(hub, anchors[hub as usize]));
            }
            while head < tail {
                let [arc, end] = now[head & mask];
                let sibling = arcs[arc as usize].next;
                now[tail & mask] = [sibling, end];
                (head, tail) = (head + 1, tail + usize::from(sibling != end));
                if search.follow(arc) {
                    search.enter_regions_around(arc ^ 1);
                }
            }
            steps.count(tail);
        }
        Some(Stop { distance: search.level, outside: search.met & TARGET == 0 })
    }

    #[inline(always)]
    fn start(&mut self, node: u32, anchor: u32) {
        if self.label(node, [anchor; 2], anchor != NO_ARC) && anchor != NO_ARC {
            self.enter_regions_around(anchor);
        }
    }

    /// Labels the far end of `arc`, whose round then leaves out the way back.
    #[inline(always)]
    fn follow(&mut self, arc: u32) -> bool {
        let (back, onward) = (arc ^ 1, self.arcs[arc as usize ^ 1].next);
        self.label(self.arcs[arc as usize].to, [onward, back], onward != back)
    }

    #[inline(always)]
    fn enter_regions_around(&mut self, first_arc: u32) {
        let mut arc = first_arc;
        loop {
            let Arc { to, next } = self.arcs[arc as usize];
            if self.nodes[to as usize].flags & HUB == 0 {
                self.follow(arc);
            }
            arc = next;
            if arc == first_arc {
                break;
            }
        }
    }

    /// Labels a node if it is new, and queues its turn. Returns whether it is a new hub.
    #[inline(always)]
    fn label(&mut self, node: u32, turn: Turn, has_turn: bool) -> bool {
        let node = &mut self.nodes[node as usize];
        let (flags, is_new) = (node.flags, node.flags & self.mark == 0);
        node.flags |= self.mark;
        node.distance += select_unpredictable(is_new, self.level, 0);
        self.met |= flags;
        self.next[self.next_length] = turn;
        self.next_length += usize::from(is_new & has_turn);
        flags & (HUB | self.mark) == HUB
    }
}
