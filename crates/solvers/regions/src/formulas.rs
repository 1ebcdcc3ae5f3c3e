//! What each cell of a word is, worked out for all 64 at once, and for eight words at a time.
//!
//! In the pictures, as in the words, the leftmost cell is bit 0. So `x << 1` moves a set one cell to
//! the right, and the carry of an addition runs to the right as well.

use fearless_simd::Simd;
use jailbreak_core::unstable::strips::Cells;

/// The first cell of each stretch of `cells`.
///
/// ```text
/// cells    x x . x x x . x
/// result   x . . x . . . x
/// ```
#[inline(always)]
pub(crate) fn stretch_heads<S: Simd>(cells: Cells<S>) -> Cells<S> {
    cells & !(cells << 1)
}

/// Those chains of `links` whose first cell is one of `heads`.
///
/// Adding a 1 at the head of a chain carries through all of it, which clears it.
///
/// ```text
/// links    . x x x . x x .
/// heads    . x . . . . . .
/// sum      . . . . x x x .
/// result   . x x x . . . .
/// ```
#[inline(always)]
pub(crate) fn chains_from<S: Simd>(heads: Cells<S>, links: Cells<S>) -> Cells<S> {
    links & !(links + (heads & links))
}

/// For each of `heads`, the first of `marks` at or after it. No two heads may share their mark.
///
/// The carry from a head runs through the cells that are no marks.
///
/// ```text
/// heads    x . . . . . x .
/// marks    . . x . x . x x
/// result   . . x . . . x .
/// ```
#[inline(always)]
pub(crate) fn first_from<S: Simd>(heads: Cells<S>, marks: Cells<S>) -> Cells<S> {
    (!marks + heads) & marks
}

/// The one `cell`, and every cell to its left.
///
/// ```text
/// cell     . . x . . . . .
/// result   x x x . . . . .
/// ```
#[inline(always)]
fn up_to(cell: u64) -> u64 {
    cell | (cell - 1)
}

/// The *slot* of the run that holds the one `cell`: 63 less the column of the last of `starts` up to
/// that cell, or 64 if there is none. Counting from the right takes a single instruction.
#[inline(always)]
pub(crate) fn slot(starts: u64, cell: u64) -> usize {
    (starts & up_to(cell)).leading_zeros() as usize
}

/// The stretch of `cells` that holds the one `cell`, if there is such a stretch.
///
/// ```text
/// cell     . . . x . . . .
/// cells    x . x x x . x .
/// result   . . x x x . . .
/// ```
#[inline(always)]
pub(crate) fn stretch_around(cell: u64, cells: u64) -> u64 {
    let up_to_gap = u64::MAX.unbounded_shr((!cells & up_to(cell)).leading_zeros());
    let head = up_to_gap.wrapping_add(1) & up_to(cell);
    cells & !cells.wrapping_add(head)
}

/// Each of `cells` as a set of its own, from left to right.
#[inline(always)]
pub(crate) fn each_cell(mut cells: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let first = cells & cells.wrapping_neg();
        (cells != 0).then(|| {
            cells &= cells - 1;
            first
        })
    })
}

#[cfg(test)]
mod tests {
    use fearless_simd::prelude::*;
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn has(set: u64, cell: u32) -> bool {
        set >> cell & 1 == 1
    }

    fn cells_where(holds: impl Fn(u32) -> bool) -> u64 {
        (0..64).filter(|&cell| holds(cell)).map(|cell| 1 << cell).sum()
    }

    /// The first cell of the stretch of `set` that holds `cell`.
    fn head(set: u64, cell: u32) -> u32 {
        (0..cell).rev().find(|&before| !has(set, before)).map_or(0, |gap| gap + 1)
    }

    /// Every two sets of six cells, at either end of a word.
    fn pairs() -> impl Iterator<Item = [u64; 2]> {
        let pair = |code: u64, shift: u32| [0, 6].map(|part| (code >> part & 63) << shift);
        (0..1 << 12).flat_map(move |code| [pair(code, 0), pair(code, 58)])
    }

    fn check<S: Simd>(simd: S, [a, b]: [u64; 2]) {
        let all = |set: u64| Cells::splat(simd, set);
        let firsts = cells_where(|cell| has(a, cell) && head(a, cell) == cell);
        assert_eq!(stretch_heads(all(a))[7], firsts);

        let heads = b & firsts;
        let is_chained = |cell| has(a, cell) && has(heads, head(a, cell));
        assert_eq!(chains_from(all(heads), all(a))[7], cells_where(is_chained));

        let mark_of = |head: u32| (head..64).find(|&cell| has(a, cell));
        let marks: Vec<_> = (0..64).filter(|&cell| has(b, cell)).map(mark_of).collect();
        if marks.windows(2).all(|pair| pair[0] != pair[1]) {
            let expected = cells_where(|cell| marks.contains(&Some(cell)));
            assert_eq!(first_from(all(b), all(a))[7], expected);
        }

        for one in (0..64).filter(|&cell| has(b, cell)) {
            assert_eq!(up_to(1 << one), cells_where(|cell| cell <= one));
            let last_start = (0..=one).rev().find(|&cell| has(a, cell));
            assert_eq!(slot(a, 1 << one), last_start.map_or(64, |start| 63 - start as usize));
            let is_beside = |cell| has(a, one) && has(a, cell) && head(a, cell) == head(a, one);
            assert_eq!(stretch_around(1 << one, a), cells_where(is_beside));
        }
        assert!(each_cell(a).eq((0..64).filter(|&cell| has(a, cell)).map(|cell| 1 << cell)));
    }

    #[test]
    fn each_formula_means_what_it_says_cell_by_cell() {
        dispatch!(Level::new(), simd => pairs().for_each(|pair| check(simd, pair)));
    }
}
