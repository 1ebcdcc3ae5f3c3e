//! The fewest doors that connect any number of places, with a proof of how far off a tree can be.
//!
//! This is the node-weighted Steiner tree problem. It is NP-hard, yet most maps with some hundred
//! places give way to three ideas that help each other: a good tree, a lower bound, and a graph that
//! the two make smaller and smaller. Read the modules in this order:
//!
//! | Step | Modules |
//! |---|---|
//! | The map becomes a small graph | `graph`, `window`, `reduce` |
//! | A good tree | `grow`, `tree`, `improve`, `rejoin`, `best` |
//! | A bound, and its check | `proof`, `ascent` |
//! | A stronger bound | `relaxation`, `flows`, `steps`, `fit` |
//! | Putting them together | `shrink`, `search` |
//! | Maps too large for one graph | `tiles` |
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface. Programs call
//! `jailbreak::Finder::join`.

mod ascent;
mod best;
mod buckets;
mod effort;
mod fit;
mod flows;
mod graph;
mod grow;
mod improve;
mod proof;
mod reduce;
mod rejoin;
mod relaxation;
mod search;
mod shrink;
mod steps;
#[cfg(test)]
mod tests;
mod tiles;
mod tree;
mod window;

use std::ops::ControlFlow;

use jailbreak_core::unstable::Draft;
use jailbreak_core::{Grid, Mask};

use crate::best::Best;
pub use crate::effort::Status;
use crate::effort::{Effort, Stopped};
use crate::search::Patience;
use crate::window::{Window, cell_id, count_nodes, point};

/// A graph of so many nodes, with all that works on it, takes about 1 GiB.
const MAX_NODES: usize = 5_000_000;

/// The work that a search of `grid` gets if nobody sets a time. That is a few seconds' worth, and on
/// a large map enough for a first bound.
pub fn usual_work(grid: &Grid) -> u64 {
    let nodes = count_nodes(grid);
    let for_size = if nodes <= MAX_NODES { 120 * nodes as u64 } else { 56 * grid.area() as u64 };
    400_000_000 + for_size
}

/// Whether the graph of `grid` has clearly fewer nodes than the map has cells, which is what makes a
/// search for few places quick.
pub fn shrinks(grid: &Grid) -> bool {
    count_nodes(grid) <= grid.area() / 4 * 3
}

/// Improves the doors and the bound of `draft`, until they meet or `watch` breaks off.
///
/// The `places` are floor cells of `grid`, and the draft's doors must connect them. `watch` is called
/// every few milliseconds.
pub fn improve(
    grid: &Grid,
    places: &Mask,
    draft: &mut Draft,
    watch: &mut dyn FnMut(Status) -> ControlFlow<()>,
) {
    let status = Status { doors: draft.doors.count() as u32, bound: draft.bound, work: 0 };
    if status.bound == status.doors {
        return;
    }
    let mut effort = Effort::new(status, watch);
    // Stopped or not, the doors and the bound are the best so far.
    let (Ok(()) | Err(Stopped)) = if count_nodes(grid) <= MAX_NODES {
        search_whole(grid, places, &mut draft.doors, &mut effort)
    } else {
        tiles::search(grid, places, &mut draft.doors, tiles::SIDES, &mut effort)
    };
    draft.bound = effort.status.bound;
}

fn search_whole(
    grid: &Grid,
    places: &Mask,
    doors: &mut Mask,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    let (outline, _) = Window::whole(grid).outline(places, effort)?;
    let (graph, _) = outline.finish(effort)?;
    let mut best = Best::new(&graph, doors.iter().map(|at| cell_id(grid, at)).collect());
    let ended = search::prove(&graph, &mut best, Patience::USUAL, effort);
    *doors = Mask::new(grid);
    best.doors.iter().for_each(|&cell| doors.insert(point(grid, cell)));
    ended
}
