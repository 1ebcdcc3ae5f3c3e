//! Writes NumPy's `.npy` arrays.

use std::io::{self, Write};

use bytemuck::Pod;
use npyz::{AutoSerialize, WriteOptions, WriterBuilder};

use super::{Rows, Shape, append_bytes, write_rows};

pub(super) fn write<T: Pod + Default + AutoSerialize>(
    out: &mut dyn Write,
    shape: Shape,
    rows: Rows<T>,
) -> io::Result<()> {
    let sides = [shape.0 as u64, shape.1 as u64];
    let header = WriteOptions::new_header_only().dtype(T::default_dtype()).shape(&sides);
    write_rows(header.writer(out).write_header_only()?, shape, rows, append_bytes)
}
