//! A second file, whose numbers mark places on a map.

use std::path::Path;

use jailbreak_core::{Mask, Values};

use super::request::Goal;
use super::value::Value;
use super::{Legend, Map};
use crate::{Georeferencing, ReadError};

/// A table, a raster or a grey picture, in which each cell but 0 and no-data is a place.
#[doc(hidden)]
#[derive(Debug)]
pub struct PlaceFile {
    pub mask: Mask,
    /// The number in each cell of the mask, in reading order, if it was asked for.
    pub labels: Option<Vec<i32>>,
    pub georeferencing: Georeferencing,
}

impl PlaceFile {
    /// It takes a bit or two for each cell.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let Map { cells, georeferencing, .. } =
            Legend::new().sheet_at(path, Goal::Mask)?.into_mask();
        Ok(Self { mask: cells, labels: None, georeferencing })
    }

    /// The same with its numbers, which must be whole.
    pub fn open_with_labels(path: &Path) -> Result<Self, ReadError> {
        let map = Legend::new().sheet_at(path, Goal::Numbers)?.into_numbers()?;
        let (mask, labels) = match &map.cells {
            (Values::F32(numbers), sides) => labelled(numbers, *sides),
            (Values::F64(numbers), sides) => labelled(numbers, *sides),
        }?;
        Ok(Self { mask, labels: Some(labels), georeferencing: map.georeferencing })
    }
}

fn labelled<T: Copy + Into<f64>>(
    numbers: &[T],
    [height, width]: [usize; 2],
) -> Result<(Mask, Vec<i32>), ReadError> {
    let mut mask = Mask::empty(height, width);
    let mut labels = Vec::new();
    let numbers = numbers.iter().map(|&number| number.into()).enumerate();
    for (index, number) in numbers.filter(|&(_, number)| number != 0.0) {
        let (row, column) = (index / width, index % width);
        if f64::from(number as i32) != number {
            return Err(ReadError::binary(format_args!(
                "the value {} at row {row}, column {column} cannot label a source; a label is a \
                 whole number that fits 32 bits",
                Value::Number(number)
            )));
        }
        mask.insert((row, column));
        labels.push(number as i32);
    }
    Ok((mask, labels))
}
