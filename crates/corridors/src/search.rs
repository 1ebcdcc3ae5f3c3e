//! Up to three searches from stop to stop.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Simd;
use jailbreak_core::internal::{Balls, Counter, Stop, UNREACHED};
use jailbreak_core::{Field, Grid, Place, Point};

use crate::stops::{Heading, Stops};

#[derive(Default)]
pub(crate) struct Memory {
    stops: Stops,
    /// For each stop, its distance in each search.
    distances: Vec<[u32; 3]>,
    /// Distance, row, column, and the heading that leads back.
    heap: BinaryHeap<(Reverse<u32>, u32, u32, Option<Heading>)>,
    /// After each search, the least sum of the distances so far at one stop, its door paid once.
    best_sums: [u32; 3],
}

pub(crate) struct Slides<'a, S, C> {
    simd: S,
    memory: &'a mut Memory,
    grid: &'a Grid,
    searches: usize,
    pops: &'a C,
}

impl<'a, S: Simd, C: Counter> Slides<'a, S, C> {
    #[inline(always)]
    pub(crate) fn new(
        simd: S,
        memory: &'a mut Memory,
        grid: &'a Grid,
        terminals: &[Place],
        pops: &'a C,
    ) -> Self {
        memory.stops.load(grid, terminals);
        memory.distances.clear();
        memory.distances.resize(memory.stops.count, [UNREACHED; 3]);
        memory.best_sums = [UNREACHED; 3];
        Self { simd, memory, grid, searches: 0, pops }
    }

    /// Searches until it is the turn of a target, or of a stop at `limit`.
    #[inline(always)]
    pub(crate) fn search(&mut self, source: Place, targets: &[Place], limit: u32) -> Option<Stop> {
        let (grid, nth, to_outside) = (self.grid, self.searches, targets.contains(&Place::Outside));
        self.searches += 1;
        self.memory.heap.clear();
        grid.starts(source).for_each(|(point, distance)| self.offer(nth, point, distance, None));

        while let Some((Reverse(distance), row, column, back)) = self.memory.heap.pop() {
            self.pops.count(1);
            let at = (row as usize, column as usize);
            if distance >= limit {
                break;
            }
            if distance > self.distances_at(at)[nth] {
                continue;
            }
            let outside = to_outside && grid.on_border(at);
            if outside || targets.contains(&Place::At(at)) {
                return Some(Stop { distance, outside });
            }
            for heading in Heading::ALL {
                if Some(heading) != back && grid.is_open(heading.step(at)) {
                    let (stop, doors) = self.memory.stops.slide(at, heading);
                    self.offer(nth, stop, distance + doors, Some(heading.opposite()));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn distances_at(&mut self, stop: Point) -> &mut [u32; 3] {
        let number = self.memory.stops.number(stop).expect("searches start and slide to stops");
        &mut self.memory.distances[number]
    }

    #[inline(always)]
    fn offer(&mut self, nth: usize, stop: Point, distance: u32, back: Option<Heading>) {
        let door = u32::from(self.grid.is_door(stop));
        let distances = self.distances_at(stop);
        if distance < distances[nth] {
            distances[nth] = distance;
            // A label that is not final is still the cost of some way, so its sum is no underestimate.
            let sum = distances[..=nth].iter().sum::<u32>() - nth as u32 * door;
            self.memory.best_sums[nth] = self.memory.best_sums[nth].min(sum);
            self.memory.heap.push((Reverse(distance), stop.0 as u32, stop.1 as u32, back));
        }
    }

    /// Labels `field` after one whole search. A corridor is walked from both its ends.
    #[inline(always)]
    pub(crate) fn paint(&self, field: &mut Field) {
        let (grid, Memory { stops, distances, .. }) = (self.grid, &*self.memory);
        field.reset(grid);
        for stop in stops.points() {
            let Some(distance) = stops
                .number(stop)
                .map(|number| distances[number][0])
                .filter(|&label| label < UNREACHED)
            else {
                continue;
            };
            field.set(stop, distance);
            for heading in Heading::ALL {
                let (mut at, mut distance) = (heading.step(stop), distance);
                while grid.is_open(at) && stops.number(at).is_none() {
                    distance += u32::from(grid.is_door(at));
                    field.set(at, field.get(at).map_or(distance, |label| label.min(distance)));
                    at = heading.step(at);
                }
            }
        }
    }
}

impl<S: Simd, C: Counter> Balls for Slides<'_, S, C> {
    fn grow(&mut self, source: Place, targets: [Place; 2], limit: u32) -> Option<Stop> {
        self.simd.vectorize(
            #[inline(always)]
            || self.search(source, &targets, limit),
        )
    }

    fn overlap(&self) -> bool {
        self.memory.best_sums[self.searches - 1] < UNREACHED
    }

    /// Three legs can meet only on a stop.
    fn best_meeting(&mut self, bound: u32) -> u32 {
        bound.min(self.memory.best_sums[2])
    }
}
