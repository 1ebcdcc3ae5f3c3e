//! A window on the input that slides forward and never holds more than a line or a block.

use std::io::{self, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::line::Line;
use crate::ReadError;

/// Small enough to stay in the processor's cache, large enough that system calls are rare.
const BLOCK: usize = 1 << 16;

/// Spare bytes after the text, so that a vector may be loaded from anywhere in it.
pub(crate) const SLACK: usize = 64;

const SEARCH_STEP: usize = 1024;

/// The longest line that is not a row: a title, a count or the sides.
pub(crate) const MAX_LINE_BYTES: usize = 4096;

/// The longest row of a map file, or of a prison that does not state its width.
pub(crate) const MAX_ROW_BYTES: usize = 1 << 25;

pub(crate) const NUL_BYTES: &str = "the file holds NUL bytes, as UTF-32 does, and UTF-16 without a \
    byte order mark; save it as UTF-8";

pub(crate) struct Lines<'a> {
    source: Box<dyn Read + Send + 'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    at_end: bool,
    /// The last line ended in a carriage return, so a line feed may still belong to it.
    after_return: bool,
    /// The number of the last line taken.
    pub(crate) number: u64,
}

impl<'a> Lines<'a> {
    /// Text without a byte order mark passes as it is: cells and digits are ASCII in UTF-8 and in
    /// the older encodings alike.
    pub(crate) fn new(source: impl Read + Send + 'a) -> Self {
        let text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self {
            source: Box::new(text),
            buffer: vec![0; BLOCK + SLACK],
            start: 0,
            end: 0,
            at_end: false,
            after_return: false,
            number: 0,
        }
    }

    /// The unread bytes followed by the slack, and how many of them are text.
    #[inline(always)]
    pub(crate) fn window(&self) -> (&[u8], usize) {
        (&self.buffer[self.start..], self.end - self.start)
    }

    /// Passes over whole lines of the window.
    #[inline(always)]
    pub(crate) fn skip(&mut self, bytes: usize, lines: usize) {
        self.start += bytes;
        self.number += lines as u64;
        self.after_return &= lines == 0;
    }

    /// Reads until the window holds a whole line. Returns its length and that of its end mark.
    pub(crate) fn peek(&mut self, limit: usize) -> Result<Option<(usize, usize)>, ReadError> {
        let found = self.find_end(limit)?;
        if found.is_some_and(|(length, _)| length > limit) {
            let cause = format_args!("the line is too long: over {limit} bytes");
            return Err(ReadError::new(self.number + 1, &self.buffer[self.start..self.end], cause));
        }
        Ok(found)
    }

    /// At most `limit` bytes of the next line, which is not taken.
    pub(crate) fn glimpse(&mut self, limit: usize) -> Result<Option<&[u8]>, ReadError> {
        let found = self.find_end(limit)?;
        Ok(found.map(|(length, _)| &self.buffer[self.start..][..length.min(limit)]))
    }

    /// Takes the next line, without its end mark.
    pub(crate) fn next(&mut self, limit: usize) -> Result<Option<&[u8]>, ReadError> {
        let Some((length, mark)) = self.peek(limit)? else { return Ok(None) };
        let start = self.start;
        self.skip(length + mark, 1);
        self.after_return = mark == 1 && self.buffer[start + length] == b'\r';
        Ok(Some(&self.buffer[start..start + length]))
    }

    /// The same, as a line to keep.
    pub(crate) fn take(&mut self, limit: usize) -> Result<Option<Line>, ReadError> {
        let number = self.number + 1;
        Ok(self.next(limit)?.map(|text| Line { number, text: text.to_vec() }))
    }

    /// Takes all bytes that are at hand, for a format that does not go by lines. It counts none.
    pub(crate) fn next_block(&mut self) -> io::Result<Option<&[u8]>> {
        if self.start == self.end && !self.at_end {
            self.refill()?;
        }
        let start = std::mem::replace(&mut self.start, self.end);
        Ok(Some(&self.buffer[start..self.end]).filter(|block| !block.is_empty()))
    }

    /// Like [`peek`](Self::peek), but it gives up on a line once its length is above `limit`.
    fn find_end(&mut self, limit: usize) -> Result<Option<(usize, usize)>, ReadError> {
        let mut searched = 0;
        loop {
            if self.after_return && self.start < self.end {
                self.start += usize::from(self.buffer[self.start] == b'\n');
                self.after_return = false;
            }
            let text = &self.buffer[self.start..self.end];
            let found = line_end(&text[searched..]).map(|(at, mark)| (searched + at, mark));
            // An end mark may be cut in two by the end of the window.
            searched = text.len().saturating_sub(2);
            match found {
                Some((length, 0)) if length <= limit => {
                    return Err(ReadError::new(self.number + 1, b"", NUL_BYTES));
                }
                Some(_) => return Ok(found),
                None if self.at_end || searched > limit => {
                    return Ok((!text.is_empty()).then_some((text.len(), 0)));
                }
                None => self.refill().map_err(|error| ReadError::io(self.number + 1, error))?,
            }
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        if self.buffer.len() < self.end + BLOCK / 2 {
            self.buffer.resize(self.end + BLOCK + SLACK, 0);
        }
        let room = self.end..self.buffer.len() - SLACK;
        let count = loop {
            match self.source.read(&mut self.buffer[room.clone()]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.end += count;
        self.at_end = count == 0;
        Ok(())
    }
}

/// The position and length of the first end mark: LF, CR, CR LF, or one of Unicode's three.
/// A NUL byte is found too, as a mark of length 0.
fn line_end(text: &[u8]) -> Option<(usize, usize)> {
    // Piece by piece, or a text with no LF would be searched to its end for every line.
    text.chunks(SEARCH_STEP).zip((0..).step_by(SEARCH_STEP)).find_map(|(piece, start)| {
        let ascii = memchr::memchr3(b'\n', b'\r', 0, piece);
        let unicode = memchr::memchr2_iter(0xc2, 0xe2, &piece[..ascii.unwrap_or(piece.len())]);
        let mark = |at: usize| if text[at] == 0 { Some(0) } else { end_mark(&text[at..]) };
        unicode.chain(ascii).find_map(|at| Some((start + at, mark(start + at)?)))
    })
}

/// The length of the end mark that `text` starts with, if it does.
#[inline(always)]
pub(crate) fn end_mark(text: &[u8]) -> Option<usize> {
    match text {
        [b'\r', b'\n', ..] | [0xc2, 0x85, ..] => Some(2),
        [b'\n' | b'\r', ..] => Some(1),
        [0xe2, 0x80, 0xa8 | 0xa9, ..] => Some(3),
        _ => None,
    }
}
