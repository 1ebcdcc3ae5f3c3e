//! Finds a route between near places of a large map without touching the rest of it.
//!
//! Cut a window out round the places and search only that. A way that leaves the window must get
//! from a source to the cut, and from the cut to a target. If those two cost no less than the way
//! found inside, nothing outside can beat it. Otherwise try a wider window.
//!
//! ```text
//! +--------:-----+
//! |  S ....:     |    inside: S to T
//! |   \          |    at least, for any other way: S to the cut + the cut to T
//! |    T ........|
//! +--------------+
//! ```

use std::ops::Range;

use super::Way;
use crate::searcher::Searcher;
use crate::{Grid, Place, Point};

const FIRST_MARGIN: usize = 32;
/// A window takes three searches, so only one this many times smaller than the map is worth a try.
const SMALLER_BY: usize = 32;

pub(super) enum Outcome {
    Settled(Option<Way>),
    NeedsWholeMap,
}

pub(super) fn way(
    solver: &mut dyn Searcher,
    grid: &Grid,
    sources: &[Place],
    targets: &[Place],
) -> Outcome {
    if sources.contains(&Place::Outside) || targets.contains(&Place::Outside) {
        return Outcome::NeedsWholeMap;
    }
    let [sources, targets] =
        [sources, targets].map(|places| Vec::from_iter(grid.single_cells(places)));
    if sources.is_empty() || targets.is_empty() {
        return Outcome::Settled(None);
    }
    let mut margin = FIRST_MARGIN;
    loop {
        let window = Window::around(grid, sources.iter().chain(&targets), margin);
        if window.rows.len() * window.columns.len() * SMALLER_BY > grid.area() {
            return Outcome::NeedsWholeMap;
        }
        if let settled @ Outcome::Settled(_) = window.search(solver, grid, &sources, &targets) {
            return settled;
        }
        margin *= 4;
    }
}

struct Window {
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Window {
    fn around<'a>(grid: &Grid, cells: impl Iterator<Item = &'a Point>, margin: usize) -> Self {
        let (mut first, mut last) = ((usize::MAX, usize::MAX), (0, 0));
        for &(row, column) in cells {
            first = (first.0.min(row), first.1.min(column));
            last = (last.0.max(row), last.1.max(column));
        }
        Self {
            rows: first.0.saturating_sub(margin)..grid.height().min(last.0 + margin),
            columns: first.1.saturating_sub(margin) / 64 * 64
                ..grid.width().min((last.1 + margin).next_multiple_of(64)),
        }
    }

    fn search(
        &self,
        solver: &mut dyn Searcher,
        grid: &Grid,
        sources: &[Point],
        targets: &[Point],
    ) -> Outcome {
        let inside = grid.window(self.rows.clone(), self.columns.clone());
        let (top, left) = (self.rows.start, self.columns.start);
        let local = |&(row, column): &Point| (row - top, column - left);
        let starts: Vec<_> = sources.iter().map(|source| (local(source), 0)).collect();
        let goals: Vec<_> = targets.iter().map(|target| Place::At(local(target))).collect();
        let mut way = solver.way(&inside, &starts, &goals);

        let leads_out = |&(row, column): &Point| {
            let is_inside =
                |(row, column)| self.rows.contains(&row) && self.columns.contains(&column);
            !grid.neighbours((row + top, column + left)).all(is_inside)
        };
        let cut: Vec<_> =
            inside.cells_of(Place::Outside).filter(leads_out).map(Place::At).collect();
        // Walked backwards, a way pays for the door of its target at the start.
        let ends: Vec<_> = targets.iter().map(|at| (local(at), grid.is_door(*at).into())).collect();
        let mut to_cut = |starts| Some(solver.way(&inside, starts, &cut)?.distance);
        let other_ways = to_cut(&starts).zip(to_cut(&ends)).map(|(out, back)| out + back);
        if other_ways.is_some_and(|least| way.as_ref().is_none_or(|way| least < way.distance)) {
            return Outcome::NeedsWholeMap;
        }
        for (row, column) in way.iter_mut().flat_map(|way| &mut way.cells) {
            (*row, *column) = (*row + top, *column + left);
        }
        Outcome::Settled(way)
    }
}
