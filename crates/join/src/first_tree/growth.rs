//! The search of the shortest-path heuristic: which target is nearest to a tree that keeps growing?
//!
//! It is never begun afresh. A way that joins the tree gets distance 0, and the search goes on from
//! there, over just the cells that have come nearer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use jailbreak_core::unstable::refill;
use jailbreak_core::{Grid, Point, UNREACHED};

use crate::effort::{Effort, Stopped};
use crate::padded::Padded;

const DOOR: u8 = 1;
const OPEN: u8 = 2;
const TARGET: u8 = 4;

/// In place of the side from which a cell was reached.
const IN_TREE: u8 = 4;

pub(crate) struct Growth {
    pub(crate) map: Padded<u8>,
    /// The distances from the tree, as far as they are known.
    labels: Vec<u32>,
    /// For each cell, which of its neighbours leads to the tree.
    sides: Vec<u8>,
    /// The cells to go on from, by distance.
    levels: BTreeMap<u32, Vec<u32>>,
    /// The targets that the search has met, by the distance from which it met them.
    met: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Growth {
    pub(crate) fn new(grid: &Grid, targets: impl Iterator<Item = Point>) -> Self {
        let map = Padded::new(grid, [0, OPEN, OPEN | DOOR]);
        let size = map.cells.len();
        let mut labels = Vec::new();
        refill(&mut labels, size, UNREACHED);
        let sides = vec![0; size];
        let mut growth =
            Self { map, labels, sides, levels: BTreeMap::new(), met: BinaryHeap::new() };
        targets.for_each(|target| growth.aim_at(growth.map.index(target)));
        growth
    }

    #[inline]
    pub(crate) fn distance(&self, at: usize) -> u32 {
        self.labels[at]
    }

    /// The next cell on the way to the tree. A cell of the tree has none.
    #[inline]
    pub(crate) fn towards_tree(&self, at: usize) -> Option<usize> {
        self.map.around(at).get(usize::from(self.sides[at])).copied()
    }

    pub(crate) fn aim_at(&mut self, at: usize) {
        self.map.cells[at] |= TARGET;
        if self.labels[at] != UNREACHED {
            self.met.push(Reverse((self.labels[at], at as u32)));
        }
    }

    /// Returns whether `at` was a target.
    #[inline]
    pub(crate) fn cross_off(&mut self, at: usize) -> bool {
        let cell = self.map.cells[at];
        self.map.cells[at] &= !TARGET;
        cell & TARGET != 0
    }

    #[inline]
    pub(crate) fn add_to_tree(&mut self, at: usize) {
        self.sides[at] = IN_TREE;
        self.start_from(at, 0);
    }

    /// Lets the search go on from `at`, if `distance` is less than it has.
    #[inline]
    pub(crate) fn start_from(&mut self, at: usize, distance: u32) {
        if distance < self.labels[at] {
            self.labels[at] = distance;
            self.levels.entry(distance).or_default().push(at as u32);
            if self.map.cells[at] & TARGET != 0 {
                self.aim_at(at);
            }
        }
    }

    /// The nearest target that is not crossed off, if any can be reached.
    pub(crate) fn nearest_target(&mut self, effort: &mut Effort) -> Result<Option<usize>, Stopped> {
        loop {
            let nearest = self.met.peek().map_or(UNREACHED, |&Reverse((distance, _))| distance);
            if let Some(level) = self.levels.first_entry().filter(|level| *level.key() < nearest) {
                let (distance, cells) = level.remove_entry();
                self.flood(distance, cells, effort)?;
                continue;
            }
            let target = self.met.pop().map(|Reverse((_, at))| at as usize);
            if target.is_none_or(|at| self.map.cells[at] & TARGET != 0) {
                return Ok(target);
            }
        }
    }

    /// Goes on from `cells` over floor, and files the doors that it meets under the next level.
    fn flood(
        &mut self,
        distance: u32,
        mut cells: Vec<u32>,
        effort: &mut Effort,
    ) -> Result<(), Stopped> {
        let mut doors = Vec::new();
        // A cell that has come nearer since it was filed has been dealt with.
        cells.retain(|&at| self.labels[at as usize] == distance);
        while let Some(at) = cells.pop() {
            for (side, to) in self.map.around(at as usize).into_iter().enumerate() {
                let cell = self.map.cells[to];
                let cost = u32::from(self.map.cells[to] & DOOR);
                if cell & OPEN != 0 && distance + cost < self.labels[to] {
                    (self.labels[to], self.sides[to]) = (distance + cost, side as u8 ^ 1);
                    if cost == 0 { &mut cells } else { &mut doors }.push(to as u32);
                    if cell & TARGET != 0 {
                        self.met.push(Reverse((distance, to as u32)));
                    }
                }
            }
            effort.spend(3)?;
        }
        if !doors.is_empty() {
            self.levels.entry(distance + 1).or_default().extend(doors);
        }
        Ok(())
    }
}
