//! The map, stored as two bit planes: 64 cells of a row fit one [`Word`].

pub(crate) mod plane;
mod stamp;
pub(crate) mod strips;
mod transpose;
mod words;

pub use self::stamp::Stamp;
use self::stamp::Stamper;
pub use self::words::{Word, bits};
use crate::PlaceError;

const MAX_SIDE: usize = 1 << 20;
const MAX_CELLS: usize = 1 << 26;

/// What stands on one square of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cell {
    /// Costs 0 to enter.
    Floor,
    /// Costs 1 to enter. Algospot's breakable walls are doors.
    Door,
    /// Cannot be entered.
    Wall,
}

/// A cell's `(row, column)`, counted from 0 at the top left.
pub type Point = (usize, usize);

/// Where a search starts or ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Place {
    /// One cell of the map.
    At(Point),
    /// The free ground around the map, which touches every border cell.
    Outside,
}

/// Why a grid, a prison or a maze cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// A side is 0.
    #[error("a side is zero; each must be at least 1")]
    Empty,
    /// A side is above 2²⁰, or the area is above 2²⁶.
    #[error("the map is too large: the limits are {MAX_SIDE} a side and {MAX_CELLS} cells")]
    TooLarge,
    /// A point lies off the map.
    #[error("{0:?} is off the map")]
    OffMap(Point),
    /// A prisoner stands on a door or a wall.
    #[error("the prisoner at {0:?} is not on floor")]
    NotOnFloor(Point),
    /// Both prisoners stand on one cell.
    #[error("both prisoners are at {0:?}")]
    SameCell(Point),
    /// A maze holds a [`Cell::Wall`].
    #[error("a maze holds only floor and doors (its breakable walls), but {0:?} is a solid wall")]
    SolidWall(Point),
    /// A slice does not hold height × width cells, but this many.
    #[error("the number of cells, {0}, is not the height times the width")]
    CellCount(usize),
}

/// Checks the sides of a map before any memory is set aside for it.
pub fn check_size(height: usize, width: usize) -> Result<(), MapError> {
    if height == 0 || width == 0 {
        Err(MapError::Empty)
    } else if height.max(width) > MAX_SIDE || height.saturating_mul(width) > MAX_CELLS {
        Err(MapError::TooLarge)
    } else {
        Ok(())
    }
}

/// A rectangle of cells: 1 to 2²⁰ a side, and at most 2²⁶ in all.
///
/// ```
/// # use jailbreak_core as jailbreak;
/// use jailbreak::{Cell, Grid};
///
/// let mut grid = Grid::from_fn(2, 3, |(row, _)| if row == 0 { Cell::Wall } else { Cell::Floor })?;
/// grid.set((0, 1), Cell::Door)?;
/// assert_eq!((grid.height(), grid.width()), (2, 3));
/// assert_eq!(grid.get((0, 1)), Some(Cell::Door));
/// assert_eq!(grid.get((2, 0)), None);
/// # Ok::<(), jailbreak::MapError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    height: usize,
    width: usize,
    words: Vec<Word>,
    stamper: Stamper,
}

impl Grid {
    /// Refuses sides that no grid can have, before any memory is set aside for the cells.
    pub fn check_size(height: usize, width: usize) -> Result<(), MapError> {
        check_size(height, width)
    }

    /// Builds a grid by asking `cell` for every point, row by row.
    pub fn from_fn(
        height: usize,
        width: usize,
        mut cell: impl FnMut(Point) -> Cell,
    ) -> Result<Self, MapError> {
        check_size(height, width)?;
        let mut words = Vec::with_capacity(height * width.div_ceil(64));
        let mut cells = Vec::with_capacity(width);
        for row in 0..height {
            cells.clear();
            cells.extend((0..width).map(|column| cell((row, column))));
            words::pack(&cells, &mut words);
        }
        Ok(Self::from_words(height, width, words))
    }

