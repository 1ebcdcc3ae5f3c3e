//! Breadth-first search of the graph, for up to three searches at once.
//!
//! Every step to a new node passes one door, except the step from a hub to a region beside it.
//! So those regions are entered together with the hub, and every other edge leads one level on.
//!
//! A level takes two flat loops. One marks those of the *arrivals* that are new. The other copies
//! their neighbours, as the next arrivals. Neither has a branch that depends on the map, and
//! searches that share the loops also share the cost of leaving them.

use fearless_simd::dispatch;
use jailbreak_core::unstable::{Contact, Waves};
use jailbreak_core::{Counter, Grid, Query, UNREACHED};

use crate::arrivals::Arrivals;
use crate::edges::grow;
use crate::graph::Graph;

/// So few arrivals mean one corridor, where a branch is easy to predict and quicker than two loops.
const FEW: usize = 4;

// Until a node is reached, its distance is `UNREACHED` plus these flags.
const HUB: u32 = 1;
const BORDER: u32 = 2;
const TARGET: u32 = 4;

/// An *entry* is a node in one of the searches: the node, plus `stride` for each search before it.
#[derive(Default)]
pub(crate) struct Searches {
    /// For each entry.
    distances: Vec<u32>,
    /// A power of two, so that an entry splits into its search and its node by a mask.
    stride: usize,
    node_count: usize,
    search_count: usize,
    /// The next level to search.
    level: u32,
    /// Those for an even level, and those for an odd one.
    arrivals: [Arrivals; 2],
    /// The new arrivals that had flags, with those flags.
    flagged: Vec<(u32, u32)>,
    /// Where each search met its first target. It ends with that level.
    pub(crate) contacts: [Option<Contact<u32>>; 3],
    /// The arrivals so far.
    steps: usize,
}

impl Searches {
    /// Runs one search, and returns the distance of a target if it met one.
    /// A door among the starts and the targets must be a hub.
    pub(crate) fn answer(&mut self, graph: &Graph, grid: &Grid, query: &Query) -> Option<u32> {
        self.reset(graph, 1);
        graph.nodes_at(grid, query.targets.cells(grid)).for_each(|node| self.aim_at(0, node));
        if query.targets.has_outside() {
            self.aim_outside(0, graph);
        }
        let waves = Waves::apart_from_outside(grid, query);
        for wave in waves.iter().take_while(|wave| wave.distance <= query.limit) {
            graph.nodes_at(grid, wave.cells()).for_each(|node| self.start_at(0, node));
            if wave.distance == 0 && query.sources.has_outside() {
                self.start_outside(0, graph);
            }
            self.run(graph, wave.until.min(query.limit.saturating_add(1)));
        }
        self.contacts[0].map(|contact| contact.distance)
    }

    /// Counts the steps since the last reset. A trace gets one on each door that a search came to.
    pub(crate) fn report(&self, graph: &Graph, grid: &Grid, steps: &impl Counter) {
        steps.count(self.steps);
        steps.note(|trace| {
            for at in grid.points().filter(|&at| grid.is_door(at)) {
                let node = graph.node_at(grid, at) as usize;
                let searches = (0..self.search_count).map(|nth| self.distances(nth)[node]);
                searches.filter(|&distance| distance < UNREACHED).for_each(|_| trace.work_on(at));
            }
        });
    }

    /// Its memory is free between two questions.
    pub(crate) fn lend_memory(&mut self) -> &mut Vec<u32> {
        &mut self.distances
    }

    /// Sets up `count` searches, with no starts and no targets.
    pub(crate) fn reset(&mut self, graph: &Graph, count: usize) {
        self.node_count = graph.node_count;
        self.search_count = count;
        self.stride = graph.node_count.next_power_of_two();
        grow(&mut self.distances, count * self.stride);
        for nth in 0..count {
            let (hubs, regions) = self.distances_mut(nth).split_at_mut(graph.hub_count());
            hubs.fill(UNREACHED | HUB);
            regions.fill(UNREACHED);
        }
        self.level = 0;
        self.arrivals.iter_mut().for_each(Arrivals::clear);
        self.contacts = [None; 3];
        self.steps = 0;
    }

    /// For each node, its distance in the `nth` search, or at least [`UNREACHED`].
    pub(crate) fn distances(&self, nth: usize) -> &[u32] {
        &self.distances[nth * self.stride..][..self.node_count]
    }

    pub(crate) fn distances_mut(&mut self, nth: usize) -> &mut [u32] {
        &mut self.distances[nth * self.stride..][..self.node_count]
    }

    pub(crate) fn aim_at(&mut self, nth: usize, node: u32) {
        self.distances_mut(nth)[node as usize] |= TARGET;
    }

