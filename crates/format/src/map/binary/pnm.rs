//! PBM, PGM and PPM pictures, raw or plain.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use super::pixels::Pixels;
use crate::ReadError;
use crate::map::request::Request;
use crate::map::sheet::Sheet;
use crate::map::value::Value;

const MAX_COMMENT_BYTES: u64 = 1 << 16;

struct Header {
    height: u32,
    width: u32,
    pixels: Pixels,
    is_bitmap: bool,
    /// The samples are written in digits.
    is_plain: bool,
}

pub(in crate::map) fn read(source: &mut dyn Read, request: &Request) -> Result<Sheet, ReadError> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    let header = Header::read(&mut source).map_err(|error| fault("in its header", error))?;
    let [height, width] = super::sides(header.height, header.width, request)?;
    let mut sheet = header.pixels.sheet(request)?;
    sheet.expect([height, width])?;

    let start = header.skip_last_comments(&mut source).map_err(|it| fault("in its header", it))?;
    let mut source = start.as_slice().chain(source);
    let mut row = Vec::new();
    for done in 0..height {
        let damaged = |error| fault(&format!("after {done} of its {height} rows"), error);
        header.read_row(&mut source, &mut row).map_err(damaged)?;
        super::push(&mut sheet, &row, header.pixels.size(), &|bytes| header.value(bytes))?;
    }
    if skip_gaps(&mut source, header.is_plain).map_err(|it| ReadError::io(0, it))?.is_some() {
        return Err(ReadError::binary("extra data after the last pixel of the picture"));
    }
    super::place_picture(sheet, request)
}

impl Header {
    fn read(source: &mut impl BufRead) -> io::Result<Self> {
        let mut magic = [0; 2];
        source.read_exact(&mut magic)?;
        let is_bitmap = matches!(magic[1], b'1' | b'4');
        let width = number(source)?;
        let height = number(source)?;
        let max = if is_bitmap { 1 } else { number(source)? };
        let max = u16::try_from(max).ok().filter(|&max| max > 0);
        let max = max.ok_or_else(|| io::Error::other("white must be from 1 to 65535"))?;
        // One gap ends the header, or a comment with its line end.
        if peek(source)? == Some(b'#') {
            skip_line(source)?;
        } else if peek(source)?.is_some() {
            source.consume(1);
        }
        let channels = if matches!(magic[1], b'3' | b'6') { 3 } else { 1 };
        let is_plain = magic[1] <= b'3';
        Ok(Self { height, width, pixels: Pixels { channels, max }, is_bitmap, is_plain })
    }

    /// Raw samples may start with the byte of `#`, so that starts a comment only if all the samples
    /// come after its line. Returns the samples that were read to tell.
    fn skip_last_comments(&self, source: &mut impl BufRead) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        if !self.is_plain && peek(source)? == Some(b'#') {
            let samples = self.height as usize * self.raw_row_bytes();
            source.take(samples as u64 + MAX_COMMENT_BYTES).read_to_end(&mut start)?;
            let mut skipped = 0;
            while start.get(skipped) == Some(&b'#')
                && let Some(end) = memchr::memchr(b'\n', &start[skipped..])
                && start.len() - (skipped + end + 1) >= samples
            {
                skipped += end + 1;
            }
            start.drain(..skipped);
        }
        Ok(start)
    }

    fn raw_row_bytes(&self) -> usize {
        let width = self.width as usize;
        if self.is_bitmap { width.div_ceil(8) } else { width * self.pixels.size() }
    }

    /// Replaces `row` by samples of one or two bytes.
    fn read_row(&self, source: &mut impl BufRead, row: &mut Vec<u8>) -> io::Result<()> {
        let (width, max) = (self.width as usize, self.pixels.max);
        let too_high = || io::Error::other(format!("a sample is above {max}"));
        row.clear();
        if self.is_plain {
            for _ in 0..width * self.pixels.channels {
                let sample = if self.is_bitmap { digit(source)? } else { number(source)? };
                let sample = u16::try_from(sample).ok().filter(|&it| it <= max);
                row.extend(&sample.ok_or_else(too_high)?.to_be_bytes()[usize::from(max <= 255)..]);
            }
            return Ok(());
        }
        row.resize(self.raw_row_bytes(), 0);
        source.read_exact(row)?;
        if self.is_bitmap {
            super::unpack(&std::mem::take(row), 1, width, row);
        } else if !matches!(max, 255 | 65535) && self.pixels.samples(row).any(|it| it > max) {
            return Err(too_high());
        }
        Ok(())
    }

    fn value(&self, bytes: &[u8]) -> Value {
        // A bitmap stores 1 for black.
        match bytes {
            &[bit] if self.is_bitmap => {
                Value::Pixel { shade: bit.into(), colour: [255 - 255 * bit; 3] }
            }
            _ => self.pixels.value(bytes),
        }
    }
}

fn peek(source: &mut impl BufRead) -> io::Result<Option<u8>> {
    Ok(source.fill_buf()?.first().copied())
}

fn skip_line(source: &mut impl BufRead) -> io::Result<()> {
    source.take(MAX_COMMENT_BYTES).skip_until(b'\n').map(drop)
}

/// Returns the byte after them, which is not taken.
fn skip_gaps(source: &mut impl BufRead, has_comments: bool) -> io::Result<Option<u8>> {
    loop {
        match peek(source)? {
            Some(b'#') if has_comments => skip_line(source)?,
            Some(byte) if byte.is_ascii_whitespace() => source.consume(1),
            next => return Ok(next),
        }
    }
}

fn digit(source: &mut impl BufRead) -> io::Result<u32> {
    let byte = skip_gaps(source, true)?.ok_or(ErrorKind::UnexpectedEof)?;
    source.consume(1);
    char::from(byte).to_digit(10).ok_or_else(|| unexpected(byte))
}

fn number(source: &mut impl BufRead) -> io::Result<u32> {
    let mut number = digit(source)?;
    loop {
        match peek(source)? {
            Some(byte @ b'0'..=b'9') => {
                number = number.saturating_mul(10).saturating_add((byte - b'0').into());
                source.consume(1);
            }
            Some(byte) if byte != b'#' && !byte.is_ascii_whitespace() => {
                return Err(unexpected(byte));
            }
            _ => return Ok(number),
        }
    }
}

fn unexpected(byte: u8) -> io::Error {
    io::Error::other(format!("'{}' is no digit", byte.escape_ascii()))
}

fn fault(place: &str, error: io::Error) -> ReadError {
    match error.kind() {
        ErrorKind::UnexpectedEof => {
            ReadError::binary(format_args!("truncated: the PNM ends {place}"))
        }
        ErrorKind::Other => ReadError::binary(format_args!("the PNM is damaged {place}: {error}")),
        _ => ReadError::io(0, error),
    }
}
