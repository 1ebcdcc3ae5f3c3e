//! The fewest steps over tight moves: A*, a tile at a time, backwards from the target.
//!
//! A step *towards* the source shortens the rest of the way by as much as it costs. A step *away*
//! must be made up for. So the steps are the distance as the crow walks, plus 2 for each step
//! away, and this is another search with costs of 0 and 1. Its levels are called *detours*.
//!
//! ```text
//! 1 1 1 1 1 2       the detours from the target T,
//! S 1 * 0 T 1       on the way to the source S:
//! 1 1 * 1 1 2       4 + 2 × 1 steps
//! ```
//!
//! With many sources or targets there is no one direction. Then every step is a detour, and this
//! is a breadth-first search.

use std::fmt;

use crate::vectors::Vectors;
use bytemuck::{Pod, Zeroable};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};

use super::moves::{Move, cells_along, manhattan, off_line};
use super::path::{Route, Walk};
use super::tight::TightEdges;
use crate::buffer::Zeroed;
use crate::grid::bits;
use crate::query::Query;
use crate::tiles::square::{
    Cells, SIDE, Sides, Square, any, first, moved, moved_across, rows_of, run_on, union,
};
use crate::tiles::{TileSet, Tiling};
use crate::{Grid, Point};

/// A question whose fewest doors are known.
pub struct StepQuery<'a> {
    /// The map.
    pub grid: &'a Grid,
    /// The sources and the targets.
    pub query: &'a Query<'a>,
    /// The fewest doors between them.
    pub doors: u32,
    /// The tight moves of the tile at a corner.
    pub tight: &'a mut dyn FnMut(Point) -> TightEdges,
    /// Whether the counts are not enough.
    pub wants_cells: bool,
}

impl fmt::Debug for StepQuery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StepQuery").field("query", self.query).finish_non_exhaustive()
    }
}

/// The search in one tile. Between searches it is all zeros.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Tile {
    reached: Square,
    sources: Square,
    /// Cells to go on from at the next even number of detours, and at the next odd one.
    offered: [Square; 2],
}

/// The cells of a visited tile from which the search may step right, left, down and up.
#[derive(Clone, Copy, Debug)]
struct Exits {
    all: [Square; 4],
    /// Those steps that lead towards the source.
    free: [Square; 4],
    known: Square,
    tile: u32,
    /// For each side, whether leaving the tile there is a detour.
    leaves_at_a_cost: [bool; 4],
}

/// The memory of this search, which costs only the tiles that it visits.
#[derive(Debug, Default)]
pub struct Steps {
    tiling: Tiling,
    tiles: Zeroed<Tile>,
    /// For each tile, 0 or one more than its position in `exits` and `detours`.
    slots: Vec<u32>,
    exits: Vec<Exits>,
    /// Kept only if the cells are wanted, and valid only where they are reached.
    detours: Vec<[[u32; SIDE]; SIDE]>,
    /// The tiles with offers for an even and for an odd number of detours.
    lists: [TileSet; 2],
    with_sources: Vec<u32>,
}

impl Steps {
    /// There is a way whenever the question is right about its doors.
    pub fn walk(&mut self, vectors: Vectors, mut question: StepQuery) -> Option<Walk> {
        let StepQuery { grid, query, doors, .. } = question;
        let ends = query.lone_ends(grid);
        self.clear(Tiling::of(grid));
        let aim = ends.map(|[source, _]| source);
        let (detours, start) =
            dispatch!(vectors.level(), simd => self.search(simd, &mut question, aim))?;
        let steps = match ends {
            Some([from, to]) => manhattan(from, to) as u32 + 2 * detours,
            None => detours,
        };
        let route = question.wants_cells.then(|| {
            let end = ends.map(|[_, target]| target).or_else(|| {
                cells_along(start, &self.follow([start, start], detours, steps)).last()
            });
            let moves = self.follow([start, end.unwrap_or(start)], detours, steps);
            Route::new(grid, query.sources, start, moves)
        });
        Some(Walk { doors, steps, route })
    }

    fn clear(&mut self, tiling: Tiling) {
        let Self { tiles, slots, exits, lists, with_sources, .. } = self;
        let all = &mut tiles[..];
        for index in exits.drain(..).map(|exits| exits.tile).chain(with_sources.drain(..)) {
            (all[index as usize], slots[index as usize]) = (Tile::zeroed(), 0);
        }
        for list in lists {
            list.clear(|index| all[index] = Tile::zeroed());
            list.fit(tiling.count());
        }
        if slots.len() < tiling.count() {
            (*tiles, *slots) = (Zeroed::new(tiling.count()), vec![0; tiling.count()]);
        }
        self.tiling = tiling;
    }

