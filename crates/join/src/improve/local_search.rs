//! Local search: tear a little out of the tree, and join the pieces again in the best way nearby.
//!
//! ```text
//! a---+     b        a      b        a         b
//!     |     |                         \       /
//!     +--+--+   ->              ->     +--+--+       Three ways and their fork are torn out,
//!        |                                |          and the best tree for three pieces
//!        c              c                 c          is put in.
//! ```
//!
//! The old ways are among the choices, so the tree never gets worse. Mostly it just turns into
//! another that is as good. That matters, since on a grid a gain often lies several ties away.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::effort::{Effort, Stopped};
use crate::graph::NONE;
use crate::improve::rejoin::{Link, Subproblem};
use crate::improve::rooted_tree::RootedTree;

/// A move leaves at most so many pieces. Each one more makes it two to three times as slow.
const PIECES: RangeInclusive<u32> = 3..=4;
/// A neighbourhood is 2 to 32 times as large as what was torn out. Small ones are quick, and large
/// ones see far.
const DOUBLINGS: RangeInclusive<u32> = 1..=5;
/// But it adds no more nodes than this, which keeps a move to milliseconds.
const MAX_NEIGHBOURHOOD: usize = 1 << 14;
/// Of floor with more doors than this, a move sees only some.
const MAX_DOORS_SEEN: usize = 48;

/// Makes moves, and keeps their memory.
#[derive(Default)]
pub(crate) struct LocalSearch {
    /// Where the tear stopped: one node of each piece.
    ends: Vec<usize>,
    /// The nodes near the tear, beginning with those that were torn out.
    nearby: Vec<usize>,
    is_nearby: Vec<bool>,
    /// What each node is in the subproblem, as far as that is known.
    numbers: Vec<u32>,
    numbered: Vec<usize>,
    subproblem: Subproblem,
}

/// In place of a number, for a node of another tree of the forest.
const FOREIGN: u32 = NONE - 1;

