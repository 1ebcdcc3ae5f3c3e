//! What a map would cost each solver, in rough nanoseconds. Only the proportions matter.

use jailbreak_core::Grid;

use crate::census::Census;
use crate::method::Method;
use crate::narrow;

/// Reading a word of the map and loading it into tiles, which no choice of solver can spare.
const WORD: u64 = 25;
/// What `corridors` pays to write the distance of an open cell.
const PAINTED_CELL: u64 = 1;
/// What `regions` loses on any route, since its search for steps costs more a tile.
const LEAST_ROUTE: u64 = 5_000;

/// A graph of more nodes outgrows the caches, which tiles do far less.
const CACHED_NODES: u64 = 500_000;
/// What each of its gates then costs on top.
const UNCACHED_GATE: u64 = 20;
/// `regions` takes about 50 bytes a node, which must leave a map of any size within 1 GiB.
const MAX_NODES: u64 = 1 << 23;

/// What a question needs beyond its searches.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Output {
    /// A number, or the doors behind it.
    Doors,
    /// Distances up to a target or a limit.
    Field,
    WholeField,
}

/// The solver that may take over from `bitset`, and the budgets that follow from its cost.
pub(crate) struct Estimate {
    pub(crate) census: Census,
    pub(crate) output: Output,
    /// The cheaper of `regions` and `corridors`.
    pub(crate) fallback: Method,
    /// What it typically takes. All solvers take about twice as long once they outgrow the caches.
    pub(crate) by_fallback: u64,
    /// What `bitset` may spend, if it is likely to win.
    pub(crate) full_budget: Option<u64>,
    /// Otherwise, the least with which `auto` takes at most three times as long as `bitset` would.
    pub(crate) short_budget: u64,
    /// Whether the search may keep to long corridors, and never come to the stops that were counted.
    pub(crate) may_slide: bool,
    /// A typical route by `regions`, once its graph is built.
    pub(crate) next_route: u64,
}

impl Estimate {
    pub(crate) fn new(grid: &Grid, census: Census, output: Output) -> Self {
        let Census { open, stops, corners, gates, hubs, saved_by_sliding, .. } = census;
        let words = narrow::words_at_best(grid) as u64;
        let straight = open - stops;
        let is_field = output != Output::Doors;
        let painting = if is_field { PAINTED_CELL * open } else { 0 };
        let by_corridors = 8 * words + Census::STOP * stops + painting;
        // A field's search takes every edge, and a gate is painted by itself.
        let by_gates = gates * if is_field { 16 } else { 10 };
        let by_regions = 15 * words + 6 * corners + by_gates + 35 * hubs;
        let by_bitset = match output {
            // Gates that lie close together share their steps.
            Output::Doors => 14 * words + 5 * straight + 32 * gates.min(3 * words) + hubs,
            Output::Field | Output::WholeField => 10 * words + 5 * straight + saved_by_sliding,
        };

        let nodes = corners / 3 + gates + 2 * hubs;
        let (fallback, by_fallback) = match nodes <= MAX_NODES && by_regions < by_corridors {
            true => (Method::Regions, by_regions),
            false => (Method::Corridors, by_corridors),
        };
        let is_uncached = fallback == Method::Regions && nodes > CACHED_NODES;
        let cache_misses = if is_uncached { UNCACHED_GATE * gates } else { 0 };
        let at_size = by_fallback + cache_misses;
        // Where `bitset` runs out, the searches of the graph are long too, and miss the cache more.
        let after_failure = at_size + cache_misses;
        // The estimates leave out the writing of a field, but the steps of `bitset` include it.
        let overhead = if is_field { 3 * reading(grid) } else { reading(grid) };
        let full_budget = (by_bitset <= at_size).then_some(after_failure * 3 / 2 + overhead);
        let unavoidable = if output == Output::WholeField { overhead } else { reading(grid) };
        let may_slide = fallback != Method::Corridors
            && output == Output::Doors
            && saved_by_sliding > 2 * reading(grid);
        Self {
            census,
            output,
            fallback,
            by_fallback,
            full_budget,
            short_budget: (by_fallback / 2).saturating_sub(unavoidable),
            may_slide,
            next_route: 2 * gates + 10 * hubs + LEAST_ROUTE,
        }
    }
}

/// What every solver pays for reading the map. A loss of this size is never more than a factor of two.
pub(crate) fn reading(grid: &Grid) -> u64 {
    WORD * grid.words().len() as u64
}

/// Whether the counted words hold long corridors, and next to nothing else.
pub(crate) fn is_all_corridors(census: &Census) -> bool {
    census.saved_by_sliding > 2 * WORD * census.words
        && Census::STOP * census.stops < WORD * census.words / 4
}

#[cfg(test)]
mod tests {
    use jailbreak_core::unstable::{Meter, Vectors};
    use jailbreak_core::{Place, Problem};

    use super::*;

    #[test]
    fn bitset_may_search_all_of_a_large_braid_three_times() {
        let family = jailbreak_families::family("braid").unwrap();
        let case = family.generate(Problem::Jailbreak, (2100, 2100), 1, 0).unwrap();
        let census = Census::of(Vectors::detect(), case.grid(), &mut Default::default());
        let budget = Estimate::new(case.grid(), census, Output::Doors).full_budget.unwrap();
        let meter = Meter::default();
        let mut bitset = Method::Bitset.algorithm().metered(Vectors::detect(), meter.clone());
        bitset.distances(case.grid(), Place::At(case.ends()[0]));
        let cost = 3 * meter.read() * Method::Bitset.step_cost();
        assert!(cost <= budget, "{cost} against {budget}");
    }

    #[test]
    fn mazes_go_on_to_regions_and_straight_corridors_to_corridors() {
        for (name, fallback) in [("maze", Method::Regions), ("door-corridor", Method::Corridors)] {
            for size in [(64, 64), (100, 100), (40, 900), (800, 800)] {
                let family = jailbreak_families::family(name).unwrap();
                let case = family.generate(Problem::Jailbreak, size, 1, 0).unwrap();
                let census = Census::of(Vectors::detect(), case.grid(), &mut Default::default());
                let estimate = Estimate::new(case.grid(), census, Output::Doors);
                assert_eq!(estimate.fallback, fallback, "{name} {size:?}");
            }
        }
    }
}
