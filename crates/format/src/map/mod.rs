//! Map files: bytes → values → cells or costs.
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
mod places;
mod pricing;
mod read;
mod request;
mod shades;
mod sheet;
mod sidecars;
mod store;
mod text;
mod value;

use jailbreak_core::{Costs, Grid, Mask, Point};

pub use self::detect::is_judges_input;
pub use self::flags::Flags;
pub use self::label::{Label, LegendError};
pub use self::legend::Legend;
use self::meanings::Kind;
pub use self::places::PlaceFile;
pub use self::read::{open_costs, open_map, parse_grid, read_costs, read_map};
use crate::Georeferencing;

/// A grid that was read from a file, and the places that the file marks on it.
///
/// ```
/// # use jailbreak_format as jailbreak;
/// let map = jailbreak::read_map("$#.\n.*$\n".as_bytes())?;
/// assert_eq!((map.grid().height(), map.grid().width()), (2, 3));
/// assert_eq!(map.find('$').collect::<Vec<_>>(), [(0, 0), (1, 2)]);
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map<Cells = Grid> {
    cells: Cells,
    /// Only those that have a cell.
    places: Vec<(Label, Mask)>,
    /// Of a map of costs that was read as floor, doors and walls.
    floor: Option<Mask>,
    kind: Kind,
    title_lines: usize,
    notes: Vec<String>,
    georeferencing: Georeferencing,
}

/// Costs that were read from a file. See [`read_costs`] for an example.
pub type CostMap = Map<Costs>;

impl Map {
    /// The cells.
    pub fn grid(&self) -> &Grid {
        &self.cells
    }

    /// The cells, without the places.
    pub fn into_grid(self) -> Grid {
        self.cells
    }
}

impl CostMap {
    /// The cost of each cell.
    pub fn costs(&self) -> &Costs {
        &self.cells
    }

    /// The costs, without the places.
    pub fn into_costs(self) -> Costs {
        self.cells
    }

    /// The cells that were read as floor by [`Legend::plain_costs`], or else those that are free.
    #[doc(hidden)]
    pub fn floor(&self) -> Mask {
        self.floor.clone().unwrap_or_else(|| {
            let (height, width) = (self.cells.height(), self.cells.width());
            let mut free = Mask::empty(height, width);
            let cells = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
            cells.filter(|&cell| self.cells.get(cell) == Some(0.0)).for_each(|it| free.insert(it));
            free
        })
    }
}

impl<Cells> Map<Cells> {
    /// The cells that hold a character, a number or a colour, or `None` if there are none.
    ///
    /// A map remembers only `$`, and what was given to [`Legend::place`] or [`Legend::places`].
    pub fn mask(&self, label: Label) -> Option<&Mask> {
        self.places.iter().find(|(own, _)| own.is(label)).map(|(_, mask)| mask)
    }

    /// The cells of [`mask`](Self::mask) that hold `character`, in reading order.
    pub fn find(&self, character: char) -> impl Iterator<Item = Point> + use<'_, Cells> {
        self.mask(Label::Character(character)).into_iter().flat_map(Mask::iter)
    }

    /// How many leading lines were skipped as a title.
    pub fn title_lines(&self) -> usize {
        self.title_lines
    }

    /// What the reader did that a person may not expect, such as dropping rows, which moves every
    /// coordinate. Each is a phrase to show them, as the commands do.
    ///
    /// ```
    /// # use jailbreak_format as jailbreak;
    /// let map = jailbreak::read_map("Level one\n..#\n".as_bytes())?;
    /// assert_eq!(map.notes(), ["skipped 1 line as a title"]);
    /// # Ok::<(), jailbreak::ReadError>(())
    /// ```
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Where the map lies on the earth.
    pub fn georeferencing(&self) -> &Georeferencing {
        &self.georeferencing
    }

    fn convert<New>(self, convert: impl FnOnce(Cells) -> New) -> Map<New> {
        let Self { cells, places, floor, kind, title_lines, notes, georeferencing } = self;
        Map { cells: convert(cells), places, floor, kind, title_lines, notes, georeferencing }
    }
}
