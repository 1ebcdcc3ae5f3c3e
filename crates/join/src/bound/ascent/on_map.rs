//! Dual ascent straight on the cells of a large map. It needs no graph, and only 4 bytes a cell.
//!
//! The first cuts are the shortest. So the bound reaches half of its final height in a small part of
//! the time, which makes it the first bound of every join that is short of time.

use std::ops::Range;

use fastrand::Rng;
use jailbreak_core::unstable::bits;
use jailbreak_core::{Cell, Grid, Mask};

use super::{Ascent, Moat, Network};
use crate::effort::{Effort, Stopped};
use crate::padded::Padded;
use crate::task::patches::Patches;

/// A cell has a bit for the arc from each side, which is set once that is paid.
const ALL_PAID: u32 = 0b1111;
const OPEN: u32 = 1 << 4;
const MARKED: u32 = 1 << 5;
/// From this bit up, the floor of a place holds the place's number plus 1.
const PLACE_SHIFT: u32 = 6;

/// A usual ascent marks each cell fewer times than this.
const FLOODS_PER_CELL: usize = 10;
const LARGE_FLOOD: usize = 256;

/// So many places take turns at a time, which keeps their moats in little memory.
const PLACES_AT_A_TIME: usize = 1 << 16;

/// Raises the bound of `effort` cut by cut.
pub(crate) fn ascend(
    grid: &Grid,
    places: &Mask,
    rng: &mut Rng,
    effort: &mut Effort,
) -> Result<(), Stopped> {
    let mut map = Padded::new(grid, [0, OPEN | ALL_PAID, OPEN]);
    let mut floor = Patches::new(&Mask::of(grid, Cell::Floor));
    let mut centres = Vec::new();
    for (place, at) in (1..).zip(places.iter()) {
        centres.push(map.index(at) as u32);
        floor.flood(at, |first, cells| {
            let first = map.index(first);
            bits(cells).for_each(|bit| map.cells[first + bit as usize] |= place << PLACE_SHIFT);
        });
        effort.spend(10)?;
    }
    effort.spend(grid.area() / 2)?;

    // The root is in the last group, so that the places before it have others close by.
    let root = rng.usize(centres.len().saturating_sub(PLACES_AT_A_TIME / 2)..centres.len());
    let network = MapNetwork { map, place: 0, marked: Vec::new(), flooded: 0 };
    let mut ascent = Ascent::new(network, centres.len());
    let others = centres.iter().enumerate().filter(|&(place, _)| place != root);
    let mut moats = others.map(|(place, &centre)| Moat::new(place, centre as usize));
    loop {
        let group: Vec<Moat> = moats.by_ref().take(PLACES_AT_A_TIME).collect();
        if group.is_empty() {
            return Ok(());
        }
        ascent.run(group, rng, effort)?;
    }
}

/// A node is a cell. The arcs into cell `v` have the numbers from `4 * v` on.
struct MapNetwork {
    map: Padded<u32>,
    /// The place whose turn it is, and the cells that it has marked.
    place: usize,
    marked: Vec<u32>,
    /// The marks of all earlier turns.
    flooded: usize,
}

impl Network for MapNetwork {
    const KEEPS_NODES: bool = false;

    fn arcs_into(&self, node: usize) -> Range<usize> {
        4 * node..4 * node + 4
    }

    fn tail(&self, arc: usize) -> Option<usize> {
        Some(self.map.around(arc / 4)[arc % 4]).filter(|&from| self.map.cells[from] & OPEN != 0)
    }

    fn is_paid(&self, arc: usize) -> bool {
        self.map.cells[arc / 4] >> (arc % 4) & 1 == 1
    }

    fn pay(&mut self, arc: usize) {
        self.map.cells[arc / 4] |= 1 << (arc % 4);
    }

    fn place_at(&self, node: usize) -> Option<usize> {
        ((self.map.cells[node] >> PLACE_SHIFT) as usize).checked_sub(1)
    }

    fn mark(&mut self, node: usize) -> bool {
        let is_new = !self.is_marked(node);
        if is_new {
            self.map.cells[node] |= MARKED;
            self.marked.push(node as u32);
        }
        is_new
    }

    fn is_marked(&self, node: usize) -> bool {
        self.map.cells[node] & MARKED != 0
    }

    /// A hall that holds no place would be flooded anew by the moat of each cell along it. So once
    /// floods have cost too much, a large one keeps its cells, and later moats end where they meet it.
    fn begin_turn(&mut self, place: usize) {
        let is_large = self.marked.len() > LARGE_FLOOD;
        self.flooded += self.marked.len();
        let keeps = is_large && self.flooded > FLOODS_PER_CELL * self.map.cells.len();
        for node in self.marked.drain(..) {
            let cell = &mut self.map.cells[node as usize];
            *cell &= !MARKED;
            if keeps && *cell >> PLACE_SHIFT == 0 {
                *cell |= (self.place as u32 + 1) << PLACE_SHIFT;
            }
        }
        self.place = place;
    }
}
