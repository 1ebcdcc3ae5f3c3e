//! The tags of a GeoTIFF: where it lies, and which of its numbers mean nothing.

use jailbreak_core::words::printable;
use tiff::TiffResult;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::{Tiff, in_header};
use crate::ReadError;
use crate::georeferencing::{CoordinateSystem, Georeferencing, Transform, ascii};
use crate::text::fields;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

pub(super) fn georeferencing(tiff: &mut Tiff) -> TiffResult<Georeferencing> {
    let keys = numbers(tiff, Tag::GeoKeyDirectoryTag)?.into_iter().map(|key| key as u16);
    let system = CoordinateSystem {
        keys: keys.collect(),
        reals: numbers(tiff, Tag::GeoDoubleParamsTag)?,
        texts: ascii(&tiff.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default()),
    };
    let scale = numbers(tiff, Tag::ModelPixelScaleTag)?;
    let ties = numbers(tiff, Tag::ModelTiepointTag)?;
    let matrix = numbers(tiff, Tag::ModelTransformationTag)?;
    let transform = match (&scale[..], &ties[..], &matrix[..]) {
        (&[width, height, ..], &[column, row, _, x, y, ..], _) => {
            // GDAL has north at the top, whatever the sign.
            let down = -height.abs();
            Transform::new([x - column * width, y - row * down], [width, 0.0], [0.0, down])
        }
        (_, _, &[across_x, down_x, _, x, across_y, down_y, _, y, ..]) => {
            Transform::new([x, y], [across_x, across_y], [down_x, down_y])
        }
        _ => None,
    };
    let transform =
        transform.map(|it| if system.ties_centres() { it.moved_to_corner() } else { it });
    Ok(Georeferencing { transform, control_points: ties, system })
}

/// GDAL writes it as text.
pub(super) fn no_data(tiff: &mut Tiff) -> Result<Option<f64>, ReadError> {
    let Some(tag) = tiff.find_tag(Tag::GdalNodata).map_err(in_header)? else { return Ok(None) };
    let text = tag.into_string().map_err(in_header)?;
    fields::number(text.trim()).map(Some).ok_or_else(|| {
        let text = printable(&text);
        ReadError::binary(format_args!("the TIFF's no-data value, '{text}', is no number"))
    })
}

/// Whether a GIS would show other numbers than the stored ones.
pub(super) fn is_scaled(tiff: &mut Tiff) -> bool {
    let metadata = tiff.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
    metadata.contains(r#"role="scale""#) || metadata.contains(r#"role="offset""#)
}

/// The format asks for `DOUBLE`, but Pillow writes whichever type fits.
fn numbers(tiff: &mut Tiff, tag: Tag) -> TiffResult<Vec<f64>> {
    let number = |value: Value| match value {
        Value::Double(number) => Ok(number),
        Value::Float(number) => Ok(number.into()),
        Value::Rational(above, below) => Ok(f64::from(above) / f64::from(below)),
        Value::SRational(above, below) => Ok(f64::from(above) / f64::from(below)),
        Value::Byte(number) => Ok(number.into()),
        _ => value.clone().into_u32().map(f64::from).or_else(|_| value.into_i32().map(f64::from)),
    };
    match tiff.find_tag(tag)? {
        None => Ok(Vec::new()),
        Some(Value::List(values)) => values.into_iter().map(number).collect(),
        Some(value) => Ok(vec![number(value)?]),
    }
}
