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

use jailbreak_core::unstable::{Board, Counter, Entry, Query, UNREACHED, Waves};
use jailbreak_core::{Algorithm, Field, Grid, Scratch, Solver};

/// 0-1 BFS, named `deque`.
pub const ALGORITHM: Algorithm = Algorithm::of(&ENTRY);

static ENTRY: Entry = Entry {
    name: "deque",
    method: "0-1 BFS: floor to the front of a deque, doors to the back. \
             It stops at the distance of the nearest target.",
    work: "queue pops",
    hazard: None,
    build: |_| Box::<Deque<()>>::default(),
    build_metered: |_, pops| Box::new(Deque { pops, ..Deque::default() }),
};

#[derive(Default)]
struct Deque<C> {
    board: Board,
    queue: VecDeque<u32>,
    scratch: Scratch,
    pops: C,
}

impl<C: Counter> Solver for Deque<C> {
    fn label(&mut self, grid: &Grid, query: &Query, field: &mut Field) {
        let Self { board, queue, scratch, pops } = self;
        if scratch.is_new(grid) {
            board.load(grid);
        }
        board.aim_at(grid, query.targets);
        field.reset(grid);
        queue.clear();
        let mut limit = query.limit;
        for wave in Waves::new(grid, query).iter() {
            if wave.distance > limit {
                break;
            }
            for start in wave.cells() {
                if field.get(start).is_none() {
                    field.set(start, wave.distance);
                    queue.push_front(field.index(start) as u32);
                }
            }

            let last_level = limit.min(wave.until - 1);
            limit = spread(board, queue, field.labels_mut(), last_level, pops).unwrap_or(limit);
        }
    }

    jailbreak_core::searches_by_label!();
}

/// Empties the queue up to `last_level`, or up to the level of a target.
/// Returns that level, if it met a target.
#[inline(never)]
fn spread(
    board: &Board,
    queue: &mut VecDeque<u32>,
    labels: &mut [u32],
    mut last_level: u32,
    pops: &impl Counter,
) -> Option<u32> {
    // With one length for both, an index is checked once.
    let labels = &mut labels[..board.size()];
    let mut met = None;
    while let Some(at) = queue.pop_front() {
        let distance = labels[at as usize];
        if distance > last_level {
            queue.push_front(at);
            break;
        }
        pops.step_on(|| board.point(at as usize));
        if board.is_target(at as usize) {
            (met, last_level) = (Some(distance), distance);
        }
        for to in board.around(at as usize) {
            if let Some(cost) = board.cost(to)
                && labels[to] == UNREACHED
            {
                labels[to] = distance + cost;
                match cost {
                    0 => queue.push_front(to as u32),
                    _ => queue.push_back(to as u32),
                }
            }
        }
    }
    met
}
