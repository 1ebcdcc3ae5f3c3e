//! The distances of a heat map, as whole numbers of some unit.

use std::fmt;

use jailbreak_core::{Field, Point};
use jailbreak_terrain::CostField;

use crate::numbers::rounded;

/// Fractions are shown to this many digits of the farthest distance.
const DIGITS: i32 = 3;

pub(crate) struct Heat<'a> {
    distance: Box<dyn Fn(Point) -> Option<u32> + 'a>,
    pub(crate) farthest: u32,
    /// A distance of 1 stands for 10 to this power.
    exponent: i32,
    /// What the distances count.
    pub(crate) unit: &'static str,
    /// The number of cells that have a distance.
    pub(crate) reached: usize,
}

impl<'a> Heat<'a> {
    pub(crate) fn of_field(field: &'a Field, unit: &'static str) -> Self {
        let distances = field.rows().flatten().flatten();
        let (reached, farthest) =
            distances.fold((0, 0), |(count, most), distance| (count + 1, distance.max(most)));
        Self { distance: Box::new(|point| field.get(point)), farthest, exponent: 0, unit, reached }
    }

    /// Also returns the greatest cost, as it was before rounding.
    pub(crate) fn of_costs(field: &'a CostField) -> (Self, f64) {
        let mut reached = 0;
        let mut dearest = 0.0_f64;
        let mut are_whole = true;
        for (_, cost) in field.reached() {
            reached += 1;
            dearest = dearest.max(cost);
            are_whole = are_whole && cost.fract() == 0.0;
        }
        let exponent = match dearest {
            ..1e7 if are_whole || dearest >= 100.0 => 0,
            _ => (dearest.log10().floor() as i32).max(f64::MIN_10_EXP) + 1 - DIGITS,
        };
        let unit = 10_f64.powf(exponent.into());
        let whole = move |cost: f64| (cost / unit).round() as u32;
        let distance = Box::new(move |point| field.get(point).map(whole));
        (Self { distance, farthest: whole(dearest), exponent, unit: "cost", reached }, dearest)
    }

    pub(crate) fn get(&self, point: Point) -> Option<u32> {
        (self.distance)(point)
    }

    pub(crate) fn label(&self, distance: u32) -> String {
        match self.exponent {
            0 => distance.to_string(),
            exponent => rounded(f64::from(distance) * 10_f64.powf(exponent.into()), DIGITS),
        }
    }

    /// The length of the longest label.
    pub(crate) fn label_length(&self) -> usize {
        let last = self.farthest.saturating_sub(1)..=self.farthest;
        last.chain([1]).map(|distance| self.label(distance).len()).max().unwrap_or(1)
    }

    /// The number of shades that the distances take, if there may be at most `most`.
    pub(crate) fn shades(&self, most: u32) -> u32 {
        most.min(self.farthest + 1)
    }

    /// Which of those shades `distance` has.
    pub(crate) fn shade(&self, distance: u32, most: u32) -> u32 {
        (u64::from(distance) * u64::from(self.shades(most)) / u64::from(self.farthest + 1)) as u32
    }
}

impl fmt::Debug for Heat<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Heat up to {}", self.label(self.farthest))
    }
}
