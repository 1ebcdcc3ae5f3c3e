//! The Python binding. It converts arrays, calls a [`Finder`], and converts the answer.

mod answers;
mod arrays;
mod cells;
mod files;
mod map;
mod options;
mod places;
mod searches;

use std::fmt::Display;

use jailbreak::Finder;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

type Any<'py> = Bound<'py, PyAny>;

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// For every cell, the fewest doors on a way from the nearest source.
///
/// It is an int32 array, with -1 for a wall or a cell that is not reached. With `door_cost` it holds
/// steps + door_cost * doors instead. With `limit`, no way opens more than so many doors. It cannot
/// have both.
#[pyfunction]
#[pyo3(signature = (cells, sources, *, door_cost=None, limit=None))]
fn field<'py>(
    cells: &Any<'py>,
    sources: &Any<'py>,
    door_cost: Option<&Any<'py>>,
    limit: Option<&Any<'py>>,
) -> PyResult<Any<'py>> {
    let options = options::costs(door_cost, limit)?;
    searches::field(&mut Finder::new(cells::grid(cells)?), sources, options)
}

/// The way from any source to any target with the fewest doors, and then the fewest steps.
///
/// It is a `Route`, or None if there is no way. A door under the target counts, and one under the
/// source does not. With `door_cost` it has the least of steps + door_cost * doors instead. With
/// `limit`, it opens at most so many doors.
#[pyfunction]
#[pyo3(signature = (cells, sources, targets, *, door_cost=None, limit=None))]
fn route<'py>(
    cells: &Any<'py>,
    sources: &Any<'py>,
    targets: &Any<'py>,
    door_cost: Option<&Any<'py>>,
    limit: Option<&Any<'py>>,
) -> PyResult<Option<Any<'py>>> {
    let options = options::costs(door_cost, limit)?;
    searches::route(&mut Finder::new(cells::grid(cells)?), sources, targets, options)
}

/// Few doors that connect all the places, with a proven bound.
///
/// It is a `Tree`, or None if no doors connect them. A door under a place counts. The search ends
/// after a few seconds' work, and always gives the same doors. With `seconds` it goes on until the
/// tree is proven best or that time is up. `quick` takes the first good tree, and proves nothing.
#[pyfunction]
#[pyo3(
    signature = (cells, places=places::every_floor_cell(), *, seconds=None, quick=false),
    text_signature = "(cells, places='floor', *, seconds=None, quick=False)"
)]
fn join<'py>(
    cells: &Any<'py>,
    places: Py<PyAny>,
    seconds: Option<f64>,
    quick: bool,
) -> PyResult<Option<Any<'py>>> {
    let effort = options::Effort::new(seconds, quick)?;
    searches::join(&mut Finder::new(cells::grid(cells)?), places.bind(cells.py()), effort)
}

/// The compiled part of `jailbreak_grid`.
#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        field,
        files::{read_map, solve},
        join,
        map::Map,
        route,
    };
}
