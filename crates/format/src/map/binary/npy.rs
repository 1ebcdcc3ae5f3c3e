//! NumPy's `.npy` arrays.

use std::io::{self, BufReader, ErrorKind, Read};

use jailbreak_core::words::printable;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::numbers::{Family, Numbers};
use crate::ReadError;
use crate::map::request::{Goal, Request};
use crate::map::sheet::Sheet;

/// A 2-D array of numbers has a header of about a hundred bytes.
const MAX_HEADER_BYTES: usize = 4096;

pub(in crate::map) fn read(source: &mut dyn Read, request: &Request) -> Result<Sheet, ReadError> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    let header = header(&mut source, request.goal)?;
    let [height, width] = sides(&header, request.goal)?;
    let (numbers, is_big_endian) = numbers(&header.dtype()).ok_or_else(|| {
        let name = printable(header.dtype().descr());
        ReadError::binary(format_args!(
            "the array's type is {name}, but a map is booleans or numbers"
        ))
    })?;
    let mut sheet = numbers.sheet(request);
    // In Fortran's order the columns come one after the other.
    sheet.is_transposed = header.order() == Order::Fortran;
    let (lines, length, name) =
        if sheet.is_transposed { (width, height, "columns") } else { (height, width, "rows") };

    sheet.expect([lines, length])?;
    let mut bytes = vec![0; length * numbers.size];
    for done in 0..lines {
        let place = || format!("after {done} of its {lines} {name}");
        source.read_exact(&mut bytes).map_err(|error| unreadable(&place(), error))?;
        if is_big_endian {
            bytes.chunks_mut(numbers.size).for_each(<[u8]>::reverse);
        }
        numbers.push(&mut sheet, &bytes, None)?;
    }
    if source.read(&mut [0]).map_err(|error| ReadError::io(0, error))? > 0 {
        return Err(ReadError::binary("extra data after the last value of the array"));
    }
    sheet.checked()
}

/// `npyz` trusts a header's length, nesting and sides, so those are bounded before it sees them.
fn header(source: &mut impl Read, goal: Goal) -> Result<NpyHeader, ReadError> {
    let mut bytes = Vec::new();
    let mut more = |count: usize| {
        let start = bytes.len();
        bytes.resize(start + count, 0);
        source.read_exact(&mut bytes[start..]).map_err(|it| unreadable("in its header", it))?;
        Ok::<_, ReadError>(bytes[start..].to_vec())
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
    let sides = shape.split(',').filter_map(|side| side.trim().parse::<f64>().ok());
    if sides.map(|side| side.max(1.0)).product::<f64>() > 1e18 {
        goal.check_size(usize::MAX, usize::MAX).map_err(ReadError::binary)?;
    }
    NpyHeader::from_reader(&bytes[..]).map_err(|error| {
        let cause = printable(error.to_string().lines().next().unwrap_or_default());
        ReadError::binary(format_args!("the array's header is damaged: {cause}"))
    })
}

/// Beside the two, there may be axes of length 1, such as the one band of a satellite's picture.
fn sides(header: &NpyHeader, goal: Goal) -> Result<[usize; 2], ReadError> {
    let fault = |cause: &dyn std::fmt::Display| {
        ReadError::binary(format_args!("the array's shape is {:?}: {cause}", header.shape()))
    };
    if let [1, 2..=u64::MAX, 1] = header.shape() {
        return Err(fault(&"that is one row or one column; save it with 2 dimensions"));
    }
    let mut axes = header.shape().to_vec();
    while axes.len() > 2
        && let Some(single) = axes.iter().position(|&length| length == 1)
    {
        axes.remove(single);
    }
    let sides: [u64; 2] = axes.try_into().map_err(|_| fault(&"a map has 2 dimensions"))?;
    let [height, width] = sides.map(|side| usize::try_from(side).unwrap_or(usize::MAX));
    goal.check_size(height, width).map(|()| [height, width]).map_err(|error| fault(&error))
}

/// With whether their highest byte comes first.
fn numbers(dtype: &DType) -> Option<(Numbers, bool)> {
    let DType::Plain(plain) = dtype else { return None };
    let family = match plain.type_char() {
        TypeChar::Bool => Family::Boolean,
        TypeChar::Uint => Family::Unsigned,
        TypeChar::Int => Family::Signed,
        TypeChar::Float => Family::Float,
        _ => return None,
    };
    let numbers = Numbers::new(family, plain.size_field() as usize)?;
    Some((numbers, plain.endianness() == Endianness::Big))
}

fn unreadable(place: &str, error: io::Error) -> ReadError {
    match error.kind() {
        ErrorKind::UnexpectedEof => {
            ReadError::binary(format_args!("truncated: the array ends {place}"))
        }
        _ => ReadError::io(0, error),
    }
}