impl LocalSearch {
    /// Makes a move at each place and fork.
    pub(crate) fn sweep(
        &mut self,
        tree: &mut RootedTree,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<(), Stopped> {
        let graph = tree.graph;
        self.numbers.resize(graph.nodes(), NONE);
        self.is_nearby.resize(graph.nodes(), false);
        for node in 0..graph.nodes() {
            let least_degree = if graph.is_place(node) { 1 } else { 3 };
            if tree.degree(node) >= least_degree {
                let before = tree.cost;
                self.tear(tree, node, rng.u32(PIECES) as usize, rng);
                let torn = self.nearby.len();
                let size = ((torn + 8) << rng.u32(DOUBLINGS)).min(torn + MAX_NEIGHBOURHOOD);
                let work = self.mend(tree, before - tree.cost, size, rng);
                effort.spend(work)?;
            }
        }
        effort.spend(graph.nodes() / 2)
    }

    /// Tears out whole ways, from `start` outwards, as long as that leaves few enough pieces.
    fn tear(&mut self, tree: &mut RootedTree, start: usize, pieces: usize, rng: &mut Rng) {
        self.nearby.clear();
        self.ends.clear();
        self.ends.push(start);
        let mut settled = 0;
        while settled < self.ends.len() {
            let any = rng.u32(settled as u32..self.ends.len() as u32);
            self.ends.swap(settled, any as usize);
            let node = self.ends[settled];
            let stays = tree.graph.is_place(node);
            if self.ends.len() + tree.degree(node) - usize::from(!stays) <= pieces {
                while self.tear_way(tree, node) {}
            } else if self.ends.len() == 1 {
                self.tear_way(tree, node);
            }
            if stays || tree.degree(node) > 0 {
                settled += 1;
            } else {
                tree.remove(node);
                self.nearby.push(self.ends.swap_remove(settled));
            }
        }
    }

    /// Tears out one way from `node` to the next place or fork. Returns whether there was one.
    fn tear_way(&mut self, tree: &mut RootedTree, mut node: usize) -> bool {
        let Some(mut next) = tree.any_neighbour(node) else { return false };
        tree.cut(node, next);
        while !tree.graph.is_place(next)
            && tree.degree(next) == 1
            && let Some(beyond) = tree.any_neighbour(next)
        {
            (node, next) = (next, beyond);
            tree.cut(node, next);
            tree.remove(node);
            self.nearby.push(node);
        }
        self.ends.push(next);
        true
    }

    /// Joins the pieces with at most `doors`, within a neighbourhood of about `size`. Returns the work.
    fn mend(&mut self, tree: &mut RootedTree, doors: u32, size: usize, rng: &mut Rng) -> usize {
        self.number_pieces(tree);
        self.find_neighbourhood(tree, size, rng);
        self.pose_subproblem(tree);
        let work = self.subproblem.solve(doors, rng) + 10 * self.nearby.len() + self.numbered.len();
        for link in &self.subproblem.solution {
            tree.hang(link.to_node as usize, link.from_node as usize);
        }
        self.subproblem.solution.iter().for_each(|link| tree.trim(link.to_node as usize));
        self.ends.iter().for_each(|&end| tree.trim(end));
        self.nearby.iter().for_each(|&node| self.is_nearby[node] = false);
        self.numbered.drain(..).for_each(|node| self.numbers[node] = NONE);
        work
    }

    /// Numbers the root of each piece. The first is the one that has kept the tree's root.
    fn number_pieces(&mut self, tree: &RootedTree) {
        let root_of = |end| std::iter::successors(Some(end), |&node| tree.parent(node)).last();
        // All others were cut from their parents.
        self.ends.sort_by_key(|&end| (tree.parent(end).is_none(), !tree.graph.is_place(end)));
        for (piece, root) in self.ends.iter().filter_map(|&end| root_of(end)).enumerate() {
            self.numbers[root] = piece as u32;
            self.numbered.push(root);
        }
    }

    /// A breadth-first search from the tear.
    fn find_neighbourhood(&mut self, tree: &RootedTree, size: usize, rng: &mut Rng) {
        self.nearby.extend(&self.ends);
        self.nearby.iter().for_each(|&node| self.is_nearby[node] = true);
        let mut next = 0;
        while next < self.nearby.len() && self.nearby.len() < size {
            let mut arcs = tree.graph.arcs_into(self.nearby[next]);
            next += 1;
            if arcs.len() > MAX_DOORS_SEEN {
                arcs.start += rng.u32(..=(arcs.len() - MAX_DOORS_SEEN) as u32) as usize;
            }
            for node in arcs.take(MAX_DOORS_SEEN).map(|arc| tree.graph.tail(arc)) {
                if !std::mem::replace(&mut self.is_nearby[node], true) {
                    self.nearby.push(node);
                }
            }
        }
    }

    /// Hands the neighbourhood to the subproblem, with each piece as a single node.
    fn pose_subproblem(&mut self, tree: &RootedTree) {
        let graph = tree.graph;
        self.subproblem.begin(self.ends.len());
        for &node in self.nearby.iter().filter(|&&node| !tree.contains(node)) {
            self.numbers[node] = self.subproblem.add_node(graph.cost(node));
            self.numbered.push(node);
        }
        // Every edge ends at a door, so floor with its many arcs need not be looked at.
        for index in 0..self.nearby.len() {
            let door = self.nearby[index];
            if !graph.is_door(door) {
                continue;
            }
            let from = self.number(tree, door);
            for (_, next) in graph.neighbours(door) {
                let is_listed_there = next < door && self.is_nearby[next] && graph.is_door(next);
                if !is_listed_there && (self.is_nearby[next] || tree.contains(next)) {
                    let to = self.number(tree, next);
                    if from != to && from != FOREIGN && to != FOREIGN {
                        let from_node = door as u32;
                        let to_node = next as u32;
                        self.subproblem.add_edge(Link { from, to, from_node, to_node });
                    }
                }
            }
        }
    }

    /// A node of the tree has the number of its piece, which is found by walking up.
    #[inline]
    fn number(&mut self, tree: &RootedTree, mut node: usize) -> u32 {
        let first = self.numbered.len();
        while self.numbers[node] == NONE {
            self.numbered.push(node);
            match tree.parent(node) {
                Some(parent) => node = parent,
                None => self.numbers[node] = FOREIGN,
            }
        }
        let number = self.numbers[node];
        self.numbered[first..].iter().for_each(|&passed| self.numbers[passed] = number);
        number
    }
}
