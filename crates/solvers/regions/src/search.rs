//! Breadth-first search of the graph.
//!
//! Every step to a new node passes one door, except the step from a hub to a region beside it.
//! So those regions are entered together with the hub, and every other arc leads one level on.

use std::hint::select_unpredictable;

use jailbreak_core::unstable::{Waves, prefetch, reserve};
use jailbreak_core::{Counter, Grid, Query, UNREACHED};

use crate::edges::{ARC_MASK, Arc, HUB, NO_ARC, TARGET};
use crate::graph::Graph;

/// So many arcs fit the cache of one core. With more, each level fetches its arcs ahead.
const CACHED_ARCS: usize = 1 << 16;

/// The memory that searches work in, one after another.
#[derive(Default)]
pub(crate) struct Lists {
    /// The first arc of each node at a level, in one list for even levels and one for odd levels.
    frontiers: [Vec<u32>; 2],
    /// The nodes at that level whose flags wait to be looked at, with those flags.
    flagged: Vec<(u32, u32)>,
}

pub(crate) struct Search<'a> {
    graph: &'a Graph,
    lists: &'a mut Lists,
    /// For each node, its distance. Until it has one, this is [`UNREACHED`] plus its flags and its
    /// first arc, so that one load tells all about a node.
    distances: &'a mut [u32],
    /// The distance and the node of the first target that it met. It ends with that level.
    met: Option<(u32, u32)>,
    level: u32,
    last_level: u32,
    frontier_len: usize,
    /// The nodes that it has gone on from.
    steps: usize,
}

impl<'a> Search<'a> {
    /// A search up to the distance `limit`, with no starts and no targets yet.
    pub(crate) fn new(
        graph: &'a Graph,
        lists: &'a mut Lists,
        distances: &'a mut Vec<u32>,
        limit: u32,
    ) -> Self {
        let nodes = &graph.edges.nodes;
        reserve(distances, nodes.len());
        distances.extend(nodes.iter().map(|node| node | UNREACHED));
        if lists.frontiers[0].len() <= nodes.len() {
            // Fresh zeros take no memory until they are used.
            let room = nodes.len() + nodes.len() / 8 + 1;
            lists.frontiers = [vec![0; room], vec![0; room]];
            lists.flagged = Vec::with_capacity(room);
        }
        Self {
            graph,
            lists,
            distances,
            met: None,
            level: 0,
            last_level: limit,
            frontier_len: 0,
            steps: 0,
        }
    }

    /// Takes the targets and the starts of `query`. It will not stop at a target that is a gate.
    pub(crate) fn ask(&mut self, grid: &Grid, query: &Query) {
        let graph = self.graph;
        let targets = query.targets.cells(grid).filter(|&cell| !graph.map.is_gate(cell));
        graph.each_node_at(targets, |node| self.aim_at(node));
        if query.targets.has_outside() {
            self.aim_outside();
        }
        for wave in Waves::apart_from_outside(grid, query).iter() {
            self.advance_to(wave.distance);
            graph.each_node_at(wave.cells(), |node| self.start_at(node));
            if wave.distance == 0 && query.sources.has_outside() {
                self.start_outside();
            }
        }
    }

    pub(crate) fn aim_at(&mut self, node: u32) {
        self.distances[node as usize] |= TARGET;
    }

    pub(crate) fn aim_outside(&mut self) {
        self.graph.border().iter().for_each(|&node| self.aim_at(node));
    }

    /// Starts from `node` at the current level, unless the search is over.
    pub(crate) fn start_at(&mut self, node: u32) {
        if self.level <= self.last_level {
            let flags = self.enter(node);
            self.attend_to(node, flags);
        }
    }

    /// Comes in from outside. A hub costs 1 there, so this goes on to level 1.
    pub(crate) fn start_outside(&mut self) {
        let graph = self.graph;
        for are_hubs in [false, true] {
            self.advance_to(u32::from(are_hubs));
            for &node in graph.border().iter().filter(|&&node| graph.is_hub(node) == are_hubs) {
                self.start_at(node);
            }
        }
    }

    /// Labels the nodes up to `level`, unless the search ends before.
    fn advance_to(&mut self, level: u32) {
        while self.frontier_len > 0 && self.level < level.min(self.last_level) {
            self.follow_arcs(self.graph.edges.arcs(), level.min(self.last_level));
            while let Some((node, flags)) = self.lists.flagged.pop() {
                self.attend_to(node, flags);
            }
        }
        self.level = level;
    }

