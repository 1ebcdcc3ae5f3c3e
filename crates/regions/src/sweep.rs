//! One pass down the map that unites the runs that touch, and lists those that a door divides.

use std::hint::select_unpredictable;

use jailbreak_core::Grid;
use jailbreak_core::internal::bits;

use crate::graph::{Arc, NO_ARC};
use crate::runs::{Runs, Span};

#[derive(Default)]
pub(crate) struct Sweep {
    /// The runs that are hubs.
    pub(crate) hubs: Vec<u32>,
    /// For each column, the run at the top of its latest shaft.
    shaft_tops: Vec<[u32; 64]>,
    merges: Vec<[u32; 2]>,
}

/// The 64 cells above a span.
struct Above<'a> {
    span: Span,
    shaft_tops: &'a [u32; 64],
}

impl Above<'_> {
    #[inline(always)]
    fn run_at(&self, bit: u32) -> u32 {
        let is_shaft = self.span.shafts >> bit & 1 != 0;
        select_unpredictable(is_shaft, self.shaft_tops[bit as usize], self.span.run_at(bit))
    }
}

impl Sweep {
    /// Gives each run a union-find parent, and fills `edges` with arcs that name runs.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        grid: &Grid,
        runs: &Runs,
        parents: &mut Vec<u32>,
        edges: &mut Vec<[Arc; 2]>,
    ) {
        let Self { hubs, shaft_tops, merges } = self;
        let (words, per_row, none) = (grid.words(), grid.words_per_row(), Span::default());
        parents.clear();
        parents.extend(0..runs.count + 1);
        edges.clear();
        hubs.clear();
        shaft_tops.resize(per_row, [0; 64]);

        let (parents, spans) = (&mut parents[..], &runs.spans[..words.len()]);
        for ((index, &span), column) in spans.iter().enumerate().zip((0..per_row).cycle()) {
            let (span_above, shaft_tops) =
                (*spans.get(index.wrapping_sub(per_row)).unwrap_or(&none), &mut shaft_tops[column]);
            for bit in bits(span.shafts & !span_above.shafts) {
                shaft_tops[bit as usize] = span_above.run_at(bit);
            }
            let above = Above { span: span_above, shaft_tops };

            let (first, later) = contacts(&span, &span_above);
            for bit in bits(first) {
                parents[span.run_at(bit) as usize] = parents[above.run_at(bit) as usize];
            }
            merges.extend(bits(later).map(|bit| [span.run_at(bit), above.run_at(bit)]));
            // Merging in batches lets the processor overlap their walks to the root.
            if merges.len() > 256 {
                merge(parents, merges);
            }

            edges.extend(
                bits(span.row_gates).map(|bit| edge(span.run_at(bit), span.run_at(bit) - 1)),
            );
            edges.extend(
                bits(span.column_gates).map(|bit| edge(span.run_at(bit), above.run_at(bit))),
            );
            let hub_cells = words[index].door & !span.ground;
            if hub_cells != 0 {
                hubs.extend(bits(hub_cells).map(|bit| span.run_at(bit)));
                hub_edges(grid, spans, (index, column), &above, edges);
            }
        }
        merge(parents, merges);
    }
}

#[inline(always)]
fn edge(one: u32, other: u32) -> [Arc; 2] {
    [one, other].map(|to| Arc { to, next: NO_ARC })
}

/// Where runs begin to touch ground above: the first such cell of each run, and the later ones.
#[inline(always)]
fn contacts(span: &Span, above: &Span) -> (u64, u64) {
    let touching = span.ground & above.ground & !(span.column_gates | span.shafts);
    let contacts = touching & !(touching << 1);
    // A carry from the start of each run stops at its first contact.
    let body = span.ground & !span.row_gates;
    let body_starts = body & (span.starts | span.row_gates << 1);
    let first = (body & !contacts).wrapping_add(body_starts) & contacts;
    (first, contacts & !first)
}

/// An edge for every side of a hub that is not a wall. Between two hubs, the later one adds it.
#[inline(always)]
fn hub_edges(
    grid: &Grid,
    spans: &[Span],
    (index, column): (usize, usize),
    above: &Above,
    edges: &mut Vec<[Arc; 2]>,
) {
    let (span, per_row) = (&spans[index], grid.words_per_row());
    let at = |index: usize| grid.words().get(index).copied().unwrap_or_default();
    let (word, hubs) = (at(index), at(index).door & !span.ground);
    let before = if column == 0 { 0 } else { at(index - 1).open() };
    let after = if column == per_row - 1 { 0 } else { at(index + 1).floor };
    for bit in bits(hubs & (word.open() << 1 | before >> 63)) {
        edges.push(edge(span.run_at(bit), span.run_at(bit) - 1));
    }
    for bit in bits(hubs & (word.floor >> 1 | after << 63)) {
        edges.push(edge(span.run_at(bit), span.run_at(bit) + 1));
    }
    for bit in bits(hubs & at(index.wrapping_sub(per_row)).open()) {
        edges.push(edge(span.run_at(bit), above.run_at(bit)));
    }
    for bit in bits(hubs & at(index + per_row).floor) {
        edges.push(edge(span.run_at(bit), spans[index + per_row].run_at(bit)));
    }
}

/// Unites sets under the earlier root, halving paths on the way up.
#[inline(always)]
fn merge(parents: &mut [u32], pairs: &mut Vec<[u32; 2]>) {
    for pair in pairs.drain(..) {
        let [a, b] = pair.map(|mut run| {
            loop {
                let grandparent = parents[parents[run as usize] as usize];
                parents[run as usize] = grandparent;
                if parents[grandparent as usize] == grandparent {
                    break grandparent;
                }
                run = grandparent;
            }
        });
        parents[a.max(b) as usize] = a.min(b);
    }
}
