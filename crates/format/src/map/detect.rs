//! Tells a file's format from its first bytes.

use std::fs::File;
use std::io::Read;

#[cfg(any(feature = "npy", feature = "png", feature = "pnm", feature = "tiff"))]
use super::binary;
use super::request::Request;
use super::sheet::Sheet;
use super::text;
use crate::ReadError;
use crate::text::lines::NUL_BYTES;

const START_BYTES: u64 = 4096;

const FORMATS: &str = "a map is rows of text, CSV, JSON or other rows in brackets, Moving AI, \
    NumPy's .npy, TIFF, Esri ASCII grid, PNG or PNM";

/// `file` is what `source` reads, if that can seek.
pub(super) fn read(
    source: &mut (dyn Read + Send),
    file: Option<&File>,
    request: &Request,
) -> Result<Sheet, ReadError> {
    let mut start = Vec::new();
    source.take(START_BYTES).read_to_end(&mut start).map_err(|error| ReadError::io(1, error))?;
    let whole = &mut start.as_slice().chain(source);
    match feature_for(&start) {
        #[cfg(feature = "npy")]
        Some("npy") => binary::npy::read(whole, request),
        #[cfg(feature = "png")]
        Some("png") => binary::png::read(whole, request),
        #[cfg(feature = "pnm")]
        Some("pnm") => binary::pnm::read(whole, request),
        #[cfg(feature = "tiff")]
        Some("tiff") => binary::tiff::read(whole, file, request),
        Some(feature) => Err(ReadError::binary(format_args!(
            "this kind of file needs the Cargo feature `{feature}`"
        ))),
        None => {
            refuse_other_formats(&start)?;
            text::read(whole, request).map_err(|error| {
                let is_binary = error.to_string().ends_with(NUL_BYTES);
                if is_binary {
                    error.with_advice(&format!(" if it is text; {FORMATS}"))
                } else {
                    error
                }
            })
        }
    }
}

/// Whether a file with this `start` is a judge's input, which a [`Reader`](crate::Reader) takes.
#[doc(hidden)]
pub fn is_judges_input(start: &[u8]) -> bool {
    feature_for(start).is_none() && text::has_judges_heading(start)
}

/// The Cargo feature that reads a binary format.
fn feature_for(start: &[u8]) -> Option<&'static str> {
    match start {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some("npy"),
        [0x89, b'P', b'N', b'G', ..] => Some("png"),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some("tiff"),
        [b'P', b'1'..=b'6', gap, rest @ ..] if gap.is_ascii_whitespace() => {
            matches!(rest.trim_ascii_start(), [b'#' | b'0'..=b'9', ..]).then_some("pnm")
        }
        _ => None,
    }
}

fn refuse_other_formats(start: &[u8]) -> Result<(), ReadError> {
    // Rows of letters may start with `BM` or `MZ` too, so a signature alone is not enough.
    let is_binary = start.iter().any(|byte| matches!(byte, 0..=3 | 5..=8 | 14..=25));
    let is_document = |extension| matches!(extension, "xml" | "html" | "pdf" | "ps" | "rtf");
    let extension = infer::get(start).map(|format| format.extension());
    let Some(extension) = extension.filter(|&it| is_binary || is_document(it)) else {
        return Ok(());
    };
    let name = match extension {
        "jpg" => "JPEG".to_owned(),
        "zip" => "zip, as .npz and .xlsx are".to_owned(),
        _ => extension.to_uppercase(),
    };
    Err(ReadError::binary(format_args!("the file's format is {name}, but {FORMATS}")))
}
