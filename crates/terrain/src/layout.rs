//! Where a cell lies in the flat arrays of a search.
//!
//! A border of walls lies round the map, so a search never asks whether it has left it. The spare
//! columns between two rows are the right border of one, and the left border of the next.

use jailbreak_core::Point;

/// The rows and columns of the eight moves: the four sides, and then the four corners.
pub(crate) const DIRECTIONS: [(isize, isize); 8] =
    [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// Which of the [`DIRECTIONS`] leads from one cell to the other, if they are neighbours.
pub(crate) fn direction_between(from: Point, to: Point) -> Option<usize> {
    let change = (to.0 as isize - from.0 as isize, to.1 as isize - from.1 as isize);
    DIRECTIONS.iter().position(|&own| own == change)
}

/// The neighbours of `index` in `cells`, in the order of the [`DIRECTIONS`].
#[inline(always)]
pub(crate) fn around<T: Copy>(cells: &[T], index: usize, stride: usize) -> [T; 8] {
    // With both below 2³², the compiler sees that one check of bounds covers all three rows.
    let (first, stride) = ((index - stride - 1) as u32 as usize, stride as u32 as usize);
    let near = &cells[first..first + 2 * stride + 3];
    let (middle, below) = (stride, 2 * stride);
    let sides = [near[1], near[middle], near[middle + 2], near[below + 1]];
    [sides[0], sides[1], sides[2], sides[3], near[0], near[2], near[below], near[below + 2]]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) height: usize,
    pub(crate) width: usize,
    pub(crate) stride: usize,
}

impl Layout {
    pub(crate) fn new(height: usize, width: usize) -> Self {
        // An odd stride spreads the cells of a column over the sets of the cache.
        Self { height, width, stride: (width + 1) | 1 }
    }

    /// The length of an array, with the border.
    pub(crate) fn size(self) -> usize {
        (self.height + 2) * self.stride + 1
    }

    pub(crate) fn area(self) -> usize {
        self.height * self.width
    }

    #[inline]
    pub(crate) fn contains(self, (row, column): Point) -> bool {
        row < self.height && column < self.width
    }

    #[inline]
    pub(crate) fn index(self, (row, column): Point) -> usize {
        (row + 1) * self.stride + column + 1
    }

    /// The inverse of [`index`](Self::index). Indices fit 32 bits, which divide faster.
    #[inline]
    pub(crate) fn point(self, index: usize) -> Point {
        let (index, stride) = (index as u32, self.stride as u32);
        ((index / stride - 1) as usize, (index % stride - 1) as usize)
    }

    /// The indices of a row.
    pub(crate) fn row(self, row: usize) -> std::ops::Range<usize> {
        assert!(row < self.height, "row {row} is off the map");
        let first = self.index((row, 0));
        first..first + self.width
    }

    /// The index next to `index` in one of the [`DIRECTIONS`].
    #[inline(always)]
    pub(crate) fn neighbour(self, index: usize, direction: usize) -> usize {
        let (down, right) = DIRECTIONS[direction];
        index.wrapping_add_signed(down * self.stride as isize + right)
    }

    #[inline]
    pub(crate) fn is_on_border(self, (row, column): Point) -> bool {
        row == 0 || column == 0 || row == self.height - 1 || column == self.width - 1
    }

    /// The cells that touch the outside, each once.
    pub(crate) fn border(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |row| {
            let is_whole = row == 0 || row == self.height - 1;
            let step = if is_whole { 1 } else { (self.width - 1).max(1) };
            (0..self.width).step_by(step).map(move |column| (row, column))
        })
    }

    /// Puts the border round `cells`, in place.
    pub(crate) fn pad<T: Copy>(self, mut cells: Vec<T>, wall: T) -> Vec<T> {
        cells.reserve_exact(self.size() - cells.len());
        cells.resize(self.size(), wall);
        for row in (0..self.height).rev() {
            let to = self.row(row);
            cells.copy_within(row * self.width..(row + 1) * self.width, to.start);
            cells[to.end..to.start + self.stride].fill(wall);
        }
        cells[..self.index((0, 0))].fill(wall);
        cells
    }

    /// Takes the border from `cells` and converts each, in place.
    pub(crate) fn unpad<T: Copy>(self, mut cells: Vec<T>, convert: impl Fn(T) -> T) -> Vec<T> {
        for row in 0..self.height {
            let (earlier, from) = cells.split_at_mut(self.index((row, 0)));
            for (to, &from) in earlier[row * self.width..][..self.width].iter_mut().zip(&*from) {
                *to = convert(from);
            }
        }
        cells.truncate(self.area());
        cells
    }
}
