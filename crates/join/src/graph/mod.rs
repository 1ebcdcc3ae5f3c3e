//! The map as a graph. A door is a node that costs 1, and a whole stretch of floor is a free node.
//!
//! ```text
//! $ . # . *      (a)--1--(b)
//! . * * # *               |       a, c  places
//! * * . $ .               1       b     floor
//!                         |       1     doors
//!                        (c)
//! ```
//!
//! Each edge is two *arcs*, one each way, and an arc costs what its head costs. So a tree that is
//! directed away from one place, its *root*, pays for each of its doors once.
//!
//! Free nodes that touch are always merged. So every edge ends at a door, and a door has at most
//! four edges, while floor may have any number.

pub(crate) mod buckets;
pub(crate) mod chains;
pub(crate) mod reduce;
pub(crate) mod window;

use std::ops::Range;

use crate::effort::{Effort, Stopped};

/// A cell's number in reading order. It names a door in every graph that is made of one map.
pub(crate) type CellId = u32;

/// From so many nodes up, each pass over a graph takes a time that people notice.
pub(crate) const MANY_NODES: usize = 500_000;
/// A graph of so many nodes, with all that works on it, takes about 1 GiB.
pub(crate) const MAX_NODES: usize = 5_000_000;

/// In place of a node's number.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Door,
    Floor,
    /// Floor that the tree must reach: a *terminal*.
    Place,
}

/// A graph in the making. Edges may repeat, and free nodes may touch.
#[derive(Default)]
pub(crate) struct GraphBuilder {
    pub(crate) kinds: Vec<Kind>,
    /// A cell of each node, in rising order.
    pub(crate) cells: Vec<CellId>,
    pub(crate) edges: Vec<[u32; 2]>,
    pub(crate) opened: Vec<CellId>,
}

#[derive(Clone)]
pub(crate) struct Graph {
    kinds: Vec<Kind>,
    cells: Vec<CellId>,
    /// The arcs into node `v` have the numbers from `first_arcs[v]` up to `first_arcs[v + 1]`.
    first_arcs: Vec<u32>,
    tails: Vec<u32>,
    reverses: Vec<u32>,
    pub(crate) places: Vec<usize>,
    /// Doors that are settled to be in the tree, and have become part of a place.
    pub(crate) opened: Vec<CellId>,
}

impl Graph {
    pub(crate) fn nodes(&self) -> usize {
        self.kinds.len()
    }

    pub(crate) fn arcs(&self) -> usize {
        self.tails.len()
    }

    #[inline]
    pub(crate) fn is_door(&self, node: usize) -> bool {
        self.kinds[node] == Kind::Door
    }

    #[inline]
    pub(crate) fn is_place(&self, node: usize) -> bool {
        self.kinds[node] == Kind::Place
    }

    #[inline]
    pub(crate) fn cost(&self, node: usize) -> u32 {
        self.is_door(node).into()
    }

    #[inline]
    pub(crate) fn cell(&self, node: usize) -> CellId {
        self.cells[node]
    }

    /// The nodes of those of `doors` that this graph has.
    pub(crate) fn nodes_of(&self, doors: &[CellId]) -> impl Iterator<Item = usize> {
        let nodes = doors.iter().filter_map(|door| self.cells.binary_search(door).ok());
        nodes.filter(|&node| self.is_door(node))
    }

    /// The doors among `nodes`, with those that are opened already.
    pub(crate) fn doors_of(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<CellId> {
        let doors = nodes.into_iter().filter(|&node| self.is_door(node));
        doors.map(|door| self.cells[door]).chain(self.opened.iter().copied()).collect()
    }

    #[inline]
    pub(crate) fn arcs_into(&self, node: usize) -> Range<usize> {
        self.first_arcs[node] as usize..self.first_arcs[node + 1] as usize
    }

    pub(crate) fn arc(&self, from: usize, to: usize) -> Option<usize> {
        let arcs = self.arcs_into(to);
        Some(arcs.start + self.tails[arcs].binary_search(&(from as u32)).ok()?)
    }

    /// Where `arc` comes from.
    #[inline]
    pub(crate) fn tail(&self, arc: usize) -> usize {
        self.tails[arc] as usize
    }

    /// The arc that runs the other way.
    #[inline]
    pub(crate) fn reverse(&self, arc: usize) -> usize {
        self.reverses[arc] as usize
    }

    /// Each arc into `node`, with the neighbour that it comes from. The neighbours rise.
    #[inline]
    pub(crate) fn neighbours(&self, node: usize) -> impl Iterator<Item = (usize, usize)> + use<'_> {
        let arcs = self.arcs_into(node);
        arcs.clone().zip(self.tails[arcs].iter().map(|&tail| tail as usize))
    }

    /// The cost of each arc, if a door costs `unit`.
    pub(crate) fn arc_costs(&self, unit: u32) -> Vec<u32> {
        let mut costs = vec![unit; self.arcs()];
        let free = (0..self.nodes()).filter(|&node| !self.is_door(node));
        free.for_each(|node| costs[self.arcs_into(node)].fill(0));
        costs
    }

