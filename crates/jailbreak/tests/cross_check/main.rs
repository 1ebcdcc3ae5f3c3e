//! Every solver, at every vector level, against an oracle and against each other.

mod against_oracle;
mod agreement;
mod api;
mod limits;
mod oracle;
mod plans;

use jailbreak::internal::Vectors;
use jailbreak::{ALGORITHMS, Case, Cell, Grid, Point, Problem, Solver};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Each algorithm at each level that this processor has.
fn solvers() -> Vec<(String, Box<dyn Solver>)> {
    let levels = Vectors::available();
    let pairs =
        ALGORITHMS.iter().flat_map(|algorithm| levels.iter().map(move |level| (algorithm, level)));
    pairs
        .map(|(algorithm, &level)| {
            (format!("{} on {}", algorithm.name(), level.name()), algorithm.solver_on(level))
        })
        .collect()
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
