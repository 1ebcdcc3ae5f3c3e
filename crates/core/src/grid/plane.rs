//! A set of cells that is read 512 at a time, from any side.
//!
//! A rule such as "a door with walls above and below" is then one line of bit operations:
//! `doors.here & !(open.above | open.below)`.

use fearless_simd::prelude::*;

use super::strips::{BLOCK, Block, Cells, Spot, Strips};
use super::{Grid, Word};
use crate::buffer::zeros;

/// The empty words before and after the strips, which are read in place of those off the map.
const MARGIN: usize = Plane::COLUMN_HEIGHT;

/// A grid is copied so many rows at a time, which stay in the cache from one strip to the next.
const BAND: usize = 128;

/// One bit for each cell of a map, in the order of its [`Strips`].
#[derive(Debug, Default)]
pub struct Plane {
    strips: Strips,
    padded: Vec<u64>,
}

/// For each cell of a block, whether a plane holds the cell itself, the cell above it, and so on.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub struct Around<S: Simd> {
    pub here: Cells<S>,
    pub above: Cells<S>,
    pub below: Cells<S>,
    pub left: Cells<S>,
    pub right: Cells<S>,
    pub above_left: Cells<S>,
    pub above_right: Cells<S>,
}

impl Plane {
    /// The cells that [`column`](Self::column) reads.
    pub const COLUMN_HEIGHT: usize = 4 * BLOCK;

    /// Takes the shape of `strips`. What the cells of the map hold is left to the caller.
    #[inline(always)]
    pub fn reshape(&mut self, strips: Strips) {
        if self.strips != strips {
            *self = Self { strips, padded: zeros(strips.word_count() + 2 * MARGIN) };
        }
    }

    /// Fills two planes with the `cells` of each word of `grid`.
    ///
    /// Inlined into AVX-512 code, this loop would be compiled to gathers, which are slower.
    #[inline(never)]
    pub fn load(mut planes: [&mut Self; 2], grid: &Grid, cells: impl Fn(Word) -> [u64; 2]) {
        let strips = Strips::of(grid);
        planes.iter_mut().for_each(|plane| plane.reshape(strips));
        let per_row = grid.words_per_row();
        for (nth, band) in grid.words().chunks(BAND * per_row).enumerate() {
            for strip in 0..per_row {
                let first = strip * strips.stride + nth * BAND;
                let [one, other] = planes.each_mut().map(|plane| &mut plane.words_mut()[first..]);
                for ((one, other), row) in one.iter_mut().zip(other).zip(band.chunks_exact(per_row))
                {
                    [*one, *other] = cells(row[strip]);
                }
            }
        }
    }

    /// The cells, word by word. A few empty words follow the last strip.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.padded[MARGIN..]
    }

    /// The cells, word by word.
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.padded[MARGIN..]
    }

    /// Whether it holds `spot`, which may lie off the strips.
    #[inline(always)]
    pub fn contains(&self, Spot { word, cell }: Spot) -> bool {
        self.padded.get(word.wrapping_add(MARGIN)).is_some_and(|cells| cells & cell != 0)
    }

    /// Replaces the cells of `block`. Off the map, `cells` must be empty.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, block: Block<S>, cells: Cells<S>) {
        let first = MARGIN + block.first;
        cells.store_slice(&mut self.padded[first..first + BLOCK]);
    }

    /// The cells of `block` that it holds, and those whose neighbours it holds.
    #[inline(always)]
    pub fn around<S: Simd>(&self, block: Block<S>) -> Around<S> {
        let [above, here, below] = self.three_rows(block.simd, Some(block.first));
        let [left, right] = block.beside();
        let [above_left, left, _] = self.three_rows(block.simd, left);
        let [above_right, right, _] = self.three_rows(block.simd, right);
        Around {
            here,
            above,
            below,
            left: here << 1 | left >> 63,
            right: here >> 1 | right << 63,
            above_left: above << 1 | above_left >> 63,
            above_right: above >> 1 | above_right << 63,
        }
    }

    /// The block of words from `first` on, between the blocks one word before and one word after.
    #[inline(always)]
    fn three_rows<S: Simd>(&self, simd: S, first: Option<usize>) -> [Cells<S>; 3] {
        let above = first.map_or(0, |first| MARGIN + first - 1);
        let words = &self.padded[above..above + BLOCK + 2];
        [
            Cells::from_slice(simd, &words[..BLOCK]),
            Cells::from_slice(simd, &words[1..][..BLOCK]),
            Cells::from_slice(simd, &words[2..]),
        ]
    }

    /// One bit for each of 32 cells from `top` down. `top` may lie up to 32 words before the first
    /// strip. Bits past the end of a strip come from the next one.
    #[inline(always)]
    pub fn column<S: Simd>(&self, simd: S, top: Spot) -> u64 {
        let words = &self.padded[top.word.wrapping_add(MARGIN)..][..Self::COLUMN_HEIGHT];
        let mut column = 0;
        for words in words.chunks_exact(S::u64s::LEN).rev() {
            let signs: S::i64s =
                (S::u64s::from_slice(simd, words) << top.cell.leading_zeros()).bitcast();
            column = column << S::u64s::LEN | signs.simd_lt(0).to_bitmask();
        }
        column
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::vectors::Vectors;
    use crate::{Cell, Point};

    #[inline(always)]
    fn check<S: Simd>(simd: S, grid: &Grid, doors: &Plane) {
        let strips = Strips::of(grid);
        let blocks: Vec<_> = strips.blocks_from(simd, 0).collect();
        for at @ (row, column) in grid.points() {
            let spot = strips.spot(at);
            assert_eq!(strips.point(Spot::numbered(spot.number())), at);
            assert_eq!(strips.words_of(row).nth(column / 64), Some(spot.word));
            assert_eq!(doors.contains(spot), grid.is_door(at));

            let block = blocks[spot.word / BLOCK];
            let has = |cells: Cells<S>| cells[spot.word % BLOCK] & spot.cell != 0;
            assert_eq!(has(block.outer_rows() | block.outer_columns()), grid.on_border(at));
            let around = doors.around(block);
            for (cells, down, right) in [
                (around.here, 0, 0),
                (around.above, -1, 0),
                (around.below, 1, 0),
                (around.left, 0, -1),
                (around.right, 0, 1),
                (around.above_left, -1, -1),
                (around.above_right, -1, 1),
            ] {
                let there = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
                assert_eq!(has(cells), grid.is_door(there), "{at:?} and {there:?}");
            }
            let below = doors.column(simd, spot);
            for down in 0..Plane::COLUMN_HEIGHT.min(grid.height() - row) {
                assert_eq!(below >> down & 1 == 1, grid.is_door((row + down, column)));
            }
        }
    }

    #[test]
    fn a_plane_is_read_from_every_side_cell_by_cell() {
        let cell = |(row, column): Point| {
            [Cell::Floor, Cell::Door][(row * 131 + column).pow(3) % 1009 % 2]
        };
        let [mut floor, mut doors] = [Plane::default(), Plane::default()];
        for (height, width) in [(1, 1), (7, 64), (8, 65), (BAND + 3, 63), (40, 192), (40, 130)] {
            let grid = Grid::from_fn(height, width, cell).unwrap();
            Plane::load([&mut floor, &mut doors], &grid, |word| [word.floor, word.door]);
            for vectors in Vectors::available() {
                dispatch!(vectors.level(), simd => check(simd, &grid, &doors));
            }
        }
    }
}
