//! Union-find on the labels that the sweep hands out. A parent is never greater than its child.

use std::hint::select_unpredictable;

/// Unites the sets of two labels.
#[inline(always)]
pub(crate) fn unite(parents: &mut [u32], pair: [u32; 2]) {
    let roots = [root(parents, pair[0]), root(parents, pair[1])];
    let least = roots[0].min(roots[1]);
    parents[roots[0].max(roots[1]) as usize] = least;
    parents[pair[0] as usize] = least;
    parents[pair[1] as usize] = least;
}

/// The first steps are taken without asking, since no processor can predict how many are needed.
#[inline(always)]
fn root(parents: &mut [u32], label: u32) -> u32 {
    let parent = parents[label as usize];
    let mut ancestor = parents[parents[parent as usize] as usize];
    while parents[ancestor as usize] != ancestor {
        let grandparent = parents[parents[ancestor as usize] as usize];
        parents[ancestor as usize] = grandparent;
        ancestor = grandparent;
    }
    ancestor
}

/// Replaces each parent with the number of its set, and returns how many sets there are.
pub(crate) fn number_sets(parents: &mut [u32]) -> usize {
    let mut count = 0;
    for label in 0..parents.len() {
        let parent = parents[label] as usize;
        parents[label] = select_unpredictable(parent == label, count, parents[parent]);
        count += u32::from(parent == label);
    }
    count as usize
}
