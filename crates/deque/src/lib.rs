//! 0-1 BFS: floor goes to the front of a deque, doors to the back.
//!
//! The deque only ever holds two distances, in order, so it does a heap's job in O(1) a cell.
//! Costs sit on cells, not on edges: every way into a cell pays the same for it, so the first
//! label is final and no cell is queued twice.
//!
//! ```text
//! floor -> [ d  d  d  d+1  d+1 ] <- door
//!            ^ popped next
//! ```

use std::collections::VecDeque;

use jailbreak_core::internal::{Board, Counter, Entry, UNREACHED};
use jailbreak_core::{Algorithm, Field, Grid, Place, Scratch, Solver};

/// 0-1 BFS, named `deque`.
pub const ALGORITHM: Algorithm = Algorithm::of(&Entry {
    name: "deque",
    method: "0-1 BFS: floor to the front of a deque, doors to the back. \
             It stops after the level that holds the nearest target.",
    work: "queue pops",
    quadratic: false,
    build: |_| Box::<Deque<()>>::default(),
    build_metered: |_, pops| Box::new(Deque { pops, ..Deque::default() }),
});

#[derive(Default)]
struct Deque<C> {
    board: Board,
    queue: VecDeque<u32>,
    scratch: Scratch,
    pops: C,
}

impl<C: Counter> Solver for Deque<C> {
    fn search(&mut self, grid: &Grid, source: Place, targets: &[Place], field: &mut Field) {
        let Self { board, queue, pops, .. } = self;
        board.load(grid, targets, field);
        queue.clear();
        let push = |queue: &mut VecDeque<u32>, at: usize, cost: u32| match cost {
            0 => queue.push_front(at as u32),
            _ => queue.push_back(at as u32),
        };
        for (point, distance) in grid.starts(source) {
            field.set(point, distance);
            push(queue, field.index(point), distance);
        }

        let labels = field.labels_mut();
        let mut last_level = UNREACHED;
        while let Some(at) = queue.pop_front() {
            pops.count(1);
            let distance = labels[at as usize];
            if distance > last_level {
                break;
            }
            if board.is_target(at as usize) {
                last_level = distance;
            }
            for to in board.around(at as usize) {
                if let Some(cost) = board.cost(to)
                    && labels[to] == UNREACHED
                {
                    labels[to] = distance + cost;
                    push(queue, to, cost);
                }
            }
        }
    }

    fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }
}
