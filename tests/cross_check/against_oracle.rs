use std::cell::RefCell;

use jailbreak::{Case, Cell, Grid, Place, Problem};
use jailbreak_families::Sampler;
use proptest::prelude::*;

use crate::{case_of, cases, offset, oracle, seeded, solvers};

const CELLS: [Cell; 3] = [Cell::Floor, Cell::Door, Cell::Wall];

fn sizes_up_to(cells: usize) -> impl Iterator<Item = (usize, usize)> {
    (1..=cells).flat_map(move |height| (1..=cells / height).map(move |width| (height, width)))
}

fn assert_all_match(cases: impl Iterator<Item = Case>) -> usize {
    let mut solvers = solvers();
    let check = |case: &Case| {
        let expected = oracle::answer(case);
        for (name, solver) in &mut solvers {
            assert_eq!(solver.solve(case), expected, "{name}: {case:?}");
        }
    };
    cases.inspect(check).count()
}

#[test]
fn every_prison_of_up_to_nine_cells() {
    let prisons = sizes_up_to(9).flat_map(|(height, width)| {
        let count = height * width;
        let pairs =
            (0..count).flat_map(move |first| (first + 1..count).map(move |second| [first, second]));
        pairs.flat_map(move |ends| {
            (0..3_usize.pow(count as u32 - 2)).map(move |code| {
                case_of(
                    Problem::Jailbreak,
                    (height, width),
                    ends.map(|at| (at / width, at % width)),
                    |(row, column)| {
                        let at = row * width + column;
                        let digit = at - ends.iter().filter(|&&end| end < at).count();
                        CELLS[code / 3_usize.pow(digit as u32) % 3]
                    },
                )
            })
        })
    });
    assert_eq!(assert_all_match(prisons), 333_632);
}

#[test]
fn every_maze_of_up_to_nine_cells() {
    let mazes = sizes_up_to(9).flat_map(|(height, width)| {
        (0..1_usize << (height * width)).map(move |code| {
            case_of(Problem::Algospot, (height, width), [(0, 0); 2], |(row, column)| {
                CELLS[code >> (row * width + column) & 1]
            })
        })
    });
    assert_eq!(assert_all_match(mazes), 3210);
}

#[test]
fn small_maps_of_every_family() {
    for problem in Problem::ALL {
        let mut sampler = Sampler::new(problem, 1, "oracle");
        let few_doors =
            |case: &Case| case.grid().points().filter(|&at| case.grid().is_door(at)).count() <= 16;
        assert_all_match(
            std::iter::repeat_with(|| sampler.any(3..=7)).filter(few_doors).take(3000),
        );
    }
}

#[test]
fn random_small_maps() {
    let solvers = RefCell::new(solvers());
    proptest!(seeded(5000), |(case in cases(1..=5_usize))| {
        let expected = oracle::answer(&case);
        for (name, solver) in &mut *solvers.borrow_mut() {
            prop_assert_eq!(solver.solve(&case), expected, "{}", name);
        }
    });
}

#[test]
fn small_maps_walled_into_large_ones() {
    let solvers = RefCell::new(solvers());
    proptest!(seeded(1500), |(small in cases(2..=5_usize), top in offset(), left in offset(), spare in 0..3_usize)| {
        let (height, width) = (small.grid().height(), small.grid().width());
        let size = (top + height + spare, left + width + spare);
        let ends = small.ends().map(|(row, column)| (top + row, left + column));
        let inner = |(row, column): (usize, usize)| small.grid().get((row.wrapping_sub(top), column.wrapping_sub(left)));
        // A prison gets a ring of floor for its outside, and a free corridor from there to the real one.
        let is_ring = |(row, column): (usize, usize)| (top - 1..=top + height).contains(&row) && (left - 1..=left + width).contains(&column);
        let is_outside = |at: (usize, usize)| is_ring(at) || (at.1 == left && at.0 < top);
        let prison = case_of(Problem::Jailbreak, size, ends, |at| inner(at).unwrap_or(if is_outside(at) { Cell::Floor } else { Cell::Wall }));
        let maze = Grid::from_fn(size.0, size.1, |at| inner(at).unwrap_or(Cell::Wall)).unwrap();

        let expected = oracle::answer(&small);
        for (name, solver) in &mut *solvers.borrow_mut() {
            let answer = match small.problem() {
                Problem::Jailbreak => solver.solve(&prison),
                _ => solver.distances(&maze, Place::At(ends[0])).get(ends[1]),
            };
            prop_assert_eq!(answer, expected, "{}", name);
        }
    });
}
