//! The Dreyfus–Wagner algorithm, pruned.
//!
//! One place is the root. For each set of the others, and each cell, it finds the cheapest tree that
//! holds the set and the cell. Such a tree runs from the cell to a fork, where it splits into the
//! trees of two smaller sets. So add up the tables of every such pair, and search on from the sums.
//!
//! ```text
//! a --+              {a, b} and {c} meet at the second fork,
//!     +--+-- cell    and a search carries their sum to the cell.
//! b --+  |
//!        c
//! ```
//!
//! A set's *bound* is the cost of some way to link each of its places to one outside the set. In a
//! best tree no branch costs more than its set's bound, or that way could replace it. So a search
//! ends with the first other place that it meets, and most sets have no cell left to search from.
//!
//! This module searches the map with a solver, and `on_graph` searches a graph that has a bound.

mod links;
pub(crate) mod on_graph;
mod table;

use fearless_simd::dispatch;
use jailbreak_core::unstable::way_back;
use jailbreak_core::{Driver, Field, Grid, Mask, Place, Point, Query, UNREACHED};

use self::table::{Sums, Table, Terrain};
use crate::effort::{Effort, Stopped};

/// The search takes no more places than this. Each one more can make it three times as slow.
pub(crate) const MAX_PLACES: usize = 16;
/// The memory that a join lets the search have.
pub(crate) const MAX_BYTES: u64 = 2 << 30;

/// What the field, the sums and a solver take for each cell, before any table is stored.
const WORKING_BYTES_PER_CELL: usize = 14;
/// What a start takes, here and in the solver's own list.
const BYTES_PER_START: usize = 3 * size_of::<(Point, u32)>();

/// A bit for each place. The root has the highest, and is in no set that is searched.
type Set = usize;

/// The fewest doors that connect `places`, which lie on different stretches of floor, if any do.
///
/// Every search of the map is the `solver`'s. It stops early if it would need over `budget_bytes`.
pub(crate) fn fewest_doors(
    solver: &mut Driver,
    grid: &Grid,
    places: &Mask,
    budget_bytes: u64,
    effort: &mut Effort,
) -> Result<Option<Mask>, Stopped> {
    let mut doors = Mask::new(grid);
    let mut places: Vec<Point> = places.iter().collect();
    places.reverse();
    assert!(places.len() <= MAX_PLACES);
    if places.len() < 2 {
        return Ok(Some(doors));
    }
    let mut field = Field::default();
    field.reset(grid);
    let all: Set = (1 << (places.len() - 1)) - 1;
    let mut search = Search {
        terrain: Terrain::new(grid, &field),
        sums: Sums::new(&field),
        tables: (0..=all).map(|_| None).collect(),
        bounds: vec![Bound::NONE; all + 1],
        spare_bytes: budget_bytes.saturating_sub((WORKING_BYTES_PER_CELL * grid.area()) as u64),
        starts: Vec::new(),
        solver,
        grid,
        places,
        field,
    };
    // Every part of a set has a smaller number than the set.
    for set in 1..all {
        if !search.tabulate(set)? {
            return Ok(None);
        }
        effort.groups = Some((set, all));
        effort.ask()?;
    }
    let root = search.places[search.places.len() - 1];
    let found = search.trace(all, root, &mut doors, effort)?;
    Ok(found.then_some(doors))
}

#[derive(Clone, Copy)]
struct Bound {
    cost: u32,
    /// The places outside the set that it is linked to.
    anchors: u16,
}

impl Bound {
    const NONE: Self = Self { cost: UNREACHED, anchors: 0 };
}

/// Every way to split `set` in two, each once.
#[inline(always)]
fn splits(set: Set) -> impl Iterator<Item = (Set, Set)> {
    let rest = set & (set - 1);
    let parts = std::iter::successors(Some(rest), move |part| Some(part.wrapping_sub(1) & rest));
    parts.take_while(|&part| part != 0).map(move |part| (part, set ^ part))
}

struct Search<'a> {
    solver: &'a mut Driver,
    grid: &'a Grid,
    places: Vec<Point>,
    terrain: Terrain,
    /// By set. One that is part of no best tree has none.
    tables: Vec<Option<Box<Table>>>,
    bounds: Vec<Bound>,
    spare_bytes: u64,
    sums: Sums,
    starts: Vec<(Point, u32)>,
    field: Field,
}

