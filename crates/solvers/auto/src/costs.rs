//! What a map would cost each solver, in rough nanoseconds. Only the proportions matter.

use jailbreak_core::Grid;

use crate::census::Census;
use crate::method::Method;
use crate::narrow;

/// Reading a word of the map and loading it into tiles, which no choice of solver can spare.
const WORD: u64 = 25;
/// Writing one cell's distance by itself, as `corridors` does for all, and `regions` for gates.
const PAINTED_CELL: u64 = 4;
/// What `regions` loses on any route, since its search for steps costs more a tile.
const LEAST_ROUTE: u64 = 5_000;

/// `regions` takes about 70 bytes a node, which must leave a map of any size within 1 GiB.
const MAX_NODES: u64 = 1 << 23;
/// A graph suffers more than tiles as it outgrows the caches. From this size on it costs double.
const UNCACHED_NODES: u64 = 1 << 21;

/// What a question needs beyond its searches.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Output {
    /// A number, or the doors behind it.
    Doors,
    Field,
}

/// The solver that may take over from `bitset`, and the figures from which budgets follow.
pub(crate) struct Estimate {
    pub(crate) rival: Method,
    /// About the most that the rival can take, as long as its memory fits the caches.
    pub(crate) by_rival: u64,
    /// What `bitset` may spend, if it is likely to win.
    pub(crate) favourite_budget: Option<u64>,
    /// Otherwise, the least with which `auto` takes at most three times as long as `bitset` would.
    pub(crate) long_shot_budget: u64,
    /// Whether the search may keep to long corridors, and never come to the stops that were counted.
    pub(crate) may_slide: bool,
    /// A typical route by `regions`, once its graph is built.
    pub(crate) next_route: u64,
}

impl Estimate {
    pub(crate) fn new(grid: &Grid, census: &Census, output: Output) -> Self {
        let Census { open, stops, runs, gates, hubs, saved_by_sliding } = *census;
        let words = narrow::words_at_best(grid) as u64;
        let nodes = runs / 4 + gates + 2 * hubs;
        let painting = if output == Output::Doors { 0 } else { PAINTED_CELL * open };
        let by_corridors = 15 * words + Census::STOP * stops + painting;
        let by_regions = 16 * words + 3 * runs + 13 * gates + 60 * hubs;
        let by_large_graph = by_regions + by_regions * nodes.min(UNCACHED_NODES) / UNCACHED_NODES;
        let by_bitset = 4 * words + 4 * (open - stops) + 12 * gates + hubs;

        let (rival, by_rival, at_size) = if nodes <= MAX_NODES && by_large_graph < by_corridors {
            (Method::Regions, by_regions, by_large_graph)
        } else {
            (Method::Corridors, by_corridors, by_corridors)
        };
        let painted =
            if output == Output::Doors { 0 } else { unavoidable(grid) + PAINTED_CELL * gates };
        let favourite_budget = (by_bitset <= at_size + painted)
            .then_some(at_size + at_size / 2 + unavoidable(grid) + 2 * painted);
        let may_slide = rival != Method::Corridors
            && output == Output::Doors
            && saved_by_sliding > 2 * unavoidable(grid);
        let long_shot_budget = (by_rival / 2).saturating_sub(unavoidable(grid));
        let next_route = 2 * gates + 10 * hubs + LEAST_ROUTE;
        Self { rival, by_rival, favourite_budget, long_shot_budget, may_slide, next_route }
    }
}

/// What every solver pays. A loss of this size is never more than a factor of two.
pub(crate) fn unavoidable(grid: &Grid) -> u64 {
    WORD * grid.words().len() as u64
}

#[cfg(test)]
mod tests {
    use jailbreak_core::Problem;
    use jailbreak_core::unstable::Vectors;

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
