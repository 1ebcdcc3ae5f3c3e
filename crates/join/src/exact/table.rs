//! A cost for some of a map's cells, kept in blocks so that sums are vector additions.
//!
//! Cells are numbered as in a [`Field`]. Only blocks that hold a cost are stored, and a bit for each
//! block says which those are, so two tables that do not overlap are told apart at a glance.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use jailbreak_core::unstable::bits;
use jailbreak_core::{Field, Grid, UNREACHED};

const BLOCK: usize = 16;
type Block = [u32; BLOCK];

/// 64 blocks: which of them are stored, and how many are stored before them.
#[derive(Clone, Copy, Default)]
struct Group {
    stored: u64,
    before: u32,
}

impl Group {
    #[inline(always)]
    fn position(self, bit: u32) -> usize {
        self.before as usize + (self.stored & ((1 << bit) - 1)).count_ones() as usize
    }
}

/// The map's cells, numbered and grouped like a table's.
pub(super) struct Terrain {
    /// For each block, a bit for each open cell and one for each door.
    cells: Vec<[u16; 2]>,
}

impl Terrain {
    /// `field` must have the shape of `grid`.
    pub(super) fn new(grid: &Grid, field: &Field) -> Self {
        let mut cells = vec![[0; 2]; field.labels().len().div_ceil(BLOCK) + 5];
        for (row, words) in grid.rows().enumerate() {
            for (word, first) in words.iter().zip((field.index((row, 0))..).step_by(64)) {
                let planes =
                    [word.open(), word.door].map(|bits| u128::from(bits) << (first % BLOCK));
                for (nth, block) in cells[first / BLOCK..][..5].iter_mut().enumerate() {
                    block[0] |= (planes[0] >> (BLOCK * nth)) as u16;
                    block[1] |= (planes[1] >> (BLOCK * nth)) as u16;
                }
            }
        }
        Self { cells }
    }

    /// For each cell of a block: 0 on floor, 1 on a door and [`UNREACHED`] on a wall.
    #[inline(always)]
    fn costs<S: Simd>(&self, simd: S, block: usize) -> u32x16<S> {
        let [open, door] = self.cells[block];
        let is = |cells: u16| <u32x16<S> as SimdBase<S>>::Mask::from_bitmask(simd, cells.into());
        let cost = is(door).select(u32x16::splat(simd, 1), u32x16::splat(simd, 0));
        is(open).select(cost, u32x16::splat(simd, UNREACHED))
    }
}

/// For the cells near one set of places, the doors of the cheapest tree that joins the set to the
/// cell. The cell's own door is not counted, so two trees that meet there cost their plain sum.
#[derive(Default)]
pub(super) struct Table {
    groups: Vec<Group>,
    blocks: Vec<Block>,
}

impl Table {
    /// Keeps the costs up to `bound`. `field` must hold every distance up to `bound`.
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, terrain: &Terrain, field: &Field, bound: u32) -> Self {
        let labels = field.labels();
        let stride = field.stride();
        let blocks = stride / BLOCK..(labels.len() - stride) / BLOCK;
        let mut table = Self::default();
        table.groups.resize(blocks.end.div_ceil(64), Group::default());
        for block in blocks {
            let first = block * BLOCK;
            let own = block_at(simd, labels, first);
            // A door one level too far has no label, but its neighbour has.
            let around =
                [first.wrapping_sub(stride), first.wrapping_sub(1), first + 1, first + stride];
            let nearest = block_at(simd, labels, around[0])
                .min(block_at(simd, labels, around[1]))
                .min(block_at(simd, labels, around[2]))
                .min(block_at(simd, labels, around[3]));
            if nearest.min(own).simd_gt(bound + 1).all_true() {
                continue;
            }
            let cost = terrain.costs(simd, block);
            let up_to = (own - cost).min(nearest);
            let kept = up_to.simd_le(bound) & cost.simd_le(1);
            if kept.any_true() {
                table.groups[block / 64].stored |= 1 << (block % 64);
                table.blocks.push(kept.select(up_to, u32x16::splat(simd, UNREACHED)).to_array());
            }
        }
        let mut before = 0;
        for group in &mut table.groups {
            group.before = before;
            before += group.stored.count_ones();
        }
        table.blocks.shrink_to_fit();
        table
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.groups[..]) + size_of_val(&self.blocks[..])
    }

    /// The cost at one cell, or [`UNREACHED`].
    pub(super) fn get(&self, at: usize) -> u32 {
        let group = self.groups[at / BLOCK / 64];
        let bit = (at / BLOCK % 64) as u32;
        let is_stored = group.stored >> bit & 1 != 0;
        if is_stored { self.blocks[group.position(bit)][at % BLOCK] } else { UNREACHED }
    }
}

