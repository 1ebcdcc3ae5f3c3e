//! Copies the distances of one whole search from the nodes back to the cells.

use jailbreak_core::internal::{UNREACHED, bits};
use jailbreak_core::{Field, Grid};

use crate::graph::{Graph, SEEN};

#[inline(always)]
pub(crate) fn paint(graph: &Graph, grid: &Grid, field: &mut Field) {
    let distance = |run: u32| {
        let node = graph.nodes[graph.owners[run as usize] as usize];
        if node.flags & SEEN == 0 { UNREACHED } else { node.distance }
    };
    let (origin, stride, per_row) = (field.index((0, 0)), field.stride(), grid.words_per_row());
    let firsts = (0..grid.height())
        .flat_map(|row| (0..per_row).map(move |word| origin + row * stride + 64 * word));
    let (spans, labels) = (firsts.zip(&graph.runs.spans), field.labels_mut());

    for ((first, span), word) in spans.clone().zip(grid.words()) {
        for bit in bits(word.open() & !span.shafts) {
            labels[first + bit as usize] = distance(span.run_at(bit));
        }
        for at in bits(span.shafts).map(|bit| first + bit as usize) {
            labels[at] = labels[at - stride];
        }
    }
    // So far a gate has the distance of its far side. It is entered from the nearer of its two.
    for (first, span) in spans {
        for bit in bits(span.row_gates | span.column_gates) {
            let (at, step) =
                (first + bit as usize, if span.row_gates >> bit & 1 != 0 { 1 } else { stride });
            labels[at] = (labels[at].min(labels[at - step]) + 1).min(UNREACHED);
        }
    }
}
