//! What each cell of a word is, worked out for all 64 at once.
//!
//! In the pictures, as in the words, the leftmost cell is bit 0. So `x << 1` moves a set one cell to
//! the right, and the carry of an addition runs to the right as well.

/// The cells just right of `cells`. `before` is the same set in the word to the left.
#[inline(always)]
pub(crate) fn right_of(cells: u64, before: u64) -> u64 {
    cells << 1 | before >> 63
}

/// The cells just left of `cells`. `after` is the same set in the word to the right.
#[inline(always)]
pub(crate) fn left_of(cells: u64, after: u64) -> u64 {
    cells >> 1 | after << 63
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
pub(crate) fn chains_from(heads: u64, links: u64) -> u64 {
    links & !links.wrapping_add(heads & links)
}

/// The first cell of each stretch of `cells`.
///
/// ```text
/// cells    x x . x x x . x
/// result   x . . x . . . x
/// ```
#[inline(always)]
pub(crate) fn stretch_heads(cells: u64) -> u64 {
    cells & !(cells << 1)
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
pub(crate) fn first_after(heads: u64, body: u64, wanted: u64) -> u64 {
    (body & !wanted).wrapping_add(heads & body) & wanted
}

/// The cells that lie next to a cell of another run, with a hub on either side of the gap.
/// `hubs_beside` and `open_beside` tell what each cell's neighbour on one side is.
///
/// ```text
/// beside   . H H . *
/// here     H . H . H
/// result   x x x . .
/// ```
#[inline(always)]
pub(crate) fn hub_sides(hubs: u64, open: u64, hubs_beside: u64, open_beside: u64) -> u64 {
    hubs & open_beside | open & hubs_beside
}

#[cfg(test)]
mod tests {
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

    #[test]
    fn each_formula_means_what_it_says_cell_by_cell() {
        for [a, b, c] in triples() {
            let other = b.rotate_left(5) | b.rotate_right(5);
            let is_right = |cell| if cell == 0 { has(other, 63) } else { has(a, cell - 1) };
            let is_left = |cell| if cell == 63 { has(other, 0) } else { has(a, cell + 1) };
            assert_eq!(right_of(a, other), cells_where(is_right));
            assert_eq!(left_of(a, other), cells_where(is_left));
            assert_eq!(stretch_heads(a), cells_where(|cell| has(a, cell) && head(a, cell) == cell));

            let (heads, wanted) = (b & stretch_heads(a), c & a);
            let is_chained = |cell| has(a, cell) && has(heads, head(a, cell));
            assert_eq!(chains_from(heads, a), cells_where(is_chained));
            let is_first = |cell| (head(a, cell)..=cell).find(|&at| has(wanted, at)) == Some(cell);
            let expected = cells_where(|cell| is_chained(cell) && is_first(cell));
            assert_eq!(first_after(heads, a, wanted), expected);

            let (hubs, hubs_beside) = (a & c, b & !c);
            let is_side = |cell| has(a, cell) && has(b, cell) && has(hubs | hubs_beside, cell);
            assert_eq!(hub_sides(hubs, a, hubs_beside, b), cells_where(is_side));
        }
    }
}
