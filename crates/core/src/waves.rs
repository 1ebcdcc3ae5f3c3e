//! Searching from many cells, each with a distance of its own.
//!
//! The starts that share a distance are a *wave*. A search takes in one wave, runs up to the
//! distance of the next, and takes in that one. So a cell's first label is still final.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::field::UNREACHED;
use crate::{Field, Grid, Place, Point};

/// Starts this far away reach nothing, so that no distance can grow to [`UNREACHED`].
const TOO_FAR: u32 = UNREACHED / 2;

/// The starts of one search that can reach anything, the nearest first.
#[derive(Debug)]
pub struct Waves(SmallVec<[(Point, u32); 1]>);

/// The starts at one distance.
#[derive(Clone, Copy, Debug)]
pub struct Wave<'a> {
    /// Their distance.
    pub distance: u32,
    /// The distance of the next wave, or [`UNREACHED`] if this is the last.
    pub until: u32,
    starts: &'a [(Point, u32)],
}

impl Waves {
    /// Sorts `starts`, and leaves out those on walls or off the map.
    pub fn new(grid: &Grid, starts: &[(Point, u32)]) -> Self {
        let mut starts = SmallVec::from_slice(starts);
        starts.retain(|&mut (point, distance)| distance < TOO_FAR && grid.is_open(point));
        starts.sort_unstable_by_key(|&(_, distance)| distance);
        Self(starts)
    }

    /// The start of a search from one place, for a solver that has its own way in from outside.
    /// The flag says whether the place is the outside, which gives no waves.
    #[inline]
    pub fn apart_from_outside(grid: &Grid, source: Place) -> (Self, bool) {
        match source {
            Place::At(point) if grid.is_open(point) => (Self([(point, 0)].into()), false),
            _ => (Self(SmallVec::new()), source == Place::Outside),
        }
    }

    /// Every start with its distance.
    #[inline]
    pub fn starts(&self) -> impl Iterator<Item = (Point, u32)> {
        self.0.iter().copied()
    }

    /// Each wave in turn.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Wave<'_>> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let distance = rest.first()?.1;
            let starts = rest.split_off(..rest.partition_point(|start| start.1 == distance))?;
            Some(Wave { distance, until: rest.first().map_or(UNREACHED, |start| start.1), starts })
        })
    }
}

impl Wave<'_> {
    /// Its cells. One may come twice.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.starts.iter().map(|&(point, _)| point)
    }
}

/// A plain 0-1 BFS, for solvers that have no search from many cells of their own.
pub(crate) fn plain_search(
    grid: &Grid,
    starts: &[(Point, u32)],
    targets: &[Place],
    mut limit: u32,
    field: &mut Field,
) {
    let mut goals: Vec<Point> = targets.iter().flat_map(|&target| grid.cells_of(target)).collect();
    goals.sort_unstable();
    field.reset(grid);
    let mut queue = VecDeque::new();
    for wave in Waves::new(grid, starts).iter() {
        wave.cells().for_each(|cell| queue.push_front((cell, wave.distance)));
        while let Some((at, distance)) = queue.pop_front_if(|next| next.1 < wave.until) {
            if distance > limit {
                return;
            }
            if field.get(at).is_some() {
                continue;
            }
            field.set(at, distance);
            if goals.binary_search(&at).is_ok() {
                limit = distance;
            }
            for to in grid.neighbours(at).filter(|&to| field.get(to).is_none()) {
                match grid.is_door(to) {
                    true => queue.push_back((to, distance + 1)),
                    false => queue.push_front((to, distance)),
                }
            }
        }
    }
}
