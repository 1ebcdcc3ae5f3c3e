//! Writes what a search found.

mod csv;
mod map;
mod npy;
mod raster;
mod tiff;

pub use csv::spell_cost;
pub use map::MapFormat;
pub use raster::RasterFormat;

use std::io::{self, Write};

/// A height and a width.
type Shape = (usize, usize);

/// Fills a buffer with the numbers of a row.
type Rows<'a, T> = &'a dyn Fn(usize, &mut [T]);

/// Where there is no way. It reads back as a wall.
const NO_WAY: i32 = -1;

/// Rows are gathered into writes of at least this many bytes.
const BLOCK: usize = 1 << 16;

/// Writes what `append` makes of each row.
fn write_rows<T: Copy + Default>(
    out: &mut dyn Write,
    (height, width): Shape,
    rows: Rows<T>,
    mut append: impl FnMut(&[T], &mut Vec<u8>),
) -> io::Result<()> {
    let mut numbers = vec![T::default(); width];
    let mut block = Vec::new();
    for row in 0..height {
        rows(row, &mut numbers);
        append(&numbers, &mut block);
        if block.len() >= BLOCK {
            out.write_all(&block)?;
            block.clear();
        }
    }
    out.write_all(&block)
}

/// Appends numbers in the machine's own byte order.
fn append_bytes<T: bytemuck::Pod>(numbers: &[T], bytes: &mut Vec<u8>) {
    bytes.extend_from_slice(bytemuck::cast_slice(numbers));
}
