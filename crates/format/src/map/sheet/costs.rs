//! Rows in which nearly every number is another, and is its own cost.

use jailbreak_core::Values;

use super::{Fault, Sheet};
use crate::map::label::Pattern;
use crate::map::value::{NoData, Value};

impl Sheet {
    /// Copies a row of `f32` straight into the store, unless any of its cells needs a closer look.
    ///
    /// Most large rasters are of this kind. Its size was [expected](Self::expect).
    pub(in crate::map) fn try_push_narrow_costs(
        &mut self,
        row: &[[u8; 4]],
        no_data: Option<NoData>,
    ) -> bool {
        let (Values::F32(costs), true) = (&mut self.store.0, self.meanings.are_all_numbers_costs())
        else {
            return false;
        };
        let [low, high] = no_data.map_or([f32::NAN; 2], NoData::narrow_span);
        let is_missing = |number: f32| (low <= number) & (number <= high);
        let numbers = row.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let is_bad = |number: f32| (number < 0.0) & (number != -1.0) & !is_missing(number);
        if numbers.clone().fold(false, |any, number| any | is_bad(number)) {
            return false;
        }
        let is_cost = |number: f32| (number >= 0.0) & !is_missing(number);
        costs.extend(
            numbers.map(|number| if is_cost(number) { number.abs() } else { f32::INFINITY }),
        );
        self.width = row.len();
        self.count_row();
        true
    }

    /// Adds a row that [`fits`](Self::fits), which `decode` fills with its numbers.
    ///
    /// Only the numbers that the legend may name, and those that are no costs, are looked up.
    pub(in crate::map) fn push_costs(
        &mut self,
        width: usize,
        no_data: Option<NoData>,
        decode: &dyn Fn(&mut [f64]),
    ) -> Result<(), Fault> {
        self.start_row(width)?;
        let mut numbers = std::mem::take(&mut self.decoded);
        numbers.resize(width, 0.0);
        decode(&mut numbers);

        // These loops have no branches, so they become vector instructions.
        let is_bad = |number: f64| (number < 0.0) & (number != -1.0);
        let mut has_special = false;
        for (cost, &number) in self.row.iter_mut().zip(&numbers) {
            *cost = if number >= 0.0 { number.abs() } else { f64::INFINITY };
            has_special |= is_bad(number);
        }
        let spans = self.meanings.patterns().filter_map(Pattern::span);
        let spans: Vec<[f64; 2]> = spans.chain(no_data.map(NoData::span)).collect();
        let is_in = |[low, high]: [f64; 2], number: f64| (low <= number) & (number <= high);
        for &span in &spans {
            has_special |= numbers.iter().fold(false, |any, &number| any | is_in(span, number));
        }

        let names_nan = self.meanings.patterns().any(|pattern| pattern.matches(Value::MISSING));
        if has_special || names_nan {
            for (column, &number) in numbers.iter().enumerate() {
                let is_named = spans.iter().any(|&span| is_in(span, number));
                if is_named || is_bad(number) || number.is_nan() {
                    self.take(Value::number(number, no_data), column, &[1 << (column % 64)])?;
                }
            }
        }
        self.decoded = numbers;
        self.end_row()
    }
}
