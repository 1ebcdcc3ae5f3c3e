//! A grid from an array of 0, 1 and −1, and back.

use jailbreak::{Cell, Grid, Mask};
use numpy::Element;
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::arrays::{self, Array, shape_text};
use crate::{Any, value_error};

pub(crate) const MEANINGS: &str = "a cell is 0 (floor), 1 (door) or -1 (wall)";

pub(crate) fn number(cell: Cell) -> i8 {
    i8::from(cell == Cell::Door) - i8::from(cell == Cell::Wall)
}

pub(crate) fn kind(value: f64) -> Option<Cell> {
    [Cell::Floor, Cell::Door, Cell::Wall].into_iter().find(|&cell| f64::from(number(cell)) == value)
}

pub(crate) fn grid(cells: &Any) -> PyResult<Grid> {
    let array = arrays::of_numbers("cells", cells)?;
    let &[height, width] = array.shape() else {
        let shape = shape_text(array.shape());
        return Err(value_error(format!("cells must have rows and columns, not shape {shape}")));
    };
    Grid::check_size(height, width)
        .map_err(|cause| value_error(format!("cells has shape ({height}, {width}): {cause}")))?;
    // Turning the bits over is much quicker than turning the array over.
    let is_by_columns = array.is_fortran_contiguous() && !array.is_c_contiguous();
    let grid = if is_by_columns {
        by_rows(&array.getattr("T")?.cast_into()?)?.map(|grid| grid.transposed())
    } else {
        by_rows(&array)?
    };
    grid.map_or_else(|| Err(first_wrong_value(&array)?), Ok)
}

/// `None` if a value has no meaning.
fn by_rows(array: &Array) -> PyResult<Option<Grid>> {
    match (array.dtype().kind(), array.dtype().itemsize()) {
        (b'b', _) => read(&arrays::bytes_of(array)?, |byte: u8| [byte == 0, byte != 0, false]),
        (b'u', 1) => read(array, unsigned::<u8>),
        (b'u', 2) => read(array, unsigned::<u16>),
        (b'u', 4) => read(array, unsigned::<u32>),
        (b'u', _) => read(array, unsigned::<u64>),
        (b'i', 1) => read(array, signed::<i8>),
        (b'i', 2) => read(array, signed::<i16>),
        (b'i', 4) => read(array, signed::<i32>),
        (b'i', _) => read(array, signed::<i64>),
        _ => read(array, signed::<f64>),
    }
}

fn unsigned<T: From<u8> + PartialEq>(value: T) -> [bool; 3] {
    [value == 0.into(), value == 1.into(), false]
}

fn signed<T: From<i8> + PartialEq>(value: T) -> [bool; 3] {
    [value == 0.into(), value == 1.into(), value == (-1).into()]
}

/// `meaning` tells whether a value is floor, a door or a wall. The loop has no branch, so that it
/// becomes vector code.
fn read<T: Element + Copy>(
    array: &Array,
    meaning: impl Fn(T) -> [bool; 3],
) -> PyResult<Option<Grid>> {
    let values = arrays::read::<T>(array)?;
    let mut cells = vec![Cell::Floor; values.len()];
    let mut all_have_meaning = true;
    for (cell, &value) in cells.iter_mut().zip(values.as_slice()?) {
        let [is_floor, is_door, is_wall] = meaning(value);
        all_have_meaning &= is_floor | is_door | is_wall;
        let otherwise = if is_door { Cell::Door } else { Cell::Floor };
        *cell = if is_wall { Cell::Wall } else { otherwise };
    }
    let grid = Grid::from_cells(array.shape()[0], array.shape()[1], &cells).map_err(value_error)?;
    Ok(all_have_meaning.then_some(grid))
}

fn first_wrong_value(array: &Array) -> PyResult<PyErr> {
    let has_meaning = array.py().import("numpy")?.call_method1("isin", (array, [0, 1, -1]))?;
    let index: usize = has_meaning.call_method0("argmin")?.extract()?;
    let (row, column) = (index / array.shape()[1], index % array.shape()[1]);
    let value = array.get_item((row, column))?;
    Ok(value_error(format!("cells[{row}, {column}] is {value}, but {MEANINGS}")))
}

/// An `int8` array of the cells.
pub(crate) fn array<'py>(py: Python<'py>, grid: &Grid) -> PyResult<Any<'py>> {
    let mut numbers = vec![number(Cell::Floor); grid.area()];
    for cell in [Cell::Door, Cell::Wall] {
        let mask = Mask::of(grid, cell);
        mask.iter().for_each(|(row, column)| numbers[row * grid.width() + column] = number(cell));
    }
    arrays::table(py, numbers, grid.width())
}
