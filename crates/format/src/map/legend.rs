//! Which character or value stands for which cell or cost, as far as a person has said.

use jailbreak_core::Cell;

use super::label::{Label, LegendError, Pattern};
use super::pricing::{Hooks, Pricing};
use crate::text::tidy::is_variation_selector;

/// Reads maps that have characters or values of their own.
///
/// What it does not name keeps the meaning that it has for [`read_map`](crate::read_map). In a
/// table or a raster, a digit stands for its number. A picture has no characters, and rows of
/// characters have no values. For a map of costs, see [`cost`](Self::cost).
///
/// ```
/// # mod jailbreak { pub use {jailbreak_core::*, jailbreak_format::*}; }
/// use jailbreak::{Cell, Legend};
///
/// let legend = Legend::new().door("+").wall("#").places("SE");
/// let map = legend.read("S+E\n###\n".as_bytes())?;
/// assert_eq!(map.grid().get((1, 0)), Some(Cell::Wall));
/// assert_eq!(map.find('E').next(), Some((0, 2)));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Legend {
    pub(super) named: Vec<(Pattern, Role)>,
    pub(super) places: Vec<Label>,
    pub(super) pricing: Option<Pricing>,
    pub(super) door_cost: Option<f64>,
    pub(super) hooks: Hooks,
}

/// What an entry of a legend makes of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Cell(Cell),
    Cost(f64),
}

impl Role {
    pub(super) fn agrees_with(self, other: Self) -> bool {
        let is_wall = |role| role == Self::Cell(Cell::Wall) || role == Self::Cost(f64::INFINITY);
        self == other || is_wall(self) && is_wall(other)
    }
}

impl Legend {
    /// A legend that names nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes each of `characters` floor. Where a character is named twice, the later call wins.
    pub fn floor(self, characters: &str) -> Self {
        self.characters(Cell::Floor, characters)
    }

    /// Makes each of `characters` a door.
    pub fn door(self, characters: &str) -> Self {
        self.characters(Cell::Door, characters)
    }

    /// Makes each of `characters` a wall.
    pub fn wall(self, characters: &str) -> Self {
        self.characters(Cell::Wall, characters)
    }

    /// Makes a `cell` of each value in `list`, for tables, rasters and pictures.
    ///
    /// The list has commas between numbers, closed ranges (`2..`, `..0.5`, `200..210`), `nan`,
    /// `inf`, `nodata` and colours (`#ff0000`). A single value wins over a range. Otherwise a map
    /// is refused if it holds a value that was given two meanings.
    ///
    /// ```
    /// # mod jailbreak { pub use {jailbreak_core::*, jailbreak_format::*}; }
    /// use jailbreak::{Cell, Legend};
    ///
    /// let legend = Legend::new()
    ///     .values(Cell::Floor, "..0.5")?
    ///     .values(Cell::Door, "0.6..")?
    ///     .values(Cell::Wall, "nan,255")?;
    /// assert_eq!(legend.read("0.2,7,nan,255".as_bytes())?.grid().to_string(), ".#**\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn values(mut self, cell: Cell, list: &str) -> Result<Self, LegendError> {
        self.named
            .extend(Pattern::list(list)?.into_iter().map(|pattern| (pattern, Role::Cell(cell))));
        Ok(self)
    }

    /// Lets [`Map::find`](crate::Map::find) find each of `characters`. See [`place`](Self::place).
    pub fn places(self, characters: &str) -> Self {
        labels(characters).fold(self, Self::place)
    }

    /// Lets [`Map::mask`](crate::Map::mask) find the cells that hold `label`.
    ///
    /// They are floor, unless named as something else. A number that has a meaning keeps it.
    ///
    /// ```
    /// # use jailbreak_format as jailbreak;
    /// use jailbreak::{Label, Legend};
    ///
    /// let town = Label::Number(20.0);
    /// let map = Legend::new().place(town).read("20,1,20\n".as_bytes())?;
    /// assert_eq!(map.mask(town).map(|towns| towns.count()), Some(2));
    /// # Ok::<(), jailbreak::ReadError>(())
    /// ```
    pub fn place(mut self, label: Label) -> Self {
        if !self.places.iter().any(|place| place.is(label)) {
            self.places.push(label);
        }
        self
    }

    pub(super) fn characters(mut self, cell: Cell, characters: &str) -> Self {
        for pattern in labels(characters).map(Pattern::One) {
            self.named.retain(|&(earlier, _)| earlier != pattern);
            self.named.push((pattern, Role::Cell(cell)));
        }
        self
    }

    pub(super) fn patterns(&self) -> impl Iterator<Item = Pattern> {
        self.named.iter().map(|&(pattern, _)| pattern)
    }
}

pub(super) fn labels(characters: &str) -> impl Iterator<Item = Label> {
    characters.chars().filter(|&it| !is_variation_selector(it)).map(Label::Character)
}
