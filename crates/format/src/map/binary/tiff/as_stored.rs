//! Makes the decoder hand over a TIFF's numbers as they are stored.
//!
//! It refuses a raster with a palette, as maps of land cover have, and inverts one whose 0 is
//! white, as NumPy's booleans are saved. So it is shown the file with that one tag changed.

use std::io::{self, Read, Seek, SeekFrom};

use tiff::TiffResult;
use tiff::decoder::Decoder;
use tiff::tags::{ByteOrder, PhotometricInterpretation, Tag};

pub(super) trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

pub(super) type Tiff<'a> = Decoder<AsStored<'a>>;

pub(super) struct AsStored<'a> {
    source: &'a mut dyn Source,
    position: u64,
    /// Where the tag's value is, and the bytes to show there.
    patch: Option<(u64, [u8; 2])>,
}

pub(super) fn decoder(source: &mut dyn Source) -> TiffResult<Tiff<'_>> {
    source.rewind()?;
    let patch = find_patch(&mut Decoder::new(AsStored { source, position: 0, patch: None })?)?;
    source.rewind()?;
    Decoder::new(AsStored { source, position: 0, patch })
}

fn find_patch(tiff: &mut Tiff) -> TiffResult<Option<(u64, [u8; 2])>> {
    const BIG_TIFF: u16 = 43;
    tiff.goto_offset(2)?;
    // A directory is a count and its entries. An entry has the tag first and the value last.
    let (count_bytes, entry_bytes, value_bytes) =
        if tiff.read_short()? == BIG_TIFF { (8, 20, 8) } else { (2, 12, 4) };
    let Some(directory) = tiff.ifd_pointer() else { return Ok(None) };
    let grey = PhotometricInterpretation::BlackIsZero.to_u16();
    let grey = if tiff.byte_order() == ByteOrder::BigEndian {
        grey.to_be_bytes()
    } else {
        grey.to_le_bytes()
    };
    for nth in 0..tiff.image_ifd().directory().len() as u64 {
        let entry = directory.0 + count_bytes + nth * entry_bytes;
        tiff.goto_offset_u64(entry)?;
        if tiff.read_short()? == Tag::PhotometricInterpretation.to_u16() {
            return Ok(Some((entry + entry_bytes - value_bytes, grey)));
        }
    }
    Ok(None)
}

impl Read for AsStored<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if let Some((start, bytes)) = self.patch {
            for (position, byte) in (start..).zip(bytes) {
                let offset = position.checked_sub(self.position).filter(|&it| it < count as u64);
                offset.into_iter().for_each(|offset| buffer[offset as usize] = byte);
            }
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for AsStored<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.source.seek(to)?;
        Ok(self.position)
    }
}
