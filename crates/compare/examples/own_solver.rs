//! Enters a solver of your own in the comparison. Copy this file to your crate's `src/main.rs`,
//! depend on `jailbreak` and `jailbreak-compare`, and run it with `cargo run --release`.

use jailbreak::{Algorithm, Counter, Driver, Field, Grid, Point, Query, Solver};
use jailbreak_compare::{Comparison, Error};

/// The solver's name, and how to make one.
pub const MINE: Algorithm = Algorithm::new("two-stacks", || Driver::new(TwoStacks::default()))
    .described("One stack for the cells at this distance, and one for the next.")
    .counting("stack pops");

fn main() -> Result<(), Error> {
    let report = Comparison::new().solver(MINE).run("comparison")?;
    println!("{report}");
    Ok(())
}

#[derive(Default)]
struct TwoStacks {
    /// The cells at an even distance that wait to be visited, and those at an odd one.
    stacks: [Vec<Point>; 2],
}

impl Solver for TwoStacks {
    // It ignores the targets and labels the whole map, which is allowed.
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, pops: &impl Counter) {
        field.reset(grid);
        let mut label = |stacks: &mut [Vec<Point>; 2], point, distance: u32| {
            if field.get(point).is_none() {
                field.set(point, distance);
                stacks[distance as usize % 2].push(point);
            }
        };
        let mut starts = query.starts(grid).peekable();
        let mut distance = 0;
        while starts.peek().is_some() || self.stacks.iter().any(|stack| !stack.is_empty()) {
            while let Some((point, _)) = starts.next_if(|start| start.1 == distance) {
                label(&mut self.stacks, point, distance);
            }
            while let Some(point) = self.stacks[distance as usize % 2].pop() {
                pops.step_on(|| point);
                for next in grid.neighbours(point) {
                    label(&mut self.stacks, next, distance + u32::from(grid.is_door(next)));
                }
            }
            distance += 1;
        }
    }
}
