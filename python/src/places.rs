//! Places, in each of the ways that a caller may name them.

use jailbreak::{Cell, Grid, Mask, Place, Places, Point};
use numpy::prelude::*;
use numpy::{PyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::arrays::{self, Array, shape_text};
use crate::{Any, cells, value_error};

const FORMS: &str = "a (row, column), a list or (N, 2) array of those, a boolean mask, \
                     \"outside\" or \"floor\"";

/// The default of `join`.
pub(crate) fn every_floor_cell() -> Py<PyAny> {
    Python::attach(|py| pyo3::intern!(py, "floor").clone().into_any().unbind())
}

/// At least one place of `grid`, and none on a wall. Errors call them by their `name`.
pub(crate) fn places(name: &str, given: &Any, grid: &Grid) -> PyResult<Places> {
    let mut places = Places::default();
    let is_list = given.is_instance_of::<PyList>() || given.is_instance_of::<PyTuple>();
    let items = if is_list { given.try_iter()?.collect::<PyResult<_>>()? } else { Vec::new() };
    let are_arrays = items.iter().all(|item| item.is_instance_of::<PyUntypedArray>());
    if items.len() == 2 && are_arrays && given.is_instance_of::<PyTuple>() {
        return Err(value_error(format!(
            "{name} could be two cells, or the rows and columns from np.where; give a list of \
             cells, or the mask itself"
        )));
    }
    if items.iter().any(|item| item.is_instance_of::<PyString>()) {
        for (index, item) in items.iter().enumerate() {
            add(&format!("{name}[{index}]"), item, grid, &mut places)?;
        }
    } else {
        add(name, given, grid, &mut places)?;
    }
    if places.iter().next().is_none() {
        return Err(value_error(format!("{name} holds no cell")));
    }
    Ok(places)
}

fn add(name: &str, given: &Any, grid: &Grid, places: &mut Places) -> PyResult<()> {
    if let Ok(word) = given.cast::<PyString>() {
        match &*word.to_string_lossy() {
            "outside" => places.push(Place::Outside),
            "floor" => places.push_mask(Mask::of(grid, Cell::Floor)),
            word => return Err(value_error(format!("{name} is {word:?}, but must be {FORMS}"))),
        }
        return Ok(());
    }
    // The usual case is quicker without NumPy.
    if given.is_instance_of::<PyTuple>()
        && let Ok((row, column)) = given.extract()
    {
        places.push(Place::At(open_cell(name, [row, column], grid)?));
        return Ok(());
    }
    let array = arrays::of_numbers(name, given)?;
    match (array.dtype().kind(), array.shape()) {
        (_, []) => return Err(PyTypeError::new_err(format!("{name} must be {FORMS}"))),
        (b'b', _) => places.push_mask(mask(name, &array, grid)?),
        (_, [0] | [2] | [_, 2]) => {
            open_cells(name, &array, grid)?.into_iter().for_each(|at| places.push(Place::At(at)));
        }
        (_, shape) => {
            let shape = shape_text(shape);
            return Err(value_error(format!("{name} has shape {shape}, but must be {FORMS}")));
        }
    }
    Ok(())
}

fn mask(name: &str, array: &Array, grid: &Grid) -> PyResult<Mask> {
    let shape = [grid.height(), grid.width()];
    if array.shape() != shape {
        let (own, wanted) = (shape_text(array.shape()), shape_text(&shape));
        return Err(value_error(format!(
            "{name} is a mask of shape {own}, but the map's is {wanted}"
        )));
    }
    let mask = Mask::of(&cells::grid(array)?, Cell::Door);
    match mask.clone().among(grid, |word| !word.open()).iter().next() {
        Some(wall) => Err(value_error(format!("{name}: {wall:?} is on a wall"))),
        None => Ok(mask),
    }
}

/// The two ends of each row of an (N, 4) array.
pub(crate) fn pairs(given: &Any, grid: &Grid) -> PyResult<Vec<[Point; 2]>> {
    let array = arrays::of_numbers("pairs", given)?;
    if !matches!(array.shape(), [0] | [_, 4]) {
        let shape = shape_text(array.shape());
        return Err(value_error(format!("pairs has shape {shape}, but must have (N, 4)")));
    }
    Ok(open_cells("pairs", &array, grid)?.as_chunks().0.to_vec())
}

/// A cell for each two numbers of `array`.
fn open_cells(name: &str, array: &Array, grid: &Grid) -> PyResult<Vec<Point>> {
    if !array.is_empty() && !b"iu".contains(&array.dtype().kind()) {
        let dtype = array.dtype();
        return Err(PyTypeError::new_err(format!("{name} must hold integers, not {dtype}")));
    }
    let numbers = arrays::packed(array, numpy::dtype::<i64>(array.py()))?;
    let numbers = numbers.cast_into::<PyArrayDyn<i64>>()?.try_readonly()?;
    let cells = numbers.as_slice()?.as_chunks().0.iter().enumerate();
    cells
        .map(|(index, &cell)| match array.shape() {
            [_, width] => open_cell(format_args!("{name}[{}]", 2 * index / width), cell, grid),
            _ => open_cell(name, cell, grid),
        })
        .collect()
}

fn open_cell(name: impl std::fmt::Display, cell: [i64; 2], grid: &Grid) -> PyResult<Point> {
    match on_map(cell, grid) {
        Ok(point) if grid.is_open(point) => Ok(point),
        Ok(point) => Err(value_error(format!("{name}: {point:?} is on a wall"))),
        Err(cause) => Err(value_error(format!("{name}: {cause}"))),
    }
}

/// Unlike in NumPy, −1 is not the last row: a step over the edge would wrap round unnoticed.
pub(crate) fn on_map([row, column]: [i64; 2], grid: &Grid) -> Result<Point, String> {
    let point = usize::try_from(row).ok().zip(usize::try_from(column).ok());
    point.filter(|&point| grid.get(point).is_some()).ok_or_else(|| {
        let (bottom, right) = (grid.height() - 1, grid.width() - 1);
        format!(
            "({row}, {column}) is off the map, which has rows 0 to {bottom} and columns 0 to {right}"
        )
    })
}
