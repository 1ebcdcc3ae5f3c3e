//! Where a walker may step, and what a step costs.

use crate::layout::DIRECTIONS;

/// Which cost a step pays, for each unit of its length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// That of the cell that it enters.
    #[default]
    Entered,
    /// The mean of its two cells, as GIS tools have it.
    Mean,
}

/// How a walker moves. The default is four neighbours, each one unit away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moves {
    pub(crate) diagonal: bool,
    pub(crate) cut_corners: bool,
    pub(crate) step: Step,
    pub(crate) cell_size: [f64; 2],
}

impl Default for Moves {
    fn default() -> Self {
        Self { diagonal: false, cut_corners: false, step: Step::Entered, cell_size: [1.0; 2] }
    }
}

impl Moves {
    /// Four neighbours, each one unit away. A step pays for the cell that it enters.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows eight neighbours. A diagonal step needs both cells beside it to be open.
    pub fn diagonal(self, diagonal: bool) -> Self {
        Self { diagonal, ..self }
    }

    /// Lets a diagonal step pass walls. Without [`diagonal`](Self::diagonal) it changes nothing.
    pub fn cut_corners(self, cut_corners: bool) -> Self {
        Self { cut_corners, ..self }
    }

    /// Sets which cost a step pays.
    pub fn step(self, step: Step) -> Self {
        Self { step, ..self }
    }

    /// Sets the length of a step along a row, `x`, and along a column, `y`.
    pub fn cell_size(self, x: f64, y: f64) -> Self {
        Self { cell_size: [x, y], ..self }
    }

    pub(crate) fn prices(self) -> Prices {
        let [x, y] = self.cell_size;
        let diagonal = if x == y { x * std::f64::consts::SQRT_2 } else { x.hypot(y) };
        let lengths = DIRECTIONS.map(|direction| match direction {
            (0, _) => x,
            (_, 0) => y,
            _ => diagonal,
        });
        let (left, entered) = match self.step {
            Step::Entered => (0.0, 1.0),
            Step::Mean => (0.5, 0.5),
        };
        Prices { lengths, left, entered }
    }
}

/// What the steps cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    /// For each of the [`DIRECTIONS`].
    pub(crate) lengths: [f64; 8],
    /// The share that a step pays of the cell that it leaves.
    pub(crate) left: f64,
    /// The share that it pays of the cell that it enters.
    pub(crate) entered: f64,
}

impl Prices {
    /// The cost of a step between cells of these costs. The vector code rounds in the same way.
    #[inline(always)]
    pub(crate) fn step(&self, from: f64, to: f64, direction: usize) -> f64 {
        (from * self.left + to * self.entered) * self.lengths[direction]
    }

    /// For a search that goes against the walker's direction.
    pub(crate) fn reversed(self) -> Self {
        Self { left: self.entered, entered: self.left, ..self }
    }

    /// The length of a step along a row, along a column, and across.
    pub(crate) fn lengths_by_kind(&self) -> [f64; 3] {
        [self.lengths[1], self.lengths[0], self.lengths[4]]
    }
}
