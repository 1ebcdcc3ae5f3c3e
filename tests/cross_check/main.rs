//! Every solver against an oracle and against each other.

mod against_oracle;
mod agreement;
mod api;
mod downhill;
mod joins;
mod limits;
mod oracle;
mod plans;
mod routes;
mod walks;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use jailbreak::{
    ALGORITHMS, Case, Cell, Counter, Driver, Field, Grid, Place, Point, Problem, Query, Solver,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A solver as an outsider writes one: on the grid itself, with no shortcut and no early stop.
struct Outsider;

impl Solver for Outsider {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, _: &impl Counter) {
        field.reset(grid);
        let mut heap = BinaryHeap::new();
        let mut offer = |heap: &mut BinaryHeap<_>, at, distance| {
            if field.get(at).is_none_or(|known| distance < known) {
                field.set(at, distance);
                heap.push((Reverse(distance), at.0 as u32, at.1 as u32));
            }
        };
        query.starts(grid).for_each(|(at, distance)| offer(&mut heap, at, distance));
        while let Some((Reverse(distance), row, column)) = heap.pop() {
            for to in grid.neighbours((row as usize, column as usize)) {
                offer(&mut heap, to, distance + u32::from(grid.is_door(to)));
            }
        }
    }
}

fn deque() -> Driver {
    jailbreak::algorithm("deque").unwrap().solver()
}

/// Some place of `grid`: the outside, or a cell that may be a wall or one step off the map.
fn place(grid: &Grid, choice: u32) -> Place {
    let choice = choice as usize;
    match choice % 4 {
        0 => Place::Outside,
        _ => Place::At((choice / 4 % (grid.height() + 1), choice / 4096 % grid.width())),
    }
}

/// Sides at and around the widths of bytes, tiles, words and vectors.
fn edge_side() -> impl Strategy<Value = usize> + Clone {
    (prop::sample::select(vec![2, 8, 16, 32, 64, 128, 256]), 0..3_usize)
        .prop_map(|(edge, step)| edge - 1 + step)
}

/// Offsets that lay a small map across the edge of a tile, a word or a pair of words.
fn offset() -> impl Strategy<Value = usize> {
    (prop::sample::select(vec![8, 16, 64, 128]), 0..6_usize).prop_map(|(edge, back)| edge - back)
}

/// `grid` moved down and right into solid wall, and `places` with it. The outside stays behind.
fn walled_in(grid: &Grid, (top, left): Point, places: &[Place]) -> (Grid, Vec<Place>) {
    let cell = |(row, column): Point| grid.get((row.wrapping_sub(top), column.wrapping_sub(left)));
    let (height, width) = (top + grid.height() + 1, left + grid.width() + 1);
    let moved = places.iter().map(|&place| match place {
        Place::At((row, column)) => Place::At((top + row, left + column)),
        outside => outside,
    });
    (Grid::from_fn(height, width, |at| cell(at).unwrap_or(Cell::Wall)).unwrap(), moved.collect())
}

fn is_walk(grid: &Grid, cells: &[Point], open: &[Point]) -> bool {
    cells.windows(2).all(|pair| {
        pair[0].0.abs_diff(pair[1].0) + pair[0].1.abs_diff(pair[1].1) == 1
            && (grid.get(pair[1]) == Some(Cell::Floor) || open.binary_search(&pair[1]).is_ok())
    })
}

fn are_doors_in_order(grid: &Grid, doors: &[Point]) -> bool {
    doors.is_sorted_by(|a, b| a < b) && doors.iter().all(|&at| grid.get(at) == Some(Cell::Door))
}

/// Each algorithm, and one from outside. `.ci/run` repeats these tests at each vector level.
fn solvers() -> Vec<(String, Driver)> {
    let ours = ALGORITHMS.iter().map(|algorithm| (algorithm.name().to_owned(), algorithm.solver()));
    ours.chain([("an outsider".to_owned(), Driver::new(Outsider))]).collect()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(9376),
        failure_persistence: None,
        ..Default::default()
    }
}

/// A case from any cells at all: the ends of a prison become floor, and the walls of a maze doors.
fn case_of(
    problem: Problem,
    (height, width): Point,
    ends: [Point; 2],
    cell: impl Fn(Point) -> Cell,
) -> Case {
    let grid = Grid::from_fn(height, width, |at| match (problem, cell(at)) {
        (Problem::Jailbreak, _) if ends.contains(&at) => Cell::Floor,
        (Problem::Algospot, Cell::Wall) => Cell::Door,
        (_, cell) => cell,
    });
    Case::assemble(problem, grid.unwrap(), ends).unwrap()
}

/// Random cases of both problems, solvable or not, from open floor to corridors.
fn cases(side: impl Strategy<Value = usize> + Clone) -> impl Strategy<Value = Case> {
    let size = (side.clone(), side).prop_filter("two cells", |(height, width)| height * width > 1);
    (size, 0..45_u32, 0..90_u32, 0..4_usize, 0..4).prop_perturb(
        |((height, width), walls, doors, style, kind), mut rng| {
            let mut roll = |bound: usize| rng.next_u32() as usize % bound;
            let cells: Vec<Cell> = (0..height * width)
                .map(|index| {
                    let (row, column) = (index / width, index % width);
                    let walls = match style {
                        0 if row % 2 == 0 => 100 - walls / 2,
                        1 if column % 2 == 0 => 100 - walls / 2,
                        0 | 1 => walls / 8,
                        2 if row % (height - 1).max(1) == 0 || column % (width - 1).max(1) == 0 => {
                            85
                        }
                        _ => walls,
                    };
                    match (roll(100) < walls as usize, roll(100) < doors as usize) {
                        (true, _) => Cell::Wall,
                        (_, true) => Cell::Door,
                        _ => Cell::Floor,
                    }
                })
                .collect();
            let first = roll(cells.len());
            let ends = [first, (first + 1 + roll(cells.len() - 1)) % cells.len()]
                .map(|at| (at / width, at % width));
            let problem = if kind == 0 { Problem::Algospot } else { Problem::Jailbreak };
            case_of(problem, (height, width), ends, |(row, column)| cells[row * width + column])
        },
    )
}
