//! A route's cells: traced back through the distances, and then pulled straight.

use jailbreak_core::Point;

use crate::distances::Distances;
use crate::ground::Ground;
use crate::layout::direction_between;
use crate::sources::Sources;

/// A cheapest way over a [`Terrain`](crate::Terrain).
#[derive(Clone, Debug, PartialEq)]
pub struct CostRoute {
    cost: f64,
    length: f64,
    cells: Vec<Point>,
}

impl CostRoute {
    pub(crate) fn new(ground: &Ground, cost: f64, cells: &[Point]) -> Self {
        let cells = straighten(ground, cells);
        let mut counts = [0.0; 3];
        for step in cells.windows(2) {
            let kind = match (step[0].0 == step[1].0, step[0].1 == step[1].1) {
                (true, _) => 0,
                (_, true) => 1,
                _ => 2,
            };
            counts[kind] += 1.0;
        }
        let [x, y, diagonal] = ground.prices.lengths_by_kind();
        Self { cost, length: counts[0] * x + counts[1] * y + counts[2] * diagonal, cells }
    }

    /// The sum of its steps, and of its source's starting value.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Every cell of the way, from the source to the target.
    ///
    /// At the outside, the way begins or ends on the border. From the outside to itself it is empty.
    pub fn cells(&self) -> &[Point] {
        &self.cells
    }

    /// The number of moves between its cells.
    pub fn steps(&self) -> usize {
        self.cells.len().saturating_sub(1)
    }

    /// The length of those moves, in the unit of the cell size.
    pub fn length(&self) -> f64 {
        self.length
    }
}

/// The marks of a cell while a route is traced.
const SOURCE: u8 = 1;
const SEEN: u8 = 2;

/// The cells of a best way from one of `sources` to `last`, whose distance must be final.
pub(crate) fn trace(
    ground: &Ground,
    distances: &Distances,
    marks: &mut Vec<u8>,
    sources: &Sources,
    last: usize,
) -> Vec<Point> {
    if marks.is_empty() {
        *marks = vec![0; ground.layout.size()];
    }
    sources.for_each(ground, &ground.prices, |start| {
        if start.value == distances.get(start.index) {
            marks[start.index] = SOURCE;
        }
    });
    // The cells from which a best way steps onto `at`.
    let before = |at: usize| {
        let is_best =
            move |&(from, step): &(usize, f64)| distances.get(from) + step <= distances.get(at);
        ground.steps_into(at).filter(is_best).map(|(from, _)| from)
    };

    // Where steps are free, the distances show no direction. So each turn is a breadth-first search
    // for the nearest cell that is lower or a source. Mostly it ends at the first neighbour.
    let mut way = vec![last];
    let mut seen: Vec<(u32, u32)> = Vec::new();
    let mut at = last;
    while marks[at] != SOURCE {
        seen.push((at as u32, 0));
        marks[at] = SEEN;
        let mut position = 0;
        at = 'search: loop {
            for from in before(seen[position].0 as usize) {
                if marks[from] == SOURCE || distances.get(from) < distances.get(at) {
                    break 'search from;
                }
                if std::mem::replace(&mut marks[from], SEEN) != SEEN {
                    seen.push((from as u32, position as u32));
                }
            }
            position += 1;
        };
        let crossed = way.len();
        way.push(at);
        while position > 0 {
            way.push(seen[position].0 as usize);
            position = seen[position].1 as usize;
        }
        way[crossed..].reverse();
        seen.drain(..).for_each(|(index, _)| marks[index as usize] = 0);
    }
    sources.for_each(ground, &ground.prices, |start| marks[start.index] = 0);
    way.iter().rev().map(|&index| ground.layout.point(index)).collect()
}

/// Replaces stretches of `cells` on even ground by straight lines, which cost no more.
fn straighten(ground: &Ground, cells: &[Point]) -> Vec<Point> {
    let cost = |point: &Point| ground.storage.get(ground.layout.index(*point));
    let mut straight = Vec::with_capacity(cells.len());
    for mut stretch in cells.chunk_by(|one, next| cost(one) == cost(next)) {
        straight.push(stretch[0]);
        while stretch.len() > 1 {
            let first = stretch[0];
            let is_in_sight = |last: &Point| {
                let mut from = first;
                line(ground, first, *last).all(|(direction, to)| {
                    let index = ground.layout.index(std::mem::replace(&mut from, to));
                    ground.can_step(index, direction) && cost(&to) == cost(&first)
                })
            };
            // Double the reach while the line is free, and then halve the rest.
            let mut reach = 1;
            while 2 * reach < stretch.len() && is_in_sight(&stretch[2 * reach]) {
                reach *= 2;
            }
            let mut blocked = stretch.len().min(2 * reach);
            if blocked == stretch.len() && is_in_sight(&stretch[blocked - 1]) {
                reach = blocked - 1;
            }
            while reach + 1 < blocked {
                let middle = reach.midpoint(blocked);
                *(if is_in_sight(&stretch[middle]) { &mut reach } else { &mut blocked }) = middle;
            }
            straight.extend(line(ground, first, stretch[reach]).map(|(_, to)| to));
            stretch = &stretch[reach..];
        }
    }
    straight
}

/// The fewest steps from `first` to `last` that keep nearest to the line, each with its direction.
fn line(ground: &Ground, first: Point, last: Point) -> impl Iterator<Item = (usize, Point)> {
    let (rows, columns) = (first.0.abs_diff(last.0), first.1.abs_diff(last.1));
    let steps = if ground.moves.diagonal { rows.max(columns) } else { rows + columns };
    let is_diagonal = ground.moves.diagonal;
    let after = move |step: usize| {
        let share = |all: usize| (2 * step * all + steps) / (2 * steps);
        let down = share(rows);
        let right = if is_diagonal { share(columns) } else { step - down };
        let towards =
            |from: usize, to: usize, by: usize| if from < to { from + by } else { from - by };
        (towards(first.0, last.0, down), towards(first.1, last.1, right))
    };
    (1..=steps).scan(first, move |from, step| {
        let to = after(step);
        Some((direction_between(std::mem::replace(from, to), to)?, to))
    })
}
