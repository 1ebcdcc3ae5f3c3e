//! The edges of the graph, each stored as two halves that point opposite ways.

use jailbreak_core::Mask;

/// In place of a half-edge.
pub(crate) const NONE: u32 = u32::MAX;

/// One direction of an edge; number `n ^ 1` is the other. The halves that leave a node form a ring.
#[derive(Clone, Copy)]
pub(crate) struct HalfEdge {
    pub(crate) to: u32,
    pub(crate) next: u32,
}

/// Where an edge lies: between a cell and the one before it, either in its row or in its column.
#[derive(Clone, Copy)]
pub(crate) struct Gap(u32);

impl Gap {
    /// The cell is bit `bit` of word `word` of the grid.
    #[inline(always)]
    pub(crate) fn new(word: usize, bit: u32, in_column: bool) -> Self {
        Self((64 * word as u32 + bit) << 1 | u32::from(in_column))
    }

    /// Marks the cells on both sides. A way over this edge passes both, and one at least is a door.
    #[inline(always)]
    pub(crate) fn mark(self, words_per_row: usize, marks: &mut Mask) {
        let (cell, in_column) = (self.0 as usize >> 1, self.0 & 1 == 1);
        marks.insert_bit(cell);
        marks.insert_bit(cell - if in_column { 64 * words_per_row } else { 1 });
    }
}

/// Two runs with a door between them.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) runs: [u32; 2],
    pub(crate) gap: Gap,
}