    /// The fewest detours to a source, and the first such source in reading order.
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        question: &mut StepQuery,
        aim: Option<Point>,
    ) -> Option<(u32, Point)> {
        let Self { tiling, tiles, slots, exits, detours: pages, lists, with_sources } = self;
        let (tiling, tiles) = (*tiling, &mut tiles[..]);
        let mut lists = lists.each_mut().map(TileSet::edit);
        tiling.each_with_border(question.grid, question.query.sources, |index, cells| {
            tiles[index].sources.insert(cells.load(simd));
            with_sources.push(index as u32);
        });
        tiling.each_with_border(question.grid, question.query.targets, |index, cells| {
            tiles[index].offered[0].insert(cells.load(simd));
            lists[0].push_if(true, index);
        });

        let (mut detours, mut met) = (0, None::<Point>);
        while !lists[detours as usize % 2].is_empty() {
            let now = detours as usize % 2;
            while let Some(index) = lists[now].pop() {
                if slots[index] == 0 {
                    let corner = tiling.corner(index);
                    exits.push(Exits::new(simd, (question.tight)(corner), index, corner, aim));
                    slots[index] = exits.len() as u32;
                }
                let slot = slots[index] as usize - 1;
                let (tile, exits) = (&mut tiles[index], &exits[slot]);
                let room = exits.known.load(simd) & !tile.reached.load(simd);
                let offered = std::mem::take(&mut tile.offered[now]).load(simd);
                let cells = flood(offered & room, load(simd, &exits.free), room);
                tile.reached.insert(cells);
                if question.wants_cells {
                    note(pages, slot, cells, detours);
                }
                if any(cells & tile.sources.load(simd)) {
                    let source = tiling.point(index, first(cells & tile.sources.load(simd)));
                    met = Some(met.map_or(source, |earlier| earlier.min(source)));
                    // The cells must not hang on the order of the tiles, so they need the whole level.
                    if !question.wants_cells {
                        break;
                    }
                }

                let leaving = within(load(simd, &exits.all), cells);
                let next = union(moved(leaving)) & !tile.reached.load(simd);
                tile.offered[1 - now].insert(next);
                lists[1 - now].push_if(any(next), index);
                let crossing = moved_across(leaving);
                if any(union(crossing)) {
                    for (side, index) in tiling.around(index).into_iter().enumerate() {
                        let entered = crossing[side] & !tiles[index].reached.load(simd);
                        let when = now ^ usize::from(exits.leaves_at_a_cost[side]);
                        tiles[index].offered[when].insert(entered);
                        lists[when].push_if(any(entered), index);
                    }
                }
            }
            if let Some(source) = met {
                return Some((detours, source));
            }
            detours += 1;
        }
        None
    }

    /// The moves from the source `line[0]` to a target. Of those on a best way, each is the one
    /// that keeps nearest to the line.
    fn follow(&self, line: [Point; 2], mut detours: u32, steps: u32) -> Vec<Move> {
        let (mut at, mut moves, tiles) =
            (line[0], Vec::with_capacity(steps as usize), &self.tiles[..]);
        for _ in 0..steps {
            let on_best_way = |step: Move| {
                let (to, back) = (step.from(at), step.opposite() as usize);
                let index = self.tiling.index_beside(to);
                let slot = (self.slots[index] as usize).checked_sub(1)?;
                let exits = &self.exits[slot];
                let there = self.detours[slot][to.0 % SIDE][to.1 % SIDE];
                let is_open = tiles[index].reached.contains(to) && exits.all[back].contains(to);
                let cost = u32::from(!exits.free[back].contains(to));
                (is_open && there + cost == detours).then_some((step, there))
            };
            let choices = Move::ALL.into_iter().filter_map(on_best_way);
            let (step, there) = choices
                .min_by_key(|(step, _)| off_line(line, step.from(at)))
                .expect("the search came here from a neighbour");
            (at, detours) = (step.from(at), there);
            moves.push(step);
        }
        moves
    }
}

impl Exits {
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        tight: TightEdges,
        index: usize,
        corner: Point,
        aim: Option<Point>,
    ) -> Self {
        let TightEdges { known, entered_from: all } = tight;
        let (mut free, mut leaves_at_a_cost) = ([Square::EMPTY; 4], [true; 4]);
        if let Some((row, column)) = aim {
            // How many of the tile's rows or columns come before a line of the map.
            let before = |line: usize, first: usize| line.saturating_sub(first).min(SIDE) as u16;
            let columns = |count: u16| Cells::splat(simd, ((1_u32 << count) - 1) as u16);
            let (lanes, every) = (Cells::from_fn(simd, |lane| lane as u16), Cells::splat(simd, !0));
            let towards = [
                columns(before(column, corner.1)),
                !columns(before(column + 1, corner.1)),
                lanes.simd_lt(before(row, corner.0)).select(every, !every),
                lanes.simd_ge(before(row + 1, corner.0)).select(every, !every),
            ];
            for side in 0..4 {
                free[side].store(all[side].load(simd) & towards[side]);
            }
            leaves_at_a_cost = [
                column < corner.1 + SIDE,
                column >= corner.1,
                row < corner.0 + SIDE,
                row >= corner.0,
            ];
        }
        Self { all, free, known, tile: index as u32, leaves_at_a_cost }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [a, b, c, d]: &[Square; 4]) -> Sides<S> {
    [a.load(simd), b.load(simd), c.load(simd), d.load(simd)]
}

#[inline(always)]
fn within<S: Simd>([a, b, c, d]: Sides<S>, cells: Cells<S>) -> Sides<S> {
    [a & cells, b & cells, c & cells, d & cells]
}

/// `cells`, and those of `room` that they lead to by the `free` exits.
#[inline(always)]
fn flood<S: Simd>(mut cells: Cells<S>, free: Sides<S>, room: Cells<S>) -> Cells<S> {
    let mut next = union(moved(within(free, cells))) & room & !cells;
    while any(next) {
        cells = run_on(cells | next, within(moved(free), room));
        next = union(moved(within(free, cells))) & room & !cells;
    }
    cells
}

/// Labels `cells` on the page of their tile.
#[inline(always)]
fn note<S: Simd>(pages: &mut Vec<[[u32; SIDE]; SIDE]>, slot: usize, cells: Cells<S>, detours: u32) {
    if pages.len() <= slot {
        pages.resize(slot + 1, [[0; SIDE]; SIDE]);
    }
    let (simd, page, rows) = (cells.simd, &mut pages[slot], cells.to_array());
    for row in bits(rows_of(cells)).map(|row| row as usize % SIDE) {
        let before = u32x16::load_array_ref(simd, &page[row]);
        let is_new = mask32x16::from_bitmask(simd, rows[row].into());
        is_new.select(u32x16::splat(simd, detours), before).store_array(&mut page[row]);
    }
}
