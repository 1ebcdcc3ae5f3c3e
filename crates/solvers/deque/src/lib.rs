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

use jailbreak_core::{Algorithm, Board, Counter, Driver, Field, Grid, Query, Solver, UNREACHED};

/// 0-1 BFS, named `deque`.
pub const ALGORITHM: Algorithm = Algorithm::new("deque", driver)
    .described(
        "0-1 BFS: floor to the front of a deque, doors to the back. \
         It stops at the distance of the nearest target.",
    )
    .counting("queue pops");

fn driver() -> Driver {
    Driver::new(Deque::default())
}

#[derive(Default)]
struct Deque {
    board: Board,
    queue: VecDeque<usize>,
}

impl Solver for Deque {
    fn load(&mut self, grid: &Grid) {
        self.board.load(grid);
    }

    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, pops: &impl Counter) {
        let Self { board, queue } = self;
        let distances = board.begin(grid, query, field);
        let mut limit = query.limit;
        queue.clear();

        // The deque has no place for a far start, so each joins when the search has come that far.
        let mut starts = query.starts(grid).peekable();
        while let Some((start, distance)) = starts.next_if(|&(_, distance)| distance <= limit) {
            let start = board.index(start);
            if distances[start] == UNREACHED {
                distances[start] = distance;
                queue.push_front(start);
            }

            let next_start = starts.peek().map_or(UNREACHED, |&(_, distance)| distance);
            if next_start > distance {
                limit = spread(board, queue, distances, limit.min(next_start - 1), pops)
                    .unwrap_or(limit);
            }
        }
    }
}

/// Works through the queue up to the distance `last`, or up to that of a target. Returns the
/// target's distance, if it met one.
#[inline(never)] // Apart from the starts, this loop keeps its values in registers.
fn spread(
    board: &Board,
    queue: &mut VecDeque<usize>,
    distances: &mut [u32],
    mut last: u32,
    pops: &impl Counter,
) -> Option<u32> {
    // With one length for both, an index is checked once.
    let distances = &mut distances[..board.size()];
    let mut met = None;
    while let Some(at) = queue.pop_front() {
        let distance = distances[at];
        if distance > last {
            queue.push_front(at);
            break;
        }
        pops.step_on(|| board.point(at));
        if board.is_target(at) {
            met = Some(distance);
            last = distance;
        }
        for to in board.around(at) {
            if let Some(cost) = board.cost(to)
                && distances[to] == UNREACHED
            {
                distances[to] = distance + cost;
                match cost {
                    0 => queue.push_front(to),
                    _ => queue.push_back(to),
                }
            }
        }
    }
    met
}
