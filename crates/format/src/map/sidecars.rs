//! The files that a GIS keeps beside a raster. Where they disagree with it, GDAL's order holds.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use jailbreak_core::words::{printable, shown};
use roxmltree::{Document, Node};

use crate::ReadError;
use crate::georeferencing::{CoordinateSystem, Georeferencing, Transform};
use crate::text::fields;

/// An `.aux.xml` may hold a table with a row for each class.
const MAX_BYTES: u64 = 1 << 26;

/// The path of the raster. A stream has none, and so no sidecars.
#[derive(Clone, Copy)]
pub(super) struct Sidecars<'a>(pub(super) Option<&'a Path>);

/// What a raster's `.aux.xml` says.
#[derive(Default)]
pub(super) struct Auxiliary {
    pub(super) no_data: Option<f64>,
    transform: Option<Transform>,
    system: Option<CoordinateSystem>,
}

impl Sidecars<'_> {
    pub(super) fn auxiliary(self) -> Result<Auxiliary, ReadError> {
        let Some(path) = self.with_suffix("aux.xml") else { return Ok(Auxiliary::default()) };
        parse_auxiliary(&text_of(&path)?).map_err(|cause| fault(&path, cause))
    }

    /// A TIFF that is 0 in the cells that are missing.
    pub(super) fn mask(self) -> Option<PathBuf> {
        self.with_suffix("msk")
    }

    /// For the formats whose masks are not read.
    pub(super) fn refuse_mask(self) -> Result<(), ReadError> {
        let cause = "it marks cells as missing; save the map as a TIFF, or with a no-data value";
        self.mask().map_or(Ok(()), |path| Err(fault(&path, cause)))
    }

    /// The coordinate system in the `.prj` of an Esri grid.
    pub(super) fn projection(self) -> Result<CoordinateSystem, ReadError> {
        let Some(path) = self.with_extension("prj") else { return Ok(CoordinateSystem::default()) };
        let text = text_of(&path)?;
        // Before well-known text, ArcInfo wrote a name and a value on each line.
        let is_geographic = text.to_lowercase().split_whitespace().any(|word| word == "geographic");
        let older = || is_geographic.then(CoordinateSystem::geographic).unwrap_or_default();
        Ok(CoordinateSystem::of_wkt(&text).unwrap_or_else(older))
    }

    /// The `.aux.xml` wins over what the raster says itself, and that over a world file.
    pub(super) fn complete(
        self,
        mut own: Georeferencing,
        auxiliary: Auxiliary,
    ) -> Result<Georeferencing, ReadError> {
        let transform = match auxiliary.transform.or(own.transform) {
            Some(transform) => Some(transform),
            None => self.world_file()?,
        };
        own.system = auxiliary.system.unwrap_or(own.system);
        if let Some(transform) = transform {
            own.place(transform);
        }
        Ok(own)
    }

    /// That of `a.tif` is `a.tfw`, `a.tifw` or `a.wld`.
    fn world_file(self) -> Result<Option<Transform>, ReadError> {
        let own = self.0.and_then(Path::extension).unwrap_or_default().to_string_lossy();
        let ends: String = own.chars().take(1).chain(own.chars().last()).collect();
        let extensions = [format!("{ends}w"), format!("{own}w"), "wld".to_owned()];
        let Some(path) = extensions.iter().find_map(|it| self.with_extension(it)) else {
            return Ok(None);
        };
        let numbers = six_numbers(text_of(&path)?.split_whitespace());
        let transform = numbers.and_then(|[across_x, across_y, down_x, down_y, x, y]| {
            Transform::new([x, y], [across_x, across_y], [down_x, down_y])
        });
        let cause = "a world file has six numbers, which give the cells a size and a position";
        transform.map(|it| Some(it.moved_to_corner())).ok_or_else(|| fault(&path, cause))
    }

    fn with_suffix(self, suffix: &str) -> Option<PathBuf> {
        self.find(suffix, |path, suffix| path.with_added_extension(suffix))
    }

    fn with_extension(self, extension: &str) -> Option<PathBuf> {
        self.find(extension, |path, extension| path.with_extension(extension))
    }

    fn find(self, ending: &str, name: impl Fn(&Path, String) -> PathBuf) -> Option<PathBuf> {
        let raster = self.0?;
        let paths = [ending.to_lowercase(), ending.to_uppercase()].map(|it| name(raster, it));
        paths.into_iter().find(|path| path != raster && path.is_file())
    }
}

/// An error in a sidecar, which it names.
pub(super) fn fault(path: &Path, cause: impl Display) -> ReadError {
    ReadError::binary(format_args!("{} lies beside it: {}", shown(path), printable(cause)))
}

fn text_of(path: &Path) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| DecodeReaderBytes::new(file).take(MAX_BYTES).read_to_end(&mut bytes))
        .map_err(|error| fault(path, error))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn parse_auxiliary(text: &str) -> Result<Auxiliary, String> {
    let document = Document::parse(text).map_err(|error| format!("it is damaged: {error}"))?;
    let root = document.root_element();
    let no_data = child(root, "PAMRasterBand").and_then(|band| text_in(band, "NoDataValue"));
    let no_data = no_data.map(|text| fields::number(text).ok_or("its NoDataValue is no number"));
    let transform = text_in(root, "GeoTransform").map(|text| {
        let transform =
            six_numbers(text.split(',')).and_then(|[x, across_x, down_x, y, across_y, down_y]| {
                Transform::new([x, y], [across_x, across_y], [down_x, down_y])
            });
        transform.ok_or("its GeoTransform gives the cells no size and position")
    });
    Ok(Auxiliary {
        no_data: no_data.transpose()?,
        transform: transform.transpose()?,
        system: text_in(root, "SRS").and_then(CoordinateSystem::of_wkt),
    })
}

fn child<'a>(parent: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    parent.children().find(|node| node.has_tag_name(name))
}

fn text_in<'a>(parent: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    child(parent, name)?.text().map(str::trim)
}

/// These files have no thousands, so a comma in a number is a decimal comma.
fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Option<[f64; 6]> {
    let numbers = words.take(6).map(|word| word.trim().replace(',', ".").parse().ok());
    numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()
}
