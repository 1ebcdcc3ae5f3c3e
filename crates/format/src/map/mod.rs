//! Map files. Every format is turned into rows of characters, and a [`Legend`] makes cells of those.

mod heading;
mod legend;
#[cfg(feature = "npy")]
mod npy;
#[cfg(feature = "png")]
mod png;
mod sheet;
mod split;
mod text;

use std::io::{Cursor, Read};

use jailbreak_core::internal::{Vectors, bits};
use jailbreak_core::{Grid, Point};

use self::heading::{Heading, Size};
pub use self::legend::Legend;
use self::sheet::Holders;
use crate::ReadError;
use crate::lines::Lines;

const PNG_SIGNATURE: &[u8] = b"\x89PNG";
const NUMPY_SIGNATURE: &[u8] = b"\x93NUMPY";
/// Files that people take for maps.
const NOT_MAPS: [(&[u8], &str); 2] = [
    (b"\xff\xd8\xff", "this is a JPEG; save the picture as a PNG"),
    (
        b"PK\x03\x04",
        "this is a zip, as .npz and .xlsx are; save the map with numpy.save, or as CSV",
    ),
];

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
    places: Vec<(char, Holders)>,
    title_lines: usize,
    format: Format,
}

/// The kinds of map files.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rows,
    MovingAi,
    Png,
    NumPy,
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

    /// The cells that hold `character`, in reading order.
    ///
    /// A map remembers only `$` and the characters given to [`Legend::places`].
    pub fn find(&self, character: char) -> impl Iterator<Item = Point> + use<'_> {
        let holders = self.places.iter().filter(move |place| place.0 == character);
        let words_per_row = self.grid.words_per_row();
        holders.flat_map(|place| &place.1).flat_map(move |&(word, cells)| {
            let (row, first) = (word / words_per_row, word % words_per_row * 64);
            bits(cells).map(move |bit| (row, first + bit as usize))
        })
    }

    /// How many leading lines were skipped as a title.
    pub fn title_lines(&self) -> usize {
        self.title_lines
    }

    #[doc(hidden)]
    pub fn format(&self) -> Format {
        self.format
    }
}

/// Reads one map, and tells its format from its first bytes. It does its own buffering.
///
/// | Format | Floor | Door | Wall |
/// |---|---|---|---|
/// | Rows of text or CSV, with or without a judge's header | `.` `0` `$` | `#` `1` | `*` |
/// | Moving AI | `.` `G` `S` | `@` `O` `T` `W` | |
/// | PNG, with the feature `png` | light | dark | |
/// | NumPy, with the feature `npy` | 0 | 1 | −1 |
///
/// Any other character or value is refused. A [`Legend`] admits more.
///
/// ```
/// use jailbreak::Cell;
///
/// let map = jailbreak::read_map("0,1,0\n0,0,1\n".as_bytes())?;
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

/// Whether a file starts as a judge's input does, with a count or with two sides, so that a
/// [`Reader`](crate::Reader) should take it. It reads only the first lines.
#[doc(hidden)]
pub fn is_judges_input(source: impl Read + Send) -> bool {
    Heading::read(&mut Lines::new(Box::new(source)), &Legend::new())
        .is_ok_and(|heading| matches!(heading.size, Size::Judge { .. }))
}

fn read(
    mut source: &mut (dyn Read + Send),
    legend: &Legend,
    vectors: Vectors,
) -> Result<Map, ReadError> {
    let mut start = Vec::new();
    let signature = Read::take(&mut source, NUMPY_SIGNATURE.len() as u64).read_to_end(&mut start);
    signature.map_err(|error| ReadError::io(1, error))?;
    if let Some((_, cause)) = NOT_MAPS.iter().find(|(mark, _)| start.starts_with(mark)) {
        return Err(ReadError::binary(cause));
    }
    let [is_png, is_numpy] = [PNG_SIGNATURE, NUMPY_SIGNATURE].map(|mark| start.starts_with(mark));
    let whole = Cursor::new(start).chain(source);
    match (is_png, is_numpy) {
        (false, false) => text::read(Lines::new(Box::new(whole)), legend, vectors),
        #[cfg(feature = "png")]
        (true, _) => png::read(whole, vectors),
        #[cfg(feature = "npy")]
        (_, true) => npy::read(whole, legend, vectors),
        #[allow(unreachable_patterns, reason = "it is reached when a feature is off")]
        _ => Err(ReadError::binary(format_args!(
            "this kind of file needs the Cargo feature `{}`",
            if is_png { "png" } else { "npy" }
        ))),
    }
}
