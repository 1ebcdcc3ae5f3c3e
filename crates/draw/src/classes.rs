//! Sorts the costs of a terrain into a few classes, to shade the ground under a route.

use jailbreak_core::Point;
use jailbreak_terrain::Terrain;

use crate::numbers::rounded;

/// The classes are chosen from about this many cells.
const SAMPLES: usize = 1 << 16;

pub(crate) struct Classes<'a> {
    terrain: &'a Terrain,
    /// The least and the greatest cost of each class, in order.
    ranges: Vec<[f64; 2]>,
}

impl<'a> Classes<'a> {
    /// One class for each cost, or if those are more than `most`, classes of about equal area.
    pub(crate) fn of(terrain: &'a Terrain, most: usize) -> Self {
        let mut costs = Vec::new();
        let mut distinct = Vec::new();
        let mut row_of_costs = vec![0.0; terrain.width()];
        let mut extremes = [f64::INFINITY, 0.0];
        let gap = (terrain.height() * terrain.width()).div_ceil(SAMPLES);
        for row in 0..terrain.height() {
            terrain.read_row(row, &mut row_of_costs);
            costs.extend(row_of_costs.iter().skip(row % gap).step_by(gap));
            // A thin road may miss the samples, and still decides the route.
            for &cost in row_of_costs.iter().filter(|cost| cost.is_finite()) {
                extremes = [cost.min(extremes[0]), cost.max(extremes[1])];
                if distinct.len() <= most && !distinct.contains(&cost) {
                    distinct.push(cost);
                }
            }
        }
        if distinct.len() <= most {
            distinct.sort_by(f64::total_cmp);
            return Self { terrain, ranges: distinct.iter().map(|&cost| [cost; 2]).collect() };
        }

        if gap > 1 {
            costs.extend(extremes);
        }
        costs.retain(|cost| cost.is_finite());
        costs.sort_by(f64::total_cmp);
        let mut ranges = Vec::new();
        let mut rest = &costs[..];
        while !rest.is_empty() {
            let last = rest[rest.len().div_ceil(most - ranges.len()) - 1];
            ranges.push([rest[0], last]);
            rest = &rest[rest.partition_point(|&cost| cost <= last)..];
        }
        Self { terrain, ranges }
    }

    pub(crate) fn len(&self) -> usize {
        self.ranges.len()
    }

    /// The class of the cell at `point`, unless that is a wall.
    pub(crate) fn at(&self, point: Point) -> Option<usize> {
        let cost = self.terrain.get(point).filter(|cost| cost.is_finite())?;
        Some(self.ranges.partition_point(|&[_, last]| last < cost))
    }

    /// What the legend calls each class.
    pub(crate) fn names(&self) -> impl Iterator<Item = String> {
        self.ranges.iter().enumerate().map(|(class, range)| {
            let [first, last] = range.map(|cost| rounded(cost, 3));
            let costs = if first == last { first } else { format!("{first} to {last}") };
            if class == 0 { format!("cost {costs}") } else { costs }
        })
    }
}