    /// Goes on level by level, and stops after `last_level` or one in which a node had flags.
    #[inline(never)]
    fn follow_arcs(&mut self, arcs: &[Arc], last_level: u32) {
        let distances = &mut self.distances[..];
        let [mut frontier, mut next] =
            self.lists.frontiers.each_mut().map(|list| &mut list[..distances.len() + 1]);
        if self.level % 2 == 1 {
            std::mem::swap(&mut frontier, &mut next);
        }
        while self.frontier_len > 0 && self.level < last_level && self.lists.flagged.is_empty() {
            self.level += 1;
            self.steps += self.frontier_len;
            let firsts = &frontier[..=self.frontier_len];
            if arcs.len() > CACHED_ARCS {
                fetch(arcs, firsts);
            }
            self.frontier_len =
                label_level(arcs, firsts, self.level, distances, next, &mut self.lists.flagged);
            std::mem::swap(&mut frontier, &mut next);
        }
    }

    /// Gives `node` the current level if it is new. Returns what it had in place of a distance.
    #[inline(always)]
    fn enter(&mut self, node: u32) -> u32 {
        let before = self.distances[node as usize];
        self.distances[node as usize] = before.min(self.level);
        self.lists.frontiers[self.level as usize % 2][self.frontier_len] = before & ARC_MASK;
        self.frontier_len += usize::from((before >= UNREACHED) & (before & ARC_MASK != NO_ARC));
        before
    }

    /// Acts on the flags that `node` had until this level.
    #[inline(always)]
    fn attend_to(&mut self, node: u32, flags: u32) {
        self.note_if_target(node, flags);
        if flags & HUB != 0 {
            for (_, neighbour) in self.graph.edges.of(node) {
                let is_new_region =
                    self.distances[neighbour as usize] & (UNREACHED | HUB) == UNREACHED;
                if is_new_region {
                    let flags = self.enter(neighbour);
                    self.note_if_target(neighbour, flags);
                }
            }
        }
    }

    #[inline(always)]
    fn note_if_target(&mut self, node: u32, flags: u32) {
        if flags & TARGET != 0 && self.met.is_none() {
            self.met = Some((self.level, node));
            self.last_level = self.level;
        }
    }

    /// Runs to its end, and returns the distance and the node of the target that it met, if any.
    pub(crate) fn finish(mut self, grid: &Grid, steps: &impl Counter) -> Option<(u32, u32)> {
        self.advance_to(UNREACHED);
        steps.count(self.steps);
        // A trace gets a step on each door that the search came to.
        steps.note(|trace| {
            for door in grid.points().filter(|&at| grid.is_door(at)) {
                let cell = self.graph.map.sides_of_gate(door).map_or(door, |[near, _]| near);
                if self.distances[self.graph.node_at(cell) as usize] < UNREACHED {
                    trace.work_on(door);
                }
            }
        });
        self.met
    }
}

/// Follows the lists of arcs that begin with `firsts`, of which the last is spare, and gives `level` to
/// the nodes that are new. Puts their first arcs into `frontier`, and returns how many they are.
///
/// One loop takes the arcs of all lists. No processor could predict whether an arc is the last of its
/// list, or whether it leads to a new node, so neither is a branch.
#[inline(always)]
fn label_level(
    arcs: &[Arc],
    firsts: &[u32],
    level: u32,
    distances: &mut [u32],
    frontier: &mut [u32],
    flagged: &mut Vec<(u32, u32)>,
) -> usize {
    let frontier = &mut frontier[..distances.len()];
    let later_firsts = &firsts[1..];
    let mut arc = firsts[0];
    let mut lists_done = 0;
    let mut new_nodes = 0;
    while let Some(&next_first) = later_firsts.get(lists_done) {
        let Arc { to, next } = arcs[arc as usize];
        let before = distances[to as usize];
        distances[to as usize] = before.min(level);
        frontier[new_nodes] = before & ARC_MASK;
        arc = select_unpredictable(next < NO_ARC, next, next_first);
        lists_done += usize::from(next >= NO_ARC);
        let has_flags = before >= HUB;
        if has_flags {
            std::hint::cold_path();
            // A list that might grow would need a call, and that would take the loop's registers.
            assert!(flagged.len() < flagged.capacity());
            flagged.push((to, before));
        }
        new_nodes += usize::from(before & UNREACHED != 0);
    }
    new_nodes
}

/// A node's first arc was made last, and its other arcs lie shortly before that one.
#[inline(always)]
fn fetch(arcs: &[Arc], firsts: &[u32]) {
    for &first in firsts {
        for back in [0, 8, 16] {
            prefetch(arcs, (first as usize).wrapping_sub(back));
        }
    }
}