/// The 16 values from `first` on. Those off either end of `values` are [`UNREACHED`].
#[inline(always)]
fn block_at<S: Simd>(simd: S, values: &[u32], first: usize) -> u32x16<S> {
    match values.get(first..).and_then(<[u32]>::first_chunk) {
        Some(block) => u32x16::load_array_ref(simd, block),
        None => u32x16::from_fn(simd, |lane| {
            values.get(first.wrapping_add(lane)).copied().unwrap_or(UNREACHED)
        }),
    }
}

/// For each cell, the least sum of any pair of tables so far.
pub(super) struct Sums {
    least: Vec<Block>,
    /// A bit for each block that holds a sum.
    used: Vec<u64>,
    stride: usize,
}

impl Sums {
    pub(super) fn new(field: &Field) -> Self {
        let blocks = field.labels().len().div_ceil(BLOCK);
        let least = vec![[UNREACHED; BLOCK]; blocks];
        Self { least, used: vec![0; blocks.div_ceil(64)], stride: field.stride() }
    }

    /// Takes in the blocks in which some sum of `one` and `other` is at most `bound`.
    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, simd: S, one: &Table, other: &Table, bound: u32) {
        for (index, (a, b)) in one.groups.iter().zip(&other.groups).enumerate() {
            let mut used = 0;
            for bit in bits(a.stored & b.stored) {
                let sum = u32x16::load_array_ref(simd, &one.blocks[a.position(bit)])
                    + u32x16::load_array_ref(simd, &other.blocks[b.position(bit)]);
                let least = &mut self.least[64 * index + bit as usize];
                let kept = sum.simd_le(bound);
                let before = u32x16::load_array_ref(simd, least);
                kept.select(sum.min(before), before).store_array(least);
                used |= u64::from(kept.any_true()) << bit;
            }
            self.used[index] |= used;
        }
    }

    /// Hands `each` the cells to search on from, with their sums, and forgets all sums.
    ///
    /// A cell is left out if a step from its neighbour is as cheap. Of two that tie, the first stays.
    #[inline(always)]
    pub(super) fn drain<S: Simd>(
        &mut self,
        simd: S,
        terrain: &Terrain,
        mut each: impl FnMut(usize, u32),
    ) {
        let Self { least, used, stride } = self;
        let blocks = || {
            let groups = used.iter().enumerate();
            groups.flat_map(|(index, &used)| bits(used).map(move |bit| 64 * index + bit as usize))
        };
        for block in blocks() {
            let sum = u32x16::load_array_ref(simd, &least[block]) + terrain.costs(simd, block);
            sum.store_array(&mut least[block]);
        }
        let sums = least.as_flattened();
        for block in blocks() {
            let first = block * BLOCK;
            let own = block_at(simd, sums, first);
            let cost = terrain.costs(simd, block);
            let earlier = block_at(simd, sums, first.wrapping_sub(*stride)).min(block_at(
                simd,
                sums,
                first.wrapping_sub(1),
            ));
            let later = block_at(simd, sums, first + *stride).min(block_at(simd, sums, first + 1));
            let kept = own.simd_lt(earlier + cost) & own.simd_le(later) & own.simd_lt(UNREACHED);
            for at in bits(kept.to_bitmask()).map(|lane| first + lane as usize) {
                each(at, sums[at]);
            }
        }
        blocks().for_each(|block| least[block] = [UNREACHED; BLOCK]);
        used.fill(0);
    }
}
