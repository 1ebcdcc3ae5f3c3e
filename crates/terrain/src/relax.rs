//! Offers each neighbour of a run of cells a way, in passes that have no branch to mispredict.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4, u64x4};

use crate::distances::{decode, encode};
use crate::ground::Ground;
use crate::layout::around;
use crate::moves::Prices;
use crate::storage::{ReadCosts, with_costs};

/// The most cells of one run. What they offer stays in the first-level cache.
pub(crate) const RUN: usize = 64;
pub(crate) const OFFERS: usize = 8 * RUN;

/// Entry `n` lists the bits that are set in `n`.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut n = 0;
    while n < 256 {
        let (mut rest, mut count) = (n, 0);
        while rest != 0 {
            table[n][count] = usize::trailing_zeros(rest) as u16;
            rest &= rest - 1;
            count += 1;
        }
        n += 1;
    }
    table
};

/// For each set of open sides, a bit for each direction that passes no wall's corner.
static PAST_NO_CORNER: [u8; 16] = {
    let mut table = [0; 16];
    let mut sides = 0;
    while sides < 16 {
        let [up, left, right, down] = [sides & 1, sides >> 1 & 1, sides >> 2 & 1, sides >> 3];
        let corners = up & left | (up & right) << 1 | (down & left) << 2 | (down & right) << 3;
        table[sides as usize] = corners << 4 | 0b1111;
        sides += 1;
    }
    table
};

/// What stays the same through one search.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub(crate) ground: &'a Ground,
    pub(crate) prices: Prices,
    /// No distance above this is kept.
    pub(crate) limit: f64,
}

/// The ways that a run offers, eight for each of its cells.
pub(crate) struct Offers {
    cells: [[u32; 8]; RUN],
    distances: [[f64; 8]; RUN],
    /// A bit for each that is better than what its cell had before the run.
    promising: [u8; RUN],
    /// The number of cells in the run.
    count: usize,
}

/// The cells whose distance a run has lowered. One may come twice.
pub(crate) struct Improved {
    pub(crate) cells: [u32; OFFERS],
    pub(crate) distances: [f64; OFFERS],
    pub(crate) old_distances: [f64; OFFERS],
    /// For A*, the least that is left to pay from each.
    pub(crate) estimates: [f64; OFFERS],
    pub(crate) count: usize,
}

impl Default for Offers {
    fn default() -> Self {
        Self { cells: [[0; 8]; RUN], distances: [[0.0; 8]; RUN], promising: [0; _], count: 0 }
    }
}

impl Default for Improved {
    fn default() -> Self {
        Self {
            cells: [0; _],
            distances: [0.0; _],
            old_distances: [0.0; _],
            estimates: [0.0; _],
            count: 0,
        }
    }
}

impl Offers {
    /// Works out what each of `run` offers its neighbours.
    pub(crate) fn make(&mut self, level: Level, rules: &Rules, distances: &[u64], run: &[u32]) {
        with_costs!(&rules.ground.storage, costs => if rules.ground.moves.diagonal {
            dispatch!(level, simd => self.make_with::<_, true>(simd, rules, costs, distances, run));
        } else {
            dispatch!(level, simd => self.make_with::<_, false>(simd, rules, costs, distances, run));
        });
    }

    #[inline(always)]
    fn make_with<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        rules: &Rules,
        costs: impl ReadCosts,
        distances: &[u64],
        run: &[u32],
    ) {
        let Prices { lengths, left, entered } = rules.prices;
        let layout = rules.ground.layout;
        let offsets: [u32; 8] = std::array::from_fn(|way| layout.neighbour(0, way) as u32);
        let past_limit = f64x4::splat(simd, rules.limit.next_up());
        let always_allowed = if rules.ground.moves.cut_corners { u8::MAX } else { 0 };
        for (slot, &cell) in run.iter().take(RUN).enumerate() {
            let at = cell as usize;
            let near_costs = costs.around(at, layout.stride);
            let near_distances = around(distances, at, layout.stride);
            let here = f64x4::splat(simd, decode(distances[at]));
            let leaving = f64x4::splat(simd, costs.get(at) * left);
            let mut is_better = 0;
            for half in 0..1 + usize::from(DIAGONAL) {
                let lanes = 4 * half..4 * half + 4;
                let cost = f64x4::from_slice(simd, &near_costs[lanes.clone()]);
                let length = f64x4::from_slice(simd, &lengths[lanes.clone()]);
                let known = u64x4::from_slice(simd, &near_distances[lanes.clone()]);
                let known: f64x4<S> = (known ^ encode(0.0)).bitcast();
                // A wall makes this infinity or NaN, and neither is less than anything.
                let offer = here + (leaving + cost * entered) * length;
                offer.store_slice(&mut self.distances[slot][lanes]);
                is_better |=
                    (offer.simd_lt(known.min(past_limit)).to_bitmask() as u8) << (4 * half);
            }
            if DIAGONAL {
                let sides = f64x4::from_slice(simd, &near_costs[..4]);
                let open_sides = sides.simd_lt(f64::INFINITY).to_bitmask() as usize;
                is_better &= PAST_NO_CORNER[open_sides % 16] | always_allowed;
            }
            self.cells[slot] = offsets.map(|offset| cell.wrapping_add(offset));
            self.promising[slot] = is_better;
        }
        self.count = run.len();
    }

    /// Gives each cell the best of its offers.
    #[inline(always)]
    pub(crate) fn accept(&self, distances: &mut [u64], improved: &mut Improved) {
        // Where a store goes depends here on what was loaded. That would hold up the loads of
        // `make`, which often miss the cache, so it is a pass of its own.
        let mut numbers = [0; OFFERS + 8];
        let mut listed = 0;
        for (slot, &bits) in self.promising[..self.count].iter().enumerate() {
            let own = SET_BITS[usize::from(bits)].map(|way| 8 * slot as u16 + way);
            numbers[listed % OFFERS..][..8].copy_from_slice(&own);
            listed += bits.count_ones() as usize;
        }

        let mut count = 0;
        for &number in &numbers[..listed] {
            let cell = self.cells.as_flattened()[usize::from(number) % OFFERS];
            let offer = self.distances.as_flattened()[usize::from(number) % OFFERS];
            let known = &mut distances[cell as usize];
            let old = decode(*known);
            *known = encode(if offer < old { offer } else { old });
            improved.cells[count % OFFERS] = cell;
            improved.distances[count % OFFERS] = offer;
            improved.old_distances[count % OFFERS] = old;
            count += usize::from(offer < old);
        }
        improved.count = count;
    }
}
