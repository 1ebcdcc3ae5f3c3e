//! PNG pictures.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};

use png::{ColorType, DecodeOptions, Decoder, DecodingError, Info, InterlaceInfo};

use super::pixels::Pixels;
use crate::ReadError;
use crate::map::sheet::Sheet;
use crate::map::value::Value;
use crate::map::{Legend, Map};

const RGBA: Pixels = Pixels { channels: 4, max: 255, two_bytes: u16::from_be_bytes };

pub(in crate::map) fn read(source: &mut dyn Read, legend: &Legend) -> Result<Map, ReadError> {
    let mut options = DecodeOptions::default();
    options.set_ignore_text_chunk(true);
    options.set_ignore_iccp_chunk(true);
    // Transparency is in such a chunk.
    options.set_skip_ancillary_crc_failures(false);
    let source = Forward(BufReader::with_capacity(1 << 16, source));
    let mut decoder = Decoder::new_with_options(source, options);
    let header = decoder.read_header_info().map_err(|error| fault("in its header", error))?;
    let [height, width] = super::sides(header.height, header.width)?;
    let mut reader = decoder.read_info().map_err(|error| fault("before its first row", error))?;
    let info = reader.info();
    if info.frame_control.is_some_and(|frame| (frame.width, frame.height) != info.size()) {
        return Err(ReadError::binary("the PNG's first frame does not fill the picture"));
    }
    let (samples, stride) = (Samples::of(info)?, info.raw_row_length() - 1);
    let bits_per_pixel = info.bits_per_pixel() as u8;

    let mut sheet = if samples.palette.is_some() { RGBA } else { samples.pixels }.sheet(legend)?;
    // An interlaced picture comes in seven passes. It gets its memory once it has shown some data.
    let (mut picture, mut pieces, mut bytes) = (Vec::new(), Vec::new(), 0);
    let place = |bytes: usize| format!("after {} of its {height} rows", height.min(bytes / stride));
    while let Some(row) = reader.next_interlaced_row().map_err(|it| fault(&place(bytes), it))? {
        bytes += row.data().len();
        match *row.interlace() {
            InterlaceInfo::Null(_) => samples.push(&mut sheet, row.data(), width)?,
            InterlaceInfo::Adam7(pass) => pieces.push((pass, row.data().to_vec())),
        }
        if !pieces.is_empty() && 16 * bytes >= height * stride {
            picture.resize(height * stride, 0);
            for (pass, piece) in pieces.drain(..) {
                png::expand_interlaced_row(&mut picture, stride, &piece, &pass, bits_per_pixel);
            }
        }
    }
    reader.finish().map_err(|error| fault("at its end", error))?;
    picture.chunks(stride).try_for_each(|row| samples.push(&mut sheet, row, width))?;
    sheet.finish()
}

/// What the bytes of a row stand for. The decoder could turn them into colours, but it stretches
/// grey samples, and makes black of what a palette lacks.
struct Samples {
    bits: usize,
    pixels: Pixels,
    palette: Option<Vec<Value>>,
    /// The bytes of the one colour that is transparent.
    transparent: Vec<u8>,
}

impl Samples {
    fn of(info: &Info) -> Result<Self, ReadError> {
        let (bits, transparent) =
            (info.bit_depth as usize, info.trns.as_deref().unwrap_or_default());
        let (colours, rest) = info.palette.as_deref().unwrap_or_default().as_chunks();
        if !rest.is_empty() {
            return Err(ReadError::binary("the PNG is damaged: its palette ends in mid-colour"));
        }
        let alphas = transparent.iter().copied().chain(std::iter::repeat(255));
        let palette = colours.iter().zip(alphas);
        let palette =
            palette.map(|(&[red, green, blue], alpha)| RGBA.value(&[red, green, blue, alpha]));
        Ok(Self {
            bits,
            pixels: Pixels {
                channels: info.color_type.samples(),
                max: u16::MAX >> (16 - bits),
                ..RGBA
            },
            palette: (info.color_type == ColorType::Indexed).then(|| palette.collect()),
            transparent: transparent.to_vec(),
        })
    }

    fn push(&self, sheet: &mut Sheet, row: &[u8], width: usize) -> Result<(), ReadError> {
        let mut unpacked = Vec::new();
        if self.bits < 8 {
            super::unpack(row, self.bits, width, &mut unpacked);
        }
        let row = if self.bits < 8 { &unpacked } else { row };
        let Some(palette) = &self.palette else {
            let white = &[(self.pixels.max & 0xff) as u8; 8][..self.pixels.size()];
            let value = |bytes: &[u8]| {
                self.pixels.value(if bytes == self.transparent { white } else { bytes })
            };
            return super::push(sheet, row, self.pixels.size(), &value);
        };
        if row.iter().copied().max().is_some_and(|index| usize::from(index) >= palette.len()) {
            let cause = format_args!(
                "the PNG is damaged in row {}: its palette lacks a colour",
                sheet.height
            );
            return Err(ReadError::binary(cause));
        }
        super::push(sheet, row, 1, &|index| palette[usize::from(index[0])])
    }
}

fn fault(place: &str, error: DecodingError) -> ReadError {
    match error {
        DecodingError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            ReadError::binary(format_args!("truncated: the PNG ends {place}"))
        }
        DecodingError::IoError(error) => ReadError::io(0, error),
        error => ReadError::binary(format_args!("the PNG is damaged {place}: {error}")),
    }
}

/// The decoder asks for a source that can seek, but reads straight on. A pipe cannot seek.
struct Forward<R>(R);

impl<R: Read> Read for Forward<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R: BufRead> BufRead for Forward<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.0.consume(count);
    }
}

impl<R> Seek for Forward<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(ErrorKind::Unsupported.into())
    }
}
