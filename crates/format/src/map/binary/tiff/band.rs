//! The rows of one picture of a TIFF. A chunk is a strip or a tile.

use std::io::{self, ErrorKind, SeekFrom};

use jailbreak_core::words::printable;
use tiff::decoder::ChunkType;
use tiff::tags::{ByteOrder, Tag};

use super::compression::{Compression, Predictor};
use super::{Source, Tiff, in_header};
use crate::ReadError;
use crate::map::binary::numbers::{Family, Numbers};
use crate::map::binary::{sides, unpack};
use crate::map::request::Request;

pub(super) struct Band {
    pub(super) height: usize,
    pub(super) width: usize,
    pub(super) numbers: Numbers,
    bits: usize,
    encoding: Encoding,
    chunk_height: usize,
    chunk_width: usize,
    /// Where each starts in the file, and its length.
    chunks: Vec<(u64, u64)>,
    /// The chunks that lie side by side at the last row that was read.
    decoded: Vec<Vec<u8>>,
    row: Vec<u8>,
}

struct Encoding {
    compression: Compression,
    predictor: Predictor,
    is_big_endian: bool,
    /// Each byte has its lowest bit first.
    is_bit_reversed: bool,
}

impl Band {
    /// The picture at which the decoder stands, in a file of this `length`.
    pub(super) fn of(tiff: &mut Tiff, length: u64, request: &Request) -> Result<Self, ReadError> {
        let (width, height) = tiff.dimensions().map_err(in_header)?;
        let (chunk_width, chunk_height) = tiff.chunk_dimensions();
        let is_tiled = tiff.get_chunk_type() == ChunkType::Tile;
        let chunk_height = if is_tiled { chunk_height } else { chunk_height.min(height) };
        let [height, width] = sides(height, width, request)?;
        let [chunk_height, chunk_width] = sides(chunk_height, chunk_width, request)?;

        let bands = short(tiff, Tag::SamplesPerPixel)?;
        if bands != 1 {
            return Err(ReadError::binary(format_args!(
                "the TIFF has {bands} bands, but a map has one; save one band, or colours as a PNG"
            )));
        }
        // Some programs obey this tag and others do not.
        if short(tiff, Tag::Orientation)? != 1 {
            let cause = "a tag turns or mirrors the TIFF, so it has two readings; save it upright";
            return Err(ReadError::binary(cause));
        }
        let bits = usize::from(short(tiff, Tag::BitsPerSample)?);
        let mut band = Self {
            height,
            width,
            numbers: numbers(short(tiff, Tag::SampleFormat)?, bits)?,
            bits,
            encoding: Encoding::of(tiff, bits)?,
            chunk_height,
            chunk_width,
            chunks: chunks(tiff)?,
            decoded: Vec::new(),
            row: Vec::new(),
        };
        band.check_chunks(length)?;
        if band.encoding.compression == Compression::None && !is_tiled {
            band.split_strips();
        }
        Ok(band)
    }

    /// Refuses a chunk that is not in the file, or cannot hold its cells.
    fn check_chunks(&self, length: u64) -> Result<(), ReadError> {
        for (nth, &(offset, count)) in self.chunks.iter().enumerate() {
            let top = nth / self.width.div_ceil(self.chunk_width) * self.chunk_height;
            let cause = if count == 0 {
                format!("the TIFF leaves out a piece at row {top}; save it without SPARSE_OK")
            } else if offset.saturating_add(count) > length {
                format!("truncated: the TIFF ends before the piece at row {top} does")
            } else if self.chunk_bytes(top) as u64 > self.encoding.compression.capacity(count) {
                format!("the TIFF is damaged: the piece at row {top} is too short for its cells")
            } else {
                continue;
            };
            return Err(ReadError::binary(cause));
        }
        Ok(())
    }

    /// One plain strip may be the whole raster, so each row becomes a chunk of its own.
    fn split_strips(&mut self) {
        let bytes = self.row_bytes() as u64;
        let start = |row: usize| {
            self.chunks[row / self.chunk_height].0 + (row % self.chunk_height) as u64 * bytes
        };
        self.chunks = (0..self.height).map(|row| (start(row), bytes)).collect();
        self.chunk_height = 1;
    }

    /// Of a chunk, with what overhangs the right edge.
    fn row_bytes(&self) -> usize {
        (self.chunk_width * self.bits).div_ceil(8)
    }

    /// Of a chunk that starts in the row `top`, without what overhangs the bottom.
    fn chunk_bytes(&self, top: usize) -> usize {
        self.chunk_height.min(self.height - top) * self.row_bytes()
    }

