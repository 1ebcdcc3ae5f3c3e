//! The edges of the graph, and where on the map they lie.

use jailbreak_core::Point;

/// In place of a half.
pub(crate) const NONE: u32 = u32::MAX;

/// One direction of an edge; number `n ^ 1` is the other. The halves that leave a node form a ring.
#[derive(Clone, Copy)]
pub(crate) struct Half {
    /// First a run, and in the end its node.
    pub(crate) to: u32,
    pub(crate) next: u32,
}

#[derive(Default)]
pub(crate) struct Edges {
    /// The first half of each leads backwards in reading order.
    pub(crate) halves: Vec<[Half; 2]>,
    gaps: Vec<Gap>,
}

impl Edges {
    pub(crate) fn clear(&mut self) {
        self.halves.clear();
        self.gaps.clear();
    }

    /// Adds an edge between two runs that a door divides.
    #[inline(always)]
    pub(crate) fn push(&mut self, run: u32, run_before: u32, gap: Gap) {
        self.halves.push([Half { to: run_before, next: NONE }, Half { to: run, next: NONE }]);
        self.gaps.push(gap);
    }

    /// The cell that a half leaves, and the cell that it enters. One at least is a door.
    #[inline(always)]
    pub(crate) fn cells_of(&self, half: u32, words_per_row: usize) -> [Point; 2] {
        let (Gap(gap), stride) = (self.gaps[half as usize / 2], 64 * words_per_row as u32);
        let (row, column, up) = (gap / 2 / stride, gap / 2 % stride, gap % 2);
        let cell = |is_before: u32| {
            ((row - is_before * up) as usize, (column - is_before * (1 - up)) as usize)
        };
        [cell(half & 1), cell(!half & 1)]
    }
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
}
