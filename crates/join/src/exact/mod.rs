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

use crate::vectors::Vectors;
use fearless_simd::dispatch;

use super::table::{Sums, Table, Terrain};
use super::{GaveUp, GoOn};
use crate::field::UNREACHED;
use crate::query::Query;
use crate::way_back::way_back;
use crate::{Field, Grid, Place, Point};

/// What the field, the sums and a solver take for each cell, before any table is stored.
const WORKING_BYTES_PER_CELL: usize = 14;
/// What a start takes, here and in the solver's own list.
const BYTES_PER_START: usize = 3 * size_of::<(Point, u32)>();

/// A solver's search, behind a pointer so that the code on top is compiled only once.
type Searcher<'a> = &'a mut dyn FnMut(&Grid, &Query, &mut Field);

/// A bit for each place. The root has the highest, and is in no set that is searched.
type Set = usize;

/// The fewest doors that connect `places`, which lie on different stretches of floor.
pub(super) fn doors(
    solver: Searcher,
    grid: &Grid,
    places: Vec<Point>,
    budget_bytes: u64,
    vectors: Vectors,
    progress: &mut dyn FnMut(usize, usize) -> Result<(), GaveUp>,
) -> Result<Option<Vec<Point>>, GaveUp> {
    if places.len() < 2 {
        return Ok(Some(Vec::new()));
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
        vectors,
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
        progress(set, all)?;
    }
    let (root, mut doors) = (search.places[search.places.len() - 1], Vec::new());
    let found = search.trace(all, root, &mut doors, &mut || progress(all - 1, all))?;
    progress(all, all)?;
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
    solver: Searcher<'a>,
    grid: &'a Grid,
    places: Vec<Point>,
    terrain: Terrain,
    /// By set. One that is part of no best tree has none.
    tables: Vec<Option<Box<Table>>>,
    bounds: Vec<Bound>,
    spare_bytes: u64,
    vectors: Vectors,
    sums: Sums,
    starts: Vec<(Point, u32)>,
    field: Field,
}

impl Search<'_> {
    /// Finds the bound and the table of `set`, from those of its parts. Returns `false` if it turns
    /// out to be walled off from the other places.
    fn tabulate(&mut self, set: Set) -> Result<bool, GaveUp> {
        self.bounds[set] = self.bound_from_parts(set);
        self.find_starts(set)?;
        if self.starts.is_empty() {
            return Ok(true);
        }
        let Self { solver, grid, places, terrain, field, starts, .. } = self;
        let others = (0..places.len()).filter(|place| set >> place & 1 == 0);
        let targets: Vec<Place> = others.clone().map(|place| Place::At(places[place])).collect();
        let bound = &mut self.bounds[set];
        solver(grid, &Query::from_starts(starts).to(&targets[..]).within(bound.cost), field);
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
        let table =
            dispatch!(self.vectors.level(), simd => Table::new(simd, terrain, field, bound.cost));
        let spare = self.spare_bytes.checked_sub(table.bytes() as u64);
        self.spare_bytes = spare.ok_or(GaveUp)?;
        self.tables[set] = Some(Box::new(table));
        Ok(true)
    }

    /// Two parts' links together link the whole set, unless each part leans on the other.
    fn bound_from_parts(&self, set: Set) -> Bound {
        let mut best = Bound::NONE;
        for (one, other) in splits(set) {
            let (a, b) = (self.bounds[one], self.bounds[other]);
            let is_circular = (a.anchors & other as u16 != 0) & (b.anchors & one as u16 != 0);
            let cost = if is_circular { UNREACHED } else { a.cost + b.cost };
            if cost < best.cost {
                best = Bound { cost, anchors: (a.anchors | b.anchors) & !(set as u16) };
            }
        }
        best
    }

    /// Fills `starts` with the one place of `set`, or else with the forks at which its parts meet.
    fn find_starts(&mut self, set: Set) -> Result<(), GaveUp> {
        let Self { tables, sums, starts, terrain, field, .. } = self;
        starts.clear();
        if set.is_power_of_two() {
            starts.push((self.places[set.ilog2() as usize], 0));
            return Ok(());
        }
        let bound = self.bounds[set].cost.min(UNREACHED - 1);
        let most = (self.spare_bytes / BYTES_PER_START as u64) as usize;
        dispatch!(self.vectors.level(), simd => {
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
        if starts.len() > most { Err(GaveUp) } else { Ok(()) }
    }

    /// Collects the doors of the cheapest tree that holds `set` and `end`, if there is one.
    fn trace(
        &mut self,
        set: Set,
        end: Point,
        doors: &mut Vec<Point>,
        go_on: GoOn,
    ) -> Result<bool, GaveUp> {
        go_on()?;
        self.find_starts(set)?;
        let Self { solver, grid, starts, field, .. } = self;
        solver(grid, &Query::from_starts(starts).to(&Place::At(end)), field);
        let Some(way) = way_back(grid, field, starts.iter().copied(), end) else {
            return Ok(false);
        };
        doors.extend(way.iter().filter(|&&at| grid.is_door(at)));
        let fork = way[0];
        let cost = |part: Set| {
            self.tables[part].as_ref().map_or(UNREACHED, |table| table.get(self.field.index(fork)))
        };
        match splits(set).min_by_key(|&(one, other)| cost(one) + cost(other)) {
            Some((one, other)) => {
                Ok(self.trace(one, fork, doors, go_on)? && self.trace(other, fork, doors, go_on)?)
            }
            None => Ok(true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cell;

    fn plain_search(grid: &Grid, query: &Query, field: &mut Field) {
        field.reset(grid);
        let mut offers: std::collections::VecDeque<_> = query.starts(grid).collect();
        while let Some((at, distance)) = offers.pop_front() {
            if field.get(at).is_none_or(|known| distance < known) {
                field.set(at, distance);
                offers.extend(
                    grid.neighbours(at).map(|to| (to, distance + u32::from(grid.is_door(to)))),
                );
            }
        }
    }

    #[test]
    fn tables_past_the_budget_are_refused() {
        let places = [(0, 0), (0, 39), (39, 0), (39, 39)];
        let cell = |at| if places.contains(&at) { Cell::Floor } else { Cell::Door };
        let grid = Grid::from_fn(40, 40, cell).unwrap();
        let join = |budget| {
            doors(
                &mut plain_search,
                &grid,
                places.into(),
                budget,
                Vectors::detect(),
                &mut |_, _| Ok(()),
            )
        };
        assert_eq!(join(30_000), Err(GaveUp));
        assert!(join(300_000).unwrap().is_some());
    }
}
