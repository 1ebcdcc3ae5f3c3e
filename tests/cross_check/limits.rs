//! The extremes of size, of answers and of work.

use jailbreak::{Cell, Place, Problem};
use jailbreak_core::unstable::{Meter, Vectors};

use crate::{case_of, solvers};

#[test]
fn the_longest_thin_maps() {
    let side = 1 << 20;
    for size in [(1, side), (side, 1)] {
        let maze = case_of(Problem::Algospot, size, [(0, 0); 2], |_| Cell::Door);
        for (name, mut solver) in solvers() {
            assert_eq!(solver.solve(&maze), Some(side as u32 - 1), "{name}");
        }
    }
}

#[test]
fn answers_above_sixteen_bits() {
    // One corridor, open at its left end. Every other cell up to the far prisoner is a door.
    let ends = [(1, 100_001), (1, 200_001)];
    let prison =
        case_of(Problem::Jailbreak, (3, 200_003), ends, |(row, column)| match (row, column % 2) {
            (1, 0) if column < 200_002 => Cell::Door,
            (1, 1) => Cell::Floor,
            _ => Cell::Wall,
        });
    for (name, mut solver) in solvers() {
        assert_eq!(solver.solve(&prison), Some(100_001), "{name}");
        assert_eq!(
            solver.distances(prison.grid(), Place::Outside).get(ends[1]),
            Some(100_001),
            "{name}"
        );
    }
}

#[test]
fn the_largest_map() {
    // Both prisoners sit inside three square walls of doors. The rest is solid but for a way out.
    let ends = [(8000, 8000), (8001, 8001)];
    let prison = case_of(Problem::Jailbreak, (8192, 8192), ends, |(row, column)| {
        match row.abs_diff(8000).max(column.abs_diff(8000)) {
            10 | 20 | 30 => Cell::Door,
            ..40 => Cell::Floor,
            _ if column == 8000 => Cell::Floor,
            _ => Cell::Wall,
        }
    });
    for algorithm in jailbreak::ALGORITHMS {
        assert_eq!(algorithm.solver().solve(&prison), Some(3), "{}", algorithm.name());
    }
}

#[test]
fn the_trap_costs_relax_a_hundred_times_the_pops_of_deque() {
    for seed in 1..=3 {
        let trap = jailbreak_families::family("relax-trap").unwrap();
        let case = trap.generate(Problem::Jailbreak, (100, 100), seed, 0).unwrap();
        // Whole fields, so that deque gains nothing by stopping early.
        let [relax, deque] = ["relax", "deque"].map(|name| {
            let meter = Meter::default();
            let mut solver =
                jailbreak::algorithm(name).unwrap().metered(Vectors::detect(), meter.clone());
            for source in [Place::At(case.ends()[0]), Place::At(case.ends()[1]), Place::Outside] {
                solver.distances(case.grid(), source);
            }
            meter.read()
        });
        assert!(deque > 20_000 && relax >= 100 * deque, "relax {relax}, deque {deque}");
    }
}
