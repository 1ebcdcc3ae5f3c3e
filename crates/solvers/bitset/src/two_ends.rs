//! The fewest doors of a route, by a flood from each end, and the tight moves that follow from them.
//!
//! The two floods take turns until they meet. That covers less ground than one flood would, and an
//! end that is shut in settles the matter at once.
//!
//! ```text
//! S 0 1 2 | 3 3 3 3 | 2 1 0 T      the levels of two floods that meet in their levels 3
//!   0 1 2 | 3 3 3 3 | 4 5 6        the distances from S that follow
//! ```
//!
//! The search for steps starts at T, and from there every move of the backward flood looks tight.
//! So the forward flood goes on to T, through only the doors that bring it nearer.

use fearless_simd::prelude::*;
use jailbreak_core::unstable::square::{Cells, any};
use jailbreak_core::unstable::{Ends, Spent, TightEdges, Zeroed};
use jailbreak_core::{Counter, Grid, Point, Query};

use crate::distances::{Distances, Levels};
use crate::flood::{Bounds, Flood, Halt, Observer, Visit};
use crate::tile::Tile;

/// The steps of a flood's first turn. Later ones grow with its work.
const TURN: u64 = 16;
/// In a backward flood of fewer steps, the search for steps cannot go far astray.
const HARMLESS_STEPS: u64 = 64;

/// What a route needs beside the forward flood, which other questions use too.
#[derive(Default)]
pub(crate) struct TwoEnds {
    pub(crate) backward: Flood,
    /// Of the forward flood and of the backward one.
    levels: [Zeroed<Levels>; 2],
    /// Whether the forward flood has gone on to the targets.
    has_gone_on: bool,
}

/// Notes the levels of one flood, and watches for the cells of the other.
struct Meeting<'a> {
    levels: &'a mut [Levels],
    other: &'a [Tile],
    /// Which of the other's waiting cells are for its next level.
    other_next: usize,
    /// Whether a door waits for the next level of both. Then they meet when either gets there.
    share_a_door: bool,
}

impl Observer for Meeting<'_> {
    #[inline(always)]
    fn visited<S: Simd>(&mut self, tiles: &[Tile], visit: Visit<S>) -> bool {
        let Visit { index, level, walked, reached } = visit;
        let simd = walked.simd;
        let other = &self.other[index];
        Distances::all(walked, level).store(&mut self.levels[index]);
        let both = (walked | reached) & other.seen(simd);
        if !any(both) {
            return false;
        }
        let own_next = tiles[index].waiting[1 - level as usize % 2].load(simd);
        self.share_a_door = true;
        any(both & !(own_next & other.waiting[self.other_next].load(simd)))
    }

    #[inline(always)]
    fn has_enough(&self) -> bool {
        self.share_a_door
    }
}

/// Notes the levels of the forward flood, and past the meeting keeps it to the best ways.
struct Guide<'a> {
    levels: &'a mut [Levels],
    backward: &'a Flood,
    backward_levels: &'a [Levels],
    doors: u32,
}

impl Observer for Guide<'_> {
    #[inline(always)]
    fn admitted<S: Simd>(&self, index: usize, level: u32, doors: Cells<S>) -> Option<Cells<S>> {
        // The backward flood has counted such a door too.
        let wanted = Distances::all(doors, self.doors - level + 1);
        let behind = known_levels(doors.simd, self.backward, self.backward_levels, index);
        (level + self.backward.level > self.doors).then_some(behind.equal(wanted))
    }

    #[inline(always)]
    fn visited<S: Simd>(&mut self, _: &[Tile], visit: Visit<S>) -> bool {
        Distances::all(visit.walked, visit.level).store(&mut self.levels[visit.index]);
        false
    }
}

/// The levels of the cells that a flood has walked, or is about to.
#[inline(always)]
fn known_levels<S: Simd>(simd: S, flood: &Flood, levels: &[Levels], index: usize) -> Distances<S> {
    let due = flood.tiles.all[index].waiting[flood.level as usize % 2].load(simd);
    Distances::all(due, flood.level).or(walked_levels(simd, flood, levels, index))
}

#[inline(always)]
fn walked_levels<S: Simd>(simd: S, flood: &Flood, levels: &[Levels], index: usize) -> Distances<S> {
    let tile = &flood.tiles.all[index];
    let waiting = tile.waiting[0].load(simd) | tile.waiting[1].load(simd);
    Distances::load(tile.seen(simd) & !waiting, &levels[index])
}

