//! A set of cells with a bit for each. It sorts them and drops repeats without comparing any two.

use std::fmt;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use crate::grid::{Word, bits};
use crate::vectors::Vectors;
use crate::{Cell, Grid, MapError, Point};

/// Some cells of a map, at one bit for each cell of that map.
///
/// ```
/// # use jailbreak_core as jailbreak;
/// use jailbreak::{Cell, Grid, Mask};
///
/// let grid = Grid::from_cells(2, 2, &[Cell::Floor, Cell::Door, Cell::Wall, Cell::Floor])?;
/// let mut mask = Mask::of(&grid, Cell::Floor);
/// mask.insert((0, 1));
/// assert!(mask.iter().eq([(0, 0), (0, 1), (1, 1)]));
/// assert!(!mask.contains((1, 0)));
/// # Ok::<(), jailbreak::MapError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Mask {
    height: usize,
    width: usize,
    /// Laid out like the words of a grid.
    words: Vec<u64>,
}

impl Mask {
    /// No cell of a map that has the shape of `grid`.
    pub fn new(grid: &Grid) -> Self {
        Self::empty(grid.height(), grid.width())
    }

    /// No cell of a map that has so many rows and columns.
    pub fn empty(height: usize, width: usize) -> Self {
        Self::from_words(height, width, vec![0; height * width.div_ceil(64)])
    }

    /// Every cell of `grid` that is of this kind.
    pub fn of(grid: &Grid, cell: Cell) -> Self {
        let mut words = Vec::with_capacity(grid.words().len());
        for row in grid.rows() {
            words.extend(row.iter().enumerate().map(|(index, word)| match cell {
                Cell::Floor => word.floor,
                Cell::Door => word.door,
                Cell::Wall => {
                    let past_the_end = (64 * (index + 1)).saturating_sub(grid.width());
                    !word.open() & u64::MAX >> past_the_end
                }
            }));
        }
        Self::from_words(grid.height(), grid.width(), words)
    }

    /// The cells whose byte is not 0, on a map of this shape. The bytes are in reading order.
    pub fn from_bytes(height: usize, width: usize, bytes: &[u8]) -> Result<Self, MapError> {
        if height == 0 || width == 0 {
            return Err(MapError::Empty);
        }
        if height.checked_mul(width) != Some(bytes.len()) {
            return Err(MapError::CellCount(bytes.len()));
        }
        let mut words = Vec::with_capacity(height * width.div_ceil(64));
        dispatch!(Vectors::detect().level(), simd => for row in bytes.chunks_exact(width) {
            for chunk in row.chunks(64) {
                let mut padded = [0; 64];
                padded[..chunk.len()].copy_from_slice(chunk);
                words.push(!u8x64::from_slice(simd, &padded).simd_eq(0).to_bitmask());
            }
        });
        Ok(Self::from_words(height, width, words))
    }

    /// Adds a cell.
    ///
    /// # Panics
    ///
    /// If `point` is off the map.
    #[inline(always)]
    pub fn insert(&mut self, point: Point) {
        let (index, bit) = self.locate(point).expect("a mask holds only cells of its map");
        self.words[index] |= bit;
    }

    /// Takes out a cell, if it holds it.
    #[inline(always)]
    pub fn remove(&mut self, point: Point) {
        if let Some((index, bit)) = self.locate(point) {
            self.words[index] &= !bit;
        }
    }

    /// Whether it holds `point`.
    #[inline(always)]
    pub fn contains(&self, point: Point) -> bool {
        self.locate(point).is_some_and(|(index, bit)| self.words[index] & bit != 0)
    }

    /// Its cells, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Point> {
        let per_row = self.width.div_ceil(64);
        let words = self.words.iter().enumerate().filter(|&(_, &word)| word != 0);
        words.flat_map(move |(index, &word)| {
            let (row, first) = (index / per_row, index % per_row * 64);
            bits(word).map(move |bit| (row, first + bit as usize))
        })
    }

    /// The number of its cells.
    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The height and the width of its map.
    pub fn shape(&self) -> (usize, usize) {
        (self.height, self.width)
    }

    #[inline(always)]
    fn locate(&self, (row, column): Point) -> Option<(usize, u64)> {
        (row < self.height && column < self.width)
            .then(|| (row * self.width.div_ceil(64) + column / 64, 1 << (column % 64)))
    }
}

#[doc(hidden)]
impl Mask {
    /// Takes whole rows of words, with no bit past the end of a row.
    pub fn from_words(height: usize, width: usize, words: Vec<u64>) -> Self {
        assert_eq!(words.len(), height * width.div_ceil(64));
        Self { height, width, words }
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Keeps only those that are among the `cells` of each word of `grid`.
    pub fn among(mut self, grid: &Grid, cells: impl Fn(Word) -> u64) -> Self {
        self.words.iter_mut().zip(grid.words()).for_each(|(own, &word)| *own &= cells(word));
        self
    }

    /// A new grid, each word of which is made `of` that of `grid` and that of this mask.
    pub fn combine(&self, grid: &Grid, of: impl Fn(Word, u64) -> Word) -> Grid {
        let words = grid.words().iter().zip(&self.words).map(|(&word, &own)| of(word, own));
        Grid::from_words(grid.height(), grid.width(), words.collect())
    }

    /// Adds the cells of a mask of the same shape.
    pub fn insert_all(&mut self, other: &Self) {
        assert_eq!(self.shape(), other.shape(), "the masks are of different maps");
        self.words.iter_mut().zip(&other.words).for_each(|(own, word)| *own |= word);
    }

    /// Those that are doors of `grid`, in reading order.
    pub fn doors(self, grid: &Grid) -> Vec<Point> {
        let mut doors = Vec::new();
        self.among(grid, |word| word.door).iter().for_each(|door| doors.push(door));
        doors
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mask of {} cells in {}x{}", self.count(), self.height, self.width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_of_a_kind_holds_just_the_cells_of_that_kind() {
        let kinds = [Cell::Floor, Cell::Door, Cell::Wall];
        for width in [1, 63, 64, 65, 128, 130] {
            let grid = Grid::from_fn(3, width, |(row, column)| kinds[(row + column) % 3]).unwrap();
            for kind in kinds {
                let cells = grid.points().filter(|&at| grid.get(at) == Some(kind));
                assert!(Mask::of(&grid, kind).iter().eq(cells), "{kind:?} {width}");
                let byte = |at| 2 * u8::from(grid.get(at) == Some(kind));
                let bytes: Vec<_> = grid.points().map(byte).collect();
                assert_eq!(Mask::from_bytes(3, width, &bytes), Ok(Mask::of(&grid, kind)));
            }
        }
    }
}
