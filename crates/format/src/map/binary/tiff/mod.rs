//! TIFF rasters of one band, in strips or in tiles.

mod as_stored;
mod georeferencing;

use std::fs::File;
use std::io::{BufReader, Cursor, ErrorKind, Read, SeekFrom};

use jailbreak_core::words::printable;
use tiff::decoder::{ChunkType, Limits};
use tiff::tags::{ByteOrder, Tag};
use tiff::{TiffError, TiffResult, TiffUnsupportedError};

use self::as_stored::{Source, Tiff};
pub(crate) use self::georeferencing::Georeferencing;
use super::numbers::{Family, Numbers};
use crate::ReadError;
use crate::map::sheet::Sheet;
use crate::map::{Legend, Map};

/// Twice the largest map of `float64`, which leaves room for its overviews.
const MAX_PIPED_BYTES: u64 = 1 << 30;

/// No method that is read here packs better, so a header that claims more gets no memory for it.
const MAX_RATIO: u64 = 1 << 12;

/// A piece of this size gets its memory anyway: a fax packs an empty row of any length into a bit.
const SMALL_BYTES: u64 = 1 << 24;

const MAX_OVERVIEWS: usize = 64;

/// Reads from the `file` if there is one, since a TIFF's parts come in any order.
pub(in crate::map) fn read(
    stream: &mut dyn Read,
    file: Option<&File>,
    legend: &Legend,
) -> Result<Map, ReadError> {
    if let Some(file) = file {
        return read_from(&mut BufReader::new(file), legend);
    }
    let mut bytes = Vec::new();
    stream.take(MAX_PIPED_BYTES).read_to_end(&mut bytes).map_err(|it| ReadError::io(0, it))?;
    read_from(&mut Cursor::new(bytes), legend)
}

fn read_from(source: &mut dyn Source, legend: &Legend) -> Result<Map, ReadError> {
    let in_header = |error| fault("in its header", error);
    let length = source.seek(SeekFrom::End(0)).map_err(|error| ReadError::io(0, error))?;
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = usize::MAX;
    let mut tiff = as_stored::decoder(source).map_err(in_header)?.with_limits(limits);
    let layout = Layout::of(&mut tiff, length)?;
    let georeferencing = Georeferencing::of(&mut tiff).map_err(in_header)?;

    let mut sheet = layout.numbers.sheet(legend);
    while sheet.height < layout.height {
        layout.push_band(&mut tiff, &mut sheet)?;
    }
    refuse_further_pictures(&mut tiff)?;
    Ok(Map { georeferencing, ..sheet.finish()? })
}

/// How the samples lie in the file. A chunk is a strip or a tile.
struct Layout {
    height: usize,
    width: usize,
    chunk_height: usize,
    chunk_width: usize,
    bits: usize,
    numbers: Numbers,
    no_data: Option<f64>,
    /// Where each strip starts, if they are not compressed. One may be the whole raster, so they
    /// are read row by row.
    plain_strips: Option<Vec<u64>>,
}

impl Layout {
    fn of(tiff: &mut Tiff, length: u64) -> Result<Self, ReadError> {
        let in_header = |error| fault("in its header", error);
        let (width, height) = tiff.dimensions().map_err(in_header)?;
        let (chunk_width, chunk_height) = tiff.chunk_dimensions();
        let is_tiled = tiff.get_chunk_type() == ChunkType::Tile;
        let chunk_height = if is_tiled { chunk_height } else { chunk_height.min(height) };
        let [height, width] = super::sides(height, width)?;
        let [chunk_height, chunk_width] = super::sides(chunk_height, chunk_width)?;

        let mut tag = |tag, usual| {
            let values = tiff.find_tag_unsigned_vec::<u16>(tag).map_err(in_header)?;
            Ok::<_, ReadError>(values.and_then(|values| values.first().copied()).unwrap_or(usual))
        };
        let bands = tag(Tag::SamplesPerPixel, 1)?;
        if bands != 1 {
            return Err(ReadError::binary(format_args!(
                "the TIFF has {bands} bands, but a map has one; save one band, or colours as a PNG"
            )));
        }
        // Some programs obey these two tags and others do not.
        if tag(Tag::Orientation, 1)? != 1 || tag(Tag::FillOrder, 1)? != 1 {
            let cause = "a tag turns or mirrors the TIFF, so it has two readings; save it upright";
            return Err(ReadError::binary(cause));
        }
        let (bits, format) = (usize::from(tag(Tag::BitsPerSample, 1)?), tag(Tag::SampleFormat, 1)?);
        let is_plain = !is_tiled && tag(Tag::Compression, 1)? == 1 && tag(Tag::Predictor, 1)? == 1;
        // The decoder hands over the machine's own byte order.
        let is_big_endian = if is_plain {
            tiff.byte_order() == ByteOrder::BigEndian
        } else {
            cfg!(target_endian = "big")
        };
        let numbers = match (format, bits) {
            (1, 1 | 2 | 4) => Numbers::new(Family::Unsigned, 1, is_big_endian),
            (1, 8 | 16 | 32 | 64) => Numbers::new(Family::Unsigned, bits / 8, is_big_endian),
            (2, 8 | 16 | 32 | 64) => Numbers::new(Family::Signed, bits / 8, is_big_endian),
            (3, 16 | 32 | 64) => Numbers::new(Family::Float, bits / 8, is_big_endian),
            _ => None,
        };
        let numbers = numbers.ok_or_else(|| {
            ReadError::binary(format_args!(
                "the TIFF's samples have {bits} bits and format {format}; save whole or real numbers of 8, 16, 32 or 64 bits"
            ))
        })?;

        let no_data = no_data(tiff)?;
        let mut layout = Self {
            height,
            width,
            chunk_height,
            chunk_width,
            bits,
            numbers,
            no_data,
            plain_strips: None,
        };
        let offsets = layout.checked_offsets(tiff, length, is_plain)?;
        layout.plain_strips = is_plain.then_some(offsets);
        Ok(layout)
    }

