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

use jailbreak_core::unstable::{Board, Counter, Entry, Hazard, Query, Waves};
use jailbreak_core::{Algorithm, Field, Grid, Scratch, Solver};

/// FIFO relaxation, named `relax`.
pub const ALGORITHM: Algorithm = Algorithm::of(&ENTRY);

static ENTRY: Entry = Entry {
    name: "relax",
    method: "A FIFO queue that takes a cell again whenever its distance improves. \
             It cannot stop early, so it always labels the whole map.",
    work: "queue pops",
    hazard: Some(Hazard::Time),
    build: |_| Box::<Relax<()>>::default(),
    build_metered: |_, pops| Box::new(Relax { pops, ..Relax::default() }),
};

#[derive(Default)]
struct Relax<C> {
    board: Board,
    queue: VecDeque<u32>,
    scratch: Scratch,
    pops: C,
}

impl<C: Counter> Solver for Relax<C> {
    fn label(&mut self, grid: &Grid, query: &Query, field: &mut Field) {
        let Self { board, queue, scratch, pops } = self;
        if scratch.is_new(grid) {
            board.load(grid);
        }
        field.reset(grid);
        queue.clear();
        for wave in Waves::new(grid, query).iter() {
            for start in wave.cells() {
                if field.get(start).is_none() {
                    field.set(start, wave.distance);
                    queue.push_back(field.index(start) as u32);
                }
            }
        }

        let labels = field.labels_mut();
        while let Some(at) = queue.pop_front().filter(|_| !pops.is_spent()) {
            pops.step_on(|| board.point(at as usize));
            let distance = labels[at as usize];
            for to in board.around(at as usize) {
                if let Some(cost) = board.cost(to)
                    && distance + cost < labels[to]
                {
                    labels[to] = distance + cost;
                    queue.push_back(to as u32);
                }
            }
        }
    }

    jailbreak_core::searches_by_label!();
}
