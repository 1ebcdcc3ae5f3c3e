//! Turns UTF-16 and UTF-32, with or without a byte order mark, into UTF-8.
//!
//! Anything else passes through untouched: cells and digits are ASCII in every other encoding
//! that people save text in.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub(crate) type Source<'a> = Box<dyn Read + Send + 'a>;

pub(crate) fn decode(mut source: Source<'_>) -> io::Result<Source<'_>> {
    let mut start = Vec::new();
    source.by_ref().take(4).read_to_end(&mut start)?;
    let whole = Cursor::new(start.clone()).chain(source);
    let utf16 = match start[..] {
        [0xff, 0xfe, 0, 0] | [1..=255, 0, 0, 0] => {
            return Ok(Utf32::boxed(whole, u32::from_le_bytes));
        }
        [0, 0, 0xfe, 0xff] | [0, 0, 0, 1..=255] => {
            return Ok(Utf32::boxed(whole, u32::from_be_bytes));
        }
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, _] => UTF_16BE,
        _ => return Ok(Box::new(whole)),
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(utf16)).build(whole)))
}

/// `encoding_rs` covers the web's encodings, and UTF-32 is not one of them.
struct Utf32<R> {
    source: BufReader<R>,
    code_point: fn([u8; 4]) -> u32,
    decoded: Cursor<Vec<u8>>,
}

impl<'a, R: Read + Send + 'a> Utf32<R> {
    fn boxed(source: R, code_point: fn([u8; 4]) -> u32) -> Source<'a> {
        Box::new(Self { source: BufReader::new(source), code_point, decoded: Cursor::default() })
    }
}

impl<R: Read> Read for Utf32<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            let mut bytes = Vec::new();
            self.source.by_ref().take(4096).read_to_end(&mut bytes)?;
            let characters = bytes.chunks(4).map(|unit| {
                let character = unit.try_into().ok().map(self.code_point).and_then(char::from_u32);
                character.unwrap_or(char::REPLACEMENT_CHARACTER)
            });
            self.decoded = Cursor::new(characters.collect::<String>().into_bytes());
        }
        self.decoded.read(buffer)
    }
}
