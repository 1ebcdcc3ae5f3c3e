//! Better trees. This keeps the best tree so far, and crosses it with each new one.
//!
//! ```text
//! the best tree  +  a new tree  +  the doors that a bound favours  =  a small graph
//! ```
//!
//! Local search sees only so many nodes at a time. In that small graph they reach much farther than
//! on the map, and each tree can take over what is better in the other.
//!
//! | Modules | Job |
//! |---|---|
//! | `grow` | A new tree, guided by a bound |
//! | `local_search`, `rejoin`, `rooted_tree` | Tears out a few ways, and joins the pieces again |
//! | `tiles` | Does so on maps that are too large for one graph |

pub(crate) mod grow;
mod local_search;
mod rejoin;
mod rooted_tree;
pub(crate) mod tiles;

use fastrand::Rng;

use crate::effort::{Effort, Stopped};
use crate::graph::{CellId, Graph};
use crate::improve::local_search::LocalSearch;
use crate::improve::rooted_tree::RootedTree;

pub(crate) struct Best<'a> {
    /// The graph before any reduction, which holds every tree.
    whole: &'a Graph,
    pub(crate) doors: Vec<CellId>,
    local_search: LocalSearch,
    rng: Rng,
}

impl<'a> Best<'a> {
    pub(crate) fn new(whole: &'a Graph, doors: Vec<CellId>) -> Self {
        Self { whole, doors, local_search: LocalSearch::default(), rng: Rng::with_seed(0) }
    }

    pub(crate) fn cost(&self) -> u32 {
        self.doors.len() as u32
    }

    /// Improves a `new` tree and the best one, unless that has come down to `bound`.
    pub(crate) fn cross(
        &mut self,
        new: Vec<CellId>,
        mut favoured: Vec<CellId>,
        bound: u32,
        effort: &mut Effort,
    ) -> Result<(), Stopped> {
        favoured.extend(self.doors.iter().chain(&new));
        let graph = self.whole.around(&favoured, effort)?;
        self.descend(&graph, new, bound, effort)?;
        self.descend(&graph, self.doors.clone(), bound, effort)
    }

    /// Takes the `doors` of a tree, if they are fewer than the best so far.
    pub(crate) fn offer(&mut self, doors: Vec<CellId>, effort: &mut Effort) {
        if doors.len() < self.doors.len() {
            self.doors = doors;
            effort.doors = self.cost();
        }
    }

    /// One sweep of the best tree, on the whole graph.
    pub(crate) fn polish(&mut self, bound: u32, effort: &mut Effort) -> Result<(), Stopped> {
        self.sweep(self.whole, &self.doors.clone(), bound, effort).map(drop)
    }

    /// Sweeps until that gains nothing.
    fn descend(
        &mut self,
        graph: &Graph,
        mut doors: Vec<CellId>,
        bound: u32,
        effort: &mut Effort,
    ) -> Result<(), Stopped> {
        while self.cost() > bound {
            let before = doors.len();
            doors = self.sweep(graph, &doors, bound, effort)?;
            if doors.len() == before {
                break;
            }
        }
        Ok(())
    }

    /// The tree that comes out is also the new best, unless it is worse.
    fn sweep(
        &mut self,
        graph: &Graph,
        doors: &[CellId],
        bound: u32,
        effort: &mut Effort,
    ) -> Result<Vec<CellId>, Stopped> {
        let mut tree = RootedTree::spanning(graph, doors, &mut self.rng, effort)?;
        let swept = if tree.cost > bound {
            self.local_search.sweep(&mut tree, &mut self.rng, effort)
        } else {
            Ok(())
        };
        let doors = tree.doors();
        if tree.cost <= self.cost() {
            self.doors.clone_from(&doors);
            effort.doors = tree.cost;
        }
        swept.map(|()| doors)
    }
}
