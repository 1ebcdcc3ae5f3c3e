//! Map files: bytes → values → cells.
//!
//! [`detect`] tells the format. Each format in [`text`] and [`binary`] pushes rows of
//! [`Value`](value::Value)s onto a [`Sheet`](sheet::Sheet). There the [`Legend`] gives each value
//! its [meaning](meanings), and a [`census`] refuses a file that could be read in two ways.

#[cfg(any(feature = "npy", feature = "png", feature = "pnm", feature = "tiff"))]
mod binary;
mod census;
mod detect;
mod flags;
mod label;
mod legend;
mod meanings;
mod sheet;
mod text;
mod value;

use std::fs::File;
use std::io::Read;

use jailbreak_core::unstable::Vectors;
use jailbreak_core::{Cell, Grid, Mask, Point};

#[cfg(feature = "tiff")]
pub(crate) use self::binary::tiff::Georeferencing;
pub use self::detect::is_judges_input;
pub use self::flags::Flags;
pub use self::label::{Label, LegendError};
pub use self::legend::Legend;
use self::meanings::Kind;
use crate::ReadError;

/// A grid that was read from a file, and the places that the file marks on it.
///
/// ```
/// let map = jailbreak::read_map("$#.\n.*$\n".as_bytes())?;
/// assert_eq!((map.grid().height(), map.grid().width()), (2, 3));
/// assert_eq!(map.find('$').collect::<Vec<_>>(), [(0, 0), (1, 2)]);
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    grid: Grid,
    /// Only those that have a cell.
    places: Vec<(Label, Mask)>,
    kind: Kind,
    title_lines: usize,
    notes: Vec<String>,
    #[cfg(feature = "tiff")]
    #[cfg_attr(not(all(feature = "npy", feature = "png")), expect(dead_code))]
    pub(crate) georeferencing: Georeferencing,
}

impl Map {
    /// The cells.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cells, without the places.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// The cells that hold a character, a number or a colour, or `None` if there are none.
    ///
    /// A map remembers only `$`, and what was given to [`Legend::place`] or [`Legend::places`].
    pub fn mask(&self, label: Label) -> Option<&Mask> {
        self.places.iter().find(|(own, _)| own.is(label)).map(|(_, mask)| mask)
    }

    /// The cells of [`mask`](Self::mask) that hold `character`, in reading order.
    pub fn find(&self, character: char) -> impl Iterator<Item = Point> + use<'_> {
        self.mask(Label::Character(character)).into_iter().flat_map(Mask::iter)
    }

    /// How many leading lines were skipped as a title.
    pub fn title_lines(&self) -> usize {
        self.title_lines
    }

    /// What else the reader did that a person may not expect.
    #[doc(hidden)]
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// Reads one map, and tells its format from its content. It does its own buffering.
///
/// | Format | Floor | Door | Wall |
/// |---|---|---|---|
/// | Rows of characters, with or without a judge's header | `.` `0` `$` | `#` `1` | `*` |
/// | Moving AI | `.` `G` `S` | `@` `O` `T` `W` | |
/// | Tables: CSV, or rows in brackets | 0 `.` `$` | 1 `#` | −1 `*` |
/// | Rasters: NumPy, TIFF, Esri ASCII grid | 0 | 1 | −1 |
/// | Pictures: PNG, PBM, PGM, PPM | light | dark | |
///
/// Any other character or value is refused, and so is a picture with 3 to 16 colours. A [`Legend`]
/// admits more. The binary formats need the Cargo features `npy`, `tiff`, `png` and `pnm`.
///
/// ```
/// use jailbreak::Cell;
///
/// let map = jailbreak::read_map("[[0, 1, 0], [0, 0, 1]]".as_bytes())?;
/// assert_eq!(map.grid().get((1, 2)), Some(Cell::Door));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn read_map(source: impl Read + Send) -> Result<Map, ReadError> {
    Legend::new().read(source)
}

/// The grid of a text map. See [`read_map`] for the characters.
///
/// ```
/// let grid = jailbreak::parse_grid(".#.\n.*.")?;
/// assert_eq!(grid.get((1, 1)), Some(jailbreak::Cell::Wall));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn parse_grid(text: impl AsRef<[u8]>) -> Result<Grid, ReadError> {
    read_map(text.as_ref()).map(Map::into_grid)
}

/// The cells of a table or a raster that are neither 0 nor no-data.
#[doc(hidden)]
pub fn read_mask(file: &File) -> Result<Mask, ReadError> {
    let map = Legend::for_masks().read_file(file)?;
    let has_only_numbers = Mask::of(&map.grid, Cell::Wall).count() == 0;
    if !has_only_numbers || matches!(map.kind, Kind::Picture | Kind::MovingAi) {
        return Err(ReadError::binary("a file of places must be a table or a raster of numbers"));
    }
    Ok(Mask::of(&map.grid, Cell::Door))
}

impl Legend {
    /// Reads one map, as [`read_map`] does. A TIFF is held in memory while it is read.
    pub fn read(&self, source: impl Read + Send) -> Result<Map, ReadError> {
        self.read_on(Vectors::detect(), source)
    }

    /// The same for a file, in which a TIFF is read piece by piece.
    pub fn read_file(&self, file: &File) -> Result<Map, ReadError> {
        let can_seek = file.metadata().is_ok_and(|metadata| metadata.is_file());
        detect::read(&mut &*file, can_seek.then_some(file), self)
    }

    #[doc(hidden)]
    pub fn read_on(
        &self,
        vectors: Vectors,
        mut source: impl Read + Send,
    ) -> Result<Map, ReadError> {
        detect::read(&mut source, None, &Self { vectors: Some(vectors), ..self.clone() })
    }
}
