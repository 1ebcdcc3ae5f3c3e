//! NumPy's `.npy` arrays, row by row. The values 0 to 9 are read as their digits, and −1 as a wall.

use std::io::{self, BufReader, ErrorKind, Read};

use jailbreak_core::internal::{Vectors, Word, check_size};
use jailbreak_core::{Grid, MapError};
use jailbreak_words::printable;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::legend::{NO_WEIGHTS, admit};
use super::sheet::Sheet;
use super::{Format, Legend, Map};
use crate::ReadError;

/// A 2-D array of numbers has a header of about a hundred bytes.
const MAX_HEADER_BYTES: usize = 4096;
const WALL: u8 = b'*';
const NO_CELL: u8 = 0xff;

pub(super) fn read(source: impl Read, legend: &Legend, vectors: Vectors) -> Result<Map, ReadError> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    let header = header(&mut source)?;
    let [height, width] = sides(&header)?;
    let number = Number::of(&header.dtype())?;
    // In Fortran's order the columns come one after the other.
    let is_turned = header.order() == Order::Fortran;
    let (lines, length, line_name) =
        if is_turned { (width, height, "columns") } else { (height, width, "rows") };

    let mut sheet = Sheet::new(legend.for_values(), vectors);
    let (mut bytes, mut characters) = (Vec::new(), Vec::new());
    for line in 0..lines {
        bytes.clear();
        let wanted = length * number.size;
        if source.by_ref().take(wanted as u64).read_to_end(&mut bytes).map_err(unreadable)? < wanted
        {
            let cause =
                format_args!("truncated: the array ends after {line} of its {lines} {line_name}");
            return Err(ReadError::binary(cause));
        }
        if number.is_big_endian {
            bytes.chunks_mut(number.size).for_each(<[u8]>::reverse);
        }
        (number.spell)(&bytes, &mut characters);
        sheet.push_ascii(&characters).map_err(|at| {
            let (row, column) = if is_turned { (at, line) } else { (line, at) };
            let value = (number.show)(&bytes[at * number.size..]);
            let advice = if characters[at] == NO_CELL { NO_WEIGHTS.to_owned() } else { admit(characters[at].into()) };
            ReadError::binary(format_args!(
                "the value {value} at row {row}, column {column} is not 0 (floor), 1 (door) or -1 (wall): {advice}"
            ))
        })?;
    }
    if source.read(&mut [0]).map_err(unreadable)? > 0 {
        return Err(ReadError::binary("extra data after the last value of the array"));
    }
    let map = sheet.into_map(Format::NumPy);
    Ok(if is_turned { Map { grid: transposed(&map.grid), ..map } } else { map })
}

/// `npyz` trusts a header's length, nesting and sides, so those are bounded before it sees them.
fn header(source: &mut impl Read) -> Result<NpyHeader, ReadError> {
    let mut bytes = Vec::new();
    let mut more = |count: usize| {
        let start = bytes.len();
        bytes.resize(start + count, 0);
        source.read_exact(&mut bytes[start..]).map(|()| bytes[start..].to_vec()).map_err(unreadable)
    };
    let version = more(8)?[6];
    let length = more(if version == 1 { 2 } else { 4 })?;
    let length = length.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
    if length > MAX_HEADER_BYTES {
        return Err(ReadError::binary(format_args!(
            "the array's header is too long: {length} bytes"
        )));
    }
    let text = String::from_utf8_lossy(&more(length)?).into_owned();
    if text.matches(['(', '[', '{']).count() > 2 {
        return Err(ReadError::binary("the array holds records, but a map is booleans or numbers"));
    }
    let shape = text.split(['(', '[', ')', ']']).nth(1).unwrap_or_default();
    if shape
        .split(',')
        .filter_map(|side| side.trim().parse::<f64>().ok())
        .map(|side| side.max(1.0))
        .product::<f64>()
        > 1e18
    {
        return Err(ReadError::binary(MapError::TooLarge));
    }
    NpyHeader::from_reader(&bytes[..]).map_err(|error| {
        let cause = printable(error.to_string().lines().next().unwrap_or_default());
        ReadError::binary(format_args!("the array's header is damaged: {cause}"))
    })
}

fn sides(header: &NpyHeader) -> Result<[usize; 2], ReadError> {
    let fault = |cause: &dyn std::fmt::Display| {
        ReadError::binary(format_args!("the array's shape is {:?}: {cause}", header.shape()))
    };
    let sides: [u64; 2] =
        header.shape().try_into().map_err(|_| fault(&"a map has 2 dimensions"))?;
    let [height, width] = sides.map(|side| usize::try_from(side).unwrap_or(usize::MAX));
    check_size(height, width).map(|()| [height, width]).map_err(|error| fault(&error))
}

