//! Copies the distances of one whole search from the nodes back to the cells.

use fearless_simd::Simd;
use jailbreak_core::internal::UNREACHED;
use jailbreak_core::{Field, Grid};

use crate::graph::{Graph, SEEN};
use crate::runs::bits;

#[inline(always)]
pub(crate) fn paint<S: Simd>(_: S, graph: &Graph, grid: &Grid, field: &mut Field) {
    let distance = |run: u32| {
        let node = graph.nodes[graph.owners[run as usize] as usize];
        if node.flags & SEEN == 0 { UNREACHED } else { node.distance }
    };
    let (spans, per_row) = (&graph.runs.spans, grid.words_per_row());
    for (index, (span, word)) in spans.iter().zip(grid.words()).enumerate() {
        let first = field.index((index / per_row, index % per_row * 64));
        let labels = &mut field.labels_mut()[first..];
        for bit in bits(word.open() & !(span.row_gates | span.column_gates)) {
            labels[bit as usize] = distance(span.run_at(bit));
        }
        let gate = |a: u32, b: u32| (distance(a).min(distance(b)) + 1).min(UNREACHED);
        for bit in bits(span.row_gates) {
            labels[bit as usize] = gate(span.run_at(bit), span.run_at(bit) - 1);
        }
        for bit in bits(span.column_gates) {
            labels[bit as usize] = gate(span.run_at(bit), spans[index - per_row].run_at(bit));
        }
    }
}
