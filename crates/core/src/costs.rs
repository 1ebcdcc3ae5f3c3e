//! A map whose cells have any costs, as it passes from a reader to a terrain.

use crate::Point;

const MAX_SIDE: usize = 1 << 20;
const MAX_CELLS: usize = 1 << 30;

/// Numbers in reading order, in either width.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Four bytes each.
    F32(Vec<f32>),
    /// Eight bytes each.
    F64(Vec<f64>),
}

impl From<Vec<f32>> for Values {
    fn from(values: Vec<f32>) -> Self {
        Self::F32(values)
    }
}

impl From<Vec<f64>> for Values {
    fn from(values: Vec<f64>) -> Self {
        Self::F64(values)
    }
}

/// Why a map of costs cannot be made or edited.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CostError {
    /// A side is 0.
    #[error("a side is zero; each must be at least 1")]
    Empty,
    /// A side is above 2²⁰, or the area is above 2³⁰.
    #[error("the map is too large: the limits are {MAX_SIDE} a side and {MAX_CELLS} cells")]
    TooLarge,
    /// There are not height × width costs, but this many.
    #[error("the number of costs, {0}, is not the height times the width")]
    CellCount(usize),
    /// This cell was given this cost, which is negative and not −1.
    #[error("the cost at row {}, column {} is {cost}; a cost is 0 or more, or -1 for a wall", .cell.0, .cell.1)]
    Negative {
        /// Where it is.
        cell: Point,
        /// What it was given.
        cost: f64,
    },
    /// A point lies off the map.
    #[error("row {}, column {} is off the map", .0.0, .0.1)]
    OffMap(Point),
    /// A side of a cell is not a finite number above 0.
    #[error("a cell's size must be a finite number above 0")]
    CellSize,
}

/// Checks the sides of a map of costs before any memory is set aside for it.
pub fn check_costs_size(height: usize, width: usize) -> Result<(), CostError> {
    if height == 0 || width == 0 {
        Err(CostError::Empty)
    } else if height.max(width) > MAX_SIDE || height.saturating_mul(width) > MAX_CELLS {
        Err(CostError::TooLarge)
    } else {
        Ok(())
    }
}

/// A rectangle of costs: 1 to 2²⁰ a side, and at most 2³⁰ cells in all.
///
/// A cost is a number from 0 up. −1, NaN and infinity are walls, and are read back as infinity.
#[derive(Clone, Debug, PartialEq)]
pub struct Costs {
    height: usize,
    width: usize,
    values: Values,
}

impl Costs {
    /// Refuses sides that no map of costs can have, before any memory is set aside for the cells.
    pub fn check_size(height: usize, width: usize) -> Result<(), CostError> {
        check_costs_size(height, width)
    }

    /// Takes a `Vec<f32>` or a `Vec<f64>` of costs in reading order.
    pub fn new(height: usize, width: usize, values: impl Into<Values>) -> Result<Self, CostError> {
        check_costs_size(height, width)?;
        let values = match values.into() {
            Values::F32(values) => Values::F32(checked(height, width, values)?),
            Values::F64(values) => narrowed(checked(height, width, values)?),
        };
        Ok(Self { height, width, values })
    }

    /// Asks `cost` for every cell, row by row.
    pub fn from_fn(
        height: usize,
        width: usize,
        cost: impl FnMut(Point) -> f64,
    ) -> Result<Self, CostError> {
        check_costs_size(height, width)?;
        let mut values = Vec::with_capacity(height * width);
        let cells = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
        values.extend(cells.map(cost));
        Self::new(height, width, values)
    }

    /// For a reader that has checked the size, and made every wall infinity and every zero positive.
    #[doc(hidden)]
    pub fn from_checked(height: usize, width: usize, values: Values) -> Self {
        Self { height, width, values }
    }

    /// Whether a cell may be given `cost`: it is a wall, or it is not negative.
    #[inline]
    pub fn is_valid(cost: f64) -> bool {
        (cost >= 0.0) | (cost == -1.0) | cost.is_nan()
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The cost at `point`, or `None` off the map. A wall costs infinity.
    #[inline]
    pub fn get(&self, (row, column): Point) -> Option<f64> {
        (row < self.height && column < self.width).then(|| match &self.values {
            Values::F32(values) => values[row * self.width + column].into(),
            Values::F64(values) => values[row * self.width + column],
        })
    }

    /// The costs in reading order. They are `f32` if that loses nothing.
    pub fn into_values(self) -> Values {
        self.values
    }
}

/// `values`, with infinity for every wall, and no negative zero.
fn checked<T>(height: usize, width: usize, mut values: Vec<T>) -> Result<Vec<T>, CostError>
where
    T: Copy + PartialOrd + From<f32> + Into<f64> + std::ops::Add<Output = T>,
{
    if values.len() != height * width {
        return Err(CostError::CellCount(values.len()));
    }
    let zero = T::from(0.0);
    let is_valid = |cost: &T| Costs::is_valid((*cost).into());
    for (row, costs) in values.chunks_exact_mut(width).enumerate() {
        // A fold has no early exit, so it runs in vectors.
        if !costs.iter().fold(true, |are_valid, cost| are_valid & is_valid(cost)) {
            let column = costs.iter().take_while(|cost| is_valid(cost)).count();
            return Err(CostError::Negative { cell: (row, column), cost: costs[column].into() });
        }
        for cost in costs {
            *cost = if *cost >= zero { *cost + zero } else { T::from(f32::INFINITY) };
        }
    }
    Ok(values)
}

fn narrowed(values: Vec<f64>) -> Values {
    if values.iter().all(|&cost| f64::from(cost as f32) == cost) {
        Values::F32(values.iter().map(|&cost| cost as f32).collect())
    } else {
        Values::F64(values)
    }
}
