//! The rules once more, with a plain heap and no border.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use jailbreak_core::{Place, Point};

use crate::{Moves, Step};

#[derive(Clone, Debug)]
pub struct Oracle {
    pub height: usize,
    pub width: usize,
    /// Infinity is a wall.
    pub costs: Vec<f64>,
    pub moves: Moves,
}

impl Oracle {
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| (row, column)))
    }

    pub fn number(&self, (row, column): Point) -> usize {
        row * self.width + column
    }

    pub fn cost(&self, point: Point) -> f64 {
        self.costs[self.number(point)]
    }

    pub fn length(&self, from: Point, to: Point) -> f64 {
        let [x, y] = self.moves.cell_size;
        match (from.0 == to.0, from.1 == to.1) {
            (true, _) => x,
            (_, true) => y,
            _ if x == y => x * 2f64.sqrt(),
            _ => x.hypot(y),
        }
    }

    fn price(&self, from: f64, to: f64, length: f64) -> f64 {
        length * if self.moves.step == Step::Mean { (from + to) / 2.0 } else { to }
    }

    /// The cost of the step, if it is allowed.
    pub fn step(&self, from: Point, to: Point) -> Option<f64> {
        let is_open = |point| self.cost(point).is_finite();
        let passes = self.moves.cut_corners || is_open((from.0, to.1)) && is_open((to.0, from.1));
        let is_allowed = match (from.0.abs_diff(to.0), from.1.abs_diff(to.1)) {
            (0, 1) | (1, 0) => true,
            (1, 1) => self.moves.diagonal && passes,
            _ => false,
        };
        (is_allowed && is_open(from) && is_open(to))
            .then(|| self.price(self.cost(from), self.cost(to), self.length(from, to)))
    }

    /// The cost of the step between `point` and the outside, or infinity.
    pub fn outside_step(&self, point: Point, is_leaving: bool) -> f64 {
        let [x, y] = self.moves.cell_size;
        let own = self.cost(point);
        let (from, to) = if is_leaving { (own, 0.0) } else { (0.0, own) };
        let sides = [(point.0, self.height, y), (point.1, self.width, x)].into_iter();
        let sides = sides.filter(|&(at, all, _)| own.is_finite() && (at == 0 || at == all - 1));
        sides.map(|(_, _, length)| self.price(from, to, length)).fold(f64::INFINITY, f64::min)
    }

    /// What a way pays to begin or to end at `point`, or infinity.
    pub fn end_cost(&self, places: &[(Place, f64)], point: Point, is_leaving: bool) -> f64 {
        let costs = places.iter().map(|&(place, value)| match place {
            Place::At(own) if own == point => value,
            Place::Outside => value + self.outside_step(point, is_leaving),
            _ => f64::INFINITY,
        });
        costs.fold(f64::INFINITY, f64::min)
    }

    /// The costs from `places`, or with `is_backwards` to them.
    pub fn field(&self, places: &[(Place, f64)], is_backwards: bool) -> Vec<f64> {
        let rank = |cost: f64| {
            let bits = cost.to_bits() as i64;
            Reverse(if bits < 0 { bits ^ i64::MAX } else { bits })
        };
        let mut best: Vec<_> =
            self.points().map(|at| self.end_cost(places, at, is_backwards)).collect();
        let starts = self.points().filter(|&at| best[self.number(at)].is_finite());
        let mut heap: BinaryHeap<_> = starts.map(|at| (rank(best[self.number(at)]), at)).collect();
        while let Some((key, at)) = heap.pop() {
            let here = best[self.number(at)];
            if key != rank(here) {
                continue;
            }
            for row in at.0.saturating_sub(1)..self.height.min(at.0 + 2) {
                for column in at.1.saturating_sub(1)..self.width.min(at.1 + 2) {
                    let to = (row, column);
                    let step = if is_backwards { self.step(to, at) } else { self.step(at, to) };
                    if let Some(sum) = step.map(|step| here + step)
                        && sum < best[self.number(to)]
                    {
                        best[self.number(to)] = sum;
                        heap.push((rank(sum), to));
                    }
                }
            }
        }
        best
    }
}
