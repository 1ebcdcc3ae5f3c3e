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
use jailbreak_core::Field;
use jailbreak_core::unstable::square::{Cells, SIDE, Square, any, transposed};
use jailbreak_core::unstable::{Tiling, Zeroed};

use crate::flood::Visit;
use crate::search::Keeper;
use crate::tile::Tile;
use crate::tiles::Touches;

/// 0 for a cell that has no level on this page, and else its level less the tile's base, plus 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Page([Square; 8]);

/// Between searches, all of it is zeros.
#[derive(Default)]
pub(crate) struct Pages {
    pages: Zeroed<Page>,
    bases: Vec<u32>,
}

pub(crate) struct Painter<'a> {
    pages: &'a mut [Page],
    bases: &'a mut [u32],
    field: &'a mut Field,
    tiling: Tiling,
}

impl<'a> Painter<'a> {
    /// `field` must be reset to the shape of the map.
    #[inline(always)]
    pub(crate) fn new(
        Pages { pages, bases }: &'a mut Pages,
        tiling: Tiling,
        field: &'a mut Field,
    ) -> Self {
        if bases.len() < tiling.count() {
            (*pages, *bases) = (Zeroed::new(tiling.count()), vec![0; tiling.count()]);
        }
        Self {
            pages: &mut pages[..tiling.count()],
            bases: &mut bases[..tiling.count()],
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
        let page = &mut self.pages[index];
        let labels = self.field.labels_mut();
        for top in [0, 8] {
            let mut lines = [u16x8::splat(simd, 0); 8];
            for (line, square) in lines.iter_mut().zip(&page.0) {
                *line = u16x8::from_slice(simd, &square.0[top..top + 8]);
            }
            for (row, pairs) in (top..rows).zip(transposed(lines)) {
                let labels = &mut labels[origin + row * stride..][..SIDE];
                let (left, right) = pairs.widen();
                let pairs = left.combine(right);
                for (labels, bytes) in labels.chunks_exact_mut(8).zip([pairs & 0xff, pairs >> 8]) {
                    let before = u32x8::from_slice(simd, labels);
                    bytes.simd_eq(0).select(before, bytes + base).store_slice(labels);
                }
            }
        }
        *page = Page::zeroed();
    }
}

impl Keeper for Painter<'_> {
    const FINISH_LEVEL: bool = true;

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
        let none = i8x32::splat(simd, 0);
        // Each column in turn is shifted into the sign of its byte.
        let mut signs: i8x32<S> = walked.bitcast();
        for line in self.pages[index].0.iter_mut().rev() {
            line.insert(signs.simd_lt(none).select(byte, none).bitcast());
            signs += signs;
        }
    }
}
