//! The edges of the graph, and where on the map they lie.

use jailbreak_core::Point;

/// Two runs with a door between them. Once the nodes are known, it holds those instead.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// The later in reading order comes first.
    pub(crate) ends: [u32; 2],
    pub(crate) gap: Gap,
}

/// Where an edge lies: between a cell and the one before it, either in its row or in its column.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gap(u32);

impl Gap {
    /// The cell is bit `bit` of word `word` of the grid.
    #[inline(always)]
    pub(crate) fn new(word: usize, bit: u32, in_column: bool) -> Self {
        Self((64 * word as u32 + bit) << 2 | u32::from(in_column) << 1)
    }

    /// The same gap, as seen from the cell before.
    #[inline(always)]
    pub(crate) fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The cell from which it is seen, and the one across it. One at least is a door.
    #[inline(always)]
    pub(crate) fn cells(self, words_per_row: usize) -> [Point; 2] {
        let (cell, up, stride) = (self.0 >> 2, self.0 >> 1 & 1, 64 * words_per_row as u32);
        let (row, column) = (cell / stride, cell % stride);
        let seen_from = |is_before: u32| {
            ((row - is_before * up) as usize, (column - is_before * (1 - up)) as usize)
        };
        [seen_from(self.0 & 1), seen_from(!self.0 & 1)]
    }
}