    /// Where each chunk starts, if each is in the file and can hold its cells.
    fn checked_offsets(
        &self,
        tiff: &mut Tiff,
        length: u64,
        is_plain: bool,
    ) -> Result<Vec<u64>, ReadError> {
        let tags = match tiff.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let [offsets, counts] =
            tags.map(|tag| tiff.get_tag_u64_vec(tag).map_err(|it| fault("in its header", it)));
        let (offsets, counts) = (offsets?, counts?);
        for (chunk, (&offset, &count)) in offsets.iter().zip(&counts).enumerate() {
            let top = chunk / self.width.div_ceil(self.chunk_width) * self.chunk_height;
            let bytes = (self.chunk_height.min(self.height - top)
                * self.row_bytes(self.chunk_width)) as u64;
            let most =
                if is_plain { count } else { count.saturating_mul(MAX_RATIO).max(SMALL_BYTES) };
            let cause = if count == 0 {
                format!("the TIFF leaves out a piece at row {top}; save it without SPARSE_OK")
            } else if offset.saturating_add(count) > length {
                format!("truncated: the TIFF ends before the piece at row {top} does")
            } else if bytes > most {
                format!("the TIFF is damaged: the piece at row {top} is too short for its cells")
            } else {
                continue;
            };
            return Err(ReadError::binary(cause));
        }
        Ok(offsets)
    }

    fn row_bytes(&self, cells: usize) -> usize {
        (cells * self.bits).div_ceil(8)
    }

    /// Adds the rows of the next strip, or of the next tiles that lie side by side.
    fn push_band(&self, tiff: &mut Tiff, sheet: &mut Sheet) -> Result<(), ReadError> {
        let (top, band) = (sheet.height, sheet.height / self.chunk_height);
        let rows = self.chunk_height.min(self.height - top);
        let damaged = |error| fault(&format!("after {top} of its {} rows", self.height), error);
        if let Some(strips) = &self.plain_strips {
            let mut row = vec![0; self.row_bytes(self.width)];
            tiff.goto_offset_u64(strips[band]).map_err(|error| damaged(error.into()))?;
            return (0..rows).try_for_each(|_| {
                tiff.inner().read_exact(&mut row).map_err(|error| damaged(error.into()))?;
                self.push_row(sheet, [(&row[..], self.width)])
            });
        }
        let across = self.width.div_ceil(self.chunk_width);
        let chunks = (0..across).map(|nth| {
            let cells = self.chunk_width.min(self.width - nth * self.chunk_width);
            let mut bytes = vec![0; rows * self.row_bytes(cells)];
            tiff.read_chunk_bytes((band * across + nth) as u32, &mut bytes).map(|()| (bytes, cells))
        });
        let chunks: Vec<_> = chunks.collect::<TiffResult<_>>().map_err(damaged)?;
        (0..rows).try_for_each(|row| {
            let pieces = chunks.iter().map(|&(ref bytes, cells)| {
                (&bytes[row * self.row_bytes(cells)..][..self.row_bytes(cells)], cells)
            });
            self.push_row(sheet, pieces)
        })
    }

    /// Each piece is some bytes, and the number of cells in them.
    fn push_row<'a>(
        &self,
        sheet: &mut Sheet,
        pieces: impl IntoIterator<Item = (&'a [u8], usize)>,
    ) -> Result<(), ReadError> {
        let mut row = Vec::with_capacity(self.width * self.numbers.size);
        for (bytes, cells) in pieces {
            if self.bits < 8 {
                super::unpack(bytes, self.bits, cells, &mut row);
            } else {
                row.extend_from_slice(bytes);
            }
        }
        self.numbers.push(sheet, &row, self.no_data)
    }
}

/// GDAL writes it as text.
fn no_data(tiff: &mut Tiff) -> Result<Option<f64>, ReadError> {
    let tag =
        tiff.find_tag(Tag::GdalNodata).and_then(|tag| tag.map(|it| it.into_string()).transpose());
    let Some(text) = tag.map_err(|error| fault("in its header", error))? else { return Ok(None) };
    text.trim().parse().map(Some).map_err(|_| {
        ReadError::binary(format_args!(
            "the TIFF's no-data value, '{}', is no number",
            printable(&text)
        ))
    })
}

/// Overviews, which are smaller copies of the first picture, are no second map.
fn refuse_further_pictures(tiff: &mut Tiff) -> Result<(), ReadError> {
    for _ in 0..MAX_OVERVIEWS {
        if !tiff.more_images() {
            break;
        }
        let kind =
            tiff.next_image().and_then(|()| tiff.find_tag_unsigned::<u32>(Tag::NewSubfileType));
        let cause =
            match kind.map_err(|error| fault("after its first picture", error))?.unwrap_or(0) {
                kind if kind & 4 != 0 => {
                    "the TIFF has a mask of missing cells; save it with a no-data value instead"
                }
                kind if kind & 1 == 0 => "the TIFF has several pages, but a map has one",
                _ => continue,
            };
        return Err(ReadError::binary(cause));
    }
    Ok(())
}

fn fault(place: &str, error: TiffError) -> ReadError {
    ReadError::binary(match error {
        TiffError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            format!("truncated: the TIFF ends {place}")
        }
        TiffError::UnsupportedError(TiffUnsupportedError::UnsupportedCompressionMethod(method)) => {
            format!(
                "the TIFF's compression is {method:?}; save it with Deflate, LZW, PackBits or none"
            )
        }
        error => format!("the TIFF is damaged {place}: {}", printable(error)),
    })
}
