//! The targets of a route, and the least that the rest of a way to them can cost.

use jailbreak_core::{Mask, Place, Places, Point};

use crate::ground::Ground;

/// Adding this and taking it away again rounds to a whole number, at every vector width.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// The estimate of A*: the cost to the box round the targets, if all ground were the cheapest.
#[derive(Clone, Copy, Default)]
pub(crate) struct Estimate {
    stride: f64,
    per_stride: f64,
    /// The middle of the box and half its size, as a row and a column that count the border.
    middle: [f64; 2],
    reach: [f64; 2],
    /// The cost of a step along a column, and along a row.
    sides: [f64; 2],
    /// What a diagonal step saves over those two.
    saving: f64,
}

impl Estimate {
    fn new(ground: &Ground, targets: impl Iterator<Item = Point>) -> Option<Self> {
        let corners = targets.map(|(row, column)| ([row, column], [row, column]));
        let (first, last) = corners.reduce(|(first, last), (own, _)| {
            (
                [0, 1].map(|axis| first[axis].min(own[axis])),
                [0, 1].map(|axis| last[axis].max(own[axis])),
            )
        })?;
        let cheapest = ground.census().cheapest;
        let [x, y, diagonal] = ground.prices.lengths_by_kind().map(|length| length * cheapest);
        let stride = ground.layout.stride as f64;
        Some(Self {
            stride,
            per_stride: stride.recip(),
            middle: [0, 1].map(|axis| (first[axis] + last[axis]) as f64 / 2.0 + 1.0),
            reach: [0, 1].map(|axis| (last[axis] - first[axis]) as f64 / 2.0),
            sides: [y, x],
            saving: if ground.moves.diagonal { x + y - diagonal } else { 0.0 },
        })
    }

    /// It is all in floats and has no branch, so a loop over cells runs in vectors.
    #[inline(always)]
    pub(crate) fn at(&self, index: u32) -> f64 {
        let index = f64::from(index as i32);
        let row = index * self.per_stride - 0.5 + ROUNDER - ROUNDER;
        let column = index - row * self.stride;
        let gap = |own: f64, axis: usize| {
            let gap = (own - self.middle[axis]).abs() - self.reach[axis];
            if gap > 0.0 { gap } else { 0.0 }
        };
        let (rows, columns) = (gap(row, 0), gap(column, 1));
        let diagonals = if rows < columns { rows } else { columns };
        rows * self.sides[0] + columns * self.sides[1] - diagonals * self.saving
    }
}

pub(crate) struct Goal<'a> {
    ground: &'a Ground,
    /// In order.
    listed: Vec<u32>,
    mask: Option<&'a Mask>,
    has_outside: bool,
    pub(crate) estimate: Estimate,
    /// The cheapest arrival so far: its cost, and its last cell.
    pub(crate) best: Option<(f64, usize)>,
}

impl<'a> Goal<'a> {
    pub(crate) fn new(ground: &'a Ground, targets: &'a Places) -> Self {
        let cells = || {
            targets.iter().filter_map(|place| match place {
                Place::At(point) => Some(point),
                _ => None,
            })
        };
        let has_outside = targets.listed().contains(&Place::Outside);
        let listed = cells().take(targets.listed().len());
        let mut listed: Vec<_> = listed.map(|point| ground.layout.index(point) as u32).collect();
        listed.sort_unstable();
        let can_estimate = !has_outside && !ground.may_overflow(0.0);
        let estimate = can_estimate.then(|| Estimate::new(ground, cells())).flatten();
        let estimate = estimate.unwrap_or_default();
        Self { ground, listed, mask: targets.mask(), has_outside, estimate, best: None }
    }

    /// What is left to pay at `index`, if a route can end there.
    pub(crate) fn last_step(&self, index: usize) -> Option<f64> {
        let ground = self.ground;
        let point = || ground.layout.point(index);
        if self.listed.binary_search(&(index as u32)).is_ok()
            || self.mask.is_some_and(|mask| mask.contains(point()))
        {
            Some(0.0)
        } else if self.has_outside && ground.layout.is_on_border(point()) {
            ground.step_from_outside(&ground.prices.reversed(), point())
        } else {
            None
        }
    }

    /// Hears that a way to `index` costs `distance`.
    #[inline]
    pub(crate) fn notice(&mut self, index: usize, distance: f64) {
        if let Some(cost) = self.last_step(index).map(|step| distance + step)
            && self.best.is_none_or(|(best, _)| cost < best)
        {
            self.best = Some((cost, index));
        }
    }
}
