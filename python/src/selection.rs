//! The cells that an index picks, as in `level[2:5, 7]`, and the values that an edit gives them.

use jailbreak::{PlaceError, Point};
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyUntypedArray};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyEllipsis, PyList, PySlice, PyTuple};

use crate::arrays::{self, shape_text};
use crate::{Any, places, value_error};

const NAME: &str = "the index";
const FORMS: &str =
    "an index is [row, column], slices, a boolean mask, or a list or (N, 2) array of cells";

/// Every cell that is in one of the `rows` and one of the `columns`, or else those that are `listed`.
#[derive(Default)]
pub(crate) struct Selection {
    rows: Vec<usize>,
    columns: Vec<usize>,
    listed: Vec<Point>,
    /// That of the array which NumPy would give for this index.
    shape: Vec<usize>,
}

impl Selection {
    pub(crate) fn new(index: &Any, sides: [usize; 2]) -> PyResult<Self> {
        let py = index.py();
        let whole_side = || PySlice::full(py).into_any();
        if index.is_instance_of::<PyEllipsis>() {
            return Self::block([whole_side(), whole_side()], sides);
        }
        if is_slice(index) {
            return Self::block([index.clone(), whole_side()], sides);
        }
        let parts = index.cast::<PyTuple>().ok().and_then(|tuple| tuple.extract::<[Any; 2]>().ok());
        match parts {
            Some(parts) if parts.iter().any(is_list) && !parts.iter().any(is_slice) => {
                Self::rows_and_columns(parts, sides)
            }
            Some(parts) => Self::block(parts, sides),
            None => Self::list(index, sides),
        }
    }

    fn block(parts: [Any; 2], sides: [usize; 2]) -> PyResult<Self> {
        let mut corner = [0; 2];
        let mut lines = [Vec::new(), Vec::new()];
        let mut shape = Vec::new();
        for (axis, name) in ["the row", "the column"].into_iter().enumerate() {
            if let Ok(slice) = parts[axis].cast::<PySlice>() {
                let range = slice.indices(sides[axis] as isize)?;
                let line = |nth| (range.start + nth as isize * range.step) as usize;
                lines[axis].extend((0..range.slicelength).map(line));
                shape.push(range.slicelength);
            } else {
                corner[axis] = arrays::whole(name, &parts[axis])?;
                lines[axis].push(corner[axis] as usize);
            }
        }
        places::point(NAME, corner, on_map(sides))?;
        let [rows, columns] = lines;
        Ok(Self { rows, columns, shape, ..Self::default() })
    }

    /// NumPy's own way, which is what `np.where` gives.
    fn rows_and_columns(parts: [Any; 2], sides: [usize; 2]) -> PyResult<Self> {
        if parts.iter().any(|part| part.is_instance_of::<PyTuple>()) {
            return Err(value_error(
                "two tuples could be two cells, or rows and columns; give a list of cells",
            ));
        }
        let numpy = parts[0].py().import("numpy")?;
        let [rows, columns] = parts;
        let both = numpy.call_method1("broadcast_arrays", (rows, columns))?;
        let cells = numpy.call_method1("stack", (both, -1))?.cast_into::<PyUntypedArray>()?;
        let shape = cells.shape()[..cells.ndim() - 1].to_vec();
        let cells = cells.call_method1("reshape", (-1, 2))?.cast_into()?;
        Ok(Self { listed: places::points(NAME, &cells, on_map(sides))?, shape, ..Self::default() })
    }

    fn list(index: &Any, sides: [usize; 2]) -> PyResult<Self> {
        let array = arrays::of_numbers(NAME, index)?;
        let listed: Vec<_> = match (array.dtype().kind(), array.shape()) {
            (b'b', [_, _]) => places::mask(NAME, &array, sides)?.iter().collect(),
            (_, [0] | [2] | [_, 2]) => places::points(NAME, &array, on_map(sides))?,
            _ => return Err(PyTypeError::new_err(FORMS)),
        };
        let shape = if array.shape() == [2] { Vec::new() } else { vec![listed.len()] };
        Ok(Self { listed, shape, ..Self::default() })
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Point> + Clone {
        let row = |&row: &usize| self.columns.iter().map(move |&column| (row, column));
        self.rows.iter().flat_map(row).chain(self.listed.iter().copied())
    }

    /// The `values` of the cells, as a number for one cell and otherwise as an array.
    pub(crate) fn answer<'py, T>(&self, py: Python<'py>, mut values: Vec<T>) -> PyResult<Any<'py>>
    where
        T: Element + IntoPyObject<'py>,
    {
        if self.shape.is_empty() {
            return values.pop().into_bound_py_any(py);
        }
        Ok(PyArray1::from_vec(py, values).reshape(&self.shape[..])?.into_any())
    }

    /// The numbers of `value`: one for all the cells, or one for each.
    pub(crate) fn numbers(&self, value: &Any) -> PyResult<Vec<f64>> {
        if !is_list(value)
            && let Ok(number) = value.extract()
        {
            return Ok(vec![number]);
        }
        let mut array = arrays::of_numbers("the value", value)?;
        if array.len() != 1 {
            let numpy = value.py().import("numpy")?;
            let spread =
                numpy.call_method1("broadcast_to", (&array, &self.shape)).map_err(|_| {
                    let own = shape_text(array.shape());
                    let wanted = shape_text(&self.shape);
                    value_error(format!("the value has shape {own}, but the index picks {wanted}"))
                })?;
            array = spread.cast_into()?;
        }
        Ok(arrays::read::<f64>(&array)?.as_slice()?.to_vec())
    }
}

fn is_slice(given: &Any) -> bool {
    given.is_instance_of::<PySlice>()
}

fn is_list(given: &Any) -> bool {
    given.is_instance_of::<PyTuple>()
        || given.is_instance_of::<PyList>()
        || given.is_instance_of::<PyUntypedArray>()
}

/// Unlike a place, the cell of an index may be a wall.
fn on_map([height, width]: [usize; 2]) -> impl Fn(Point) -> Result<(), PlaceError> {
    move |(row, column)| {
        (row < height && column < width).then_some(()).ok_or(PlaceError::OffMap { height, width })
    }
}
