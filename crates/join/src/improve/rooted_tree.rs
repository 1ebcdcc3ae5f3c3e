//! A tree that can be cut and mended in place. Each node knows its parent, and counts its children.
//!
//! ```text
//!    root                  root                 root
//!     |                     |                    |
//!     x      cut(y)         x     hang(z, x)     x
//!     |                                           \
//!     y--z                  y--z               y--z     y is now z's child
//! ```
//!
//! On a tile of a larger map it is a forest, since its parts may meet only beyond the tile.

use fastrand::Rng;

use crate::effort::{Effort, Stopped};
use crate::graph::{CellId, Graph, NONE};

pub(crate) struct RootedTree<'a> {
    pub(crate) graph: &'a Graph,
    /// A root is its own parent, and a node that is not in the tree has none.
    parents: Vec<u32>,
    children: Vec<u32>,
    /// The number of its doors.
    pub(crate) cost: u32,
}

impl<'a> RootedTree<'a> {
    /// Some tree on `doors` and the floor that they touch, with a place at every leaf and root.
    pub(crate) fn spanning(
        graph: &'a Graph,
        doors: &[CellId],
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<Self, Stopped> {
        let parents = vec![NONE; graph.nodes()];
        let children = vec![0; graph.nodes()];
        let mut tree = Self { graph, parents, children, cost: 0 };
        let mut is_usable: Vec<bool> =
            (0..graph.nodes()).map(|node| !graph.is_door(node)).collect();
        graph.nodes_of(doors).for_each(|door| is_usable[door] = true);

        let (early, late) = graph.places.split_at(rng.u32(..=graph.places.len() as u32) as usize);
        let mut reached = Vec::new();
        let mut next = 0;
        for &root in late.iter().chain(early) {
            if !tree.contains(root) {
                tree.parents[root] = root as u32;
                reached.push(root);
            }
            while next < reached.len() {
                let any = rng.u32(next as u32..reached.len() as u32);
                reached.swap(next, any as usize);
                let node = reached[next];
                next += 1;
                for (_, child) in graph.neighbours(node) {
                    if is_usable[child] && !tree.contains(child) {
                        tree.hang(child, node);
                        reached.push(child);
                    }
                }
                effort.spend(4 + graph.arcs_into(node).len())?;
            }
        }
        reached.into_iter().for_each(|node| tree.trim(node));
        Ok(tree)
    }

    pub(crate) fn doors(&self) -> Vec<CellId> {
        self.graph.doors_of((0..self.graph.nodes()).filter(|&node| self.contains(node)))
    }

    #[inline]
    pub(crate) fn contains(&self, node: usize) -> bool {
        self.parents[node] != NONE
    }

    #[inline]
    pub(crate) fn parent(&self, node: usize) -> Option<usize> {
        Some(self.parents[node] as usize).filter(|&parent| parent != node && self.contains(node))
    }

    #[inline]
    pub(crate) fn degree(&self, node: usize) -> usize {
        self.children[node] as usize + usize::from(self.parent(node).is_some())
    }

    /// The parent of `node` if it has one, or else a child.
    pub(crate) fn any_neighbour(&self, node: usize) -> Option<usize> {
        let neighbours = self.graph.neighbours(node).map(|(_, next)| next);
        let mut children = neighbours.filter(|&next| self.parents[next] == node as u32);
        self.parent(node).or_else(|| children.next())
    }

    /// Cuts the edge between two neighbours. The lower one becomes a root.
    pub(crate) fn cut(&mut self, one: usize, other: usize) {
        let (child, parent) =
            if self.parents[one] == other as u32 { (one, other) } else { (other, one) };
        self.parents[child] = child as u32;
        self.children[parent] -= 1;
    }

    /// Takes out a node that has no edges.
    pub(crate) fn remove(&mut self, node: usize) {
        self.parents[node] = NONE;
        self.cost -= self.graph.cost(node);
    }

    /// Hangs `node` below `parent`. If it is in another tree, the rest of that comes to hang from it.
    pub(crate) fn hang(&mut self, mut node: usize, mut parent: usize) {
        if !self.contains(node) {
            self.cost += self.graph.cost(node);
        }
        loop {
            let former = self.parent(node);
            self.parents[node] = parent as u32;
            self.children[parent] += 1;
            let Some(former) = former else { return };
            self.children[former] -= 1;
            (node, parent) = (former, node);
        }
    }

    /// Takes out the dead end whose tip is `node`, if that is one.
    pub(crate) fn trim(&mut self, mut node: usize) {
        while self.children[node] == 0
            && !self.graph.is_place(node)
            && let Some(parent) = self.parent(node)
        {
            self.cut(node, parent);
            self.remove(node);
            node = parent;
        }
    }
}
