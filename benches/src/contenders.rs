//! The solvers in the comparison: the library's list, and two that exist only here.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use jailbreak::{ALGORITHMS, Algorithm, Field, Grid, Point, Scratch, Solver};
use jailbreak_core::unstable::{Board, Counter, Entry, Query, Waves};
use pathfinding::prelude::dijkstra_reach;

pub fn contenders() -> impl Iterator<Item = Algorithm> {
    ALGORITHMS.iter().copied().chain([STD_HEAP, PATHFINDING])
}

pub fn contender(name: &str) -> Option<Algorithm> {
    contenders().find(|algorithm| algorithm.name() == name)
}

const STD_HEAP: Algorithm = Algorithm::of(&Entry {
    name: "std-heap",
    method: "Dijkstra's algorithm on the standard BinaryHeap, which keeps no index. Otherwise it is \
             dijkstra, so the gap between them is what the index costs.",
    work: "queue pops",
    hazard: None,
    build: |_| Box::<StdHeap<()>>::default(),
    build_metered: |_, pops| Box::new(StdHeap { pops, ..StdHeap::default() }),
});

#[derive(Default)]
struct StdHeap<C> {
    board: Board,
    heap: BinaryHeap<(Reverse<u32>, u32)>,
    scratch: Scratch,
    pops: C,
}

impl<C: Counter> Solver for StdHeap<C> {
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
                    heap.push((Reverse(wave.distance), field.index(start) as u32));
                }
            }

            // The first label is final, so the heap never holds a stale entry.
            let (labels, mut last_level) = (field.labels_mut(), limit.min(wave.until - 1));
            while let Some(&(Reverse(distance), at)) = heap.peek()
                && distance <= last_level
            {
                heap.pop();
                pops.step_on(|| board.point(at as usize));
                if board.is_target(at as usize) {
                    (limit, last_level) = (distance, distance);
                }
                for to in board.around(at as usize) {
                    if let Some(cost) = board.cost(to)
                        && distance + cost < labels[to]
                    {
                        labels[to] = distance + cost;
                        heap.push((Reverse(distance + cost), to as u32));
                    }
                }
            }
        }
    }

    jailbreak_core::searches_by_label!();
}

const PATHFINDING: Algorithm = Algorithm::of(&Entry {
    name: "pathfinding",
    method: "The pathfinding crate's dijkstra_reach, with (row, column) nodes and a successor \
             function. It keeps its own hash map, and stops after the level of the nearest target.",
    work: "queue pops",
    hazard: None,
    build: |_| Box::<Pathfinding<()>>::default(),
    build_metered: |_, pops| Box::new(Pathfinding { pops, ..Pathfinding::default() }),
});

#[derive(Default)]
struct Pathfinding<C> {
    scratch: Scratch,
    pops: C,
}

impl<C: Counter> Solver for Pathfinding<C> {
    fn label(&mut self, grid: &Grid, query: &Query, field: &mut Field) {
        // The crate wants one start, so a node off the map leads to ours.
        const START: Point = (usize::MAX / 2, 0);
        let first_steps = Vec::from_iter(Waves::new(grid, query).starts());
        let successors = |&at: &Point| {
            let steps = grid.neighbours(at).map(|to| (to, u32::from(grid.is_door(to))));
            steps.chain(if at == START { &first_steps[..] } else { &[] }.iter().copied())
        };
        let (to_outside, mut limit) = (query.targets.has_outside(), query.limit);
        field.reset(grid);
        for reached in dijkstra_reach(&START, successors).skip(1) {
            if reached.total_cost > limit {
                break;
            }
            self.pops.step_on(|| reached.node);
            field.set(reached.node, reached.total_cost);
            if query.targets.has_cell(reached.node) || (to_outside && grid.on_border(reached.node))
            {
                limit = reached.total_cost;
            }
        }
    }

    jailbreak_core::searches_by_label!();
}