impl TwoEnds {
    /// The fewest doors between the ends of `query`, if they are within its limit.
    #[inline(always)]
    pub(crate) fn search<S: Simd>(
        &mut self,
        simd: S,
        forward: &mut Flood,
        (grid, query): (&Grid, &Query),
        counter: &dyn Counter,
    ) -> Result<Option<u32>, Spent> {
        self.has_gone_on = false;
        let met = self.meet(simd, forward, (grid, query), counter)?;
        counter.lift_budget();
        let Some(doors) = met.filter(|&doors| doors <= query.limit) else { return Ok(None) };
        let Self { backward, levels: [levels, backward_levels], has_gone_on } = self;
        if backward.level == 0 || backward.steps < HARMLESS_STEPS {
            return Ok(Some(doors));
        }
        // The level of the meeting may be a vast yard, which is not worth finishing.
        let mut bounds =
            Bounds { level: forward.level + 1, steps: forward.steps + 2 * backward.steps };
        let mut guide = Guide { levels, backward, backward_levels, doors };
        while forward.level <= doors
            && forward.advance(simd, grid, bounds, &mut guide, &mut (), counter) == Halt::Level
        {
            bounds = Bounds { level: doors + 1, steps: u64::MAX };
            *has_gone_on = true;
        }
        Ok(Some(doors))
    }

    #[inline(always)]
    fn meet<S: Simd>(
        &mut self,
        simd: S,
        forward: &mut Flood,
        (grid, query): (&Grid, &Query),
        counter: &dyn Counter,
    ) -> Result<Option<u32>, Spent> {
        let Self { backward, levels, .. } = self;
        forward.reset(simd, grid, Ends::default(), false);
        backward.reset(simd, grid, Ends::default(), false);
        let tiling = forward.tiles.tiling;
        if levels[0].len() < tiling.count() {
            *levels = [(); 2].map(|()| Zeroed::new(tiling.count()));
        }
        tiling.each_of(grid, query.sources, |index, cells| {
            forward.start(grid, index, cells.load(simd), false);
        });
        if query.sources.has_outside() {
            tiling.each_on_border(|index, cells| {
                _ = forward.start(grid, index, cells.load(simd), true)
            });
        }
        let mut share_a_source = false;
        let mut share_a_door = false;
        tiling.each_with_border(grid, query.targets, |index, cells| {
            let cells = backward.start(grid, index, cells.load(simd), true);
            let [free, charged] = &forward.tiles.all[index].waiting;
            share_a_source |= any(cells & free.load(simd));
            share_a_door |= any(cells & charged.load(simd));
        });
        if share_a_source {
            return Ok(Some(0));
        }

        let mut floods = [backward, forward];
        let mut side = 1;
        loop {
            let [flood, other] = &mut floods;
            let bounds = Bounds {
                level: query.limit.saturating_add(1) - other.level,
                steps: flood.steps + TURN + flood.steps / 8,
            };
            let other_next = 1 - other.level as usize % 2;
            let mut meeting = Meeting {
                levels: &mut levels[side],
                other: &other.tiles.all,
                other_next,
                share_a_door,
            };
            match flood.advance(simd, grid, bounds, &mut meeting, &mut (), counter) {
                Halt::Observer => return Ok(Some(flood.level + other.level)),
                Halt::Level | Halt::Dry => return Ok(None),
                Halt::Steps => counter.check()?,
            }
            (share_a_door, side) = (meeting.share_a_door, 1 - side);
            floods.swap(0, 1);
        }
    }

    /// The tight moves of the tile at `corner`, once the floods have met.
    #[inline(always)]
    pub(crate) fn tight<S: Simd>(
        &self,
        simd: S,
        forward: &mut Flood,
        grid: &Grid,
        corner: Point,
    ) -> TightEdges {
        let tiling = forward.tiles.tiling;
        let index = tiling.index(corner);
        forward.tiles.touches.touch(simd, grid, &mut forward.tiles.all, index);
        let here = self.distances(simd, forward, index);
        let before = here.less(here.known & !forward.tiles.all[index].floor.load(simd));
        let mut tight = TightEdges::default();
        tight.known.store(here.known);
        let [right, left, below, above] = tiling.around(index);
        tight.entered_from[0]
            .store(before.equal(here.beside(self.distances(simd, forward, right), 0)));
        tight.entered_from[1]
            .store(before.equal(here.beside(self.distances(simd, forward, left), 1)));
        tight.entered_from[2]
            .store(before.equal(here.beside(self.distances(simd, forward, below), 2)));
        tight.entered_from[3]
            .store(before.equal(here.beside(self.distances(simd, forward, above), 3)));
        tight
    }

    /// Floor that neither flood has walked is taken to lie where they met, which is true of all
    /// such floor on a best way.
    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, forward: &Flood, index: usize) -> Distances<S> {
        if self.has_gone_on {
            return walked_levels(simd, forward, &self.levels[0], index);
        }
        let floor = forward.tiles.all[index].floor.load(simd);
        let ahead = known_levels(simd, forward, &self.levels[0], index);
        let behind = known_levels(simd, &self.backward, &self.levels[1], index);
        // The backward flood has counted a cell's own door, which the way from the source pays.
        let behind = behind.less(!floor).subtracted_from(forward.level + self.backward.level);
        ahead.or(behind).or(Distances::all(floor, forward.level))
    }
}
