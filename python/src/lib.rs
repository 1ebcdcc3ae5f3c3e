//! The Python binding. It converts arrays, calls the `jailbreak` crate, and converts the answer.

mod answers;
mod arrays;
mod cells;
mod costs;
mod files;
mod ground;
mod map;
mod options;
mod places;
mod searches;
mod selection;
mod shared;
mod signals;
mod terrain;
mod walkers;

use std::fmt::Display;

use jailbreak::{FindError, Finder};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

type Any<'py> = Bound<'py, PyAny>;

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

fn find_error(error: FindError) -> PyErr {
    match error {
        FindError::Memory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => value_error(error),
    }
}

fn warn(py: Python, text: String) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (text,)).map(drop)
}

/// For every cell, the fewest doors on a way from the nearest source.
///
/// It is an int32 array, with -1 for a wall or a cell that is not reached. With `door_cost` it holds
/// steps + door_cost * doors instead. With `limit`, no way opens more than so many doors; together
/// with `door_cost` it can only be 0. Cells that cost more than `within` are not reached. `initial`
/// gives each source a starting value.
#[pyfunction]
#[pyo3(signature = (cells, sources, *, door_cost=None, limit=None, within=None, initial=None))]
fn field<'py>(
    cells: &Any<'py>,
    sources: &Any<'py>,
    door_cost: Option<&Any<'py>>,
    limit: Option<&Any<'py>>,
    within: Option<&Any<'py>>,
    initial: Option<&Any<'py>>,
) -> PyResult<Any<'py>> {
    let options = options::costs(door_cost, limit, within)?;
    searches::field(&mut Finder::new(cells::grid(cells)?), sources, initial, options)
}

/// The way from any source to any target with the fewest doors, and then the fewest steps.
///
/// It is a `Route`, or None if there is no way. A door under the target counts, and one under the
/// source does not. With `door_cost` it has the least of steps + door_cost * doors instead. With
/// `limit`, it opens at most so many doors. A way that costs more than `within` is not looked for.
#[pyfunction]
#[pyo3(signature = (cells, sources, targets, *, door_cost=None, limit=None, within=None))]
fn route<'py>(
    cells: &Any<'py>,
    sources: &Any<'py>,
    targets: &Any<'py>,
    door_cost: Option<&Any<'py>>,
    limit: Option<&Any<'py>>,
    within: Option<&Any<'py>>,
) -> PyResult<Option<Any<'py>>> {
    let options = options::costs(door_cost, limit, within)?;
    searches::route(&mut Finder::new(cells::grid(cells)?), sources, targets, options)
}

/// Few doors that connect all the places, with a proven bound.
///
/// It is a `Tree`. A door under a place counts. The search ends after a few seconds' work, and always
/// gives the same doors. With `seconds` it goes on until the tree is proven best or that time is up.
/// `quick` takes the first good tree, and proves nothing.
///
/// If walls cut some places off, the result is None and a warning names them. With `largest` it
/// joins the largest set that can be joined instead, and the tree's `cut_off` names the rest.
#[pyfunction]
#[pyo3(
    signature = (cells, places=places::every_floor_cell(), *, seconds=None, quick=false, largest=false),
    text_signature = "(cells, places='floor', *, seconds=None, quick=False, largest=False)"
)]
fn join<'py>(
    cells: &Any<'py>,
    places: Py<PyAny>,
    seconds: Option<f64>,
    quick: bool,
    largest: bool,
) -> PyResult<Option<Any<'py>>> {
    let effort = options::Effort::new(seconds, quick)?;
    searches::join(&mut Finder::new(cells::grid(cells)?), places.bind(cells.py()), effort, largest)
}

/// The compiled part of `jailbreak_grid`.
#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        field,
        files::{read_costs, read_map, solve},
        join,
        map::Map,
        route,
        terrain::Terrain,
    };
}
