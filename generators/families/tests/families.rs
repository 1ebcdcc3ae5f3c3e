//! Every family gives solvable maps of the size asked for, that vary with the seed.

use std::collections::HashSet;

use jailbreak_core::unstable::{can_escape, flood};
use jailbreak_core::{Case, Cell, Place, Problem};
use jailbreak_families::{Unfit, families_for, family};

#[test]
fn every_size_works_or_says_what_it_needs() {
    let sides = || (1..=30).chain([47, 63, 64, 98, 99, 100]);
    for problem in Problem::ALL {
        for family in families_for(problem) {
            for (size, seed) in
                sides().flat_map(|height| sides().map(move |width| (height, width))).zip(0..)
            {
                let (least, what) = (family.least(), format!("{} {size:?} {seed}", family.name));
                let fits = size.0 >= least.0
                    && size.1 >= least.1
                    && (problem, size) != (Problem::Jailbreak, (1, 1));
                match family.generate(problem, size, seed, 0) {
                    Err(error) => {
                        assert!(!fits && matches!(error, Unfit::Size(..)), "{what}: {error}")
                    }
                    Ok(case) => {
                        assert_eq!((case.grid().height(), case.grid().width()), size, "{what}");
                        assert_eq!(
                            case.ends().map(|end| case.grid().get(end)),
                            [Some(Cell::Floor); 2],
                            "{what}"
                        );
                        assert!(
                            !matches!(&case, Case::Jailbreak(prison) if can_escape(prison) != [true; 2]),
                            "{what}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn maps_depend_on_the_seed_and_on_nothing_else() {
    for problem in Problem::ALL {
        for family in families_for(problem) {
            let map = |seed| family.generate(problem, (100, 100), seed, 0).unwrap();
            assert_eq!(map(1), map(1));
            assert_eq!(
                (1..=3).map(map).collect::<HashSet<_>>().len(),
                3,
                "{} for {problem}",
                family.name
            );
        }
    }
}

#[test]
fn sealed_families_keep_something_sealed() {
    for (name, cell) in [("sealed-floor", Cell::Floor), ("sealed-door", Cell::Door)] {
        for seed in 0..200 {
            let case = family(name)
                .unwrap()
                .generate(Problem::Jailbreak, (5 + seed as usize % 4, 6), seed, 0)
                .unwrap();
            let (grid, reached) = (case.grid(), flood(case.grid(), Place::Outside));
            assert!(
                grid.points().any(|at| grid.get(at) == Some(cell) && !reached.contains(&at)),
                "{case:?}"
            );
        }
    }
}
