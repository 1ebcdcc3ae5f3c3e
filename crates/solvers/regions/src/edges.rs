//! The edges of the graph, and where on the map they lie.

use std::ops::Range;

use jailbreak_core::unstable::{refill, reserve, zeros};
use jailbreak_core::{Grid, Point};

/// A search copies so many neighbours at once, whether a node has that many or not.
pub(crate) const CHUNK: usize = 8;

/// Where an edge lies: between a cell and the one before it, either in its row or in its column.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gap(u32);

impl Gap {
    /// To the left of the one `cell` of a word of the grid.
    #[inline(always)]
    pub(crate) fn left_of(word: usize, cell: u64) -> Self {
        Self((64 * word as u32 + cell.trailing_zeros()) << 1)
    }

    #[inline(always)]
    pub(crate) fn above(word: usize, cell: u64) -> Self {
        Self(Self::left_of(word, cell).0 | 1)
    }
}

/// First a list of edges, and then the *arcs* of each node: an edge is one arc in each direction.
#[derive(Default)]
pub(crate) struct Edges {
    /// The labels on the near side and on the far side.
    ends: Vec<[u32; 2]>,
    gaps: Vec<Gap>,
    /// Only plans and routes need to know where an edge lies.
    pub(crate) keeps_gaps: bool,
    /// The arcs of node `n` are those from `firsts[n]` up to `firsts[n + 1]`.
    firsts: Vec<u32>,
    /// Where each arc leads. At least a spare [`CHUNK`] follows.
    neighbours: Vec<u32>,
    /// For each arc, twice its gap, plus 1 if it leads to the near side.
    moves: Vec<u32>,
}

impl Edges {
    pub(crate) fn reset(&mut self, most_edges: usize) {
        reserve(&mut self.ends, most_edges);
        reserve(&mut self.gaps, if self.keeps_gaps { most_edges } else { 0 });
    }

    pub(crate) fn extend(&mut self, ends: &[[u32; 2]], gaps: &[Gap]) {
        self.ends.extend_from_slice(ends);
        if self.keeps_gaps {
            self.gaps.extend_from_slice(gaps);
        }
    }

    /// Replaces each label with one of the `nodes`, and sorts the arcs by counting.
    pub(crate) fn sort_by_node(
        &mut self,
        nodes: &[u32],
        node_count: usize,
        scratch: &mut Vec<u32>,
    ) {
        let Self { ends, gaps, firsts, neighbours, moves, .. } = self;
        refill(firsts, node_count + 1, 0);
        grow(scratch, 2 * ends.len());
        grow(neighbours, 2 * ends.len() + CHUNK);
        grow(moves, 2 * gaps.len());
        let firsts = &mut firsts[..];
        let neighbours = &mut neighbours[..];
        // An end's rank is the number of earlier ends on the same node.
        let ranks = &mut scratch[..2 * ends.len()];
        for (end, rank) in ends.as_flattened_mut().iter_mut().zip(&mut *ranks) {
            *end = nodes[*end as usize];
            *rank = firsts[*end as usize];
            firsts[*end as usize] += 1;
        }
        let mut total = 0;
        for first in firsts.iter_mut() {
            total += std::mem::replace(first, total);
        }

        let arcs = || {
            ends.iter().zip(ranks.as_chunks::<2>().0).map(|(ends, ranks)| {
                [0, 1].map(|side| (firsts[ends[side] as usize] + ranks[side]) as usize)
            })
        };
        for ([there, back], &[near, far]) in arcs().zip(&*ends) {
            neighbours[there] = far;
            neighbours[back] = near;
        }
        for (Gap(gap), [there, back]) in gaps.iter().zip(arcs()) {
            moves[there] = 2 * gap;
            moves[back] = 2 * gap + 1;
        }
    }

    #[inline(always)]
    pub(crate) fn arcs(&self) -> Arcs<'_> {
        Arcs { firsts: &self.firsts, neighbours: &self.neighbours }
    }

    /// Each arc that leaves `node`, and the node that it leads to.
    #[inline(always)]
    pub(crate) fn of(&self, node: u32) -> impl Iterator<Item = (usize, u32)> {
        let arcs = self.arcs().of(node);
        arcs.clone().zip(self.neighbours[arcs].iter().copied())
    }

    /// The cell that an arc leaves, and the cell that it enters. One at least is a door.
    #[inline(always)]
    pub(crate) fn cells_of(&self, grid: &Grid, arc: usize) -> [Point; 2] {
        let gap = self.moves[arc] / 2;
        let to_near_side = self.moves[arc] % 2;
        let stride = 64 * grid.words_per_row() as u32;
        let row = gap / 2 / stride;
        let column = gap / 2 % stride;
        let up = gap % 2;
        let cell =
            |is_near: u32| ((row - is_near * up) as usize, (column - is_near * (1 - up)) as usize);
        [cell(1 - to_near_side), cell(to_near_side)]
    }
}

/// Makes `list` at least so long, with any content. It gets room to spare, for a larger map to come.
pub(crate) fn grow(list: &mut Vec<u32>, count: usize) {
    if list.len() < count {
        *list = zeros(count + count / 8);
    }
}

/// What the inner loop of a search needs of the edges.
#[derive(Clone, Copy)]
pub(crate) struct Arcs<'a> {
    firsts: &'a [u32],
    pub(crate) neighbours: &'a [u32],
}

impl Arcs<'_> {
    /// The numbers of those that leave `node`.
    #[inline(always)]
    pub(crate) fn of(self, node: u32) -> Range<usize> {
        let end = self.firsts[node as usize + 1];
        self.firsts[node as usize] as usize..end as usize
    }
}
