//! Writes a number for each cell: a distance, a cost or a label.

use std::io::{self, Write};

use jailbreak_core::{Field, UNREACHED};
use tiff::encoder::colortype::{Gray64Float, GrayI32};

use super::{NO_WAY, Rows, Shape, csv, npy};
use crate::Georeferencing;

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
            Self::Csv => csv::write_costs(out, shape, rows),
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
            Self::Csv => csv::write_whole(out, shape, rows),
            Self::NumPy => npy::write(out, shape, rows),
            Self::Tiff => {
                super::tiff::write::<GrayI32>(out, shape, rows, Some(no_data), georeferencing)
            }
        }
    }
}
