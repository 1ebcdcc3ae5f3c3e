//! Turns what a flood reaches into a field of distances.
//!
//! Writing a visit's cells straight into the field would touch up to 16 of its rows. So each tile
//! first collects its levels on a *page* of one byte a cell, which is four vectors in all.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, mask32x16, u8x64, u32x16};
use jailbreak_core::Field;
use jailbreak_core::internal::refill;

use crate::flood::Observer;
use crate::square::{Cells, SIDE, any};
use crate::tiles::{Tile, Tiles};

/// 0 for a cell that has no level on this page, and else its level less `base`, plus 1.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Page([u8; SIDE * SIDE]);

#[derive(Default)]
pub(crate) struct Pages {
    pages: Vec<Page>,
    bases: Vec<u32>,
}

pub(crate) struct Painter<'a> {
    pages: &'a mut [Page],
    bases: &'a mut [u32],
    field: &'a mut Field,
    tile_stride: usize,
}

impl<'a> Painter<'a> {
    /// `field` must be reset to the shape of the map in `tiles`.
    #[inline(always)]
    pub(crate) fn new(
        Pages { pages, bases }: &'a mut Pages,
        tiles: &Tiles,
        field: &'a mut Field,
    ) -> Self {
        refill(pages, tiles.all.len(), Page([0; SIDE * SIDE]));
        refill(bases, tiles.all.len(), 0);
        Self { pages, bases, field, tile_stride: tiles.stride }
    }

    /// Copies every page to the field.
    #[inline(always)]
    pub(crate) fn finish<S: Simd>(mut self, simd: S, tiles: &Tiles) {
        for (index, tile) in tiles.all.iter().enumerate() {
            if any(tile.open.load(simd) & !tile.unseen.load(simd)) {
                self.copy_out(simd, index, tile);
            }
        }
    }

    #[inline(always)]
    fn copy_out<S: Simd>(&mut self, simd: S, index: usize, tile: &Tile) {
        let corner = Tiles::corner(index, self.tile_stride);
        let (origin, stride) = (self.field.index(corner), self.field.stride());
        let (rows, base) = (self.field.height() - corner.0, self.bases[index]);
        let (page, labels) = (self.pages[index].0.as_chunks::<SIDE>().0, self.field.labels_mut());
        for (row, (bytes, &floor)) in page.iter().zip(&tile.floor.0).enumerate().take(rows) {
            let labels = &mut labels[origin + row * stride..][..SIDE];
            let bytes = u32x16::from_fn(simd, |column| bytes[column].into());
            // A door's distance is one more than its level.
            let floor = mask32x16::from_bitmask(simd, floor.into());
            let distances = floor.select(bytes + base.wrapping_sub(1), bytes + base);
            bytes
                .simd_eq(0)
                .select(u32x16::from_slice(simd, labels), distances)
                .store_slice(labels);
        }
    }
}

impl Observer for Painter<'_> {
    const FINISH_LEVEL: bool = true;

    #[inline(always)]
    fn reached<S: Simd>(&mut self, tiles: &[Tile], index: usize, cells: Cells<S>, level: u32) {
        let simd = cells.simd;
        if level - self.bases[index] >= u8::MAX.into() {
            let tile = &tiles[index];
            if any(tile.open.load(simd) & !(tile.unseen.load(simd) | cells)) {
                self.copy_out(simd, index, tile);
            }
            (self.pages[index].0, self.bases[index]) = ([0; SIDE * SIDE], level);
        }
        let (byte, rows) =
            (u8x64::splat(simd, (level - self.bases[index] + 1) as u8), cells.to_array());
        let quarters = self.pages[index].0.as_chunks_mut::<64>().0;
        for (quarter, rows) in quarters.iter_mut().zip(rows.as_chunks::<4>().0) {
            let bits = rows.iter().rev().fold(0, |bits, &row| bits << SIDE | u64::from(row));
            let before = u8x64::load_array_ref(simd, quarter);
            mask8x64::from_bitmask(simd, bits).select(byte, before).store_array(quarter);
        }
    }
}
