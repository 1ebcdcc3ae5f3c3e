//! PBM, PGM and PPM pictures, raw or plain.

use std::error::Error;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use image::codecs::pnm::{PnmDecoder, PnmSubtype};
use image::{ImageDecoder, ImageError};
use jailbreak_core::words::printable;

use super::pixels::Pixels;
use crate::ReadError;
use crate::map::value::Value;
use crate::map::{Legend, Map};

const MAX_HEADER_BYTES: u64 = 1 << 16;

pub(in crate::map) fn read(source: &mut dyn Read, legend: &Legend) -> Result<Map, ReadError> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    let mut start = source.by_ref().take(MAX_HEADER_BYTES);
    let decoder = PnmDecoder::<&mut dyn Read>::new(&mut start);
    let (_, header) = decoder.map_err(|error| fault("in its header", &error))?.into_inner();
    let [height, width] = super::sides(header.height(), header.width())?;
    let (subtype, max) = (header.subtype(), header.maximal_sample() as u16);
    let is_bitmap = matches!(subtype, PnmSubtype::Bitmap(_));
    let channels = if matches!(subtype, PnmSubtype::Pixmap(_)) { 3 } else { 1 };
    let pixels = Pixels { channels, max, two_bytes: u16::from_ne_bytes };

    // The decoder takes only whole pictures, and stretches their samples to the full range. So each
    // row is handed to it as a picture of its own, which claims that range.
    let full_range = if is_bitmap {
        ""
    } else if max > 255 {
        "65535\n"
    } else {
        "255\n"
    };
    let row_header =
        [&subtype.magic_constant()[..], format!(" {width} 1\n{full_range}").as_bytes()].concat();
    let (mut sheet, mut row) = (pixels.sheet(legend)?, vec![0; width * pixels.size()]);
    for done in 0..height {
        let place = || format!("after {done} of its {height} rows");
        let mut picture = row_header.as_slice().chain(&mut source);
        let decoder = PnmDecoder::<&mut dyn Read>::new(&mut picture);
        decoder.and_then(|it| it.read_image(&mut row)).map_err(|error| fault(&place(), &error))?;
        if is_bitmap {
            // A bitmap stores 1 for black.
            let value =
                |grey: &[u8]| Value::Pixel { shade: (grey[0] == 0).into(), colour: [grey[0]; 3] };
            super::push(&mut sheet, &row, 1, &value)?;
        } else if matches!(max, 255 | 65535) || pixels.samples(&row).all(|sample| sample <= max) {
            super::push(&mut sheet, &row, pixels.size(), &|bytes| pixels.value(bytes))?;
        } else {
            let cause = format_args!("the PNM is damaged {}: a sample is above {max}", place());
            return Err(ReadError::binary(cause));
        }
    }
    if !source.fill_buf().map_err(|error| ReadError::io(0, error))?.trim_ascii().is_empty() {
        return Err(ReadError::binary("extra data after the last pixel of the picture"));
    }
    sheet.finish()
}

fn fault(place: &str, error: &ImageError) -> ReadError {
    let is_end = |error: &io::Error| error.kind() == ErrorKind::UnexpectedEof;
    match error {
        ImageError::IoError(error) if is_end(error) => {
            ReadError::binary(format_args!("truncated: the PNM ends {place}"))
        }
        _ => {
            let cause = printable(error.source().unwrap_or(error));
            ReadError::binary(format_args!("the PNM is damaged {place}: {cause}"))
        }
    }
}
