//! The moves that a way with the fewest doors may make, one tile at a time.

use crate::vectors::Vectors;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask32x16, u32x16};

use crate::tiles::square::{SIDE, Square};
use crate::{Field, Grid, Point};

/// The tight moves that end in one tile.
///
/// Those of every best way must be among them. Others do no harm, as long as some distance, true or
/// not, grows along each by just the cost of the cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct TightEdges {
    /// The cells that have such a distance, and are no farther than the targets.
    pub known: Square,
    /// The cells that a tight move enters from the right, the left, below and above.
    pub entered_from: [Square; 4],
}

impl TightEdges {
    /// Those of the tile at `corner`, on ways of at most `doors`.
    pub(super) fn in_field(
        vectors: Vectors,
        grid: &Grid,
        field: &Field,
        doors: u32,
        corner: Point,
    ) -> Self {
        dispatch!(vectors.level(), simd => Self::compare(simd, grid, field, doors, corner))
    }

    #[inline(always)]
    fn compare<S: Simd>(simd: S, grid: &Grid, field: &Field, doors: u32, corner: Point) -> Self {
        let ((top, left), stride, mut tight) = (corner, field.stride(), Self::default());
        for row in 0..SIDE.min(grid.height() - top) {
            let word = grid.words()[(top + row) * grid.words_per_row() + left / 64];
            let at = field.index((top + row, left));
            let labels = u32x16::from_slice(simd, &field.labels()[at..][..SIDE]);
            // Past the end of the row, the labels are those of the next row.
            let known = (labels.simd_le(doors).to_bitmask() & word.open() >> (left % 64)) as u16;
            let is_door = mask32x16::from_bitmask(simd, word.door >> (left % 64) & 0xffff);
            let before = is_door.select(labels - 1, labels);
            tight.known.0[row] = known;
            for (side, from) in [at + 1, at - 1, at + stride, at - stride].into_iter().enumerate() {
                let from = u32x16::from_slice(simd, &field.labels()[from..][..SIDE]);
                tight.entered_from[side].0[row] = from.simd_eq(before).to_bitmask() as u16 & known;
            }
        }
        tight
    }
}
