//! Carries the distances of the stops into the corridors between them.
//!
//! A field lies in memory by rows. So one pass in reading order enters each corridor from above or
//! from the left, and a second pass in reverse enters it from the other end. Vectors take the
//! corridors that run down side by side.
//!
//! ```text
//! the map          the stops        first pass       second pass
//! . # # . # .      0 - - - - 1      0 1 2 2 3 1      0 1 2 2 2 1
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use jailbreak_core::Field;

use crate::stops::Stops;

/// Labels the cells of corridors that are nearer than `until`. `field` must hold the stops that are
/// so near, and those must lie in `rows`.
#[inline(always)]
pub(crate) fn paint_corridors<S: Simd>(
    simd: S,
    stops: &Stops,
    rows: Range<usize>,
    until: u32,
    field: &mut Field,
) {
    Pass { simd, until, is_reverse: false }.run(stops, &rows, field);
    Pass { simd, until, is_reverse: true }.run(stops, &rows, field);
}

#[derive(Clone, Copy)]
struct Pass<S> {
    simd: S,
    until: u32,
    is_reverse: bool,
}

impl<S: Simd> Pass<S> {
    /// Takes `rows`, and goes on past them until a row stays without labels.
    #[inline(always)]
    fn run(self, stops: &Stops, rows: &Range<usize>, field: &mut Field) {
        let strips = stops.strips;
        let strip_count = strips.width.div_ceil(64);
        let stride = field.stride();
        let all_rows = (0..strips.height).map(|nth| self.nth_of(nth, strips.height));
        for row in all_rows.skip_while(|row| !rows.contains(row)) {
            for strip in (0..strip_count).map(|nth| self.nth_of(nth, strip_count)) {
                let word = strips.spot((row, 64 * strip)).word;
                let corridors = stops.open.words()[word] & !stops.cells.words()[word];
                let in_column = corridors & stops.open.words()[word + 1];
                let doors = stops.doors.words()[word];
                let first = field.index((row, 64 * strip));
                let labels = field.labels_mut();
                self.down_columns(labels, [self.before(first, stride), first], in_column, doors);
                self.along_row(labels, first, corridors & !in_column, doors);
            }
            if !rows.contains(&row) && field.row(row).iter().all(|&label| label >= self.until) {
                break;
            }
        }
    }

    /// Which of `count` things comes `nth` in this pass.
    #[inline(always)]
    fn nth_of(self, nth: usize, count: usize) -> usize {
        if self.is_reverse { count - 1 - nth } else { nth }
    }

    /// The index that came so many `cells` earlier in this pass.
    #[inline(always)]
    fn before(self, index: usize, cells: usize) -> usize {
        if self.is_reverse { index + cells } else { index - cells }
    }

    /// Enters the `cells` of the word whose labels begin at `to`, from the word at `from`.
    #[inline(always)]
    fn down_columns(self, labels: &mut [u32], [from, to]: [usize; 2], cells: u64, doors: u64) {
        for column in (0..64).step_by(16).filter(|column| cells >> column & 0xffff != 0) {
            let is_in_corridor = mask32x16::from_bitmask(self.simd, cells >> column & 0xffff);
            let is_door = mask32x16::from_bitmask(self.simd, doors >> column & 0xffff);
            let before = u32x16::from_slice(self.simd, &labels[from + column..][..16]);
            let offered = is_door.select(before + 1, before);
            let labels = &mut labels[to + column..][..16];
            let known = u32x16::from_slice(self.simd, labels);
            let is_better = is_in_corridor & offered.simd_lt(known.min(self.until));
            is_better.select(offered, known).store_slice(labels);
        }
    }

    /// Walks along each stretch of `cells`, in the word whose labels begin at `first`.
    #[inline(always)]
    fn along_row(self, labels: &mut [u32], first: usize, cells: u64, doors: u64) {
        let mut rest = if self.is_reverse { cells.reverse_bits() } else { cells };
        while rest != 0 {
            let start = rest.trailing_zeros() as usize;
            let end = start + (rest >> start).trailing_ones() as usize;
            // The carry runs through the stretch, and clears it.
            rest &= rest.wrapping_add(1 << start);
            let mut distance = labels[self.before(first + self.nth_of(start, 64), 1)];
            for column in (start..end).map(|nth| self.nth_of(nth, 64)) {
                distance += (doors >> column) as u32 & 1;
                // From here on, the way from the other end is the cheaper one.
                if distance >= labels[first + column].min(self.until) {
                    break;
                }
                labels[first + column] = distance;
            }
        }
    }
}
