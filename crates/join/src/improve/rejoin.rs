//! The best tree for a few pieces in a small graph, by the Dreyfus–Wagner algorithm.
//!
//! For each set of pieces and each node, a table holds the cheapest tree that joins them. It runs
//! from the node to a fork, where it splits into the trees of two smaller sets.
//!
//! ```text
//! 1 --+
//!     +---- node      the tables of {1} and {2} are added up, and a search goes on from the sums
//! 2 --+
//! ```
//!
//! A set's search ends at the first other piece that it meets: a branch that costs more than that
//! could hang there instead.

use fastrand::Rng;

use crate::graph::NONE;
use crate::graph::buckets::Buckets;

/// A step between two nodes of the subproblem, and the edge of the whole graph that it stands for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) from_node: u32,
    pub(crate) to_node: u32,
}

/// A bit for each piece but the first, which is the root.
type Set = usize;

/// A small graph whose first nodes are the pieces.
#[derive(Default)]
pub(crate) struct Subproblem {
    pieces: usize,
    costs: Vec<u32>,
    /// Each edge is two links, whose numbers differ in the last bit.
    links: Vec<Link>,
    /// The links out of node `v` are in `exits`, from `first_exits[v]` up to `first_exits[v + 1]`.
    first_exits: Vec<u32>,
    /// A link's number, after the node that it leads to.
    exits: Vec<(u32, u32)>,
    /// By set and then by node. The node's own cost is left out, so that trees add up at a fork.
    tables: Vec<u32>,
    /// For each entry of the tables, the link by which the search came to it. A fork has none.
    arrivals: Vec<u32>,
    queue: Buckets,
    is_joined: Vec<bool>,
    /// Links that lead from the first piece to all others. Each begins where an earlier one has led.
    pub(crate) solution: Vec<Link>,
}

impl Subproblem {
    pub(crate) fn begin(&mut self, pieces: usize) {
        self.pieces = pieces;
        self.links.clear();
        self.costs.clear();
        self.costs.resize(pieces, 0);
    }

    #[inline]
    pub(crate) fn add_node(&mut self, cost: u32) -> u32 {
        self.costs.push(cost);
        self.costs.len() as u32 - 1
    }

    #[inline]
    pub(crate) fn add_edge(&mut self, link: Link) {
        let Link { from, to, from_node, to_node } = link;
        self.links
            .extend([link, Link { from: to, to: from, from_node: to_node, to_node: from_node }]);
    }

    /// Finds a best tree, given that one with so many `doors` exists. Returns the work.
    pub(crate) fn solve(&mut self, doors: u32, rng: &mut Rng) -> usize {
        self.list_exits();
        let nodes = self.costs.len();
        let all = (1 << (self.pieces - 1)) - 1;
        self.tables.clear();
        self.tables.resize((all + 1) * nodes, doors + 1);
        self.arrivals.clear();
        self.arrivals.resize((all + 1) * nodes, NONE);
        let mut work = 2 * self.links.len();
        for set in 1..=all {
            self.add_up_parts(set);
            work += nodes + 12 * self.search(set, doors, rng);
        }
        self.solution.clear();
        self.is_joined.clear();
        self.is_joined.extend((0..nodes).map(|node| node == 0));
        self.trace(all, 0, rng);
        work
    }

    /// Sorts the links by where they begin, by counting.
    fn list_exits(&mut self) {
        let Self { links, first_exits, exits, .. } = self;
        first_exits.clear();
        first_exits.resize(self.costs.len() + 1, 0);
        links.iter().for_each(|link| first_exits[link.from as usize] += 1);
        (1..first_exits.len()).for_each(|node| first_exits[node] += first_exits[node - 1]);
        exits.resize(links.len(), (0, 0));
        for (number, link) in links.iter().enumerate() {
            first_exits[link.from as usize] -= 1;
            exits[first_exits[link.from as usize] as usize] = (link.to, number as u32);
        }
    }

    fn add_up_parts(&mut self, set: Set) {
        let nodes = self.costs.len();
        let (smaller, table) = self.tables[..(set + 1) * nodes].split_at_mut(set * nodes);
        if set.is_power_of_two() {
            table[set.ilog2() as usize + 1] = 0;
        }
        for (one, other) in splits(set) {
            let parts = smaller[one * nodes..].iter().zip(&smaller[other * nodes..]);
            table.iter_mut().zip(parts).for_each(|(least, (a, b))| *least = (a + b).min(*least));
        }
    }

    /// Dijkstra's algorithm from all that the table of `set` holds. Returns how many nodes it took.
    fn search(&mut self, set: Set, mut limit: u32, rng: &mut Rng) -> usize {
        let Self { costs, first_exits, exits, queue, .. } = self;
        let table = &mut self.tables[set * costs.len()..][..costs.len()];
        let arrivals = &mut self.arrivals[set * costs.len()..][..costs.len()];
        for (node, (entry, cost)) in table.iter().zip(&*costs).enumerate() {
            if entry + cost <= limit {
                queue.push(entry + cost, node);
            }
        }
        let mut taken = 0;
        while let Some((distance, node)) = queue.pop_any(rng).filter(|next| next.0 <= limit) {
            taken += 1;
            if distance > table[node] + costs[node] {
                continue;
            }
            if node < self.pieces && (set << 1) >> node & 1 == 0 {
                limit = distance;
            }
            for &(to, link) in &exits[first_exits[node] as usize..first_exits[node + 1] as usize] {
                let to = to as usize;
                if distance < table[to] {
                    (table[to], arrivals[to]) = (distance, link);
                    queue.push(distance + costs[to], to);
                }
            }
        }
        queue.clear();
        taken
    }

    /// Adds the links of the tree that joins `set` with `node`.
    fn trace(&mut self, set: Set, mut node: usize, rng: &mut Rng) {
        let nodes = self.costs.len();
        while let arrival = self.arrivals[set * nodes + node]
            && arrival != NONE
        {
            let back = self.links[arrival as usize ^ 1];
            node = back.to as usize;
            // Two branches may pass the same free node.
            if !std::mem::replace(&mut self.is_joined[node], true) {
                self.solution.push(back);
            }
        }
        let cost = |set: Set| self.tables[set * nodes + node];
        let best = splits(set).min_by_key(|&(one, other)| (cost(one) + cost(other), rng.u8(..)));
        if let Some((one, other)) = best {
            self.trace(one, node, rng);
            self.trace(other, node, rng);
        }
    }
}

/// Every way to split `set` in two, each once.
fn splits(set: Set) -> impl Iterator<Item = (Set, Set)> {
    (1..set).map(move |part| (part, set ^ part)).filter(move |&(a, b)| a & set == a && a < b)
}
