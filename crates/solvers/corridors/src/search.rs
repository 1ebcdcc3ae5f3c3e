//! Up to three searches from stop to stop.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Simd;
use jailbreak_core::unstable::{Contact, ThreeSearches, bits};
use jailbreak_core::{Counter, Field, Grid, Mask, Place, Point, UNREACHED};

use crate::stops::{Heading, Stops};

/// A stop's distance and the heading that leads back from it, in one number that is 0 for none.
/// Fresh memory is zeros, so stops that no search comes to cost nothing.
#[derive(Clone, Copy)]
struct Label(u32);

impl Label {
    #[inline(always)]
    fn new(distance: u32, back: Option<Heading>) -> Self {
        Self((UNREACHED - distance) * 5 + back.map_or(4, |heading| heading as u32))
    }

    #[inline(always)]
    fn distance(self) -> u32 {
        UNREACHED - self.0 / 5
    }

    #[inline(always)]
    fn back(self) -> Option<Heading> {
        Heading::ALL.get(self.0 as usize % 5).copied()
    }
}

#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) stops: Stops,
    /// For each stop, its [`Label`] in each search.
    labels: Vec<[u32; 3]>,
    /// Distance, row and column.
    heap: BinaryHeap<Reverse<(u64, u32)>>,
}

pub(crate) struct Slides<'a, S, C> {
    simd: S,
    memory: &'a mut Memory,
    grid: &'a Grid,
    searches: usize,
    /// After each search, the least sum of the distances so far at one stop, its door paid once.
    meetings: [(u32, Point); 3],
    pops: &'a C,
}

impl<'a, S: Simd, C: Counter> Slides<'a, S, C> {
    /// The stops of `grid` must be loaded.
    #[inline(always)]
    pub(crate) fn new(simd: S, memory: &'a mut Memory, grid: &'a Grid, pops: &'a C) -> Self {
        memory.labels = vec![[0; 3]; memory.stops.count];
        Self { simd, memory, grid, searches: 0, meetings: [(UNREACHED, (0, 0)); 3], pops }
    }

    /// Begins the next search.
    #[inline(always)]
    pub(crate) fn start(&mut self, starts: impl Iterator<Item = (Point, u32)>) {
        self.searches += 1;
        self.memory.heap.clear();
        starts.for_each(
            #[inline(always)]
            |(point, distance)| self.offer(point, distance, None),
        );
    }

    /// Searches on, until it is the turn of a stop at distance `until` or one that `is_target`.
    /// Returns that target and its distance.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        until: u32,
        is_target: impl Fn(Point) -> bool,
    ) -> Option<(u32, Point)> {
        loop {
            let &Reverse((key, column)) = self.memory.heap.peek()?;
            let (distance, at) = ((key >> 32) as u32, (key as u32 as usize, column as usize));
            if distance >= until || self.pops.is_spent() {
                return None;
            }
            if is_target(at) {
                return Some((distance, at));
            }
            self.memory.heap.pop();
            self.pops.step_on(|| at);
            let label = self.label(self.searches - 1, at);
            if distance == label.distance() {
                let is_onward = |heading: Heading| {
                    self.grid.is_open(heading.step(at)) & (Some(heading) != label.back())
                };
                let mut onward = 0;
                for heading in Heading::ALL {
                    onward |= u64::from(is_onward(heading)) << heading as u32;
                }
                for heading in bits(onward).map(|nth| Heading::ALL[nth as usize % 4]) {
                    let (stop, doors) = self.memory.stops.slide(at, heading);
                    self.offer(stop, distance + doors, Some(heading.opposite()));
                }
            }
        }
    }

    #[inline(always)]
    fn label(&self, nth: usize, stop: Point) -> Label {
        Label(self.memory.labels[self.memory.stops.number(stop)][nth])
    }

    #[inline(always)]
    fn offer(&mut self, stop: Point, distance: u32, back: Option<Heading>) {
        let (nth, labels) =
            (self.searches - 1, &mut self.memory.labels[self.memory.stops.number(stop)]);
        if distance < Label(labels[nth]).distance() {
            labels[nth] = Label::new(distance, back).0;
            // A label that is not final is still the cost of some way, so its sum is no underestimate.
            let sum: u32 = labels[..=nth].iter().map(|&label| Label(label).distance()).sum();
            let cost = sum - nth as u32 * u32::from(self.grid.is_door(stop));
            if cost < self.meetings[nth].0 {
                self.meetings[nth] = (cost, stop);
            }
            self.memory
                .heap
                .push(Reverse((u64::from(distance) << 32 | stop.0 as u64, stop.1 as u32)));
        }
    }

    /// Hands `each` the cells from the stop `at` back to a start of the `nth` search.
    #[inline(always)]
    fn way_back(&self, nth: usize, mut at: Point, mut each: impl FnMut(Point)) {
        each(at);
        while let Some(heading) = self.label(nth, at).back() {
            let (stop, _) = self.memory.stops.slide(at, heading);
            for _ in 0..at.0.abs_diff(stop.0) + at.1.abs_diff(stop.1) {
                at = heading.step(at);
                each(at);
            }
        }
    }

    /// Labels the cells nearer than `until`, as far as which the first search must have run.
    /// A corridor is walked from both its ends.
    #[inline(always)]
    pub(crate) fn paint(&self, until: u32, field: &mut Field) {
        if self.pops.is_spent() {
            return;
        }
        let (grid, stops) = (self.grid, &self.memory.stops);
        for (stop, labels) in stops.points().zip(&self.memory.labels) {
            let distance = Label(labels[0]).distance();
            if distance >= until {
                continue;
            }
            field.set(stop, distance);
            for heading in Heading::ALL {
                let (mut at, mut distance) = (heading.step(stop), distance);
                while grid.is_open(at) && !stops.contains(at) {
                    distance += u32::from(grid.is_door(at));
                    // The walk from the other end is the cheaper one from here on.
                    if distance >= field.get(at).unwrap_or(until) {
                        break;
                    }
                    field.set(at, distance);
                    at = heading.step(at);
                }
            }
        }
    }
}

impl<S: Simd, C: Counter> ThreeSearches for Slides<'_, S, C> {
    type Spot = Point;

    fn grow(&mut self, source: Place, targets: [Place; 2], limit: u32) -> Option<Contact<Point>> {
        let (grid, to_outside) = (self.grid, targets.contains(&Place::Outside));
        let is_target = |at| (to_outside && grid.on_border(at)) || targets.contains(&Place::At(at));
        let (distance, spot) = self.simd.vectorize(
            #[inline(always)]
            || {
                self.start(grid.starts(source));
                self.advance(limit, is_target)
            },
        )?;
        Some(Contact { distance, outside: to_outside && grid.on_border(spot), spot })
    }

    fn overlap(&self) -> bool {
        self.meetings[self.searches - 1].0 < UNREACHED
    }

    /// Three legs can meet only on a stop.
    fn meeting_below(&mut self, bound: u32) -> Option<(u32, Point)> {
        Some(self.meetings[2]).filter(|&(cost, _)| cost < bound)
    }

    #[inline(always)]
    fn mark_way_back(&self, nth: usize, spot: Point, marks: &mut Mask) {
        self.way_back(nth, spot, |cell| marks.insert(cell));
    }
}
