//! Writes a map or a mask, in formats that read back with no legend.

use std::io::{self, Write};

use jailbreak_core::{Grid, Mask};
use png::BitDepth;
use tiff::encoder::colortype::{Gray8, GrayI16};

use super::{Rows, Shape, append_bytes, csv, npy, write_rows};
use crate::Georeferencing;

/// The formats that a map is written in.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapFormat {
    Text,
    Csv,
    NumPy,
    Tiff,
    Png,
}

impl MapFormat {
    /// Takes it in lower case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "txt" => Some(Self::Text),
            "csv" => Some(Self::Csv),
            "npy" => Some(Self::NumPy),
            "tif" | "tiff" => Some(Self::Tiff),
            "png" => Some(Self::Png),
            _ => None,
        }
    }

    /// Black and white leave no colour for a wall.
    pub fn can_hold(self, grid: &Grid) -> bool {
        self != Self::Png || !has_walls(grid)
    }

    /// Writes 0 for floor, 1 for a door and -1 for a wall, which a TIFF declares as no-data. Text
    /// has `.#*`, and a picture has doors black on white.
    pub fn write_map(
        self,
        out: &mut dyn Write,
        grid: &Grid,
        georeferencing: &Georeferencing,
    ) -> io::Result<()> {
        assert!(self.can_hold(grid));
        let shape = (grid.height(), grid.width());
        match self {
            Self::Text => write_text(out, shape, &cells(grid, *b".#*")),
            Self::Csv => csv::write_whole(out, shape, &cells(grid, [0, 1, -1])),
            Self::NumPy => npy::write(out, shape, &cells(grid, [0_i8, 1, -1])),
            // Older programs take a signed byte for an unsigned one.
            Self::Tiff if has_walls(grid) => {
                let rows = cells(grid, [0, 1, -1]);
                super::tiff::write::<GrayI16>(out, shape, &rows, Some(-1), georeferencing)
            }
            Self::Tiff => {
                let rows = cells(grid, [0, 1, 0]);
                super::tiff::write::<Gray8>(out, shape, &rows, None, georeferencing)
            }
            Self::Png => write_png(out, shape, BitDepth::Eight, &cells(grid, [255, 0, 0])),
        }
    }

    /// Writes 1 on the cells of `mask`, and 0 elsewhere.
    pub fn write_mask(
        self,
        out: &mut dyn Write,
        mask: &Mask,
        georeferencing: &Georeferencing,
    ) -> io::Result<()> {
        let shape = mask.shape();
        match self {
            Self::Text => write_text(out, shape, &members(mask, *b"01")),
            Self::Csv => csv::write_whole(out, shape, &members(mask, [0, 1])),
            Self::NumPy => npy::write(out, shape, &members(mask, [0_i8, 1])),
            Self::Tiff => super::tiff::write::<Gray8>(
                out,
                shape,
                &members(mask, [0, 1]),
                None,
                georeferencing,
            ),
            // With one bit a pixel, a 1 is white and can be seen.
            Self::Png => write_png(out, shape, BitDepth::One, &|row, bytes| {
                let words = mask.words()[row * shape.1.div_ceil(64)..].iter();
                let packed = words.flat_map(|word| word.reverse_bits().to_be_bytes());
                bytes.iter_mut().zip(packed).for_each(|(byte, packed)| *byte = packed);
            }),
        }
    }
}

fn has_walls(grid: &Grid) -> bool {
    grid.words().iter().map(|word| word.open().count_ones() as usize).sum::<usize>() < grid.area()
}

/// Rows of the `values` for floor, door and wall.
fn cells<T: Copy>(grid: &Grid, values: [T; 3]) -> impl Fn(usize, &mut [T]) {
    move |row, cells| {
        let words = &grid.words()[row * grid.width().div_ceil(64)..];
        for (cells, word) in cells.chunks_mut(64).zip(words) {
            for (bit, cell) in cells.iter_mut().enumerate() {
                let [door, wall] = [word.door, !word.open()].map(|cells| cells >> bit & 1);
                *cell = values[(door + 2 * wall) as usize];
            }
        }
    }
}

/// Rows of the `values` for a cell outside the mask and for one in it.
fn members<T: Copy>(mask: &Mask, values: [T; 2]) -> impl Fn(usize, &mut [T]) {
    move |row, cells| {
        let words = &mask.words()[row * cells.len().div_ceil(64)..];
        for (cells, word) in cells.chunks_mut(64).zip(words) {
            for (bit, cell) in cells.iter_mut().enumerate() {
                *cell = values[(word >> bit & 1) as usize];
            }
        }
    }
}

fn write_text(out: &mut dyn Write, shape: Shape, rows: Rows<u8>) -> io::Result<()> {
    write_rows(out, shape, rows, |row, text| {
        text.extend(row);
        text.push(b'\n');
    })
}

/// The `rows` are packed to that `depth` already.
fn write_png(out: &mut dyn Write, shape: Shape, depth: BitDepth, rows: Rows<u8>) -> io::Result<()> {
    let (height, width) = shape;
    let mut samples = Vec::new();
    write_rows(&mut samples, (height, (width * depth as usize).div_ceil(8)), rows, append_bytes)?;
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    Ok(writer.finish()?)
}
