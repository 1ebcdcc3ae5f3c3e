//! A bit for each open cell, laid out once for each of the four sides, so every scan goes forwards.

use jailbreak_core::Point;

use crate::layout::Layout;
use crate::storage::{ReadCosts, Storage, with_costs};

/// The cells that one read of a word covers, wherever in a byte it starts.
const WINDOW: usize = 56;

/// A scan ends in a jump point after so many cells, so a near route reads little of a map.
const LONGEST_SCAN: usize = 8 * WINDOW;

/// Spare bits round each plane, so that a word can be read from any cell.
const MARGIN: usize = 64;

/// The numbers of these two among the directions.
const RIGHT: usize = 2;
const DOWN: usize = 3;

/// Where the cells lie in the plane of one direction.
#[derive(Clone, Copy)]
struct Plane {
    origin: isize,
    per_row: isize,
    per_column: isize,
    /// From a line to the next.
    stride: usize,
}

#[derive(Clone)]
pub(crate) struct OpenBits {
    bytes: Vec<u8>,
    /// In the order of the directions.
    planes: [Plane; 4],
}

impl OpenBits {
    pub(crate) fn new(layout: Layout, storage: &Storage) -> Self {
        let turned = Layout::new(layout.width, layout.height);
        let length = (layout.size().max(turned.size()) + 2 * MARGIN).next_multiple_of(8);
        let rows = Plane {
            origin: (MARGIN + layout.index((0, 0))) as isize,
            per_row: layout.stride as isize,
            per_column: 1,
            stride: layout.stride,
        };
        let columns = Plane {
            origin: (length + MARGIN + turned.index((0, 0))) as isize,
            per_row: 1,
            per_column: turned.stride as isize,
            stride: turned.stride,
        };
        let mirrored = |plane: Plane| Plane {
            origin: 4 * length as isize - 1 - plane.origin,
            per_row: -plane.per_row,
            per_column: -plane.per_column,
            ..plane
        };
        let planes = [mirrored(columns), mirrored(rows), rows, columns];
        let mut bits = Self { bytes: vec![0; 4 * length / 8], planes };

        with_costs!(storage, costs => {
            let is_open = |index: usize| ReadCosts::get(costs, index.min(layout.size() - 1)).is_finite();
            for (first, byte) in (0..layout.size()).step_by(8).zip(&mut bits.bytes[MARGIN / 8..]) {
                *byte = (0..8).fold(0, |byte, bit| byte | u8::from(is_open(first + bit)) << bit);
            }
        });
        for row in 0..layout.height {
            for column in 0..layout.width {
                let is_open = bits.word(bits.position(RIGHT, (row, column))) as u8 & 1;
                let to = bits.position(DOWN, (row, column));
                bits.bytes[to / 8] |= is_open << (to % 8);
            }
        }
        let (forwards, backwards) = bits.bytes.split_at_mut(2 * length / 8);
        backwards.iter_mut().rev().zip(forwards).for_each(|(to, from)| *to = from.reverse_bits());
        bits
    }

    pub(crate) fn set(&mut self, point: Point, is_open: bool) {
        for side in 0..4 {
            let bit = self.position(side, point);
            let byte = &mut self.bytes[bit / 8];
            *byte = *byte & !(1 << (bit % 8)) | u8::from(is_open) << (bit % 8);
        }
    }

    /// Where `point` lies in the plane of `side`.
    #[inline(always)]
    fn position(&self, side: usize, (row, column): Point) -> usize {
        let Plane { origin, per_row, per_column, .. } = self.planes[side];
        (origin + row as isize * per_row + column as isize * per_column) as usize
    }

    /// The bits from `position` on. At least the lowest 57 are there.
    #[inline(always)]
    fn word(&self, position: usize) -> u64 {
        let bytes = &self.bytes[position / 8..position / 8 + 8];
        u64::from_le_bytes(bytes.try_into().expect("those are eight")) >> (position % 8)
    }

    /// The nine cells round `point`, in reading order from the lowest bit.
    #[inline(always)]
    pub(super) fn square(&self, point: Point) -> usize {
        let left = self.position(RIGHT, point) - 1;
        let stride = self.planes[RIGHT].stride;
        let three = |position| self.word(position) as usize & 0b111;
        three(left - stride) | three(left) << 3 | three(left + stride) << 6
    }

    /// The steps from `point` towards `side` until a jump point or a wall, and whether it is the first.
    #[inline(always)]
    pub(super) fn scan(&self, side: usize, point: Point) -> (u16, bool) {
        let from = self.position(side, point);
        let stride = self.planes[side].stride;
        for steps in (0..LONGEST_SCAN).step_by(WINDOW) {
            let one_side = self.word(from + steps - stride);
            let other_side = self.word(from + steps + stride);
            // In these two, the lowest bit stands for the cell one step ahead.
            let open = self.word(from + steps) >> 1;
            let past_corners = one_side >> 1 & !one_side | other_side >> 1 & !other_side;
            let passed = (!open | past_corners).trailing_zeros() as usize;
            if passed < WINDOW {
                return ((steps + passed + 1) as u16, open >> passed & 1 == 1);
            }
        }
        (LONGEST_SCAN as u16, true)
    }
}