impl Search<'_> {
    /// Finds the bound and the table of `set`, from those of its parts. Returns `false` if it turns
    /// out to be walled off from the other places.
    fn tabulate(&mut self, set: Set) -> Result<bool, Stopped> {
        self.bounds[set] = self.bound_from_parts(set);
        self.find_starts(set)?;
        if self.starts.is_empty() {
            return Ok(true);
        }
        let Self { solver, grid, places, terrain, field, starts, .. } = self;
        let others = (0..places.len()).filter(|place| set >> place & 1 == 0);
        let targets: Vec<Place> = others.clone().map(|place| Place::At(places[place])).collect();
        let bound = &mut self.bounds[set];
        solver.search(grid, &Query::from_starts(starts).to(&targets[..]).within(bound.cost), field);
        let met = others.filter_map(|place| Some((field.get(places[place])?, place))).min();
        if let Some((cost, place)) = met.filter(|&(cost, _)| cost <= bound.cost) {
            *bound = Bound { cost, anchors: 1 << place };
        }
        if bound.cost == UNREACHED {
            return Ok(false);
        }
        // A start on a door counts that door, so it may lie one level past the search's end.
        for &(at, distance) in starts.iter().filter(|start| start.1 == bound.cost + 1) {
            field.set(at, field.get(at).unwrap_or(distance));
        }
        let level = solver.vectors().level();
        let table = dispatch!(level, simd => Table::new(simd, terrain, field, bound.cost));
        let spare = self.spare_bytes.checked_sub(table.bytes() as u64);
        self.spare_bytes = spare.ok_or(Stopped)?;
        self.tables[set] = Some(Box::new(table));
        Ok(true)
    }

    /// Two parts' links together link the whole set, unless each part leans on the other.
    fn bound_from_parts(&self, set: Set) -> Bound {
        let mut best = Bound::NONE;
        for (one, other) in splits(set) {
            let a = self.bounds[one];
            let b = self.bounds[other];
            let is_circular = (a.anchors & other as u16 != 0) & (b.anchors & one as u16 != 0);
            let cost = if is_circular { UNREACHED } else { a.cost + b.cost };
            if cost < best.cost {
                best = Bound { cost, anchors: (a.anchors | b.anchors) & !(set as u16) };
            }
        }
        best
    }

    /// Fills `starts` with the one place of `set`, or else with the forks at which its parts meet.
    fn find_starts(&mut self, set: Set) -> Result<(), Stopped> {
        let Self { tables, sums, starts, terrain, field, .. } = self;
        starts.clear();
        if set.is_power_of_two() {
            starts.push((self.places[set.ilog2() as usize], 0));
            return Ok(());
        }
        let bound = self.bounds[set].cost.min(UNREACHED - 1);
        let most = (self.spare_bytes / BYTES_PER_START as u64) as usize;
        dispatch!(self.solver.vectors().level(), simd => {
            for (one, other) in splits(set) {
                if let (Some(one), Some(other)) = (&tables[one], &tables[other]) {
                    sums.add(simd, one, other, bound);
                }
            }
            sums.drain(simd, terrain, |at, distance| {
                if starts.len() <= most {
                    starts.push((field.point(at), distance));
                }
            });
        });
        if starts.len() > most { Err(Stopped) } else { Ok(()) }
    }

    /// Collects the doors of the cheapest tree that holds `set` and `end`, if there is one.
    fn trace(
        &mut self,
        set: Set,
        end: Point,
        doors: &mut Mask,
        effort: &mut Effort,
    ) -> Result<bool, Stopped> {
        effort.ask()?;
        self.find_starts(set)?;
        let Self { solver, grid, starts, field, .. } = self;
        solver.search(grid, &Query::from_starts(starts).to(&Place::At(end)), field);
        let Some(way) = way_back(grid, field, starts.iter().copied(), end) else {
            return Ok(false);
        };
        way.iter().filter(|&&at| grid.is_door(at)).for_each(|&door| doors.insert(door));
        let fork = way[0];
        let cost = |part: Set| {
            self.tables[part].as_ref().map_or(UNREACHED, |table| table.get(self.field.index(fork)))
        };
        match splits(set).min_by_key(|&(one, other)| cost(one) + cost(other)) {
            Some((one, other)) => {
                Ok(self.trace(one, fork, doors, effort)?
                    && self.trace(other, fork, doors, effort)?)
            }
            None => Ok(true),
        }
    }
}

#[cfg(test)]
mod tests {
    use jailbreak_core::Cell;

    use super::*;

    #[test]
    fn tables_past_the_budget_are_refused() {
        let corners = [(0, 0), (0, 39), (39, 0), (39, 39)];
        let cell = |at| if corners.contains(&at) { Cell::Floor } else { Cell::Door };
        let grid = Grid::from_fn(40, 40, cell).unwrap();
        let places = Mask::of(&grid, Cell::Floor);
        let mut solver = jailbreak_deque::ALGORITHM.solver();
        let mut join =
            |budget| fewest_doors(&mut solver, &grid, &places, budget, &mut Effort::default());
        assert_eq!(join(30_000), Err(Stopped));
        assert!(join(300_000).unwrap().is_some());
    }
}
