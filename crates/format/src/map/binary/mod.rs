//! Rasters and pictures. Each is read row by row, so memory grows only with what the file holds.

#[cfg(feature = "npy")]
pub(super) mod npy;
#[cfg(any(feature = "npy", feature = "tiff"))]
mod numbers;
#[cfg(feature = "png")]
mod palette;
#[cfg(any(feature = "png", feature = "pnm"))]
mod pixels;
#[cfg(feature = "png")]
pub(super) mod png;
#[cfg(feature = "pnm")]
pub(super) mod pnm;
#[cfg(feature = "tiff")]
pub(super) mod tiff;

use super::request::Request;
use super::sheet::Sheet;
use super::value::Value;
use crate::ReadError;

/// The height and the width that a header gives, if a map may have them.
fn sides(height: u32, width: u32, request: &Request) -> Result<[usize; 2], ReadError> {
    let sides = [height as usize, width as usize];
    request.goal.check_size(sides[0], sides[1]).map(|()| sides).map_err(|error| {
        ReadError::binary(format_args!("the picture is {width} wide and {height} high: {error}"))
    })
}

/// Finishes a picture. It cannot say where it lies, but a file beside it may.
fn place_picture(mut sheet: Sheet, request: &Request) -> Result<Sheet, ReadError> {
    let sidecars = request.sidecars;
    sidecars.refuse_mask()?;
    let auxiliary = sidecars.auxiliary()?;
    if auxiliary.no_data.is_some() {
        let cause = "the .aux.xml beside the picture has a no-data value; save the map as a TIFF";
        return Err(ReadError::binary(cause));
    }
    sheet.georeferencing = sidecars.complete(Default::default(), auxiliary)?;
    sheet.checked()
}

/// Adds a `row` in which each cell takes `size` bytes.
fn push(
    sheet: &mut Sheet,
    row: &[u8],
    size: usize,
    value_of: &dyn Fn(&[u8]) -> Value,
) -> Result<(), ReadError> {
    let pushed = match size {
        1 => sheet.push_bytes::<1>(row.as_chunks().0, |bytes| value_of(&bytes)),
        2 => sheet.push_bytes::<2>(row.as_chunks().0, |bytes| value_of(&bytes)),
        3 => sheet.push_bytes::<3>(row.as_chunks().0, |bytes| value_of(&bytes)),
        4 => sheet.push_bytes::<4>(row.as_chunks().0, |bytes| value_of(&bytes)),
        6 => sheet.push_bytes::<6>(row.as_chunks().0, |bytes| value_of(&bytes)),
        8 => sheet.push_bytes::<8>(row.as_chunks().0, |bytes| value_of(&bytes)),
        _ => unreachable!("no format has cells of {size} bytes"),
    };
    pushed.map_err(|fault| ReadError::binary(fault.cause))
}

/// Appends `count` samples of 1, 2 or 4 `bits` as a byte each. The first is in the highest bits.
fn unpack(packed: &[u8], bits: usize, count: usize, row: &mut Vec<u8>) {
    let sample = |bit: usize| packed[bit / 8] << (bit % 8) >> (8 - bits);
    row.extend((0..count).map(|nth| sample(nth * bits)));
}
