//! Writes GeoTIFFs of one band. The directory comes first, so nothing needs to seek.

use std::io::{self, Cursor, Write};

use bytemuck::Pod;
use flate2::write::ZlibEncoder;
use tiff::TiffResult;
use tiff::encoder::colortype::ColorType;
use tiff::encoder::{DirectoryEncoder, TiffEncoder, TiffKind, TiffKindBig, TiffKindStandard};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, SampleFormat, Tag};

use super::{Rows, Shape, append_bytes, write_rows};
use crate::Georeferencing;
use crate::georeferencing::Transform;

/// A strip has about this size before it is compressed.
const STRIP_BYTES: usize = 1 << 18;

/// Past this, the offsets of a classic TIFF may not reach. The rest is room for its directory.
const MAX_CLASSIC_BYTES: u64 = (1 << 32) - (1 << 26);

/// All that the directory says.
struct Directory<'a> {
    shape: Shape,
    bits: u16,
    format: SampleFormat,
    compression: CompressionMethod,
    rows_per_strip: usize,
    strip_bytes: Vec<u64>,
    no_data: Option<i32>,
    georeferencing: &'a Georeferencing,
}

/// Whole numbers pack into next to nothing, so their strips wait in memory until their sizes are
/// known. Real numbers hardly pack, and go straight out as they are.
pub(super) fn write<Sample: ColorType<Inner: Pod + Default>>(
    out: &mut dyn Write,
    shape @ (height, width): Shape,
    rows: Rows<Sample::Inner>,
    no_data: Option<i32>,
    georeferencing: &Georeferencing,
) -> io::Result<()> {
    let row_bytes = width * size_of::<Sample::Inner>();
    let rows_per_strip = (STRIP_BYTES / row_bytes).clamp(1, height);
    let strips =
        (0..height).step_by(rows_per_strip).map(|top| (top, rows_per_strip.min(height - top)));
    let mut directory = Directory {
        shape,
        bits: Sample::BITS_PER_SAMPLE[0],
        format: Sample::SAMPLE_FORMAT[0],
        compression: CompressionMethod::None,
        rows_per_strip,
        strip_bytes: strips.clone().map(|(_, count)| (count * row_bytes) as u64).collect(),
        no_data,
        georeferencing,
    };
    if directory.format == SampleFormat::IEEEFP {
        directory.write(out)?;
        return write_rows(out, shape, rows, append_bytes);
    }
    let packed = strips.map(|(top, count)| {
        let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        let rows = |row, numbers: &mut _| rows(top + row, numbers);
        write_rows(&mut encoder, (count, width), &rows, append_bytes)?;
        encoder.finish()
    });
    let packed: Vec<Vec<u8>> = packed.collect::<io::Result<_>>()?;
    directory.compression = CompressionMethod::Deflate;
    directory.strip_bytes = packed.iter().map(|strip| strip.len() as u64).collect();
    directory.write(out)?;
    packed.iter().try_for_each(|strip| out.write_all(strip))
}

impl Directory<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let is_big = self.strip_bytes.iter().sum::<u64>() > MAX_CLASSIC_BYTES;
        let encode =
            if is_big { Self::encode::<TiffKindBig> } else { Self::encode::<TiffKindStandard> };
        // The strips start where the directory ends, which a first try shows.
        let bytes = encode(self, 0).and_then(|first| encode(self, first.len() as u64));
        out.write_all(&bytes.map_err(io::Error::other)?)
    }

    /// The start of a file whose first strip is at the offset `next`.
    fn encode<Kind: TiffKind>(&self, mut next: u64) -> TiffResult<Vec<u8>> {
        let mut offsets = Vec::new();
        let mut counts = Vec::new();
        for &count in &self.strip_bytes {
            offsets.push(Kind::convert_offset(next)?);
            counts.push(Kind::convert_offset(count)?);
            next += count;
        }
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::<_, Kind>::new_generic(&mut file)?;
        let mut tags = encoder.image_directory()?;
        let grey = PhotometricInterpretation::BlackIsZero;
        tags.write_tag(Tag::ImageLength, self.shape.0 as u32)?;
        tags.write_tag(Tag::ImageWidth, self.shape.1 as u32)?;
        tags.write_tag(Tag::SamplesPerPixel, 1_u16)?;
        tags.write_tag(Tag::BitsPerSample, self.bits)?;
        tags.write_tag(Tag::SampleFormat, self.format.to_u16())?;
        tags.write_tag(Tag::PhotometricInterpretation, grey.to_u16())?;
        tags.write_tag(Tag::Compression, self.compression.to_u16())?;
        tags.write_tag(Tag::RowsPerStrip, self.rows_per_strip as u32)?;
        tags.write_tag(Tag::StripOffsets, Kind::convert_slice(&offsets))?;
        tags.write_tag(Tag::StripByteCounts, Kind::convert_slice(&counts))?;
        if let Some(number) = self.no_data {
            tags.write_tag(Tag::GdalNodata, number.to_string().as_str())?;
        }
        write_georeferencing(&mut tags, self.georeferencing)?;
        tags.finish()?;
        Ok(file.into_inner())
    }
}

fn write_georeferencing<Kind: TiffKind>(
    tags: &mut DirectoryEncoder<&mut Cursor<Vec<u8>>, Kind>,
    Georeferencing { transform, control_points, system }: &Georeferencing,
) -> TiffResult<()> {
    match *transform {
        Some(it @ Transform { origin: [x, y], across, down })
            if it.is_upright() && down[1] < 0.0 =>
        {
            tags.write_tag(Tag::ModelPixelScaleTag, &[across[0], -down[1], 0.0][..])?;
            tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..])?;
        }
        Some(Transform { origin, across, down }) => {
            let [x, y] = [0, 1].map(|axis| [across[axis], down[axis], 0.0, origin[axis]]);
            let matrix = [x, y, [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
            tags.write_tag(Tag::ModelTransformationTag, matrix.as_flattened())?;
        }
        None if control_points.is_empty() => {}
        None => tags.write_tag(Tag::ModelTiepointTag, &control_points[..])?,
    }
    if !system.keys.is_empty() {
        tags.write_tag(Tag::GeoKeyDirectoryTag, &system.keys[..])?;
    }
    if !system.reals.is_empty() {
        tags.write_tag(Tag::GeoDoubleParamsTag, &system.reals[..])?;
    }
    if !system.texts.is_empty() {
        tags.write_tag(Tag::GeoAsciiParamsTag, &system.texts[..])?;
    }
    Ok(())
}
