//! PNG pictures, row by row. A pixel that is darker than half, as seen on white, is a door.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};

use jailbreak_core::internal::{Vectors, check_size};
use png::{Decoder, DecodingError, InterlaceInfo, Transformations};

use super::sheet::Sheet;
use super::{Format, Legend, Map};
use crate::ReadError;

const FLOOR: u8 = b'.';
const DOOR: u8 = b'#';

pub(super) fn read(source: impl Read, vectors: Vectors) -> Result<Map, ReadError> {
    let mut decoder = Decoder::new(Forward(BufReader::with_capacity(1 << 16, source)));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(|error| fault("in its header", error))?;
    let (height, width) = (header.height as usize, header.width as usize);
    check_size(height, width).map_err(|error| {
        ReadError::binary(format_args!("the picture is {width} wide and {height} high: {error}"))
    })?;
    let mut reader = decoder.read_info().map_err(|error| fault("before its first row", error))?;
    let channels = reader.output_color_type().0.samples();

    let mut sheet = Sheet::new(Legend::new().for_rows(), vectors);
    let mut push = |row: &[u8]| sheet.push_ascii(row).expect("floor and doors are in the alphabet");
    // An interlaced picture comes in seven passes, which are kept until all have arrived.
    let (mut pieces, mut pixels) = (Vec::new(), 0);
    let place = |pixels: usize| format!("after {} of its {height} rows", pixels / width);
    while let Some(row) =
        reader.next_interlaced_row().map_err(|error| fault(&place(pixels), error))?
    {
        let cells = cells(row.data(), channels);
        pixels += cells.len();
        match *row.interlace() {
            InterlaceInfo::Null(_) => push(&cells),
            InterlaceInfo::Adam7(pass) => pieces.push((pass, cells)),
        }
    }
    reader.finish().map_err(|error| fault("at its end", error))?;
    if pixels != height * width {
        return Err(ReadError::binary("the PNG's first frame does not fill the picture"));
    }
    if !pieces.is_empty() {
        let mut picture = vec![FLOOR; pixels];
        for (pass, cells) in pieces {
            png::expand_interlaced_row(&mut picture, width, &cells, &pass, 8);
        }
        picture.chunks(width).for_each(push);
    }
    Ok(sheet.into_map(Format::Png))
}

fn cells(samples: &[u8], channels: usize) -> Vec<u8> {
    fn each<const N: usize>(samples: &[u8], rgba: impl Fn([u8; N]) -> [u8; 4]) -> Vec<u8> {
        let cell = |&pixel| if is_dark(rgba(pixel)) { DOOR } else { FLOOR };
        samples.as_chunks().0.iter().map(cell).collect()
    }
    match channels {
        1 => samples.iter().map(|&grey| if grey < 128 { DOOR } else { FLOOR }).collect(),
        2 => each(samples, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => each(samples, |[red, green, blue]| [red, green, blue, 255]),
        _ => each(samples, |pixel| pixel),
    }
}

fn is_dark(pixel: [u8; 4]) -> bool {
    const WHITE: u32 = 255_000;
    let [red, green, blue, alpha] = pixel.map(u32::from);
    // The weights of ITU-R BT.601, by which most programs turn colour into grey.
    let darkness = WHITE - (299 * red + 587 * green + 114 * blue);
    2 * darkness * alpha > WHITE * 255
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
