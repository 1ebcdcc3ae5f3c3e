//! One pass down the map that unites the runs that touch, and lists those that a door divides.

use std::hint::select_unpredictable;

use jailbreak_core::internal::bits;

use crate::edges::{Edge, Gap};
use crate::formulas::{first_after, hub_sides, right_of, stretch_heads};
use crate::runs::{Runs, Span};

/// Merging in batches lets the processor overlap their walks to the root.
const MERGE_BATCH: usize = 256;

#[derive(Default)]
pub(crate) struct Sweep {
    /// The runs that are hubs.
    pub(crate) hubs: Vec<u32>,
    /// For each column, the run at the top of its latest shaft.
    shaft_tops: Vec<[u32; 64]>,
    merges: Vec<[u32; 2]>,
}

impl Sweep {
    /// Gives each run a union-find parent, and fills `edges`.
    #[inline(always)]
    pub(crate) fn run(&mut self, runs: &Runs, parents: &mut Vec<u32>, edges: &mut Vec<Edge>) {
        let Self { hubs, shaft_tops, merges } = self;
        let (spans, per_row, none) = (&runs.spans[..], runs.words_per_row, Span::default());
        parents.clear();
        parents.extend(0..runs.count + 1);
        edges.clear();
        hubs.clear();
        shaft_tops.resize(per_row, [0; 64]);

        let parents = &mut parents[..];
        for ((index, span), column) in spans.iter().enumerate().zip((0..per_row).cycle()) {
            let above = spans.get(index.wrapping_sub(per_row)).unwrap_or(&none);
            let before = if column == 0 { &none } else { &spans[index - 1] };
            let shaft_tops = &mut shaft_tops[column];
            for bit in bits(span.shafts & !above.shafts) {
                shaft_tops[bit as usize] = above.run_at(bit);
            }
            let run_above = |bit: u32| {
                let is_shaft = above.shafts >> bit & 1 != 0;
                select_unpredictable(is_shaft, shaft_tops[bit as usize], above.run_at(bit))
            };

            // A run has no relatives before its first contact, so that one needs no union.
            let (first, later) = contacts(span, above);
            for bit in bits(first) {
                parents[span.run_at(bit) as usize] = parents[run_above(bit) as usize];
            }
            for bit in bits(later) {
                merges.push([span.run_at(bit), run_above(bit)]);
            }
            if merges.len() > MERGE_BATCH {
                merge(parents, merges);
            }

            let (mut in_row, mut in_column) = (span.row_gates, span.column_gates);
            if span.hubs() | above.hubs() | before.hubs() != 0 {
                let left =
                    (right_of(span.hubs(), before.hubs()), right_of(span.open(), before.open()));
                in_row |= hub_sides(span.hubs(), span.open(), left.0, left.1);
                in_column |= hub_sides(span.hubs(), span.open(), above.hubs(), above.open());
                for bit in bits(span.hubs()) {
                    hubs.push(span.run_at(bit));
                }
            }
            for bit in bits(in_row) {
                let (run, gap) = (span.run_at(bit), Gap::new(index, bit, false));
                edges.push(Edge { runs: [run, run - 1], gap });
            }
            for bit in bits(in_column) {
                let (run, gap) = (span.run_at(bit), Gap::new(index, bit, true));
                edges.push(Edge { runs: [run, run_above(bit)], gap });
            }
        }
        merge(parents, merges);
    }
}

/// Where runs begin to touch ground above: the first such cell of each run, and the later ones.
#[inline(always)]
fn contacts(span: &Span, above: &Span) -> (u64, u64) {
    let contacts = stretch_heads(span.ground & above.ground & !(span.column_gates | span.shafts));
    // Without its gate, a run is a stretch of its own.
    let body = span.ground & !span.row_gates;
    let first = first_after(span.starts | span.row_gates << 1, body, contacts);
    (first, contacts & !first)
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
