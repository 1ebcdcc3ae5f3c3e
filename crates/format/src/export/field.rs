//! Writes a distance field as CSV or as a NumPy array, with -1 where the search did not get.

use std::io::{self, Write};

use jailbreak_core::{Field, UNREACHED};

use super::Speller;

/// Rows are gathered into writes of at least this many bytes.
const BLOCK: usize = 1 << 16;

/// Writes a line for each row, with commas between the distances.
#[doc(hidden)]
pub fn write_csv(out: impl Write, field: &Field) -> io::Result<()> {
    let mut speller = Speller::default();
    write_rows(out, field, |row, text| {
        speller.list(text, row.iter().map(|&label| signed(label)));
        text.pop();
        text.push(b'\n');
    })
}

/// Writes a 2-D array of `int32`.
#[cfg(feature = "npy")]
#[doc(hidden)]
pub fn write_npy(out: impl Write, field: &Field) -> io::Result<()> {
    use npyz::{AutoSerialize, WriteOptions, WriterBuilder};

    let shape = [field.height(), field.width()].map(|side| side as u64);
    let header = WriteOptions::new_header_only().dtype(i32::default_dtype()).shape(&shape);
    write_rows(header.writer(out).write_header_only()?, field, |row, bytes| {
        bytes.extend(row.iter().flat_map(|&label| signed(label).to_ne_bytes()));
    })
}

fn write_rows(
    mut out: impl Write,
    field: &Field,
    mut append: impl FnMut(&[u32], &mut Vec<u8>),
) -> io::Result<()> {
    let mut block = Vec::new();
    for row in 0..field.height() {
        append(field.row(row), &mut block);
        if block.len() >= BLOCK {
            out.write_all(&block)?;
            block.clear();
        }
    }
    out.write_all(&block)
}

fn signed(label: u32) -> i32 {
    if label < UNREACHED { label as i32 } else { -1 }
}
