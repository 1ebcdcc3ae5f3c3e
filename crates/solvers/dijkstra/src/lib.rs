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

use jailbreak_core::{Algorithm, Board, Counter, Driver, Field, Grid, Query, Solver};
use priority_queue::PriorityQueue;
use rustc_hash::FxBuildHasher;

/// Dijkstra's algorithm, named `dijkstra`.
pub const ALGORITHM: Algorithm = Algorithm::new("dijkstra", driver)
    .described(
        "Dijkstra's algorithm on the priority-queue crate's indexed binary heap, with a cheap \
         hasher. It stops at the distance of the nearest target.",
    )
    .counting("queue pops");

fn driver() -> Driver {
    Driver::new(Dijkstra::default())
}

#[derive(Default)]
struct Dijkstra {
    board: Board,
    // With the default SipHash, hashing would cost more than the heap.
    heap: PriorityQueue<usize, Reverse<u32>, FxBuildHasher>,
}

impl Solver for Dijkstra {
    fn load(&mut self, grid: &Grid) {
        self.board.load(grid);
    }

    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, pops: &impl Counter) {
        let Self { board, heap } = self;
        let distances = board.begin(grid, query, field);
        let mut limit = query.limit;
        heap.clear();
        // A start gets its label only when it is popped, since there may be a cheaper way to it.
        for (start, distance) in query.starts(grid) {
            heap.push_increase(board.index(start), Reverse(distance));
        }

        while let Some((at, Reverse(distance))) = heap.pop_if(|_, key| key.0 <= limit) {
            pops.step_on(|| board.point(at));
            distances[at] = distance;
            if board.is_target(at) {
                limit = distance;
            }
            for to in board.around(at) {
                if let Some(cost) = board.cost(to)
                    && distance + cost < distances[to]
                {
                    distances[to] = distance + cost;
                    heap.push_increase(to, Reverse(distance + cost));
                }
            }
        }
    }
}
