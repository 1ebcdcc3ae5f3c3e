//! Places, in each of the ways that a caller may name them.

use std::fmt::Display;

use jailbreak::{Mask, Place, PlaceError, Places, Point};
use numpy::PyUntypedArray;
use numpy::prelude::*;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::arrays::{self, Array, shape_text};
use crate::ground::Ground;
use crate::{Any, value_error};

const FORMS: &str = "a (row, column), a list or (N, 2) array of those, a boolean mask, \
                     \"outside\" or \"floor\"";

/// The default of `join`.
pub(crate) fn every_floor_cell() -> Py<PyAny> {
    Python::attach(|py| pyo3::intern!(py, "floor").clone().into_any().unbind())
}

/// At least one place, in the caller's order. The cells of a mask come in reading order.
pub(crate) struct Named(Vec<Part>);

enum Part {
    One(Place),
    Mask(Mask),
}

impl Named {
    /// Errors call the places by their `name`.
    pub(crate) fn new(name: &str, given: &Any, ground: &impl Ground) -> PyResult<Self> {
        let mut named = Self(Vec::new());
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
                named.add(&format!("{name}[{index}]"), item, ground)?;
            }
        } else {
            named.add(name, given, ground)?;
        }
        if named.iter().next().is_none() {
            return Err(value_error(format!("{name} holds no cell")));
        }
        Ok(named)
    }

    fn add(&mut self, name: &str, given: &Any, ground: &impl Ground) -> PyResult<()> {
        if let Ok(word) = given.cast::<PyString>() {
            self.0.push(match &*word.to_string_lossy() {
                "outside" => Part::One(Place::Outside),
                "floor" => Part::Mask(ground.floor().ok_or_else(|| {
                    value_error(format!("{name} is \"floor\", which a Terrain lacks; give a mask"))
                })?),
                word => {
                    return Err(value_error(format!("{name} is {word:?}, but must be {FORMS}")));
                }
            });
            return Ok(());
        }
        // The usual case is quicker without NumPy.
        if given.is_instance_of::<PyTuple>()
            && let Ok((row, column)) = given.extract()
        {
            self.0.push(Part::One(point(name, [row, column], |at| ground.check(at))?.into()));
            return Ok(());
        }
        let array = arrays::of_numbers(name, given)?;
        match (array.dtype().kind(), array.shape()) {
            (_, []) => return Err(PyTypeError::new_err(format!("{name} must be {FORMS}"))),
            (b'b', _) => self.0.push(Part::Mask(mask(name, &array, ground.shape())?)),
            (_, [0] | [2] | [_, 2]) => {
                let cells = points(name, &array, |at| ground.check(at))?;
                self.0.extend(cells.into_iter().map(|cell| Part::One(cell.into())));
            }
            (_, shape) => {
                let shape = shape_text(shape);
                return Err(value_error(format!("{name} has shape {shape}, but must be {FORMS}")));
            }
        }
        Ok(())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Place> {
        self.0.iter().flat_map(|part| {
            let (one, mask) = match part {
                Part::One(place) => (Some(*place), None),
                Part::Mask(mask) => (None, Some(mask)),
            };
            one.into_iter().chain(mask.into_iter().flat_map(Mask::iter).map(Place::At))
        })
    }

    /// Each place with its starting value. `initial` has one for all, for each, or for every cell.
    pub(crate) fn with_values(
        &self,
        initial: &Any,
        ground: &impl Ground,
    ) -> PyResult<Vec<(Place, f64)>> {
        let array = arrays::of_numbers("initial", initial)?;
        let count = self.iter().count();
        let [height, width] = ground.shape();
        let index = |nth: usize, place: Place| match (array.shape(), place) {
            ([], _) => Some(0),
            (&[length], _) if length == count => Some(nth),
            (shape, Place::At((row, column))) if shape == [height, width] => {
                Some(row * width + column)
            }
            _ => None,
        };
        let values = arrays::read::<f64>(&array)?;
        let values = values.as_slice()?;
        let start = |(nth, place)| match index(nth, place).map(|index| values[index]) {
            Some(value) if value.is_finite() => Ok((place, value)),
            Some(value) => Err(value_error(format!("initial is {value} for source {nth}"))),
            None => Err(value_error(format!(
                "initial has shape {}, but must have ({count},), a value for each source, or for \
                 sources that are cells the map's ({height}, {width})",
                shape_text(array.shape())
            ))),
        };
        self.iter().enumerate().map(start).collect()
    }
}

impl From<Named> for Places {
    fn from(named: Named) -> Self {
        let mut places = Self::default();
        for part in named.0 {
            match part {
                Part::One(place) => places.push(place),
                Part::Mask(mask) => places.push_mask(mask),
            }
        }
        places
    }
}

/// The true cells of a boolean array of the map's `shape`.
pub(crate) fn mask(name: &str, array: &Array, shape: [usize; 2]) -> PyResult<Mask> {
    if array.shape() != shape {
        let own = shape_text(array.shape());
        let wanted = shape_text(&shape);
        return Err(value_error(format!(
            "{name} is a mask of shape {own}, but the map's is {wanted}"
        )));
    }
    let bytes = arrays::read::<u8>(&arrays::bytes_of(array)?)?;
    Mask::from_bytes(shape[0], shape[1], bytes.as_slice()?).map_err(value_error)
}

/// The two ends of each row of an (N, 4) array.
pub(crate) fn pairs(given: &Any, ground: &impl Ground) -> PyResult<Vec<[Point; 2]>> {
    let array = arrays::of_numbers("pairs", given)?;
    if !matches!(array.shape(), [0] | [_, 4]) {
        let shape = shape_text(array.shape());
        return Err(value_error(format!("pairs has shape {shape}, but must have (N, 4)")));
    }
    Ok(points("pairs", &array, |at| ground.check(at))?.as_chunks().0.to_vec())
}

/// A cell for each two numbers of `array`. An error names the row that `check` refuses.
pub(crate) fn points(
    name: &str,
    array: &Array,
    check: impl Fn(Point) -> Result<(), PlaceError>,
) -> PyResult<Vec<Point>> {
    if !array.is_empty() && !b"iu".contains(&array.dtype().kind()) {
        let dtype = array.dtype();
        return Err(PyTypeError::new_err(format!("{name} must hold integers, not {dtype}")));
    }
    let numbers = arrays::read::<i64>(array)?;
    let cells = numbers.as_slice()?.as_chunks().0.iter().enumerate();
    cells
        .map(|(index, &cell)| match array.shape() {
            [_, width] => point(format_args!("{name}[{}]", 2 * index / width), cell, &check),
            _ => point(name, cell, &check),
        })
        .collect()
}

/// Unlike in NumPy, −1 is not the last row: a step over the edge would wrap round unnoticed.
pub(crate) fn point(
    name: impl Display,
    [row, column]: [i64; 2],
    check: impl Fn(Point) -> Result<(), PlaceError>,
) -> PyResult<Point> {
    let index = |number: i64| usize::try_from(number).unwrap_or(usize::MAX);
    let point = (index(row), index(column));
    check(point).map_err(|fault| value_error(format!("{name}: ({row}, {column}) is {fault}")))?;
    Ok(point)
}
