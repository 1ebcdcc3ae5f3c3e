//! Enters a solver of your own in the comparison. Copy this file to your crate's `src/main.rs`,
//! depend on `jailbreak` and `jailbreak-compare`, and run it with `cargo run --release`.

use jailbreak::{Algorithm, Field, Grid, Place, Point, Scratch, Solver};
use jailbreak_compare::{Comparison, Error};

const MINE: Algorithm = Algorithm::new("two-stacks", || Box::<TwoStacks>::default())
    .described("One stack for the cells at this distance, and one for the next.");

fn main() -> Result<(), Error> {
    let report = Comparison::new().solver(MINE).run("comparison")?;
    println!("{report}");
    Ok(())
}

// That was all. The rest is the solver.

#[derive(Default)]
struct TwoStacks {
    /// The cells at an even distance that wait to be visited, and those at an odd one.
    stacks: [Vec<Point>; 2],
    scratch: Scratch,
}

impl Solver for TwoStacks {
    // It ignores the targets and labels the whole map, which is allowed.
    fn search(&mut self, grid: &Grid, source: Place, _targets: &[Place], field: &mut Field) {
        field.reset(grid);
        let label = |stacks: &mut [Vec<Point>; 2], field: &mut Field, point, distance: u32| {
            field.set(point, distance);
            stacks[distance as usize % 2].push(point);
        };
        for (point, distance) in grid.starts(source) {
            label(&mut self.stacks, field, point, distance);
        }
        let mut distance = 0;
        while self.stacks.iter().any(|stack| !stack.is_empty()) {
            while let Some(point) = self.stacks[distance as usize % 2].pop() {
                for next in grid.neighbours(point) {
                    if field.get(next).is_none() {
                        let cost = u32::from(grid.is_door(next));
                        label(&mut self.stacks, field, next, distance + cost);
                    }
                }
            }
            distance += 1;
        }
    }

    fn scratch(&mut self) -> &mut Scratch {
        &mut self.scratch
    }
}
