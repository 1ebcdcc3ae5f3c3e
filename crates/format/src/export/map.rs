//! Writes a map or a mask, in formats that read back with no legend.

use std::io::{self, BufWriter, Cursor, Write};

use jailbreak_core::unstable::Word;
use jailbreak_core::{Cell, Grid, Mask};
use npyz::{AutoSerialize, WriteOptions, WriterBuilder};
use png::BitDepth;
use tiff::encoder::colortype::{ColorType, Gray8, GrayI16};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, TiffValue};
use tiff::tags::Tag;

use crate::map::{Georeferencing, Map};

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

    /// Writes 0 for floor, 1 for a door and -1 for a wall; as text `.#*`; as a picture, doors black
    /// on white. A TIFF lies on the earth where the `source` map does.
    pub fn write_map(self, out: &mut dyn Write, grid: &Grid, source: &Map) -> io::Result<()> {
        assert!(self.can_hold(grid));
        match self {
            Self::Text => write_lines(out, grid, [b".", b"#", b"*"], b""),
            Self::Csv => write_lines(out, grid, [b"0,", b"1,", b"-1,"], b","),
            Self::NumPy => write_npy(out, grid),
            // Older programs take a signed byte for an unsigned one.
            Self::Tiff if has_walls(grid) => {
                write_tiff::<GrayI16>(out, grid, [0, 1, -1], &source.georeferencing)
            }
            Self::Tiff => write_tiff::<Gray8>(out, grid, [0, 1, 0], &source.georeferencing),
            Self::Png => write_png(out, grid, BitDepth::Eight, &samples(grid, [255, 0, 0])),
        }
    }

    /// Writes 1 on the cells of `mask`, and 0 elsewhere.
    pub fn write_mask(self, out: &mut dyn Write, mask: &Mask, source: &Map) -> io::Result<()> {
        let mut grid = Grid::from_fn(mask.shape().0, mask.shape().1, |_| Cell::Floor)
            .map_err(io::Error::other)?;
        mask.iter().try_for_each(|cell| grid.set(cell, Cell::Door)).map_err(io::Error::other)?;
        match self {
            Self::Text => write_lines(out, &grid, [b"0", b"1", b""], b""),
            // With one bit a pixel, a 1 is white and can be seen.
            Self::Png => {
                let bytes = |word: &Word| word.door.reverse_bits().to_be_bytes();
                let rows = grid
                    .rows()
                    .map(|row| row.iter().flat_map(bytes).take(grid.width().div_ceil(8)));
                write_png(out, &grid, BitDepth::One, &rows.flatten().collect::<Vec<_>>())
            }
            _ => self.write_map(out, &grid, source),
        }
    }
}

fn has_walls(grid: &Grid) -> bool {
    grid.words().iter().map(|word| word.open().count_ones() as usize).sum::<usize>() < grid.area()
}

/// For each cell of a `row`, one of the `values` for floor, door and wall.
fn cells<T: Copy>(row: &[Word], width: usize, values: [T; 3]) -> impl Iterator<Item = T> {
    (0..width).map(move |column| {
        let word = row[column / 64];
        let [door, wall] = [word.door, !word.open()].map(|cells| cells >> (column % 64) & 1);
        values[(door + 2 * wall) as usize]
    })
}

fn samples<T: Copy>(grid: &Grid, values: [T; 3]) -> Vec<T> {
    let mut samples = Vec::with_capacity(grid.area());
    grid.rows().for_each(|row| samples.extend(cells(row, grid.width(), values)));
    samples
}

/// The last of the `spellings` in a row loses the `separator` that it ends with.
fn write_lines(
    out: &mut dyn Write,
    grid: &Grid,
    spellings: [&[u8]; 3],
    separator: &[u8],
) -> io::Result<()> {
    let (mut out, mut line) = (BufWriter::with_capacity(1 << 16, out), Vec::new());
    for row in grid.rows() {
        line.clear();
        cells(row, grid.width(), spellings).for_each(|cell| line.extend(cell.iter().copied()));
        line.truncate(line.len() - separator.len());
        line.push(b'\n');
        out.write_all(&line)?;
    }
    out.flush()
}

fn write_npy(out: &mut dyn Write, grid: &Grid) -> io::Result<()> {
    let shape = [grid.height(), grid.width()].map(|side| side as u64);
    let header = WriteOptions::new_header_only().dtype(i8::default_dtype()).shape(&shape);
    header
        .writer(out)
        .write_header_only()?
        .write_all(&samples(grid, [0, 1, -1].map(i8::cast_unsigned)))
}

fn write_png(out: &mut dyn Write, grid: &Grid, depth: BitDepth, samples: &[u8]) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, grid.width() as u32, grid.height() as u32);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(samples)?;
    Ok(writer.finish()?)
}

fn write_tiff<C: ColorType<Inner: Copy>>(
    out: &mut dyn Write,
    grid: &Grid,
    values: [C::Inner; 3],
    Georeferencing { reals, keys, names }: &Georeferencing,
) -> io::Result<()>
where
    [C::Inner]: TiffValue,
{
    // The encoder seeks, and a pipe cannot.
    let mut file = Cursor::new(Vec::new());
    let mut encode = || {
        let mut tiff =
            TiffEncoder::new(&mut file)?.with_compression(Compression::Deflate(DeflateLevel::Fast));
        let mut picture = tiff.new_image::<C>(grid.width() as u32, grid.height() as u32)?;
        let tags = picture.encoder();
        reals.iter().try_for_each(|(tag, reals)| tags.write_tag(*tag, &reals[..]))?;
        keys.iter().try_for_each(|keys| tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..]))?;
        names.iter().try_for_each(|names| tags.write_tag(Tag::GeoAsciiParamsTag, &names[..]))?;
        picture.write_data(&samples(grid, values))
    };
    encode().map_err(io::Error::other)?;
    out.write_all(file.get_ref())
}
