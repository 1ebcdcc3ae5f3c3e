//! Turns what a flood reaches into a field of distances.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use jailbreak_core::internal::Counter;
use jailbreak_core::{Field, Grid, Place};

use crate::flood::{Flood, Observer};
use crate::square::{Cells, SIDE};
use crate::tiles::Tile;

#[inline(always)]
pub(crate) fn search<S: Simd, C: Counter>(
    simd: S,
    flood: &mut Flood<C>,
    grid: &Grid,
    source: Place,
    targets: &[Place],
    field: &mut Field,
) {
    field.reset(grid);
    flood.tiles.load(simd, grid);
    let tile_stride = flood.tiles.stride as u32;
    flood.run(simd, source, targets, u32::MAX, &mut Painter { field, tile_stride });
}

struct Painter<'a> {
    field: &'a mut Field,
    tile_stride: u32,
}

impl Observer for Painter<'_> {
    const FINISH_LEVEL: bool = true;

    #[inline(always)]
    fn reached<S: Simd>(&mut self, index: usize, tile: &Tile, cells: Cells<S>, level: u32) {
        let simd = cells.simd;
        let mut rows = cells.simd_eq(0).to_bitmask() ^ 0xffff;
        let cells = cells.to_array();
        let (band, column) = (index as u32 / self.tile_stride - 1, index as u32 % self.tile_stride);
        let origin = self.field.index((band as usize * SIDE, column as usize * SIDE));
        let (stride, labels) = (self.field.stride(), self.field.labels_mut());
        while rows != 0 {
            let row = rows.trailing_zeros() as usize % SIDE;
            rows &= rows - 1;
            let labels = &mut labels[origin + row * stride..][..SIDE];
            let floor = mask32x16::from_bitmask(simd, tile.floor.0[row].into());
            let distances =
                floor.select(u32x16::splat(simd, level), u32x16::splat(simd, level + 1));
            let new = mask32x16::from_bitmask(simd, cells[row].into());
            new.select(distances, u32x16::from_slice(simd, labels)).store_slice(labels);
        }
    }
}
