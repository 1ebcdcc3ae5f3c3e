//! From the bytes of a strip or a tile to its samples.
//!
//! The `tiff` crate can do this too, but it loses the ends of LZW tiles, applies a predictor where
//! libtiff does not, inverts or refuses what has a palette or a white 0, and needs C for Zstandard.

use std::io::{self, ErrorKind, Read};

use flate2::bufread::ZlibDecoder;
use ruzstd::decoding::StreamingDecoder;
use weezl::BitOrder;
use weezl::decode::Configuration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compression {
    None,
    Group4,
    Lzw,
    Deflate,
    PackBits,
    Zstandard,
}

impl Compression {
    /// The error is the name of a method that is not read.
    pub(super) fn of_tag(number: u16) -> Result<Self, String> {
        let name = match number {
            1 => return Ok(Self::None),
            4 => return Ok(Self::Group4),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstandard),
            2 => "CCITT RLE",
            3 => "Group 3",
            6 | 7 => "JPEG",
            34712 => "JPEG 2000",
            34887 => "LERC",
            34925 => "LZMA",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            _ => return Err(format!("number {number}")),
        };
        Err(name.to_owned())
    }

    /// With any other method, libtiff ignores the tag.
    pub(super) fn takes_predictor(self) -> bool {
        matches!(self, Self::Lzw | Self::Deflate | Self::Zstandard)
    }

    /// The most that so many bytes can hold. A header that claims more gets no memory for it.
    pub(super) fn capacity(self, bytes: u64) -> u64 {
        // A piece of this size gets its memory anyway: a fax packs an empty row into one bit.
        const SMALL_BYTES: u64 = 1 << 24;
        match self {
            Self::None => bytes,
            Self::Zstandard => bytes.saturating_mul(1 << 16).max(SMALL_BYTES),
            _ => bytes.saturating_mul(1 << 12).max(SMALL_BYTES),
        }
    }

    /// Fills `rows`, each of which has `width` samples.
    pub(super) fn decode(self, mut packed: &[u8], rows: &mut [u8], width: usize) -> io::Result<()> {
        match self {
            Self::None => packed.read_exact(rows),
            Self::Group4 => group_4(packed, rows, width),
            Self::Lzw => lzw(packed, rows),
            Self::Deflate => deflate(packed, rows),
            Self::PackBits => pack_bits(packed, rows),
            Self::Zstandard => {
                StreamingDecoder::new(packed).map_err(io::Error::other)?.read_exact(rows)
            }
        }
    }
}

fn deflate(packed: &[u8], rows: &mut [u8]) -> io::Result<()> {
    let mut decoder = ZlibDecoder::new(packed);
    decoder.read_exact(rows)?;
    // The checksum comes after the last sample.
    decoder.read(&mut [0]).map(drop)
}

fn lzw(mut packed: &[u8], mut rows: &mut [u8]) -> io::Result<()> {
    let configuration = Configuration::with_tiff_size_switch(BitOrder::Msb, 8);
    let mut decoder = configuration.with_yield_on_full_buffer(true).build();
    while !rows.is_empty() {
        let result = decoder.decode_bytes(packed, rows);
        packed = &packed[result.consumed_in..];
        rows = &mut rows[result.consumed_out..];
        if !rows.is_empty() {
            result.status.map_err(io::Error::other)?;
            if result.consumed_in + result.consumed_out == 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
    }
    Ok(())
}

fn pack_bits(mut packed: &[u8], mut rows: &mut [u8]) -> io::Result<()> {
    let mut byte = [0];
    while !rows.is_empty() {
        packed.read_exact(&mut byte)?;
        let code = byte[0].cast_signed();
        if code == i8::MIN {
            continue;
        }
        let (run, rest) = rows.split_at_mut(rows.len().min(1 + usize::from(code.unsigned_abs())));
        if code >= 0 {
            packed.read_exact(run)?;
        } else {
            packed.read_exact(&mut byte)?;
            run.fill(byte[0]);
        }
        rows = rest;
    }
    Ok(())
}

fn group_4(packed: &[u8], rows: &mut [u8], width: usize) -> io::Result<()> {
    use fax::decoder::{DecodeStatus, Group4Decoder, pels};

    let too_wide = |_| io::Error::other("Group 4 is read only up to a width of 65535");
    let short_width = u16::try_from(width).map_err(too_wide)?;
    let mut decoder = Group4Decoder::new(packed.iter().copied().map(io::Result::Ok), short_width)?;
    rows.fill(0);
    for row in rows.chunks_mut(width.div_ceil(8)) {
        if decoder.advance().map_err(io::Error::other)? == DecodeStatus::End {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        for (column, colour) in pels(decoder.transition(), short_width).enumerate() {
            row[column / 8] |= u8::from(colour == fax::Color::Black) << (7 - column % 8);
        }
    }
    Ok(())
}

/// What was done to each row so that it packs better.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Predictor {
    None,
    /// Each sample is stored as its difference from the one before.
    Horizontal,
    /// The highest bytes of all samples come first, and each byte is stored as a difference.
    FloatingPoint,
}

impl Predictor {
    /// Turns a stored `row` into samples of `size` bytes, each with its lowest byte first.
    pub(super) fn undo(self, row: &mut [u8], size: usize, is_big_endian: bool) {
        if self == Self::FloatingPoint {
            accumulate::<1>(row);
            let planes = row.to_vec();
            for (nth, plane) in planes.chunks(row.len() / size).rev().enumerate() {
                row.chunks_mut(size).zip(plane).for_each(|(sample, &byte)| sample[nth] = byte);
            }
            return;
        }
        if is_big_endian {
            row.chunks_mut(size).for_each(<[u8]>::reverse);
        }
        match (self, size) {
            (Self::None, _) => {}
            (_, 1) => accumulate::<1>(row),
            (_, 2) => accumulate::<2>(row),
            (_, 4) => accumulate::<4>(row),
            _ => accumulate::<8>(row),
        }
    }
}

/// Replaces each number of `N` bytes by the sum up to it.
fn accumulate<const N: usize>(row: &mut [u8]) {
    let mut sum = 0_u64;
    for sample in row.as_chunks_mut::<N>().0 {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(sample);
        sum = sum.wrapping_add(u64::from_le_bytes(bytes));
        sample.copy_from_slice(&sum.to_le_bytes()[..N]);
    }
}