    /// Builds a grid from its cells in reading order. [`Display`](std::fmt::Display) writes them as text.
    ///
    /// ```
    /// # use jailbreak_core as jailbreak;
    /// use jailbreak::Cell::{Door, Floor, Wall};
    ///
    /// let grid = jailbreak::Grid::from_cells(2, 2, &[Floor, Door, Wall, Floor])?;
    /// assert_eq!(grid.to_string(), ".#\n*.\n");
    /// # Ok::<(), jailbreak::MapError>(())
    /// ```
    pub fn from_cells(height: usize, width: usize, cells: &[Cell]) -> Result<Self, MapError> {
        check_size(height, width)?;
        if cells.len() != height * width {
            return Err(MapError::CellCount(cells.len()));
        }
        let mut words = Vec::with_capacity(height * width.div_ceil(64));
        cells.chunks_exact(width).for_each(|row| words::pack(row, &mut words));
        Ok(Self::from_words(height, width, words))
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The cell at `point`, or `None` off the map.
    #[inline]
    pub fn get(&self, point: Point) -> Option<Cell> {
        let (index, bit) = self.locate(point)?;
        Some(match self.words[index] {
            word if word.floor & bit != 0 => Cell::Floor,
            word if word.door & bit != 0 => Cell::Door,
            _ => Cell::Wall,
        })
    }

    /// Replaces the cell at `point`.
    pub fn set(&mut self, point: Point, cell: Cell) -> Result<(), MapError> {
        let (index, bit) = self.locate(point).ok_or(MapError::OffMap(point))?;
        self.stamper.note_edit();
        let word = &mut self.words[index];
        word.floor = word.floor & !bit | if cell == Cell::Floor { bit } else { 0 };
        word.door = word.door & !bit | if cell == Cell::Door { bit } else { 0 };
        Ok(())
    }

    #[inline]
    fn locate(&self, (row, column): Point) -> Option<(usize, u64)> {
        (row < self.height && column < self.width)
            .then(|| (row * self.words_per_row() + column / 64, 1 << (column % 64)))
    }

    /// The number of cells.
    #[inline]
    pub fn area(&self) -> usize {
        self.height * self.width
    }

    /// Whether `point` can be entered: it is floor or a door.
    #[inline]
    pub fn is_open(&self, point: Point) -> bool {
        self.locate(point).is_some_and(|(index, bit)| self.words[index].open() & bit != 0)
    }

    /// Refuses a point at which no way can start or end.
    ///
    /// ```
    /// # use jailbreak_core as jailbreak;
    /// use jailbreak::{Cell, Grid, PlaceError};
    ///
    /// let grid = Grid::from_cells(1, 2, &[Cell::Door, Cell::Wall])?;
    /// assert_eq!(grid.check((0, 0)), Ok(()));
    /// assert_eq!(grid.check((0, 1)), Err(PlaceError::OnWall));
    /// # Ok::<(), jailbreak::MapError>(())
    /// ```
    #[inline]
    pub fn check(&self, point: Point) -> Result<(), PlaceError> {
        match self.get(point) {
            None => Err(PlaceError::OffMap { height: self.height, width: self.width }),
            Some(Cell::Wall) => Err(PlaceError::OnWall),
            Some(_) => Ok(()),
        }
    }

    /// Whether `point` is a door, and so costs 1 to enter.
    #[inline]
    pub fn is_door(&self, point: Point) -> bool {
        self.locate(point).is_some_and(|(index, bit)| self.words[index].door & bit != 0)
    }

    /// Whether `point`, a cell of the map, touches the outside.
    #[inline]
    pub fn on_border(&self, (row, column): Point) -> bool {
        row == 0 || column == 0 || row == self.height - 1 || column == self.width - 1
    }

    /// Every cell, in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| (row, column)))
    }

    /// The cells next to `point` that are not walls, in reading order.
    ///
    /// ```
    /// # use jailbreak_core as jailbreak;
    /// use jailbreak::Cell::{Door, Floor, Wall};
    ///
    /// let grid = jailbreak::Grid::from_cells(2, 3, &[Floor, Door, Wall, Floor, Floor, Floor])?;
    /// assert!(grid.neighbours((0, 1)).eq([(0, 0), (1, 1)]));
    /// # Ok::<(), jailbreak::MapError>(())
    /// ```
    #[inline]
    pub fn neighbours(&self, (row, column): Point) -> impl Iterator<Item = Point> + use<'_> {
        let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
        let (down, right) = (row.saturating_add(1), column.saturating_add(1));
        [(up, column), (row, left), (row, right), (down, column)]
            .into_iter()
            .filter(|&point| self.is_open(point))
    }

    /// The cells of `place` that are not walls, each once. For the outside, those on the border.
    pub fn cells_of(&self, place: Place) -> impl Iterator<Item = Point> + use<'_> {
        let (cell, rows, inner_rows) = match place {
            Place::At(point) => (Some(point).filter(|&point| self.is_open(point)), 0, 0..0),
            Place::Outside => (None, self.height.min(2), 1..self.height - 1),
        };
        let top_and_bottom = [0, self.height - 1].into_iter().take(rows).flat_map(move |row| {
            let words = self.words[row * self.words_per_row()..][..self.words_per_row()]
                .iter()
                .zip((0..).step_by(64));
            words.flat_map(move |(word, first)| {
                bits(word.open()).map(move |bit| (row, first + bit as usize))
            })
        });
        let sides = [0, self.width - 1].into_iter().take(self.width).flat_map(move |column| {
            inner_rows.clone().map(move |row| (row, column)).filter(|&point| self.is_open(point))
        });
        cell.into_iter().chain(top_and_bottom).chain(sides)
    }

    /// The cells where a search from `source` begins, each with its distance.
    ///
    /// A source cell is free even if it is a door. Coming in from outside, a door on the border costs 1.
    pub fn starts(&self, source: Place) -> impl Iterator<Item = (Point, u32)> + use<'_> {
        self.cells_of(source)
            .map(move |point| (point, u32::from(source == Place::Outside && self.is_door(point))))
    }
}
