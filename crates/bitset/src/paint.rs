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
    flood.tiles.load(grid);
    flood.begin(source, targets);
    let tiles = &flood.tiles;
    let inner = tiles.stride..tiles.all.len() - tiles.stride;
    let origins: Vec<usize> = (0..inner.end)
        .map(|index| if inner.contains(&index) { field.index(tiles.origin(index)) } else { 0 })
        .collect();
    let mut painter =
        Painter { origins: &origins, stride: field.stride(), labels: field.labels_mut() };
    flood.run(simd, u32::MAX, &mut painter);
}

struct Painter<'a> {
    origins: &'a [usize],
    stride: usize,
    labels: &'a mut [u32],
}

impl Observer for Painter<'_> {
    const FINISH_LEVEL: bool = true;

    #[inline(always)]
    fn reached<S: Simd>(&mut self, index: usize, tile: &Tile, cells: Cells<S>, level: u32) {
        let simd = cells.simd;
        let mut rows = cells.simd_eq(0).to_bitmask() ^ 0xffff;
        let cells = cells.to_array();
        while rows != 0 {
            let row = rows.trailing_zeros() as usize % SIDE;
            rows &= rows - 1;
            let labels = &mut self.labels[self.origins[index] + row * self.stride..][..SIDE];
            let floor = mask32x16::from_bitmask(simd, tile.floor.0[row].into());
            let distances =
                floor.select(u32x16::splat(simd, level), u32x16::splat(simd, level + 1));
            let new = mask32x16::from_bitmask(simd, cells[row].into());
            new.select(distances, u32x16::from_slice(simd, labels)).store_slice(labels);
        }
    }
}
