//! The tight moves of a route, read off the graph. No field is painted for them.
//!
//! Within a region every move is free, and so tight. Of the edges, only those on a best way count,
//! and a walk back from the target finds them.
//!
//! ```text
//! S a > b b * c        a and b are regions, and > is an edge on a best way.
//! * a * b > d T        The edge into c is left closed.
//! ```

use jailbreak_core::unstable::square::{SIDE, Square};
use jailbreak_core::unstable::{TightEdges, Tiling, Zeroed};
use jailbreak_core::{Grid, Place, Point, Query, UNREACHED};

use crate::graph::Graph;
use crate::search::Searches;

/// The sides from which a cell can be entered, in the order of [`TightEdges`].
const RIGHT: usize = 0;
const LEFT: usize = 1;
const BELOW: usize = 2;
const ABOVE: usize = 3;

/// The moves over edges that a best way may make.
#[derive(Default)]
pub(crate) struct Crossings {
    tiling: Tiling,
    /// For each tile, the cells that they enter from each side.
    entered_from: Zeroed<[Square; 4]>,
    used_tiles: Vec<u32>,
    /// Nodes on a best way whose edges are yet to be looked at.
    waiting: Vec<u32>,
}

impl Crossings {
    /// Finds those between two different cells. Returns the fewest doors, if they are within `limit`.
    ///
    /// An end on a gate stands for the nodes on both its sides, so no door needs to be pinned.
    pub(crate) fn find(
        &mut self,
        graph: &Graph,
        grid: &Grid,
        ends: [Point; 2],
        limit: u32,
        searches: &mut Searches,
    ) -> Option<u32> {
        let [sources @ [source, beside_source], targets @ [target, beside_target]] =
            ends.map(|end| [end, graph.runs.ground.before_gate(grid, end).unwrap_or(end)]);
        let starts = sources.map(Place::At);
        let goals = targets.map(Place::At);
        let query = Query::from(&starts[..]).to(&goals[..]).within(limit);
        let doors = searches.answer(graph, grid, &query)?;
        let distances = searches.distances_mut(0);

        self.clear(grid);
        if beside_source != source {
            self.add(source, beside_source);
        }
        let nodes = targets.map(|cell| graph.node_at(grid, cell));
        let is_nearest = nodes.map(|node| distances[node as usize] == doors);
        if is_nearest[0] {
            self.add_ways_to(nodes[0], graph, grid, distances);
        }
        if is_nearest[1] && beside_target != target {
            self.add(beside_target, target);
            self.add_ways_to(nodes[1], graph, grid, distances);
        }
        Some(doors + u32::from(beside_target != target)).filter(|&doors| doors <= limit)
    }

    fn clear(&mut self, grid: &Grid) {
        for index in self.used_tiles.drain(..) {
            self.entered_from[index as usize] = Default::default();
        }
        self.tiling = Tiling::of(grid);
        if self.entered_from.len() < self.tiling.count() {
            self.entered_from = Zeroed::new(self.tiling.count());
        }
    }

    /// Adds the move between two neighbours.
    #[inline(always)]
    fn add(&mut self, from: Point, to: Point) {
        let [before, after] = if from.0 == to.0 { [LEFT, RIGHT] } else { [ABOVE, BELOW] };
        let index = self.tiling.index(to);
        let side = if from < to { before } else { after };
        self.entered_from[index][side].0[to.0 % SIDE] |= 1 << (to.1 % SIDE);
        if self.used_tiles.last() != Some(&(index as u32)) {
            self.used_tiles.push(index as u32);
        }
    }

    /// Adds the edges of every best way to `target`. That uses up the `distances` along them.
    fn add_ways_to(&mut self, target: u32, graph: &Graph, grid: &Grid, distances: &mut [u32]) {
        /// Set in the distance of a node that has been put among the waiting.
        const SEEN: u32 = 2 * UNREACHED;
        self.waiting.push(target);
        while let Some(node) = self.waiting.pop() {
            for (arc, from) in graph.edges.of(node) {
                if graph.comes_from(node, from, |it| distances[it as usize] & !SEEN) {
                    let [here, there] = graph.edges.cells_of(grid, arc);
                    self.add(there, here);
                    if distances[from as usize] & SEEN == 0 {
                        distances[from as usize] |= SEEN;
                        self.waiting.push(from);
                    }
                }
            }
        }
    }

    /// These moves, and those within regions, in the tile at `corner`.
    #[inline(always)]
    pub(crate) fn tight(&self, graph: &Graph, grid: &Grid, corner: Point) -> TightEdges {
        let (top, left) = corner;
        let per_row = grid.words_per_row();
        let floor = |index: usize| grid.words()[index].floor;
        let ground = graph.runs.ground.cells.words();
        let word = left / 64;
        let shift = left % 64;
        let has_word = [shift == 0 && word > 0, shift + SIDE == 64 && word + 1 < per_row];
        // The rows of the tile with one more above and below, and the columns to its left and right.
        let mut floors = [0; SIDE + 2];
        let mut grounds = [0; SIDE + 2];
        let mut ground_left = [0; SIDE + 2];
        let mut floor_right = [0; SIDE + 2];
        for row in top.saturating_sub(1)..grid.height().min(top + SIDE + 1) {
            let index = row * per_row + word;
            let line = row + 1 - top;
            let before = if has_word[0] { ground[index - 1] >> 63 } else { 0 };
            let after = if has_word[1] { floor(index + 1) << 63 } else { 0 };
            floors[line] = (floor(index) >> shift) as u16;
            grounds[line] = (ground[index] >> shift) as u16;
            ground_left[line] = ((ground[index] << 1 | before) >> shift) as u16;
            floor_right[line] = ((floor(index) >> 1 | after) >> shift) as u16;
        }
        let mut entered_from = self.entered_from[self.tiling.index(corner)];
        for row in 0..SIDE {
            // There is no edge between ground and the floor to its right or below it.
            entered_from[RIGHT].0[row] |= grounds[row + 1] & floor_right[row + 1];
            entered_from[LEFT].0[row] |= floors[row + 1] & ground_left[row + 1];
            entered_from[BELOW].0[row] |= grounds[row + 1] & floors[row + 2];
            entered_from[ABOVE].0[row] |= floors[row + 1] & grounds[row];
        }
        // No move leads to a wall, so that needs no mask.
        TightEdges { known: Square([!0; SIDE]), entered_from }
    }
}