    pub(crate) fn aim_outside(&mut self, nth: usize, graph: &Graph) {
        let distances = self.distances_mut(nth);
        graph.border().iter().for_each(|&node| distances[node as usize] |= BORDER);
    }

    /// Lets the `nth` search start from `node` at the current level, unless that search is over.
    pub(crate) fn start_at(&mut self, nth: usize, node: u32) {
        if self.contacts[nth].is_none() {
            self.arrivals[self.level as usize % 2].push((nth * self.stride) as u32 + node);
        }
    }

    /// Lets the `nth` search come in from outside. This finishes level 0, so other starts go first.
    pub(crate) fn start_outside(&mut self, nth: usize, graph: &Graph) {
        let border = graph.border().iter().copied();
        let hubs = border.clone().filter(|&node| graph.is_hub(node));
        border.filter(|&node| !graph.is_hub(node)).for_each(|node| self.start_at(nth, node));
        self.run(graph, 1);
        hubs.for_each(|node| self.start_at(nth, node));
    }

    /// Finishes the levels below `until`.
    pub(crate) fn run(&mut self, graph: &Graph, until: u32) {
        dispatch!(graph.vectors.level(), _ => {
            while self.level < until && !self.arrivals[self.level as usize % 2].items().is_empty() {
                self.run_up_to_flags(graph, until);
                self.attend_to_flags(graph);
            }
        });
        self.level = self.level.max(until);
    }

    /// Searches at least one level, and stops after one in which a node had flags.
    #[inline(always)]
    fn run_up_to_flags(&mut self, graph: &Graph, until: u32) {
        let arcs = graph.edges.arcs();
        let node_mask = self.stride as u32 - 1;
        let distances = &mut self.distances[..];
        let mut level = self.level;
        let [even, odd] = &mut self.arrivals;
        let (mut now, mut next) = if level.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        loop {
            let mut count = 0;
            let mut is_new = |entry: u32| {
                let before = distances[entry as usize];
                distances[entry as usize] = before.min(level);
                if before > UNREACHED {
                    note_flags(&mut self.flagged, entry, before);
                }
                before >= UNREACHED
            };
            if now.items().len() <= FEW {
                for &entry in now.items().iter().filter(|&&entry| is_new(entry)) {
                    count = next.put_neighbours(count, arcs, entry, node_mask);
                }
            } else {
                for arrivals in now.items().chunks(64) {
                    let marks = arrivals.iter().rev().map(|&entry| u64::from(is_new(entry)));
                    let mut new = marks.fold(0, |new, mark| 2 * new + mark);
                    while new != 0 {
                        let entry = arrivals[new.trailing_zeros() as usize];
                        count = next.put_neighbours(count, arcs, entry, node_mask);
                        new &= new - 1;
                    }
                }
            }
            self.steps += now.items().len();
            now.clear();
            next.set_len(count);
            level += 1;
            if count == 0 || level == until || !self.flagged.is_empty() {
                self.level = level;
                return;
            }
            std::mem::swap(&mut now, &mut next);
        }
    }

    /// Enters the regions beside the last level's hubs, and ends each search that has met a target.
    #[inline(never)]
    fn attend_to_flags(&mut self, graph: &Graph) {
        let shift = self.stride.ilog2();
        let node_mask = self.stride as u32 - 1;
        let level = self.level - 1;
        let next = &mut self.arrivals[self.level as usize % 2];
        let mut has_met = false;
        let mut done = 0;
        while let Some(&(entry, flags)) = self.flagged.get(done) {
            done += 1;
            let node = entry & node_mask;
            let contact = &mut self.contacts[entry as usize >> shift];
            if flags & (BORDER | TARGET) != 0 && contact.is_none() {
                let outside = flags & TARGET == 0;
                *contact = Some(Contact { distance: level, outside, spot: node });
                has_met = true;
            }
            if flags & HUB == 0 {
                continue;
            }
            for (_, region) in graph.edges.of(node).filter(|&(_, to)| !graph.is_hub(to)) {
                let entry = entry - node + region;
                let before = self.distances[entry as usize];
                if before >= UNREACHED {
                    self.distances[entry as usize] = level;
                    next.push_neighbours(graph.edges.arcs(), entry, node_mask);
                    self.flagged.extend((before > UNREACHED).then_some((entry, before)));
                }
            }
        }
        self.flagged.clear();
        if has_met {
            next.retain(|entry| self.contacts[entry as usize >> shift].is_none());
        }
    }
}

#[cold]
fn note_flags(flagged: &mut Vec<(u32, u32)>, entry: u32, flags: u32) {
    flagged.push((entry, flags));
}
