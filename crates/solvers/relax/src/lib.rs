//! Relaxation with a FIFO queue: whenever a cell's distance improves, queue it again.
//!
//! The queue runs in order of steps, not of doors, so a short dear way labels cells first and a
//! long cheap one labels them all over again. No label is final until the queue is empty, which
//! rules out stopping at a target, and a map can force O(cells²) steps.
//!
//! ```text
//! S # . . .      0 1 1 1 1      0 1 0 0 0
//! . . . * *      0 0 . * *      0 0 0 * *
//!   the map      first wave     second wave
//! ```

use std::collections::VecDeque;

use jailbreak_core::{Algorithm, Board, Counter, Driver, Field, Grid, Hazard, Query, Solver};

/// FIFO relaxation, named `relax`.
pub const ALGORITHM: Algorithm = Algorithm::new("relax", driver)
    .described(
        "A FIFO queue that takes a cell again whenever its distance improves. \
         It cannot stop early, so it always labels the whole map.",
    )
    .counting("queue pops")
    .risking(Hazard::Time);

fn driver() -> Driver {
    Driver::new(Relax::default())
}

#[derive(Default)]
struct Relax {
    board: Board,
    queue: VecDeque<usize>,
}

impl Solver for Relax {
    fn load(&mut self, grid: &Grid) {
        self.board.load(grid);
    }

    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, pops: &impl Counter) {
        let Self { board, queue } = self;
        let distances = board.begin(grid, query, field);
        queue.clear();
        for (start, distance) in query.starts(grid) {
            let start = board.index(start);
            if distance < distances[start] {
                distances[start] = distance;
                queue.push_back(start);
            }
        }

        while let Some(at) = queue.pop_front()
            && !pops.is_spent()
        {
            pops.step_on(|| board.point(at));
            let distance = distances[at];
            for to in board.around(at) {
                if let Some(cost) = board.cost(to)
                    && distance + cost < distances[to]
                {
                    distances[to] = distance + cost;
                    queue.push_back(to);
                }
            }
        }
    }
}
