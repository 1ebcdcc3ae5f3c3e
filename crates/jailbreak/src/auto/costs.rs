//! What a map would cost each solver, in rough nanoseconds. Only the proportions matter.

use jailbreak_core::Grid;

use super::census::Census;
use super::{Method, transpose};

/// Reading a word of the map and loading it into tiles, which no choice of solver can spare.
const WORD: u64 = 25;
/// What `bitset` pays for a door in a corridor, where each is a level of its own. Floor there costs 1.
pub(super) const DOOR_IN_CORRIDOR: u64 = 16;
/// What `corridors` pays for a stop. Most are searched once or twice.
pub(super) const STOP: u64 = 64;
/// What `corridors` pays to write a cell's distance.
const PAINTED_CELL: u64 = 4;

/// `regions` takes about 70 bytes a node, which must leave a map of any size within 1 GiB.
const MAX_NODES: u64 = 1 << 23;
/// A graph gets dearer as it outgrows the caches, and from this size on costs three times as much.
const UNCACHED_NODES: u64 = 1 << 19;

/// What a question needs beyond its searches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Output {
    /// A number, or the doors behind it.
    Doors,
    /// Every cell of a way. `regions` would have to find those in a field.
    Way,
    Field,
}

/// The solver that takes over from `bitset`, and the figures from which budgets follow.
pub(super) struct Estimate {
    pub(super) rival: Method,
    /// About the most that the rival can take.
    pub(super) cost: u64,
    pub(super) unavoidable: u64,
    /// Whether the search may keep to long corridors, and never come to the stops that were counted.
    pub(super) may_slide: bool,
}

impl Estimate {
    pub(super) fn new(grid: &Grid, census: &Census, output: Output) -> Self {
        let words = transpose::words_at_best(grid) as u64;
        let painting = if output == Output::Field { PAINTED_CELL * census.open } else { 0 };
        let by_corridors = 15 * words + STOP * census.stops + painting;
        let (rival, cost) = match of_regions(census, words).filter(|_| output != Output::Way) {
            Some(by_regions) if by_regions < by_corridors => (Method::Regions, by_regions),
            _ => (Method::Corridors, by_corridors),
        };
        let unavoidable = unavoidable(grid);
        let may_slide = rival != Method::Corridors
            && output != Output::Field
            && census.saved_by_sliding > 2 * unavoidable;
        Self { rival, cost, unavoidable, may_slide }
    }
}

/// One of the steps that a solver counts.
pub(super) fn step(method: Method) -> u64 {
    match method {
        Method::Bitset => 14,
        Method::Regions => 6,
        Method::Corridors => 44,
    }
}

/// What every solver pays. A loss of this size is never more than a factor of two.
pub(super) fn unavoidable(grid: &Grid) -> u64 {
    WORD * grid.words().len() as u64
}

/// There is no figure if `regions` would take too much memory.
fn of_regions(census: &Census, words: u64) -> Option<u64> {
    let nodes = census.runs / 4 + census.gates + 2 * census.hubs;
    let cost = 16 * words + 3 * census.runs + 13 * census.gates + 60 * census.hubs;
    (nodes <= MAX_NODES).then_some(cost + 2 * cost * nodes.min(UNCACHED_NODES) / UNCACHED_NODES)
}

#[cfg(test)]
mod tests {
    use jailbreak_core::Problem;
    use jailbreak_core::internal::Vectors;

    use super::*;

    #[test]
    fn mazes_go_on_to_regions_and_straight_corridors_to_corridors() {
        for (name, rival) in [("maze", Method::Regions), ("door-corridor", Method::Corridors)] {
            for size in [(64, 64), (100, 100), (40, 900), (800, 800)] {
                let family = jailbreak_families::family(name).unwrap();
                let case = family.generate(Problem::Jailbreak, size, 1, 0).unwrap();
                let census = Census::of(Vectors::detect(), case.grid(), &mut Default::default());
                let estimate = Estimate::new(case.grid(), &census, Output::Doors);
                assert_eq!(estimate.rival, rival, "{name} {size:?}");
            }
        }
    }
}
