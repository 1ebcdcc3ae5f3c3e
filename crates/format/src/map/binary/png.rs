//! PNG pictures.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};

use png::{ColorType, DecodeOptions, Decoder, DecodingError, Info, InterlaceInfo};

use super::palette::{self, Numbering};
use super::pixels::Pixels;
use crate::ReadError;
use crate::map::label::Pattern;
use crate::map::request::Request;
use crate::map::sheet::Sheet;
use crate::map::value::Value;

const RGBA: Pixels = Pixels { channels: 4, max: 255 };

pub(in crate::map) fn read(source: &mut dyn Read, request: &Request) -> Result<Sheet, ReadError> {
    let mut options = DecodeOptions::default();
    options.set_ignore_text_chunk(true);
    options.set_ignore_iccp_chunk(true);
    // Transparency is in such a chunk.
    options.set_skip_ancillary_crc_failures(false);
    let source = Forward(BufReader::with_capacity(1 << 16, source));
    let mut decoder = Decoder::new_with_options(source, options);
    let header = decoder.read_header_info().map_err(|error| fault("in its header", error))?;
    let [height, width] = super::sides(header.height, header.width, request)?;
    let mut reader = decoder.read_info().map_err(|error| fault("before its first row", error))?;
    let info = reader.info();
    refuse_further_frames(info)?;
    let stride = info.raw_row_length() - 1;
    let bits_per_pixel = info.bits_per_pixel() as u8;
    let has_palette = info.color_type == ColorType::Indexed;
    let mut sheet = if has_palette { RGBA } else { pixels(info) }.sheet(request)?;
    let names_no_data = sheet.meanings.patterns().any(|pattern| pattern == Pattern::NoData);
    let mut samples = Samples::of(info, names_no_data || sheet.meanings.are_numbers_wanted())?;
    sheet.expect([height, width])?;

    // What a number names in a palette depends on the entries that the whole picture uses.
    let names_numbers = sheet.meanings.patterns().any(|pattern| pattern.span().is_some());
    let is_palette_open = has_palette && (names_numbers || sheet.meanings.are_numbers_wanted());
    // An interlaced picture comes in seven passes. It gets its memory once it has shown some data.
    let (mut picture, mut pieces, mut bytes) = (Vec::new(), Vec::new(), 0);
    let place = |bytes: usize| format!("after {} of its {height} rows", height.min(bytes / stride));
    while let Some(row) = reader.next_interlaced_row().map_err(|it| fault(&place(bytes), it))? {
        bytes += row.data().len();
        match *row.interlace() {
            InterlaceInfo::Null(_) if is_palette_open => picture.extend(row.data()),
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
    if reader.info().exif_metadata.as_deref().and_then(orientation).is_some_and(|it| it > 1) {
        let cause =
            "its EXIF data turns or mirrors the PNG, so it has two readings; save it upright";
        return Err(ReadError::binary(cause));
    }
    if is_palette_open {
        samples.number_palette(&mut sheet, picture.chunks(stride), width)?;
    }
    picture.chunks(stride).try_for_each(|row| samples.push(&mut sheet, row, width))?;
    super::place_picture(sheet, request)
}

fn refuse_further_frames(info: &Info) -> Result<(), ReadError> {
    // An animation may leave out the picture that programs without animations show.
    let is_apart = info.frame_control.is_none();
    if info.animation_control.is_some_and(|animation| animation.num_frames > 1 || is_apart) {
        Err(ReadError::binary("the PNG has several frames, but a map has one"))
    } else if info.frame_control.is_some_and(|frame| (frame.width, frame.height) != info.size()) {
        Err(ReadError::binary("the PNG's first frame does not fill the picture"))
    } else {
        Ok(())
    }
}

/// EXIF is laid out like a TIFF: the offset of a directory, there a count, and entries of 12 bytes.
fn orientation(exif: &[u8]) -> Option<usize> {
    const ORIENTATION: usize = 274;
    let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
    let number = |start: usize, length: usize| {
        let bytes = exif.get(start..)?.get(..length)?.iter();
        let append = |sum: usize, &byte: &u8| sum << 8 | usize::from(byte);
        Some(if exif.starts_with(b"MM") { bytes.fold(0, append) } else { bytes.rfold(0, append) })
    };
    let directory = number(4, 4)?;
    let mut entries = (0..number(directory, 2)?).map(|nth| directory + 2 + 12 * nth);
    number(entries.find(|&entry| number(entry, 2) == Some(ORIENTATION))? + 8, 2)
}

fn pixels(info: &Info) -> Pixels {
    Pixels { channels: info.color_type.samples(), max: u16::MAX >> (16 - info.bit_depth as u8) }
}

/// What the bytes of a row stand for. The decoder could turn them into colours, but it stretches
/// grey samples, and makes black of what a palette lacks.
struct Samples {
    bits: usize,
    pixels: Pixels,
    palette: Option<Vec<Value>>,
    /// The bytes of the one colour that is transparent.
    transparent: Vec<u8>,
    /// A transparent pixel is no-data, as in a GIS, and not white.
    is_transparent_missing: bool,
}

impl Samples {
    fn of(info: &Info, is_transparent_missing: bool) -> Result<Self, ReadError> {
        let transparent = info.trns.as_deref().unwrap_or_default();
        let (colours, rest) = info.palette.as_deref().unwrap_or_default().as_chunks();
        if !rest.is_empty() {
            return Err(ReadError::binary("the PNG is damaged: its palette ends in mid-colour"));
        }
        let alphas = transparent.iter().copied().chain(std::iter::repeat(255));
        let palette = colours.iter().zip(alphas).map(|(&[red, green, blue], alpha)| match alpha {
            0 if is_transparent_missing => Value::MISSING,
            _ => RGBA.value(&[red, green, blue, alpha]),
        });
        Ok(Self {
            bits: info.bit_depth as usize,
            pixels: pixels(info),
            palette: (info.color_type == ColorType::Indexed).then(|| palette.collect()),
            transparent: transparent.to_vec(),
            is_transparent_missing,
        })
    }

    /// With a byte or more for each sample.
    fn unpacked<'a>(&self, row: &'a [u8], width: usize) -> Cow<'a, [u8]> {
        if self.bits >= 8 {
            return row.into();
        }
        let mut unpacked = Vec::new();
        super::unpack(row, self.bits, width, &mut unpacked);
        unpacked.into()
    }

    /// Gives the palette's colours their indices as numbers, if that is what the legend means.
    fn number_palette<'a>(
        &mut self,
        sheet: &mut Sheet,
        rows: impl Iterator<Item = &'a [u8]>,
        width: usize,
    ) -> Result<(), ReadError> {
        let mut is_used = [false; 256];
        for row in rows {
            self.unpacked(row, width).iter().for_each(|&index| is_used[usize::from(index)] = true);
        }
        let entries = self.palette.iter().flatten().copied().enumerate().take(is_used.len());
        let used: Vec<_> = entries.clone().filter(|&(index, _)| is_used[index]).collect();
        let note = match palette::numbering(&used, &sheet.meanings)? {
            Numbering::Either => return Ok(()),
            Numbering::Brightness => {
                "numbers name the brightness of its colours, not their indices"
            }
            Numbering::Index => {
                self.palette =
                    Some(entries.map(|(index, it)| palette::indexed(index, it)).collect());
                sheet.meanings.has_indices = true;
                "numbers name the indices of its palette"
            }
        };
        sheet.notes.push(note.to_owned());
        Ok(())
    }

    fn push(&self, sheet: &mut Sheet, row: &[u8], width: usize) -> Result<(), ReadError> {
        let row = self.unpacked(row, width);
        let Some(palette) = &self.palette else {
            return super::push(sheet, &row, self.pixels.size(), &|bytes| self.value(bytes));
        };
        if row.iter().copied().max().is_some_and(|index| usize::from(index) >= palette.len()) {
            let cause = format_args!(
                "the PNG is damaged in row {}: its palette lacks a colour",
                sheet.height
            );
            return Err(ReadError::binary(cause));
        }
        super::push(sheet, &row, 1, &|index| palette[usize::from(index[0])])
    }

    fn value(&self, bytes: &[u8]) -> Value {
        let is_keyed_out = bytes == self.transparent;
        if self.is_transparent_missing && (is_keyed_out || self.pixels.is_transparent(bytes)) {
            return Value::MISSING;
        }
        let white = &[(self.pixels.max & 0xff) as u8; 8][..self.pixels.size()];
        self.pixels.value(if is_keyed_out { white } else { bytes })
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
