//! The solvers in `cargo bench`: the library's list, two that exist only here, and yours.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use jailbreak::{ALGORITHMS, Algorithm, Board, Counter, Driver, Field, Grid, Point, Query, Solver};
use pathfinding::prelude::dijkstra_reach;

/// Solvers from other crates. docs/benchmarks.md tells how to add one.
const GUESTS: &[Algorithm] = &[];

pub fn contenders() -> impl Iterator<Item = Algorithm> {
    ALGORITHMS.iter().chain(&[STD_HEAP, PATHFINDING]).chain(GUESTS).copied()
}

pub fn contender(name: &str) -> Option<Algorithm> {
    contenders().find(|algorithm| algorithm.name() == name)
}

const STD_HEAP: Algorithm = Algorithm::new("std-heap", || Driver::new(StdHeap::default()))
    .described(
        "Dijkstra's algorithm on the standard BinaryHeap, which keeps no index. Otherwise it is \
         dijkstra, so the gap between them is what the index costs.",
    )
    .counting("queue pops");

#[derive(Default)]
struct StdHeap {
    board: Board,
    heap: BinaryHeap<(Reverse<u32>, u32)>,
}

impl Solver for StdHeap {
    fn load(&mut self, grid: &Grid) {
        self.board.load(grid);
    }

    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, pops: &impl Counter) {
        let Self { board, heap } = self;
        let distances = board.begin(grid, query, field);
        let mut limit = query.limit;
        heap.clear();
        heap.extend(
            query.starts(grid).map(|(at, distance)| (Reverse(distance), board.index(at) as u32)),
        );
        while let Some((Reverse(distance), at)) = heap.pop()
            && distance <= limit
        {
            let at = at as usize;
            // Only a start can be stale, since any other cell's first label is final.
            if distance > distances[at] {
                continue;
            }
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
                    heap.push((Reverse(distance + cost), to as u32));
                }
            }
        }
    }
}

const PATHFINDING: Algorithm = Algorithm::new("pathfinding", || Driver::new(Pathfinding))
    .described(
        "The pathfinding crate's dijkstra_reach, with (row, column) nodes and a successor \
         function. It keeps its own hash map, and stops after the level of the nearest target.",
    )
    .counting("queue pops");

struct Pathfinding;

impl Solver for Pathfinding {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, pops: &impl Counter) {
        // The crate wants one start, so a node off the map leads to ours.
        const START: Point = (usize::MAX / 2, 0);
        let first_steps = Vec::from_iter(query.starts(grid));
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
            pops.step_on(|| reached.node);
            field.set(reached.node, reached.total_cost);
            if query.targets.has_cell(reached.node) || (to_outside && grid.on_border(reached.node))
            {
                limit = reached.total_cost;
            }
        }
    }
}