    /// The part that is made of `doors` and the floor next to them.
    pub(crate) fn around(&self, doors: &[CellId], effort: &mut Effort) -> Result<Self, Stopped> {
        let mut is_kept = vec![false; self.nodes()];
        for door in self.nodes_of(doors) {
            is_kept[door] = true;
            self.neighbours(door).for_each(|(_, next)| is_kept[next] |= !self.is_door(next));
            effort.spend(10)?;
        }
        let mut builder = GraphBuilder { opened: self.opened.clone(), ..GraphBuilder::default() };
        let mut numbers = vec![NONE; self.nodes()];
        for node in (0..self.nodes()).filter(|&node| is_kept[node]) {
            numbers[node] = builder.add(self.kinds[node], self.cells[node]);
            let earlier = self.neighbours(node).filter(|&(_, next)| numbers[next] != NONE);
            builder.edges.extend(earlier.map(|(_, next)| [numbers[next], numbers[node]]));
        }
        effort.spend(self.nodes() / 4)?;
        Ok(builder.finish(effort)?.0)
    }

    /// Its nodes, with no edge yet.
    pub(crate) fn without_edges(&self) -> GraphBuilder {
        let Self { kinds, cells, opened, .. } = self;
        let edges = Vec::with_capacity(self.arcs() / 2);
        GraphBuilder { kinds: kinds.clone(), cells: cells.clone(), edges, opened: opened.clone() }
    }
}

impl GraphBuilder {
    pub(crate) fn add(&mut self, kind: Kind, cell: CellId) -> u32 {
        self.kinds.push(kind);
        self.cells.push(cell);
        self.kinds.len() as u32 - 1
    }

    /// The graph, and for each node its number there. Only a place stays if it has no edge.
    pub(crate) fn finish(mut self, effort: &mut Effort) -> Result<(Graph, Vec<u32>), Stopped> {
        let leaders = self.merge_free_nodes(effort)?;
        let mut degrees = vec![0; leaders.len()];
        self.edges.iter().flatten().for_each(|&end| degrees[leaders[end as usize] as usize] += 1);
        effort.spend(self.edges.len())?;

        let mut kinds = Vec::new();
        let mut cells = Vec::new();
        let mut ends = vec![0];
        let mut numbers = leaders;
        for node in 0..numbers.len() {
            let leader = numbers[node] as usize;
            numbers[node] = if leader < node {
                numbers[leader]
            } else if degrees[node] > 0 || self.kinds[node] == Kind::Place {
                kinds.push(self.kinds[node]);
                cells.push(self.cells[node]);
                ends.push(ends[ends.len() - 1] + degrees[node]);
                kinds.len() as u32 - 1
            } else {
                NONE
            };
        }
        effort.spend(numbers.len())?;

        let mut tails = vec![0; 2 * self.edges.len()];
        let mut next = ends.clone();
        for edge in self.edges {
            let [one, other] = edge.map(|end| numbers[end as usize]);
            for (head, tail) in [(one, other), (other, one)] {
                tails[next[head as usize] as usize] = tail;
                next[head as usize] += 1;
            }
            effort.spend(2)?;
        }
        let first_arcs = sort_and_drop_repeats(&mut tails, &ends, effort)?;
        // The lists rise, so a pass over all of them meets the arcs out of a node in their order.
        next.copy_from_slice(&first_arcs);
        let take_next = |&tail: &u32| {
            next[tail as usize] += 1;
            next[tail as usize] - 1
        };
        let reverses = tails.iter().map(take_next).collect();
        effort.spend(tails.len())?;
        let places = (0..kinds.len()).filter(|&node| kinds[node] == Kind::Place).collect();
        let opened = self.opened;
        Ok((Graph { kinds, cells, first_arcs, tails, reverses, places, opened }, numbers))
    }

    /// Drops the edges between free nodes, and returns for each node the first that those linked it
    /// with. That *leader* becomes a place if any of its followers is one.
    fn merge_free_nodes(&mut self, effort: &mut Effort) -> Result<Vec<u32>, Stopped> {
        let Self { kinds, edges, .. } = self;
        let mut leaders: Vec<u32> = (0..kinds.len() as u32).collect();
        edges.retain(|&edge| {
            let has_door = edge.iter().any(|&end| kinds[end as usize] == Kind::Door);
            if !has_door {
                let [one, other] = edge.map(|end| find_leader(&mut leaders, end as usize));
                leaders[one.max(other)] = one.min(other) as u32;
            }
            has_door
        });
        effort.spend(edges.len())?;
        for node in 0..leaders.len() {
            leaders[node] = leaders[leaders[node] as usize];
            if kinds[node] == Kind::Place {
                kinds[leaders[node] as usize] = Kind::Place;
            }
        }
        Ok(leaders)
    }
}

/// The *find* of union-find: follows `leaders` to a node that leads itself, and shortens the way.
#[inline]
pub(crate) fn find_leader(leaders: &mut [u32], mut node: usize) -> usize {
    while leaders[node] as usize != node {
        leaders[node] = leaders[leaders[node] as usize];
        node = leaders[node] as usize;
    }
    node
}

/// Tidies each of the lists into which `ends` divides `tails`, and returns their new ends.
fn sort_and_drop_repeats(
    tails: &mut Vec<u32>,
    ends: &[u32],
    effort: &mut Effort,
) -> Result<Vec<u32>, Stopped> {
    let mut new_ends = vec![0];
    let mut kept = 0;
    for list in ends.windows(2).map(|ends| ends[0] as usize..ends[1] as usize) {
        effort.spend(list.len())?;
        tails[list.clone()].sort_unstable();
        let mut last = NONE;
        for arc in list {
            let tail = tails[arc];
            tails[kept] = tail;
            kept += usize::from(tail != last);
            last = tail;
        }
        new_ends.push(kept as u32);
    }
    tails.truncate(kept);
    Ok(new_ends)
}
