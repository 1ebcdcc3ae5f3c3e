//! Writes a number for each cell: a distance, a cost or a label.

use std::io::{self, Write};

use jailbreak_core::{Field, UNREACHED};
use tiff::encoder::colortype::{Gray64Float, GrayI32};

use super::{Rows, Shape, npy, write_rows};
use crate::Georeferencing;

/// Where there is no way. It reads back as a wall.
const NO_WAY: i32 = -1;

/// The formats that a field is written in. All but whole numbers in a TIFF go out row by row.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RasterFormat {
    Csv,
    NumPy,
    Tiff,
}

impl RasterFormat {
    /// Takes it in lower case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "csv" => Some(Self::Csv),
            "npy" => Some(Self::NumPy),
            "tif" | "tiff" => Some(Self::Tiff),
            _ => None,
        }
    }

    /// Writes `int32`, with -1 where the search did not get.
    pub fn write_field(
        self,
        out: &mut dyn Write,
        field: &Field,
        georeferencing: &Georeferencing,
    ) -> io::Result<()> {
        let rows = |row, numbers: &mut [i32]| {
            for (number, &distance) in numbers.iter_mut().zip(field.row(row)) {
                *number = if distance < UNREACHED { distance as i32 } else { NO_WAY };
            }
        };
        self.write_whole(out, (field.height(), field.width()), &rows, NO_WAY, georeferencing)
    }

    /// Writes `int32`. A TIFF declares 0 as no-data.
    pub fn write_labels(
        self,
        out: &mut dyn Write,
        shape: Shape,
        rows: Rows<i32>,
        georeferencing: &Georeferencing,
    ) -> io::Result<()> {
        self.write_whole(out, shape, rows, 0, georeferencing)
    }

    /// Writes `float64`. Infinity stays in NumPy, is -1 in CSV, and in a TIFF is the no-data -1.
    pub fn write_costs(
        self,
        out: &mut dyn Write,
        shape: Shape,
        rows: Rows<f64>,
        georeferencing: &Georeferencing,
    ) -> io::Result<()> {
        match self {
            Self::Csv => write_csv(out, shape, rows, append_cost),
            Self::NumPy => npy::write(out, shape, rows),
            Self::Tiff => {
                let rows = |row, costs: &mut [f64]| {
                    rows(row, costs);
                    for cost in costs {
                        *cost = if cost.is_finite() { *cost } else { NO_WAY.into() };
                    }
                };
                super::tiff::write::<Gray64Float>(out, shape, &rows, Some(NO_WAY), georeferencing)
            }
        }
    }

    fn write_whole(
        self,
        out: &mut dyn Write,
        shape: Shape,
        rows: Rows<i32>,
        no_data: i32,
        georeferencing: &Georeferencing,
    ) -> io::Result<()> {
        match self {
            Self::Csv => write_csv(out, shape, rows, append_whole),
            Self::NumPy => npy::write(out, shape, rows),
            Self::Tiff => {
                super::tiff::write::<GrayI32>(out, shape, rows, Some(no_data), georeferencing)
            }
        }
    }
}

/// The fewest digits that read back as the same cost, or -1 for infinity.
#[doc(hidden)]
pub fn spell_cost(cost: f64) -> String {
    let mut text = Vec::new();
    append_cost(cost, &mut text);
    text.into_iter().map(char::from).collect()
}

fn append_cost(cost: f64, text: &mut Vec<u8>) {
    let mut digits = zmij::Buffer::new();
    let digits = digits.format(if cost.is_finite() { cost } else { NO_WAY.into() });
    text.extend(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
}

pub(super) fn append_whole(number: impl itoa::Integer, text: &mut Vec<u8>) {
    text.extend(itoa::Buffer::new().format(number).as_bytes());
}

pub(super) fn write_csv<T: Copy + Default>(
    out: &mut dyn Write,
    shape: Shape,
    rows: Rows<T>,
    append: impl Fn(T, &mut Vec<u8>),
) -> io::Result<()> {
    write_rows(out, shape, rows, |numbers, text| {
        for &number in numbers {
            append(number, text);
            text.push(b',');
        }
        text.pop();
        text.push(b'\n');
    })
}
