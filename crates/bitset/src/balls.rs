//! Jailbreak without distance fields: each tile keeps the cells that every search has reached.

use fearless_simd::prelude::*;
use jailbreak_core::internal::{Balls, Contact, Counter, Waves};
use jailbreak_core::{Grid, Mask, Place, Point};

use crate::flood::{Flood, Question};
use crate::square::{Cells, any};
use crate::sums::Sums;
use crate::trail::Recorder;

pub(crate) struct TileBalls<'a, S, C, R> {
    simd: S,
    grid: &'a Grid,
    flood: &'a mut Flood<C>,
    sums: &'a mut Sums,
    trails: &'a mut [R; 3],
    grown: usize,
    overlap: bool,
}

impl<'a, S: Simd, C: Counter, R> TileBalls<'a, S, C, R> {
    #[inline(always)]
    pub(crate) fn new(
        simd: S,
        grid: &'a Grid,
        flood: &'a mut Flood<C>,
        sums: &'a mut Sums,
        trails: &'a mut [R; 3],
    ) -> Self {
        flood.tiles.load(simd, grid);
        sums.clear();
        Self { simd, grid, flood, sums, trails, grown: 0, overlap: true }
    }
}

impl<S: Simd, C: Counter, R: Recorder> Balls for TileBalls<'_, S, C, R> {
    type Spot = Point;

    fn grow(&mut self, source: Place, targets: [Place; 2], limit: u32) -> Option<Contact<Point>> {
        let Self { simd, grid, flood, sums, trails, grown, overlap } = self;
        let (simd, trail) = (*simd, &mut trails[*grown]);
        *grown += 1;
        if limit == 0 {
            *overlap = false;
            return None;
        }
        let (starts, from_outside) = Waves::apart_from_outside(grid, source);
        let question = Question { starts: &starts, from_outside, targets: &targets, until: limit };
        let (distance, spot) = simd.vectorize(
            #[inline(always)]
            || {
                let met = flood.run(simd, question, *sums, trail);
                let mut somewhere = Cells::splat(simd, 0);
                for tile in &mut flood.tiles.all {
                    tile.common.store(tile.common.load(simd) & !tile.unseen.load(simd));
                    somewhere |= tile.common.load(simd);
                }
                *overlap &= any(somewhere);
                met
            },
        )?;
        Some(Contact { distance, outside: !targets.contains(&Place::At(spot)), spot })
    }

    fn overlap(&self) -> bool {
        self.overlap
    }

    #[inline(always)]
    fn meeting_below(&mut self, bound: u32) -> Option<(u32, Point)> {
        if self.overlap { self.sums.least_below(self.simd, &self.flood.tiles, bound) } else { None }
    }

    #[inline(always)]
    fn mark_way_back(&self, nth: usize, spot: Point, marks: &mut Mask) {
        self.trails[nth].way_back(&self.flood.tiles, spot, |cell| marks.insert(cell));
    }
}
