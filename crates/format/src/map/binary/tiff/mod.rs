//! TIFF rasters of one band, with their masks of missing cells.

mod band;
mod compression;
mod tags;

use std::fs::File;
use std::io::{BufReader, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::path::PathBuf;

use jailbreak_core::words::printable;
use tiff::TiffError;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use self::band::{Band, short};
use crate::ReadError;
use crate::map::request::Request;
use crate::map::sheet::Sheet;
use crate::map::sidecars;

/// Twice the largest grid of `float64`, which leaves room for its overviews.
const MAX_PIPED_BYTES: u64 = 1 << 30;

const MAX_PICTURES: usize = 128;

/// The bits of `NewSubfileType`.
const IS_OVERVIEW: u32 = 1;
const IS_MASK: u32 = 4;

trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

type Tiff<'a> = Decoder<&'a mut dyn Source>;

/// Reads from the `file` if there is one, since a TIFF's parts come in any order.
pub(in crate::map) fn read(
    stream: &mut dyn Read,
    file: Option<&File>,
    request: &Request,
) -> Result<Sheet, ReadError> {
    if let Some(file) = file {
        return read_from(&mut BufReader::new(file), request);
    }
    let mut bytes = Vec::new();
    stream.take(MAX_PIPED_BYTES).read_to_end(&mut bytes).map_err(|it| ReadError::io(0, it))?;
    if bytes.len() as u64 == MAX_PIPED_BYTES {
        return Err(ReadError::binary("a TIFF of 1 GiB or more must be a file, not a pipe"));
    }
    read_from(&mut Cursor::new(bytes), request)
}

fn read_from(source: &mut dyn Source, request: &Request) -> Result<Sheet, ReadError> {
    let (mut tiff, length) = open(source)?;
    let mut band = Band::of(&mut tiff, length, request)?;
    let auxiliary = request.sidecars.auxiliary()?;
    let no_data = auxiliary.no_data.or(tags::no_data(&mut tiff)?);
    let no_data = no_data.map(|number| band.numbers.no_data(number));

    let mut sheet = band.numbers.sheet(request);
    let georeferencing = tags::georeferencing(&mut tiff).map_err(in_header)?;
    sheet.georeferencing = request.sidecars.complete(georeferencing, auxiliary)?;
    sheet.meanings.is_one_white = is_one_white(&mut tiff)?;
    if tags::is_scaled(&mut tiff) {
        let note = "its numbers count as stored, without the scale and offset that it declares";
        sheet.notes.push(note.to_owned());
    }
    let mut mask = Mask::find(&mut tiff, length, request)?;
    if mask.as_ref().is_some_and(|mask| !mask.fits(&band)) {
        return Err(ReadError::binary("the TIFF's mask of missing cells has another size"));
    }

    sheet.expect([band.height, band.width])?;
    for row in 0..band.height {
        let numbers = band.numbers;
        let bytes = band.row(source, row)?;
        match mask.as_mut().map(|mask| mask.row(source, row)).transpose()? {
            Some(valid) if valid.contains(&0) => {
                numbers.push_masked(&mut sheet, bytes, no_data, valid)?;
            }
            _ => numbers.push(&mut sheet, bytes, no_data)?,
        }
    }
    sheet.checked()
}

/// The decoder at the first picture, and the length of the file.
fn open(source: &mut dyn Source) -> Result<(Tiff<'_>, u64), ReadError> {
    let length = source.seek(SeekFrom::End(0)).map_err(|error| ReadError::io(0, error))?;
    source.rewind().map_err(|error| ReadError::io(0, error))?;
    Ok((Decoder::new(source as &mut dyn Source).map_err(in_header)?, length))
}

/// Whether a viewer shows 1 as white, which in any other picture is floor.
fn is_one_white(tiff: &mut Tiff) -> Result<bool, ReadError> {
    Ok(match short(tiff, Tag::PhotometricInterpretation)? {
        1 => short(tiff, Tag::BitsPerSample)? == 1,
        3 => {
            // All the reds come first, then the greens and the blues.
            let palette = tiff.get_tag_u16_vec(Tag::ColorMap).unwrap_or_default();
            let mut channels = palette.chunks((palette.len() / 3).max(1));
            let is_full = |channel: &[u16]| channel.get(1).is_some_and(|&it| it >= 0xc000);
            !palette.is_empty() && channels.all(is_full)
        }
        _ => false,
    })
}

/// A picture that is 0 in the cells that are missing.
struct Mask {
    band: Band,
    /// It is in a `.msk` beside the TIFF, and not in the TIFF itself.
    sidecar: Option<(PathBuf, BufReader<File>)>,
}

impl Mask {
    /// Goes through the further pictures. Overviews are smaller copies, and so no second map.
    fn find(tiff: &mut Tiff, length: u64, request: &Request) -> Result<Option<Self>, ReadError> {
        let mut inside = None;
        for _ in 0..MAX_PICTURES {
            if !tiff.more_images() {
                break;
            }
            let kind = tiff.next_image().and_then(|()| tiff.find_tag_unsigned(Tag::NewSubfileType));
            let kind: u32 = kind.map_err(|it| fault("after its first picture", it))?.unwrap_or(0);
            match kind & (IS_OVERVIEW | IS_MASK) {
                0 => {
                    return Err(ReadError::binary("the TIFF has several pages, but a map has one"));
                }
                IS_MASK => inside = Some(Band::of(tiff, length, request)?),
                _ => {}
            }
        }
        match (inside, request.sidecars.mask()) {
            (Some(band), _) => Ok(Some(Self { band, sidecar: None })),
            (None, Some(path)) => Self::beside(path, request).map(Some),
            (None, None) => Ok(None),
        }
    }

    fn beside(path: PathBuf, request: &Request) -> Result<Self, ReadError> {
        let mut file = BufReader::new(File::open(&path).map_err(|it| sidecars::fault(&path, it))?);
        let band = open(&mut file).and_then(|(mut tiff, size)| Band::of(&mut tiff, size, request));
        let band = band.map_err(|error| sidecars::fault(&path, error))?;
        Ok(Self { band, sidecar: Some((path, file)) })
    }

    fn fits(&self, band: &Band) -> bool {
        (self.band.height, self.band.width, self.band.numbers.size) == (band.height, band.width, 1)
    }

    /// A byte for each cell.
    fn row(&mut self, tiff: &mut dyn Source, row: usize) -> Result<&[u8], ReadError> {
        match &mut self.sidecar {
            Some((path, file)) => self.band.row(file, row).map_err(|it| sidecars::fault(path, it)),
            None => self.band.row(tiff, row),
        }
    }
}

fn in_header(error: TiffError) -> ReadError {
    fault("in its header", error)
}

fn fault(place: &str, error: TiffError) -> ReadError {
    ReadError::binary(match error {
        TiffError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            format!("truncated: the TIFF ends {place}")
        }
        error => format!("the TIFF is damaged {place}: {}", printable(error)),
    })
}
