//! Jailbreak without distance fields: each tile keeps the cells that every search has reached.

use fearless_simd::prelude::*;
use jailbreak_core::unstable::{Contact, ThreeSearches};
use jailbreak_core::{Counter, Grid, Mask, Place, Point, Query};

use crate::flood::Flood;
use crate::search::search;
use crate::sums::Sums;
use crate::trail::Recorder;

pub(crate) struct TileSearches<'a, S, R> {
    pub(crate) simd: S,
    pub(crate) grid: &'a Grid,
    pub(crate) flood: &'a mut Flood,
    pub(crate) sums: &'a mut Sums,
    pub(crate) trails: &'a mut [R; 3],
    pub(crate) counter: &'a dyn Counter,
    pub(crate) grown: usize,
}

impl<S: Simd, R: Recorder> ThreeSearches for TileSearches<'_, S, R> {
    type Spot = Point;

    fn grow(&mut self, source: Place, targets: [Place; 2], limit: u32) -> Option<Contact<Point>> {
        let Self { simd, grid, flood, sums, trails, counter, grown } = self;
        let simd = *simd;
        let trail = &mut trails[*grown];
        if *grown == 0 || limit == 0 {
            sums.clear(&mut flood.tiles.all, *grown == 0);
        }
        *grown += 1;
        let query = Query::from(&source).to(&targets[..]).within(limit.checked_sub(1)?);
        let (distance, spot) = simd.vectorize(
            #[inline(always)]
            || {
                let met = search(simd, flood, (grid, &query), *sums, trail, *counter);
                sums.end_search(simd, flood);
                met
            },
        )?;
        Some(Contact { distance, outside: !targets.contains(&Place::At(spot)), spot })
    }

    fn overlap(&self) -> bool {
        self.sums.has_common_cells()
    }

    #[inline(always)]
    fn meeting_below(&mut self, bound: u32) -> Option<(u32, Point)> {
        if self.overlap() { self.sums.least_below(self.simd, self.flood, bound) } else { None }
    }

    #[inline(always)]
    fn mark_way_back(&self, nth: usize, spot: Point, marks: &mut Mask) {
        self.trails[nth].way_back(self.flood.tiles.tiling, spot, |cell| marks.insert(cell));
    }
}
