//! Contract each stretch of floor to one node, then search the small graph that is left.
//!
//! Walking over floor is free, yet every grid search spends most of its time on it, and Jailbreak
//! needs three searches. Here one sweep down the map finds the regions, and it works only at their
//! corners. That wins where doors are few or corridors long, and loses where nearly every cell is a door.
//!
//! ```text
//! * * * * *      * * * * *
//! . . # . *      a a - b *
//! . * * # *      a * * | *      a --- b --- c
//! . * . . .      a * c c c
//! ```
//!
//! First read `strips` and `plane` in jailbreak-core. Then read `map`, `formulas`, `events`, `batch`,
//! `moves`, `sweep`, `labels`, `graph`, `edges` and `search`, in that order.

mod batch;
mod edges;
mod events;
mod formulas;
mod graph;
mod labels;
mod map;
mod moves;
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
    Algorithm, Counter, Driver, Field, Grid, Hazard, Maze, Place, Plan, Prison, Query, Solver,
};

use crate::edges::Detail;
use crate::graph::Graph;
use crate::paint::Painter;
use crate::route::Crossings;
use crate::search::{Lists, Search};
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

#[derive(Default)]
struct Regions {
    graph: Graph,
    /// What the graph holds, if it is that of the loaded map.
    built: Option<Detail>,
    lists: Lists,
    /// For each of up to three searches, the distance of each node.
    distances: [Vec<u32>; 3],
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
        self.graph.build(grid, detail, steps)?;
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
        Some(GraphSearches::new(prison, &self.graph, &mut self.lists, &mut self.distances, steps))
    }

    /// Runs one search of the graph. Returns the distance of a target, if it met one.
    fn search_nodes(
        &mut self,
        grid: &Grid,
        query: &Query,
        steps: &impl Counter,
    ) -> Result<Option<u32>, Spent> {
        self.build(grid, Detail::Nodes, steps)?;
        let mut search =
            Search::new(&self.graph, &mut self.lists, &mut self.distances[0], query.limit);
        search.ask(grid, query);
        Ok(search.finish(grid, steps).map(|(distance, _)| distance))
    }
}

impl Solver for Regions {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, steps: &impl Counter) {
        if self.search_nodes(grid, query, steps).is_ok() {
            self.painter.paint(&self.graph, &self.distances[0], grid, query, field);
        } else {
            field.reset(grid);
        }
    }

    /// The graph depends on the first question, and building it counts as work.
    fn load(&mut self, _: &Grid) {
        self.built = None;
    }

    fn jailbreak(&mut self, prison: &Prison, steps: &impl Counter) -> Shortcut<Option<u32>> {
        let searches = self.search_prison(prison, Detail::Nodes, steps);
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
        let [source, target] =
            query.lone_ends(grid).filter(|[source, target]| source != target).ok_or(NoShortcut)?;
        let Ok(()) = self.build(grid, Detail::Gaps, steps) else { return Ok(None) };
        // A gate is no node, so the search aims at the floor on both its sides.
        let sides = self.graph.map.sides_of_gate(target);
        let goals = sides.unwrap_or([target; 2]).map(Place::At);
        let start = Place::At(source);
        let to_goals = Query::from(&start).to(&goals[..]).within(query.limit);
        let Ok(Some(doors)) = self.search_nodes(grid, &to_goals, steps) else { return Ok(None) };

        let Self { graph, distances: [distances, ..], crossings, .. } = self;
        crossings.find(graph, grid, [source, target], distances);
        let doors = Some(doors + u32::from(sides.is_some())).filter(|&doors| doors <= query.limit);
        let tight =
            &mut |corner| dispatch!(graph.vectors.level(), _ => crossings.tight(grid, corner));
        Ok(doors.and_then(|doors| route.along(doors, tight)))
    }

    fn set_vectors(&mut self, vectors: Vectors) {
        self.graph.vectors = vectors;
    }
}
