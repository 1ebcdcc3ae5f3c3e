//! Turns what a flood walks into a field of distances.
//!
//! Writing a visit's cells straight into the field would touch up to 16 of its rows. So each tile
//! first collects its levels on a *page* of one byte a cell.
//!
//! A page is laid out so that a visit needs no shuffle, which narrow vectors lack. Its line `n` has
//! the shape of a square: a 16-bit lane for each row, with the bytes of columns `n` and `n + 8`.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{i8x32, u16x8, u32x8};
use jailbreak_core::unstable::square::{Cells, SIDE, Square, any, transposed};
use jailbreak_core::unstable::{Tiling, Zeroed, prefetch};
use jailbreak_core::{Field, UNREACHED};

use crate::flood::Visit;
use crate::search::Keeper;
use crate::tile::Tile;
use crate::tiles::Touches;

/// The rows of a tile lie far apart in the field, so they are fetched so many tiles before their turn.
const TILES_AHEAD: usize = 4;

/// 0 for a cell that has no level on this page, and else its level less the tile's base, plus 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Page([Square; 8]);

/// Between searches, all of it is zeros.
#[derive(Default)]
pub(crate) struct Pages {
    pages: Zeroed<Page>,
    bases: Vec<u32>,
    /// Whether the page was full once, so that the field holds some of its tile's levels.
    are_begun: Vec<bool>,
}

pub(crate) struct Painter<'a> {
    pages: &'a mut [Page],
    bases: &'a mut [u32],
    are_begun: &'a mut [bool],
    field: &'a mut Field,
    tiling: Tiling,
}

impl<'a> Painter<'a> {
    /// `field` must have the shape of the map. The tiles that the search touches are written whole.
    #[inline(always)]
    pub(crate) fn new(
        Pages { pages, bases, are_begun }: &'a mut Pages,
        tiling: Tiling,
        field: &'a mut Field,
    ) -> Self {
        if bases.len() < tiling.count() {
            *pages = Zeroed::new(tiling.count());
            *bases = vec![0; tiling.count()];
            *are_begun = vec![false; tiling.count()];
        }
        Self {
            pages: &mut pages[..tiling.count()],
            bases: &mut bases[..tiling.count()],
            are_begun,
            field,
            tiling,
        }
    }

    /// Moves every page to the field.
    #[inline(always)]
    pub(crate) fn finish<S: Simd>(mut self, simd: S, touches: &Touches) {
        touches.each(
            self.tiling,
            #[inline(always)]
            |index| {
                self.copy_out(simd, index);
                self.bases[index] = 0;
                self.are_begun[index] = false;
            },
        );
    }

    #[inline(always)]
    fn copy_out<S: Simd>(&mut self, simd: S, index: usize) {
        let corner = self.tiling.corner(index);
        let origin = self.field.index(corner);
        let stride = self.field.stride();
        let rows = self.field.height() - corner.0;
        let base = self.bases[index].wrapping_sub(1);
        // A tile may reach past the end of its rows, into the next ones.
        let is_begun = std::mem::replace(&mut self.are_begun[index], true);
        let stale_columns = if is_begun { 0 } else { self.field.width() - corner.1 };
        let columns = u32x8::from_fn(simd, |column| column as u32);
        let stale = [columns, columns + 8].map(|columns| columns.simd_lt(stale_columns as u32));
        let page = &mut self.pages[index];
        let labels = self.field.labels_mut();
        for top in [0, 8] {
            let mut lines = [u16x8::splat(simd, 0); 8];
            for (line, square) in lines.iter_mut().zip(&page.0) {
                *line = u16x8::from_slice(simd, &square.0[top..top + 8]);
            }
            for (row, pairs) in (top..rows).zip(transposed(lines)) {
                let first = origin + row * stride;
                prefetch(labels, first + TILES_AHEAD * SIDE);
                let (left, right) = pairs.widen();
                let pairs = left.combine(right);
                let halves = labels[first..first + SIDE].as_chunks_mut().0.iter_mut();
                for ((labels, bytes), stale) in halves.zip([pairs & 0xff, pairs >> 8]).zip(stale) {
                    let before = u32x8::load_array_ref(simd, labels);
                    let before = stale.select(u32x8::splat(simd, UNREACHED), before);
                    bytes.simd_eq(0).select(before, bytes + base).store_array(labels);
                }
            }
        }
        *page = Page::zeroed();
    }
}

impl Keeper for Painter<'_> {
    const FINISH_LEVEL: bool = true;

    #[inline(always)]
    fn fetch(&self, index: usize) {
        prefetch(self.pages, index);
    }

    #[inline(always)]
    fn keep<S: Simd>(&mut self, _: &[Tile], Visit { index, level, walked, .. }: Visit<S>) {
        let simd = walked.simd;
        if level - self.bases[index] >= u8::MAX.into() {
            let lines = self.pages[index].0.iter();
            if any(lines.fold(Cells::splat(simd, 0), |all, line| all | line.load(simd))) {
                self.copy_out(simd, index);
            }
            self.bases[index] = level;
        }
        let byte = i8x32::splat(simd, (level - self.bases[index] + 1) as i8);
        // Each column in turn is shifted into the sign of its byte.
        let mut signs: i8x32<S> = walked.bitcast();
        for line in self.pages[index].0.iter_mut().rev() {
            line.store(signs.simd_lt(0).select(byte, line.load(simd).bitcast()).bitcast());
            signs += signs;
        }
    }
}
