//! Contract each stretch of floor to one node, then search the small graph that is left.
//!
//! Walking over floor is free, yet every grid search spends most of its time on it, and Jailbreak
//! needs three searches. Here one sweep down the map finds the regions, and it works only at their
//! corners. That wins where doors are few or corridors long, and loses where nearly every cell is a door.
//!
//! ```text
//! . . # . *      a a - b *
//! . * * # *      a * * | *      a --- b --- c
//! . * . . .      a * c c c
//! ```
//!
//! The modules to read, in order: `map`, `events`, `sweep`, `graph`, `edges` and `search`.

mod batch;
mod edges;
mod events;
mod formulas;
mod graph;
mod labels;
mod map;
mod paint;
mod route;
mod search;
mod sweep;
#[cfg(test)]
mod tests;
mod three_searches;
mod union_find;

use fearless_simd::dispatch;
use jailbreak_core::unstable::{
    NoShortcut, RouteQuery, Shortcut, Spent, ThreeSearches, Vectors, Walk,
};
use jailbreak_core::{
    Algorithm, Counter, Driver, Field, Grid, Hazard, Maze, Place, Plan, Point, Prison, Query,
    Solver,
};

use crate::graph::Graph;
use crate::paint::Painter;
use crate::route::Crossings;
use crate::search::Search;
use crate::three_searches::GraphSearches;

/// Region contraction, named `regions`.
pub const ALGORITHM: Algorithm = Algorithm::new("regions", driver)
    .described(
        "Turns each connected area of floor into one node, and searches the small graph of \
         areas and doors. It builds that graph for the whole map, once for all searches, and \
         takes a step at each door and each corner of the floor. A search takes one for each \
         node that it goes on from.",
    )
    .counting("corners, doors and nodes")
    .risking(Hazard::Memory);

fn driver() -> Driver {
    Driver::new(Regions::default())
}

/// What a question needs to know of an edge.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    Ends,
    /// Also where it lies on the map.
    Gaps,
}

#[derive(Default)]
struct Regions {
    graph: Graph,
    /// What the graph holds, if it is that of the loaded map.
    built: Option<Detail>,
    searches: [Search; 3],
    painter: Painter,
    crossings: Crossings,
}

impl Regions {
    /// Builds the graph, unless it is there. There is none if it is over budget.
    fn build(&mut self, grid: &Grid, detail: Detail, steps: &impl Counter) -> Result<(), Spent> {
        if self.built >= Some(detail) {
            return Ok(());
        }
        self.built = None;
        self.graph.edges.keeps_gaps = detail == Detail::Gaps;
        self.graph.build(grid, steps)?;
        self.built = Some(detail);
        steps.note(|trace| self.graph.describe(grid, trace));
        Ok(())
    }

    fn search_prison<'a, C: Counter>(
        &'a mut self,
        prison: &'a Prison,
        detail: Detail,
        steps: &'a C,
    ) -> Option<GraphSearches<'a, C>> {
        self.build(prison.grid(), detail, steps).ok()?;
        Some(GraphSearches::new(prison, &self.graph, &mut self.searches, steps))
    }

    /// Runs one search of the graph. Returns the distance of a target, if it met one.
    fn search_nodes(
        &mut self,
        grid: &Grid,
        query: &Query,
        steps: &impl Counter,
    ) -> Result<Option<u32>, Spent> {
        self.build(grid, Detail::Ends, steps)?;
        let search = &mut self.searches[0];
        search.answer(&self.graph, grid, query);
        search.report(&self.graph, grid, steps);
        Ok(search.met.map(|(distance, _)| distance))
    }
}

impl Solver for Regions {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, steps: &impl Counter) {
        if self.search_nodes(grid, query, steps).is_ok() {
            self.painter.paint(&self.graph, &self.searches[0].distances, grid, query, field);
        } else {
            field.reset(grid);
        }
    }

    /// The graph depends on the first question, and building it counts as work.
    fn load(&mut self, _: &Grid) {
        self.built = None;
    }

    fn jailbreak(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<u32>> {
        let searches = self.search_prison(prison, Detail::Ends, steps);
        Ok(searches.and_then(|mut searches| searches.answer(prison)))
    }

    fn algospot(&mut self, maze: &Maze, steps: &impl Counter) -> Shortcut<u32> {
        let [start, goal] = maze.corners().map(Place::At);
        let met = self.search_nodes(maze.grid(), &Query::from(&start).to(&goal), steps);
        // A maze has no solid walls, so only a search that is out of budget misses the goal.
        Ok(met.ok().flatten().unwrap_or(0))
    }

    fn plan(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<Plan>> {
        let searches = self.search_prison(prison, Detail::Gaps, steps);
        Ok(searches.and_then(|mut searches| searches.plan(prison)))
    }

    fn route(&mut self, route: RouteQuery, steps: &impl Counter) -> Shortcut<Option<Walk>> {
        let RouteQuery { grid, query, .. } = route;
        let ends: [Point; 2] =
            query.lone_ends(grid).filter(|[source, target]| source != target).ok_or(NoShortcut)?;
        let Ok(()) = self.build(grid, Detail::Gaps, steps) else { return Ok(None) };
        let Self { graph, searches: [search, ..], crossings, .. } = self;
        let doors = crossings.find(graph, grid, ends, query.limit, search);
        search.report(graph, grid, steps);
        let tight =
            &mut |corner| dispatch!(graph.vectors.level(), _ => crossings.tight(grid, corner));
        Ok(doors.and_then(|doors| route.along(doors, tight)))
    }

    fn set_vectors(&mut self, vectors: Vectors) {
        self.graph.vectors = vectors;
    }
}
