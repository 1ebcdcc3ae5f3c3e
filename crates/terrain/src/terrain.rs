//! Many questions about one map of costs.

use std::fmt;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Arc;

use jailbreak_core::unstable::{Vectors, share_out};
use jailbreak_core::{CostError, Costs, FindError, PlaceError, Places, Point};

use crate::arrival::arrive;
use crate::distances::{Distances, check_memory};
use crate::ground::Ground;
use crate::layout::Layout;
use crate::relax::Rules;
use crate::search::Scratch;
use crate::{CostField, CostRoute, Moves, Nearest, Search, Sources};

/// A map of costs with its rules of movement: built once, edited, and asked often.
///
/// Sums are in `f64`, of the costs just as they were given. A question costs only the part of the
/// map that it searches, also after an edit. The same question gives the same cells, whatever was
/// asked before and whatever the processor. A place that is off the map or on a wall is an error.
///
/// ```
/// # use {jailbreak_core::Costs, jailbreak_terrain::{Moves, Search, Terrain}};
/// let costs = Costs::new(2, 3, vec![1.0, 9.0, 1.0, 1.0, 2.5, 1.0])?;
/// let mut land = Terrain::new(costs, Moves::new())?;
/// let route = land.route((0, 0), (0, 2), Search::new())?.expect("there is a way");
/// assert_eq!((route.cost(), route.steps()), (5.5, 4));
///
/// land.set((1, 1), -1.0)?;
/// let field = land.field((0, 0), Search::new().within(9.5))?;
/// assert_eq!((field.get((0, 1)), field.get((0, 2))), (Some(9.0), None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A clone shares the map until one of the two edits it. So give each thread a clone.
pub struct Terrain {
    ground: Arc<Ground>,
    pub(crate) vectors: Vectors,
    /// The first serves every question. The others are for [`routes`](Self::routes).
    workers: Vec<Scratch>,
}

impl Terrain {
    /// Takes a map. It fails only for a cell size that is not a finite number above 0.
    pub fn new(costs: Costs, moves: Moves) -> Result<Self, CostError> {
        let ground = Arc::new(Ground::new(costs, moves)?);
        Ok(Self { ground, vectors: Vectors::detect(), workers: vec![Scratch::default()] })
    }

    /// Refuses a map of this size if the machine lacks the memory for its costs and one search.
    ///
    /// Each search checks for itself too. This check can be made before a file is read.
    pub fn check_memory(height: usize, width: usize) -> Result<(), FindError> {
        let cells = height.saturating_add(2).saturating_mul(width.saturating_add(2));
        check_memory(cells.saturating_mul(size_of::<f32>()).saturating_add(Distances::bytes(cells)))
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.ground.layout.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.ground.layout.width
    }

    /// The rules of movement.
    pub fn moves(&self) -> Moves {
        self.ground.moves
    }

    /// The cost of the cell at `point`, or `None` off the map. A wall costs infinity.
    #[inline]
    pub fn get(&self, point: Point) -> Option<f64> {
        let Ground { layout, storage, .. } = &*self.ground;
        layout.contains(point).then(|| storage.get(layout.index(point)))
    }

    /// Fills `costs` with the costs of a row.
    ///
    /// # Panics
    ///
    /// If there is no such row, or `costs` is not as long as one.
    pub fn read_row(&self, row: usize, costs: &mut [f64]) {
        assert_eq!(costs.len(), self.width(), "a row needs room for each column");
        for (cost, index) in costs.iter_mut().zip(self.ground.layout.row(row)) {
            *cost = self.ground.storage.get(index);
        }
    }

    /// Replaces the cost at `point`. −1, NaN and infinity make it a wall.
    pub fn set(&mut self, point: Point, cost: f64) -> Result<(), CostError> {
        if !self.ground.layout.contains(point) {
            return Err(CostError::OffMap(point));
        }
        if !Costs::is_valid(cost) {
            return Err(CostError::Negative { cell: point, cost });
        }
        let cost = if cost >= 0.0 { cost.abs() } else { f64::INFINITY };
        Arc::make_mut(&mut self.ground).set(point, cost);
        self.workers.iter_mut().for_each(|worker| worker.jumps.forget_map());
        Ok(())
    }

