//! What each cell of a word is, worked out for all 64 at once, and for eight words at a time.
//!
//! In the pictures, as in the words, the leftmost cell is bit 0. So `x << 1` moves a set one cell to
//! the right, and the carry of an addition runs to the right as well.

use fearless_simd::{Simd, u64x8};

/// A set of cells in each of eight words.
pub(crate) type Cells<S> = u64x8<S>;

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

/// The first of `wanted` in each stretch of `body` that begins with one of `heads`.
///
/// With the wanted cells taken out, the carry from a head stops on the first of them.
///
/// ```text
/// body     x x x x x . x x
/// heads    x . . . . . x .
/// wanted   . . x . x . x .
/// result   . . x . . . x .
/// ```
#[inline(always)]
pub(crate) fn first_after<S: Simd>(heads: Cells<S>, body: Cells<S>, wanted: Cells<S>) -> Cells<S> {
    ((body & !wanted) + (heads & body)) & wanted
}

/// The cells with an edge of the graph on their near side (left or above): both sides are open,
/// and either the cell is a door or its neighbour is a hub. A gate's far side has no edge.
///
/// ```text
/// beside   . H g * .      g  a gate
/// here     # . . # .      H  a hub
/// result   x x . . .
/// ```
#[inline(always)]
pub(crate) fn edge_ends<S: Simd>(
    [open, doors]: [Cells<S>; 2],
    [open_beside, ground_beside]: [Cells<S>; 2],
) -> Cells<S> {
    open & open_beside & (doors | !ground_beside)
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

    /// Every three sets of five cells, at either end of a word.
    fn triples() -> impl Iterator<Item = [u64; 3]> {
        let triple = |code: u64, shift: u32| [0, 5, 10].map(|part| (code >> part & 31) << shift);
        (0..1 << 15).flat_map(move |code| [triple(code, 0), triple(code, 59)])
    }

    fn check<S: Simd>(simd: S, [a, b, c]: [u64; 3]) {
        let all = |set: u64| Cells::splat(simd, set);
        let firsts = cells_where(|cell| has(a, cell) && head(a, cell) == cell);
        assert_eq!(stretch_heads(all(a))[7], firsts);

        let (heads, wanted) = (b & firsts, c & a);
        let is_chained = |cell| has(a, cell) && has(heads, head(a, cell));
        assert_eq!(chains_from(all(heads), all(a))[7], cells_where(is_chained));
        let is_first = |cell| (head(a, cell)..=cell).find(|&at| has(wanted, at)) == Some(cell);
        let expected = cells_where(|cell| is_chained(cell) && is_first(cell));
        assert_eq!(first_after(all(heads), all(a), all(wanted))[7], expected);

        let (doors, hubs_beside) = (a & c, b & (c << 1));
        let has_edge = |cell| has(a, cell) && has(b, cell) && has(doors | hubs_beside, cell);
        let ends = edge_ends([all(a), all(doors)], [all(b), all(b & !hubs_beside)]);
        assert_eq!(ends[7], cells_where(has_edge));
    }

    #[test]
    fn each_formula_means_what_it_says_cell_by_cell() {
        dispatch!(Level::new(), simd => triples().for_each(|triple| check(simd, triple)));
    }
}