fn unreadable(error: io::Error) -> ReadError {
    match error.kind() {
        ErrorKind::UnexpectedEof => ReadError::binary("truncated: the array ends in its header"),
        _ => ReadError::io(0, error),
    }
}

/// How to read the values of one type, once their bytes are little-endian.
struct Number {
    size: usize,
    is_big_endian: bool,
    /// Replaces the characters by one for each value.
    spell: fn(&[u8], &mut Vec<u8>),
    /// The first value, for a message.
    show: fn(&[u8]) -> String,
}

impl Number {
    fn of(dtype: &DType) -> Result<Self, ReadError> {
        let refusal = || {
            let name = printable(dtype.descr());
            ReadError::binary(format_args!(
                "the array's type is {name}, but a map is booleans or whole numbers"
            ))
        };
        let DType::Plain(plain) = dtype else { return Err(refusal()) };
        let (size, is_big_endian) =
            (plain.size_field() as usize, plain.endianness() == Endianness::Big);
        macro_rules! number {
            ($decode:expr, $character:expr) => {
                Self {
                    size,
                    is_big_endian,
                    spell: |bytes, characters| {
                        characters.clear();
                        characters.extend(
                            bytes.as_chunks().0.iter().map(|&value| $character($decode(value))),
                        );
                    },
                    show: |bytes| $decode(bytes.as_chunks().0[0]).to_string(),
                }
            };
        }
        Ok(match (plain.type_char(), size) {
            (TypeChar::Bool | TypeChar::Uint, 1) => number!(u8::from_le_bytes, whole),
            (TypeChar::Uint, 2) => number!(u16::from_le_bytes, whole),
            (TypeChar::Uint, 4) => number!(u32::from_le_bytes, whole),
            (TypeChar::Uint, 8) => number!(u64::from_le_bytes, whole),
            (TypeChar::Int, 1) => number!(i8::from_le_bytes, whole),
            (TypeChar::Int, 2) => number!(i16::from_le_bytes, whole),
            (TypeChar::Int, 4) => number!(i32::from_le_bytes, whole),
            (TypeChar::Int, 8) => number!(i64::from_le_bytes, whole),
            (TypeChar::Float, 2) => number!(half_precision, real),
            (TypeChar::Float, 4) => number!(f32::from_le_bytes, real),
            (TypeChar::Float, 8) => number!(f64::from_le_bytes, real),
            _ => return Err(refusal()),
        })
    }
}

#[inline(always)]
fn whole(value: impl TryInto<i8>) -> u8 {
    let value = value.try_into().unwrap_or(i8::MAX);
    let other = if value == -1 { WALL } else { NO_CELL };
    if (0..=9).contains(&value) { b'0' + value as u8 } else { other }
}

#[inline(always)]
fn real(value: impl Into<f64>) -> u8 {
    let value = value.into();
    if f64::from(value as i8) == value { whole(value as i8) } else { NO_CELL }
}

/// A sign, five bits of exponent and ten of fraction. Stable Rust has no `f16`.
fn half_precision(bytes: [u8; 2]) -> f32 {
    let bits = u32::from(u16::from_le_bytes(bytes));
    f32::from_bits(bits >> 15 << 31 | (bits & 0x7fff) << 13) * 2_f32.powi(127 - 15)
}

/// Swaps rows and columns, a square of 64 cells a side at a time to stay in the cache.
fn transposed(grid: &Grid) -> Grid {
    let (old_stride, new_stride) = (grid.words_per_row(), grid.height().div_ceil(64));
    let mut words = vec![Word::default(); grid.width() * new_stride];
    for (band, rows) in grid.words().chunks(64 * old_stride).enumerate() {
        for (index, columns) in words.chunks_mut(64 * new_stride).enumerate() {
            let square: Vec<Word> = rows.iter().skip(index).step_by(old_stride).copied().collect();
            for (bit, column) in columns.chunks_mut(new_stride).enumerate() {
                column[band] = square.iter().rfold(Word::default(), |sum, word| Word {
                    floor: sum.floor << 1 | word.floor >> bit & 1,
                    door: sum.door << 1 | word.door >> bit & 1,
                });
            }
        }
    }
    Grid::from_words(grid.width(), grid.height(), words)
}