    /// Tells why no way can start or end at `point`, if none can.
    pub fn check(&self, point: Point) -> Result<(), PlaceError> {
        self.ground.check(point)
    }

    /// The cells from which a walker can step onto `point`, each with the cost of that step.
    pub fn steps_into(&self, point: Point) -> impl Iterator<Item = (Point, f64)> + use<'_> {
        let layout = self.ground.layout;
        let index = self.check(point).ok().map(|()| layout.index(point));
        let steps = index.into_iter().flat_map(|index| self.ground.steps_into(index));
        steps.map(move |(from, cost)| (layout.point(from), cost))
    }

    /// For every cell, the cost of the cheapest way to it from any of `sources`.
    pub fn field(
        &mut self,
        sources: impl Into<Sources>,
        mut search: Search,
    ) -> Result<CostField, FindError> {
        self.flood(&sources.into(), &mut search)?;
        Ok(CostField::take(self.ground.layout, &mut self.workers[0].distances))
    }

    /// The [`field`](Self::field), and for each cell the label of the source that serves it.
    ///
    /// Where several sources cost the same, the earliest one serves.
    ///
    /// ```
    /// # use {jailbreak_core::Costs, jailbreak_terrain::{Moves, Search, Sources, Terrain}};
    /// let mut land = Terrain::new(Costs::from_fn(1, 5, |_| 1.0)?, Moves::new())?;
    /// let mut wells = Sources::new();
    /// wells.push((0, 0), 7, 0.0);
    /// wells.push((0, 4), 8, 2.0);
    /// let (field, nearest) = land.nearest(wells, Search::new())?;
    /// assert_eq!(field.into_vec(), [0.0, 1.0, 2.0, 3.0, 2.0]);
    /// assert_eq!(nearest.into_vec(), [7, 7, 7, 7, 8]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn nearest(
        &mut self,
        sources: impl Into<Sources>,
        mut search: Search,
    ) -> Result<(CostField, Nearest), FindError> {
        let sources = sources.into();
        self.check_memory_beside_search(size_of::<u32>())?;
        self.flood(&sources, &mut search)?;
        let distances = &mut self.workers[0].distances;
        let nearest = Nearest::find(&self.ground, distances, sources, &mut search)?;
        Ok((CostField::take(self.ground.layout, distances), nearest))
    }

    /// For every cell, the cost of the best route from `sources` to `targets` that passes it.
    ///
    /// The cells with the least value are those of all the best routes.
    pub fn corridor(
        &mut self,
        sources: impl Into<Sources>,
        targets: impl Into<Places>,
        mut search: Search,
    ) -> Result<CostField, FindError> {
        let (sources, targets) = (sources.into(), Sources::from(targets));
        let limit = search.limit()?;
        targets.check(&self.ground)?;
        self.check_memory_beside_search(size_of::<f64>())?;
        self.flood(&sources, &mut search)?;
        let (ground, scratch) = (&*self.ground, &mut self.workers[0]);
        let mut field = CostField::take(ground.layout, &mut scratch.distances);

        let prices = ground.prices.reversed();
        let mut best = f64::INFINITY;
        targets.for_each(ground, &prices, |end| best = best.min(field.at(end.index) + end.value));
        // The two halves of a best route add up to its cost only to within their rounding.
        let [least_start, _] = sources.value_range();
        let roundings = (ground.layout.height + ground.layout.width + 64) as f64;
        let size = if best.is_finite() { best.abs() - least_start } else { 0.0 };
        let slack = roundings * f64::EPSILON * size;
        let rules = Rules { ground, prices, limit: limit - least_start + slack };
        scratch.search(self.vectors, rules, &targets, None, &mut search)?;
        let mut too_large = None;
        field.update(|index, there| {
            let onward = scratch.distances.get(index);
            let sum = there + onward;
            let sum = if sum <= best + slack && best.is_finite() { best } else { sum };
            if sum.is_infinite() && onward.is_finite() && limit.is_infinite() {
                too_large.get_or_insert(ground.layout.point(index));
            }
            if sum <= limit { sum } else { f64::INFINITY }
        });
        too_large.map_or(Ok(field), |cell| Err(FindError::SumTooLarge(cell)))
    }

    /// The cheapest way from any of `sources` to any of `targets`, if there is one.
    ///
    /// On even ground it keeps near the straight line.
    pub fn route(
        &mut self,
        sources: impl Into<Sources>,
        targets: impl Into<Places>,
        mut search: Search,
    ) -> Result<Option<CostRoute>, FindError> {
        let (ground, scratch, sources) = (&*self.ground, &mut self.workers[0], sources.into());
        let arrival =
            arrive(ground, self.vectors, scratch, &sources, &targets.into(), &mut search)?;
        Ok(arrival.map(|(cost, arrival)| {
            CostRoute::new(ground, cost, &arrival.into_cells(ground, scratch, &sources))
        }))
    }

    /// The cost of [`route`](Self::route), which is quicker to find than its cells.
    pub fn measure(
        &mut self,
        sources: impl Into<Sources>,
        targets: impl Into<Places>,
        mut search: Search,
    ) -> Result<Option<f64>, FindError> {
        let (sources, targets, scratch) = (sources.into(), targets.into(), &mut self.workers[0]);
        let arrival = arrive(&self.ground, self.vectors, scratch, &sources, &targets, &mut search)?;
        Ok(arrival.map(|(cost, _)| cost))
    }

    /// The cost of the route from the first cell of each pair to its second.
    ///
    /// It uses every core, as far as the memory allows.
    pub fn routes(
        &mut self,
        pairs: &[[Point; 2]],
        mut search: Search,
    ) -> Result<Vec<Option<f64>>, FindError> {
        let (ground, vectors, limit) = (&*self.ground, self.vectors, search.limit()?);
        pairs.as_flattened().iter().try_for_each(|&point| ground.check_cell(point))?;
        let known = self.workers.len();
        let threads = search.threads.map_or(usize::MAX, NonZero::get);
        let most_workers = || most_workers(ground.layout, known).min(threads);
        let mut watch = |done| match search.report(done, pairs.len()) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        let measure = |scratch: &mut Scratch, &[from, to]: &[Point; 2]| {
            let search = &mut Search::new().within(limit);
            let arrival = arrive(ground, vectors, scratch, &from.into(), &to.into(), search)?;
            Ok(arrival.map(|(cost, _)| cost))
        };
        share_out(&mut self.workers, most_workers, Scratch::default, pairs, &mut watch, measure)
    }

    #[cfg(test)]
    pub(crate) fn reached(&self) -> usize {
        self.workers[0].distances.reached()
    }

    /// Leaves the whole field in the first worker.
    fn flood(&mut self, sources: &Sources, search: &mut Search) -> Result<(), FindError> {
        let ground = &*self.ground;
        sources.check(ground)?;
        let rules = Rules { ground, prices: ground.prices, limit: search.limit()? };
        self.workers[0].search(self.vectors, rules, sources, None, search)
    }

    fn check_memory_beside_search(&self, bytes_a_cell: usize) -> Result<(), FindError> {
        let cells = self.ground.layout.size();
        let has_distances = !self.workers[0].distances.bits.is_empty();
        check_memory(bytes_a_cell * cells + if has_distances { 0 } else { Distances::bytes(cells) })
    }
}

/// One for each core, but no more new ones than fit in half of the memory that is left.
fn most_workers(layout: Layout, known: usize) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let bytes_left = (known < cores).then(jailbreak_memory::bytes_left).flatten();
    let fitting = bytes_left.map(|bytes| bytes / 2 / Distances::bytes(layout.size()) as u64);
    fitting.map_or(cores, |fitting| cores.min(known + fitting as usize))
}

impl Clone for Terrain {
    fn clone(&self) -> Self {
        let ground = Arc::clone(&self.ground);
        Self { ground, vectors: self.vectors, workers: vec![Scratch::default()] }
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Terrain {}x{} with {:?}", self.height(), self.width(), self.moves())
    }
}
