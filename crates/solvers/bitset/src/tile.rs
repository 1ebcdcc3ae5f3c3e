//! The cells of one tile, and the state of a search in it.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use jailbreak_core::unstable::square::{Cells, Square};

/// One tile. With all zeros it is solid, which the spare tiles round the map stay.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Tile {
    /// Open cells that the search has not reached.
    pub(crate) unseen: Square,
    /// Cells that the search has stepped onto from a neighbouring tile.
    pub(crate) entered: Square,
    /// Reached cells that it goes on from at the next even level, and at the next odd one.
    pub(crate) waiting: [Square; 2],
    pub(crate) floor: Square,
    pub(crate) targets: Square,
    pub(crate) open: Square,
    /// Cells that every earlier search of a prison reached.
    pub(crate) common: Square,
}

impl Tile {
    #[inline(always)]
    pub(crate) fn seen<S: Simd>(&self, simd: S) -> Cells<S> {
        self.open.load(simd) & !self.unseen.load(simd)
    }

    #[inline(always)]
    pub(crate) fn forget_search(&mut self) {
        self.unseen = self.open;
        (self.entered, self.targets) = (Square::EMPTY, Square::EMPTY);
        self.waiting = [Square::EMPTY; 2];
    }
}
