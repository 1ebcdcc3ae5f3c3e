//! Breadth-first search of the graph.
//!
//! Every step to a new node passes one door, except the step from a hub to a region beside it.
//! So those regions are entered together with the hub, and every other arc leads one level on.

use std::hint::select_unpredictable;

use jailbreak_core::unstable::{Waves, prefetch, reserve};
use jailbreak_core::{Counter, Grid, Query, UNREACHED};

use crate::edges::{ARC_BITS, Arc, HUB, NO_ARC};
use crate::graph::Graph;

/// A flag of a node, like [`HUB`].
const TARGET: u32 = 2 * HUB;

/// So many arcs fit the cache of one core. With more, each level fetches its arcs ahead.
const CACHED_ARCS: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Search {
    /// For each node, its distance. Until it has one, this is [`UNREACHED`] plus its flags and its
    /// first arc, so that one load tells all about a node.
    pub(crate) distances: Vec<u32>,
    /// The distance and the node of the first target that it met. It ends with that level.
    pub(crate) met: Option<(u32, u32)>,
    level: u32,
    last_level: u32,
    /// The first arc of each node at `level`, in the list for even levels or in that for odd ones.
    frontiers: [Vec<u32>; 2],
    frontier_len: usize,
    /// The nodes at `level` whose flags wait to be looked at, with those flags.
    flagged: Vec<(u32, u32)>,
    /// The nodes that it has gone on from.
    steps: usize,
}

impl Search {
    /// Goes as far as `query` asks, but does not stop at a target that is a gate.
    pub(crate) fn answer(&mut self, graph: &Graph, grid: &Grid, query: &Query) {
        self.reset(graph, query.limit);
        let targets = query.targets.cells(grid).filter(|&cell| !graph.map.is_gate(cell));
        graph.each_node_at(targets, |node| self.aim_at(node));
        if query.targets.has_outside() {
            self.aim_outside(graph);
        }
        for wave in Waves::apart_from_outside(grid, query).iter() {
            graph.each_node_at(wave.cells(), |node| self.start_at(graph, node));
            if wave.distance == 0 && query.sources.has_outside() {
                self.start_outside(graph);
            }
            self.advance_to(graph, wave.until);
        }
    }

    /// Sets up a search up to the distance `limit`, with no starts and no targets.
    pub(crate) fn reset(&mut self, graph: &Graph, limit: u32) {
        let nodes = &graph.edges.nodes;
        reserve(&mut self.distances, nodes.len());
        self.distances.extend(nodes.iter().map(|node| node | UNREACHED));
        if self.frontiers[0].len() <= nodes.len() {
            // Fresh zeros take no memory until they are used.
            self.frontiers = [(); 2].map(|()| vec![0; (nodes.len() + 1).next_power_of_two()]);
        }
        self.flagged.reserve(nodes.len());
        self.met = None;
        self.level = 0;
        self.last_level = limit;
        self.frontier_len = 0;
        self.steps = 0;
    }

    pub(crate) fn aim_at(&mut self, node: u32) {
        self.distances[node as usize] |= TARGET;
    }

    pub(crate) fn aim_outside(&mut self, graph: &Graph) {
        graph.border().iter().for_each(|&node| self.aim_at(node));
    }

    /// Starts from `node` at the current level, unless the search is over.
    pub(crate) fn start_at(&mut self, graph: &Graph, node: u32) {
        if self.level <= self.last_level {
            let flags = self.enter(node);
            self.attend_to(graph, node, flags);
        }
    }

    /// Comes in from outside. A hub costs 1 there, so this goes on to level 1.
    pub(crate) fn start_outside(&mut self, graph: &Graph) {
        for are_hubs in [false, true] {
            self.advance_to(graph, u32::from(are_hubs));
            for &node in graph.border().iter().filter(|&&node| graph.is_hub(node) == are_hubs) {
                self.start_at(graph, node);
            }
        }
    }

    /// Labels the nodes up to `level`, unless the search ends before.
    pub(crate) fn advance_to(&mut self, graph: &Graph, level: u32) {
        while self.frontier_len > 0 && self.level < level.min(self.last_level) {
            self.follow_arcs(graph.edges.arcs(), level.min(self.last_level));
            while let Some((node, flags)) = self.flagged.pop() {
                self.attend_to(graph, node, flags);
            }
        }
        self.level = level;
    }

    /// Goes on level by level, and stops after `last_level` or one in which a node had flags.
    #[inline(never)]
    fn follow_arcs(&mut self, arcs: &[Arc], last_level: u32) {
        let distances = &mut self.distances[..];
        let [mut frontier, mut next] =
            self.frontiers.each_mut().map(|list| &mut list[..distances.len() + 1]);
        if self.level % 2 == 1 {
            std::mem::swap(&mut frontier, &mut next);
        }
        while self.frontier_len > 0 && self.level < last_level && self.flagged.is_empty() {
            self.level += 1;
            self.steps += self.frontier_len;
            let firsts = &frontier[..=self.frontier_len];
            if arcs.len() > CACHED_ARCS {
                fetch(arcs, firsts);
            }
            self.frontier_len =
                label_level(arcs, firsts, self.level, distances, next, &mut self.flagged);
            std::mem::swap(&mut frontier, &mut next);
        }
    }

    /// Gives `node` the current level if it is new. Returns what it had in place of a distance.
    #[inline(always)]
    fn enter(&mut self, node: u32) -> u32 {
        let before = self.distances[node as usize];
        self.distances[node as usize] = before.min(self.level);
        self.frontiers[self.level as usize % 2][self.frontier_len] = before & ARC_BITS;
        self.frontier_len += usize::from((before >= UNREACHED) & (before & ARC_BITS != NO_ARC));
        before
    }

    /// Acts on the flags that `node` had until this level.
    #[inline(always)]
    fn attend_to(&mut self, graph: &Graph, node: u32, flags: u32) {
        self.note_if_target(node, flags);
        if flags & HUB != 0 {
            for (_, neighbour) in graph.edges.of(node) {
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

    /// Counts the steps since the last reset. A trace gets one on each door that it came to.
    pub(crate) fn report(&self, graph: &Graph, grid: &Grid, steps: &impl Counter) {
        steps.count(self.steps);
        steps.note(|trace| {
            for door in grid.points().filter(|&at| grid.is_door(at)) {
                let node =
                    graph.node_at(graph.map.sides_of_gate(door).map_or(door, |[near, _]| near));
                if self.distances[node as usize] < UNREACHED {
                    trace.work_on(door);
                }
            }
        });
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
        frontier[new_nodes] = before & ARC_BITS;
        arc = select_unpredictable(next < NO_ARC, next, next_first);
        lists_done += usize::from(next >= NO_ARC);
        if before >= HUB {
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
