//! A growing list of numbers, which are `f32` for as long as that loses nothing.

use jailbreak_core::Values;
use jailbreak_core::unstable::ask_for_huge_pages;

/// So many columns are turned at a time, so that what they write to stays in the cache.
const BLOCK: usize = 32;

pub(super) struct Store(pub(super) Values);

impl Store {
    pub(super) fn new() -> Self {
        Self(Values::F32(Vec::new()))
    }

    /// Sets memory aside for `count` numbers in all. Only what is filled takes any.
    pub(super) fn reserve(&mut self, count: usize) -> Result<(), String> {
        match &mut self.0 {
            Values::F32(numbers) => reserve(numbers, count),
            Values::F64(numbers) => reserve(numbers, count),
        }
    }

    pub(super) fn push(&mut self, row: &[f64]) -> Result<(), String> {
        // With no early exit, this becomes vector instructions.
        let is_narrow = || row.iter().fold(true, |all, &it| all & (f64::from(it as f32) == it));
        match &mut self.0 {
            Values::F32(numbers) if is_narrow() => {
                numbers.try_reserve(row.len()).map_err(|_| NO_MEMORY)?;
                numbers.extend(row.iter().map(|&number| number as f32));
            }
            Values::F32(narrow) => {
                let mut wide = Vec::new();
                reserve(&mut wide, narrow.capacity())?;
                wide.extend(narrow.iter().map(|&number| f64::from(number)));
                self.0 = Values::F64(wide);
                return self.push(row);
            }
            Values::F64(numbers) => {
                numbers.try_reserve(row.len()).map_err(|_| NO_MEMORY)?;
                numbers.extend(row);
            }
        }
        Ok(())
    }

    /// Makes columns of its rows, which have this `width`.
    pub(super) fn transpose(&mut self, width: usize) -> Result<(), String> {
        match &mut self.0 {
            Values::F32(numbers) => transpose(numbers, width),
            Values::F64(numbers) => transpose(numbers, width),
        }
    }
}

const NO_MEMORY: &str = "there is not enough memory for the map's numbers";

/// The list is empty.
fn reserve<T>(numbers: &mut Vec<T>, count: usize) -> Result<(), String> {
    numbers.try_reserve_exact(count).map_err(|_| NO_MEMORY)?;
    ask_for_huge_pages(numbers.spare_capacity_mut());
    Ok(())
}

fn transpose<T: Copy + Default>(numbers: &mut Vec<T>, width: usize) -> Result<(), String> {
    let height = numbers.len() / width;
    let mut turned = Vec::new();
    reserve(&mut turned, numbers.capacity())?;
    for left in (0..width).step_by(BLOCK) {
        let right = width.min(left + BLOCK);
        turned.resize(right * height, T::default());
        for (row, cells) in numbers.chunks(width).enumerate() {
            (left..right).for_each(|column| turned[column * height + row] = cells[column]);
        }
    }
    *numbers = turned;
    Ok(())
}
