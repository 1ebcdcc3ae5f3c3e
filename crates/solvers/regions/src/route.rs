//! The tight moves of a route, read off the graph. No field is painted for them.
//!
//! Within a region every move is free, and so tight. Of the edges, only those on a best way count,
//! and a walk back from the target finds them.
//!
//! ```text
//! * * * * * * *
//! S a > b b > T        a, b and c are regions, and > is an edge on a best way.
//! * * * # * * *        The edge into c is left closed.
//! * * * c * * *
//! ```

use jailbreak_core::unstable::square::{SIDE, Square};
use jailbreak_core::unstable::{TightEdges, Tiling, Zeroed};
use jailbreak_core::{Grid, Point, UNREACHED};

use crate::graph::Graph;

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
    /// Finds those between two different cells. `distances` must reach as far as the target, or as the
    /// nearer of its sides if it is a gate.
    pub(crate) fn find(
        &mut self,
        graph: &Graph,
        grid: &Grid,
        [source, target]: [Point; 2],
        distances: &mut [u32],
    ) {
        self.clear(grid);
        for side in graph.map.sides_of_gate(source).into_iter().flatten() {
            self.add(source, side);
        }
        let Some(sides) = graph.map.sides_of_gate(target) else {
            return self.add_ways_to(graph.node_at(target), graph, distances);
        };
        let doors = sides.map(|side| distances[graph.node_at(side) as usize]);
        for nth in (0..2).filter(|&nth| doors[nth] <= doors[1 - nth]) {
            self.add(sides[nth], target);
            self.add_ways_to(graph.node_at(sides[nth]), graph, distances);
        }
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
    fn add_ways_to(&mut self, target: u32, graph: &Graph, distances: &mut [u32]) {
        /// Set in the distance of a node that has been put among the waiting.
        const SEEN: u32 = 2 * UNREACHED;
        self.waiting.push(target);
        while let Some(node) = self.waiting.pop() {
            for (arc, from) in graph.edges.of(node) {
                if graph.comes_from(node, from, |it| distances[it as usize] & !SEEN) {
                    let (here, gate, there) = graph.edges.cells_of(&graph.map, arc);
                    if let Some(gate) = gate {
                        self.add(there, gate);
                    }
                    self.add(gate.unwrap_or(there), here);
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
    pub(crate) fn tight(&self, grid: &Grid, corner: Point) -> TightEdges {
        let (top, left) = corner;
        let per_row = grid.words_per_row();
        let floor = |index: usize| grid.words()[index].floor;
        let word = left / 64;
        let shift = left % 64;
        let has_word = [shift == 0 && word > 0, shift + SIDE == 64 && word + 1 < per_row];
        // The rows of the tile with one more above and below, and the columns to its left and right.
        let mut floors = [0; SIDE + 2];
        let mut floor_left = [0; SIDE + 2];
        let mut floor_right = [0; SIDE + 2];
        for row in top.saturating_sub(1)..grid.height().min(top + SIDE + 1) {
            let index = row * per_row + word;
            let line = row + 1 - top;
            let before = if has_word[0] { floor(index - 1) >> 63 } else { 0 };
            let after = if has_word[1] { floor(index + 1) << 63 } else { 0 };
            floors[line] = (floor(index) >> shift) as u16;
            floor_left[line] = ((floor(index) << 1 | before) >> shift) as u16;
            floor_right[line] = ((floor(index) >> 1 | after) >> shift) as u16;
        }
        let mut entered_from = self.entered_from[self.tiling.index(corner)];
        for row in 0..SIDE {
            entered_from[RIGHT].0[row] |= floors[row + 1] & floor_right[row + 1];
            entered_from[LEFT].0[row] |= floors[row + 1] & floor_left[row + 1];
            entered_from[BELOW].0[row] |= floors[row + 1] & floors[row + 2];
            entered_from[ABOVE].0[row] |= floors[row + 1] & floors[row];
        }
        // No move leads to a wall, so that needs no mask.
        TightEdges { known: Square([!0; SIDE]), entered_from }
    }
}