    /// The [`numbers`](Self::numbers) of a row. Rows must be asked for in order.
    pub(super) fn row(&mut self, source: &mut dyn Source, row: usize) -> Result<&[u8], ReadError> {
        if row.is_multiple_of(self.chunk_height) {
            self.decode_chunks(source, row).map_err(|error| {
                let cause = match error.kind() {
                    ErrorKind::UnexpectedEof => "a piece ends before its last cell".to_owned(),
                    _ => printable(error),
                };
                let place = format_args!("after {row} of its {} rows", self.height);
                ReadError::binary(format_args!("the TIFF is damaged {place}: {cause}"))
            })?;
        }
        let row_bytes = self.row_bytes();
        self.row.clear();
        for chunk in &self.decoded {
            let bytes = &chunk[row % self.chunk_height * row_bytes..][..row_bytes];
            if self.bits < 8 {
                unpack(bytes, self.bits, self.chunk_width, &mut self.row);
            } else {
                self.row.extend_from_slice(bytes);
            }
        }
        Ok(&self.row[..self.width * self.numbers.size])
    }

    fn decode_chunks(&mut self, source: &mut dyn Source, top: usize) -> io::Result<()> {
        let across = self.width.div_ceil(self.chunk_width);
        let chunk_bytes = self.chunk_bytes(top);
        let row_bytes = self.row_bytes();
        let Encoding { compression, predictor, is_big_endian, is_bit_reversed } = self.encoding;
        let mut packed = Vec::new();
        self.decoded.resize(across, Vec::new());
        let chunks = &self.chunks[top / self.chunk_height * across..];
        for (rows, &(offset, count)) in self.decoded.iter_mut().zip(chunks) {
            packed.resize(count as usize, 0);
            source.seek(SeekFrom::Start(offset))?;
            source.read_exact(&mut packed)?;
            if is_bit_reversed {
                packed.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
            }
            rows.resize(chunk_bytes, 0);
            compression.decode(&packed, rows, self.chunk_width)?;
            for row in rows.chunks_mut(row_bytes) {
                predictor.undo(row, self.numbers.size, is_big_endian);
            }
        }
        Ok(())
    }
}

impl Encoding {
    fn of(tiff: &mut Tiff, bits: usize) -> Result<Self, ReadError> {
        let compression = Compression::of_tag(short(tiff, Tag::Compression)?).map_err(|name| {
            ReadError::binary(format_args!(
                "the TIFF's compression is {name}; save it with Deflate, LZW, ZSTD, PackBits or none"
            ))
        })?;
        let predictor = match short(tiff, Tag::Predictor)? {
            2 if compression.takes_predictor() => Predictor::Horizontal,
            3 if compression.takes_predictor() => Predictor::FloatingPoint,
            _ => Predictor::None,
        };
        let is_float = short(tiff, Tag::SampleFormat)? == 3;
        if predictor == Predictor::Horizontal && bits < 8
            || predictor == Predictor::FloatingPoint && !is_float
            || compression == Compression::Group4 && bits != 1
        {
            let cause = "the TIFF is damaged: its compression does not go with its samples";
            return Err(ReadError::binary(cause));
        }
        Ok(Self {
            compression,
            predictor,
            is_big_endian: tiff.byte_order() == ByteOrder::BigEndian,
            is_bit_reversed: short(tiff, Tag::FillOrder)? == 2,
        })
    }
}

/// The first value of a tag whose default is 1.
pub(super) fn short(tiff: &mut Tiff, tag: Tag) -> Result<u16, ReadError> {
    let values = tiff.find_tag_unsigned_vec::<u16>(tag).map_err(in_header)?;
    Ok(values.and_then(|values| values.first().copied()).unwrap_or(1))
}

fn numbers(format: u16, bits: usize) -> Result<Numbers, ReadError> {
    let numbers = match (format, bits) {
        (1, 1 | 2 | 4) => Numbers::new(Family::Unsigned, 1),
        (1, 8 | 16 | 32 | 64) => Numbers::new(Family::Unsigned, bits / 8),
        (2, 8 | 16 | 32 | 64) => Numbers::new(Family::Signed, bits / 8),
        (3, 16 | 32 | 64) => Numbers::new(Family::Float, bits / 8),
        _ => None,
    };
    numbers.ok_or_else(|| {
        ReadError::binary(format_args!(
            "the TIFF's samples have {bits} bits and format {format}; save whole or real numbers \
             of 8, 16, 32 or 64 bits"
        ))
    })
}

fn chunks(tiff: &mut Tiff) -> Result<Vec<(u64, u64)>, ReadError> {
    let [offsets, counts] = match tiff.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let offsets = tiff.get_tag_u64_vec(offsets).map_err(in_header)?;
    let counts = tiff.get_tag_u64_vec(counts).map_err(in_header)?;
    Ok(offsets.into_iter().zip(counts).collect())
}
