//! Distances modulo 4, in two bit planes.
//!
//! That is all that a tight move needs, since the distances of neighbours differ by less.

use fearless_simd::prelude::*;
use jailbreak_core::unstable::square::{Cells, Square, across, beside};

/// The two low bits of the level of each cell of a tile. They are valid where a flood has walked.
pub(crate) type Levels = [Square; 2];

/// All cells if that bit of `number` is set, and else none.
#[inline(always)]
fn spread<S: Simd>(simd: S, number: u32, bit: usize) -> Cells<S> {
    Cells::splat(simd, ((number >> bit & 1) as u16).wrapping_neg())
}

/// A number modulo 4 for some cells of a tile, in two planes.
#[derive(Clone, Copy)]
pub(crate) struct Distances<S: Simd> {
    pub(crate) known: Cells<S>,
    low: Cells<S>,
    high: Cells<S>,
}

impl<S: Simd> Distances<S> {
    #[inline(always)]
    pub(crate) fn all(known: Cells<S>, number: u32) -> Self {
        Self { known, low: spread(known.simd, number, 0), high: spread(known.simd, number, 1) }
    }

    #[inline(always)]
    pub(crate) fn load(known: Cells<S>, [low, high]: &Levels) -> Self {
        Self { known, low: low.load(known.simd), high: high.load(known.simd) }
    }

    /// Writes the known cells, and leaves the others as they are.
    #[inline(always)]
    pub(crate) fn store(self, levels: &mut Levels) {
        let merged = self.or(Self::load(self.known, levels));
        levels[0].store(merged.low);
        levels[1].store(merged.high);
    }

    /// Takes from `other` what this does not know.
    #[inline(always)]
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            known: self.known | other.known,
            low: self.low & self.known | other.low & !self.known,
            high: self.high & self.known | other.high & !self.known,
        }
    }

    /// For each cell, those of its neighbour on one side, where the tile `there` lies.
    #[inline(always)]
    pub(crate) fn beside(self, there: Self, side: usize) -> Self {
        // What lies to the right of a cell has to move left to get there, and so on.
        let way = side ^ 1;
        Self {
            known: beside(self.known)[way] | across(there.known)[way],
            low: beside(self.low)[way] | across(there.low)[way],
            high: beside(self.high)[way] | across(there.high)[way],
        }
    }

    /// The cells for which both know the same number.
    #[inline(always)]
    pub(crate) fn equal(self, other: Self) -> Cells<S> {
        self.known & other.known & !((self.low ^ other.low) | (self.high ^ other.high))
    }

    /// One less on `cells`.
    #[inline(always)]
    pub(crate) fn less(self, cells: Cells<S>) -> Self {
        Self { low: self.low ^ cells, high: self.high ^ (cells & !self.low), ..self }
    }

    #[inline(always)]
    pub(crate) fn subtracted_from(self, number: u32) -> Self {
        let Self { low, high, .. } = Self::all(self.known, number);
        Self { low: low ^ self.low, high: high ^ self.high ^ (self.low & !low), ..self }
    }
}
