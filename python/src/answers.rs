//! Answers as arrays, and as the classes of `_results.py`.

use jailbreak::{Cell, CostRoute, Grid, Place, Point, Route, Tree};
use numpy::{Element, PyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;

use crate::{Any, arrays, cells, value_error};

const RESULTS: &str = "jailbreak_grid._results";

pub(crate) fn route<'py>(py: Python<'py>, route: &Route) -> PyResult<Any<'py>> {
    static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let path = points(py, route.walk())?;
    let opened = points(py, route.doors().iter().copied())?;
    let fields = (route.cost(), route.steps(), path, opened, route.total());
    CLASS.import(py, RESULTS, "Route")?.call1(fields)
}

pub(crate) fn cost_route<'py>(py: Python<'py>, route: &CostRoute) -> PyResult<Any<'py>> {
    static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let path = points(py, route.cells().iter().copied())?;
    let fields = (route.cost(), route.steps(), route.length(), path);
    CLASS.import(py, RESULTS, "CostRoute")?.call1(fields)
}

pub(crate) fn tree<'py>(
    py: Python<'py>,
    tree: &Tree,
    grid: &Grid,
    cut_off: &[Place],
) -> PyResult<Any<'py>> {
    static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let mut dug = grid.clone();
    tree.doors().iter().try_for_each(|&door| dug.set(door, Cell::Floor)).map_err(value_error)?;
    let dug = cells::array(py, &dug)?;
    let opened = points(py, tree.doors().iter().copied())?;
    let ways = points(py, py.detach(|| tree.cells()).iter())?;
    let cut_off = cut_off.iter().map(|place| match place {
        Place::At(cell) => cell.into_bound_py_any(py),
        _ => "outside".into_bound_py_any(py),
    });
    let cut_off = PyTuple::new(py, cut_off.collect::<PyResult<Vec<_>>>()?)?;
    let fields = (tree.cost(), tree.bound(), tree.is_exact(), opened, ways, dug, cut_off);
    CLASS.import(py, RESULTS, "Tree")?.call1(fields)
}

/// An (N, 2) array of cells, and an (N,) array of what they cost.
pub(crate) fn reached<T: Element>(
    py: Python<'_>,
    reached: impl Iterator<Item = (Point, T)> + Clone,
) -> PyResult<(Any<'_>, Any<'_>)> {
    let cells = points(py, reached.clone().map(|(cell, _)| cell))?;
    Ok((cells, PyArray1::from_iter(py, reached.map(|(_, cost)| cost)).into_any()))
}

/// An (N, 2) array of NumPy's type for indices.
pub(crate) fn points(py: Python<'_>, points: impl Iterator<Item = Point>) -> PyResult<Any<'_>> {
    let numbers = points.flat_map(|(row, column)| [row as isize, column as isize]).collect();
    arrays::table(py, numbers, 2)
}
