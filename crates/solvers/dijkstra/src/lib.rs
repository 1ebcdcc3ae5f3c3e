//! Dijkstra's algorithm: always take the nearest cell from a binary heap.
//!
//! It would serve any costs, and pays O(log cells) a step for that. The heap is the
//! `priority-queue` crate's, used under MPL-2.0. It keeps an index from cell to heap position,
//! which is what lets the textbook algorithm lower a key in place.
//!
//! ```text
//!      3        Pop the root. Push each neighbour
//!    3   4      whose distance improves, or
//!   4 4 4       move it up if it is there already.
//! ```

use std::cmp::Reverse;

use jailbreak_core::unstable::{Board, Counter, Entry, Query, Waves};
use jailbreak_core::{Algorithm, Field, Grid, Scratch, Solver};
use priority_queue::PriorityQueue;
use rustc_hash::FxBuildHasher;

/// Dijkstra's algorithm, named `dijkstra`.
pub const ALGORITHM: Algorithm = Algorithm::of(&ENTRY);

static ENTRY: Entry = Entry {
    name: "dijkstra",
    method: "Dijkstra's algorithm on the priority-queue crate's indexed binary heap, with a cheap \
             hasher. It stops at the distance of the nearest target.",
    work: "queue pops",
    hazard: None,
    build: |_| Box::<Dijkstra<()>>::default(),
    build_metered: |_, pops| Box::new(Dijkstra { pops, ..Dijkstra::default() }),
};

#[derive(Default)]
struct Dijkstra<C> {
    board: Board,
    // With the default SipHash, hashing would cost more than the heap.
    heap: PriorityQueue<u32, Reverse<u32>, FxBuildHasher>,
    scratch: Scratch,
    pops: C,
}

impl<C: Counter> Solver for Dijkstra<C> {
    fn label(&mut self, grid: &Grid, query: &Query, field: &mut Field) {
        let Self { board, heap, scratch, pops } = self;
        if scratch.is_new(grid) {
            board.load(grid);
        }
        board.aim_at(grid, query.targets);
        field.reset(grid);
        heap.clear();
        let mut limit = query.limit;
        for wave in Waves::new(grid, query).iter() {
            if wave.distance > limit {
                break;
            }
            for start in wave.cells() {
                if field.get(start).is_none() {
                    field.set(start, wave.distance);
                    heap.push(field.index(start) as u32, Reverse(wave.distance));
                }
            }

            let (labels, mut last_level) = (field.labels_mut(), limit.min(wave.until - 1));
            while let Some((at, Reverse(distance))) = heap.pop_if(|_, key| key.0 <= last_level) {
                pops.step_on(|| board.point(at as usize));
                if board.is_target(at as usize) {
                    (limit, last_level) = (distance, distance);
                }
                for to in board.around(at as usize) {
                    if let Some(cost) = board.cost(to)
                        && distance + cost < labels[to]
                    {
                        labels[to] = distance + cost;
                        heap.push(to as u32, Reverse(distance + cost));
                    }
                }
            }
        }
    }

    jailbreak_core::searches_by_label!();
}
