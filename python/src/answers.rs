//! Routes and trees as the classes of `_results.py`.

use jailbreak::{Cell, Grid, Point, Route, Tree};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::{Any, arrays, cells, value_error};

const RESULTS: &str = "jailbreak_grid._results";

pub(crate) fn route<'py>(py: Python<'py>, route: &Route) -> PyResult<Any<'py>> {
    static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let (path, opened) = (points(py, route.walk())?, points(py, route.doors().iter().copied())?);
    CLASS.import(py, RESULTS, "Route")?.call1((route.cost(), route.steps(), path, opened))
}

pub(crate) fn tree<'py>(py: Python<'py>, tree: &Tree, grid: &Grid) -> PyResult<Any<'py>> {
    static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let mut dug = grid.clone();
    tree.doors().iter().try_for_each(|&door| dug.set(door, Cell::Floor)).map_err(value_error)?;
    let opened = points(py, tree.doors().iter().copied())?;
    let ways = points(py, py.detach(|| tree.cells()).iter())?;
    let fields =
        (tree.cost(), tree.bound(), tree.is_exact(), opened, ways, cells::array(py, &dug)?);
    CLASS.import(py, RESULTS, "Tree")?.call1(fields)
}

/// An (N, 2) array of NumPy's type for indices.
fn points(py: Python<'_>, points: impl Iterator<Item = Point>) -> PyResult<Any<'_>> {
    let numbers = points.flat_map(|(row, column)| [row as isize, column as isize]).collect();
    arrays::table(py, numbers, 2)
}
