//! The tags that place a GeoTIFF on the earth. They are copied, never understood.

use std::io::{Read, Seek};

use tiff::TiffResult;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

const TAGS_OF_REALS: [Tag; 4] = [
    Tag::ModelPixelScaleTag,
    Tag::ModelTiepointTag,
    Tag::ModelTransformationTag,
    Tag::GeoDoubleParamsTag,
];

#[derive(Clone, Debug, Default)]
#[cfg_attr(
    not(all(feature = "npy", feature = "png")),
    expect(dead_code, reason = "nothing writes")
)]
pub(crate) struct Georeferencing {
    pub(crate) reals: Vec<(Tag, Vec<f64>)>,
    pub(crate) keys: Option<Vec<u16>>,
    pub(crate) names: Option<String>,
}

impl Georeferencing {
    pub(super) fn of(tiff: &mut Decoder<impl Read + Seek>) -> TiffResult<Self> {
        let mut reals = Vec::new();
        for tag in TAGS_OF_REALS {
            if let Some(value) = tiff.find_tag(tag)? {
                reals.push((tag, value.into_f64_vec()?));
            }
        }
        let keys = tiff.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?;
        // The encoder takes only ASCII, and the keys point into this text by the byte.
        let to_ascii = |byte: u8| if byte.is_ascii() { char::from(byte) } else { '?' };
        let names = tiff.get_tag_ascii_string(Tag::GeoAsciiParamsTag).ok();
        let names = names.map(|names| names.bytes().map(to_ascii).collect());
        Ok(Self { reals, keys, names })
    }
}
