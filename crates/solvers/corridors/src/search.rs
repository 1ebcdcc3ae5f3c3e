//! Up to three searches from stop to stop.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Simd;
use jailbreak_core::unstable::strips::Spot;
use jailbreak_core::unstable::{Contact, ThreeSearches};
use jailbreak_core::{Counter, Field, Grid, Mask, Place, Point, UNREACHED};

use crate::paint::paint_corridors;
use crate::stops::{Heading, Stops};

/// The distance of a stop that has none.
pub(crate) const FAR: u32 = UNREACHED - 1;
/// Above the cost of three legs that meet, and below that of any where one is [`FAR`].
const NO_MEETING: u32 = FAR / 2;

/// A stop's distance and the heading that leads back from it, in one number that is 0 for none.
/// Fresh memory is zeros, so stops that no search comes to cost nothing.
#[derive(Clone, Copy)]
struct Label(u32);

impl Label {
    #[inline(always)]
    fn new(distance: u32, back: Option<Heading>) -> Self {
        Self((FAR - distance) * 8 + back.map_or(4, |heading| heading as u32))
    }

    #[inline(always)]
    fn distance(self) -> u32 {
        FAR - self.0 / 8
    }

    #[inline(always)]
    fn back(self) -> Option<Heading> {
        Heading::ALL.get(self.0 as usize % 8).copied()
    }
}

#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) stops: Stops,
    /// For each stop, its [`Label`] in each search.
    labels: Vec<[u32; 3]>,
    /// A distance in the high half, and the number of a stop's spot in the low half.
    heap: BinaryHeap<Reverse<u64>>,
}

pub(crate) struct Slides<'a, S, C> {
    simd: S,
    memory: &'a mut Memory,
    grid: &'a Grid,
    searches: usize,
    /// After each search, the least sum of the distances so far at one stop, its door paid once.
    meetings: [(u32, Spot); 3],
    pops: &'a C,
}

impl<'a, S: Simd, C: Counter> Slides<'a, S, C> {
    /// The stops of `grid` must be loaded.
    #[inline(always)]
    pub(crate) fn new(simd: S, memory: &'a mut Memory, grid: &'a Grid, pops: &'a C) -> Self {
        memory.labels = vec![[0; 3]; memory.stops.count];
        Self {
            simd,
            memory,
            grid,
            searches: 0,
            meetings: [(NO_MEETING, Spot::numbered(0)); 3],
            pops,
        }
    }

    /// Begins the next search.
    #[inline(always)]
    pub(crate) fn start(&mut self, starts: impl Iterator<Item = (Point, u32)>) {
        self.searches += 1;
        self.memory.heap.clear();
        starts.for_each(
            #[inline(always)]
            |(point, distance)| self.offer(self.memory.stops.strips.spot(point), distance, None),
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
            let &Reverse(key) = self.memory.heap.peek()?;
            let distance = (key >> 32) as u32;
            let stop = Spot::numbered(key as u32);
            let point = self.memory.stops.strips.point(stop);
            if distance >= until || self.pops.is_spent() {
                return None;
            }
            if is_target(point) {
                return Some((distance, point));
            }
            self.memory.heap.pop();
            self.pops.step_on(|| point);
            let label = self.label(self.searches - 1, stop);
            if distance == label.distance() {
                for heading in self.memory.stops.ways_on(stop, label.back()) {
                    let (next, doors) = self.memory.stops.slide(self.simd, stop, heading);
                    self.offer(next, distance + doors, Some(heading.opposite()));
                }
            }
        }
    }

    #[inline(always)]
    fn label(&self, nth: usize, stop: Spot) -> Label {
        Label(self.memory.labels[self.memory.stops.number(stop)][nth])
    }

    #[inline(always)]
    fn offer(&mut self, stop: Spot, distance: u32, back: Option<Heading>) {
        let nth = self.searches - 1;
        let labels = &mut self.memory.labels[self.memory.stops.number(stop)];
        if distance < Label(labels[nth]).distance() {
            labels[nth] = Label::new(distance, back).0;
            // A label that is not final is still the cost of some way, so its sum is no underestimate.
            let [first, second, third] = labels.map(|label| Label(label).distance());
            let sum = [first, first + second, first + second + third][nth];
            let cost = sum - nth as u32 * u32::from(self.memory.stops.doors.contains(stop));
            if cost < self.meetings[nth].0 {
                self.meetings[nth] = (cost, stop);
            }
            self.memory.heap.push(Reverse(u64::from(distance) << 32 | u64::from(stop.number())));
        }
    }

    /// Hands `each` the cells from the stop `at` back to a start of the `nth` search.
    #[inline(always)]
    fn way_back(&self, nth: usize, mut at: Spot, mut each: impl FnMut(Spot)) {
        let stops = &self.memory.stops;
        each(at);
        while let Some(heading) = self.label(nth, at).back() {
            let (stop, _) = stops.slide(self.simd, at, heading);
            while at != stop {
                at = stops.step(at, heading);
                each(at);
            }
        }
    }

    /// Labels the cells nearer than `until`, as far as which the first search must have run.
    #[inline(always)]
    pub(crate) fn paint(&self, until: u32, field: &mut Field) {
        if self.pops.is_spent() {
            return;
        }
        let Memory { stops, labels, .. } = &self.memory;
        let mut rows = stops.strips.height..0;
        for (stop, labels) in stops.all().zip(labels) {
            let distance = Label(labels[0]).distance();
            if distance < until {
                let at @ (row, _) = stops.strips.point(stop);
                field.set(at, distance);
                rows = rows.start.min(row)..rows.end.max(row + 1);
            }
        }
        paint_corridors(self.simd, stops, rows, until, field);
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
        self.meetings[self.searches - 1].0 < NO_MEETING
    }

    /// Three legs can meet only on a stop.
    fn meeting_below(&mut self, bound: u32) -> Option<(u32, Point)> {
        let (cost, stop) = self.meetings[2];
        (cost < bound).then(|| (cost, self.memory.stops.strips.point(stop)))
    }

    #[inline(always)]
    fn mark_way_back(&self, nth: usize, spot: Point, marks: &mut Mask) {
        let strips = self.memory.stops.strips;
        self.way_back(nth, strips.spot(spot), |cell| marks.insert(strips.point(cell)));
    }
}
