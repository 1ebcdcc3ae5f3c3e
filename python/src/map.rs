//! `Map`: a [`Finder`] that threads can share.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jailbreak::{ALGORITHMS, Cell, Finder, Point};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::options::{Effort, costs};
use crate::{Any, arrays, cells, places, searches, value_error};

/// A map that is loaded once, for many questions and edits.
///
/// It keeps a copy of `cells`. `level[row, column]` reads or edits a cell, and `np.asarray(level)`
/// gives them all. Threads may share it: each search sees the map as it was when that search began.
#[pyclass(frozen, mapping, module = "jailbreak_grid")]
pub(crate) struct Map {
    finder: Mutex<Finder>,
    solver: &'static str,
}

#[pymethods]
impl Map {
    #[new]
    #[pyo3(signature = (cells, solver="auto"))]
    fn new(cells: &Any, solver: &str) -> PyResult<Self> {
        let algorithm = jailbreak::algorithm(solver).ok_or_else(|| {
            let names: Vec<_> = ALGORITHMS.iter().map(|algorithm| algorithm.name()).collect();
            value_error(format!("solver is {solver:?}, but must be one of {}", names.join(", ")))
        })?;
        let finder = Finder::with_algorithm(cells::grid(cells)?, algorithm);
        Ok(Self { finder: finder.into(), solver: algorithm.name() })
    }

    /// The number of rows, and of columns.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        let finder = self.lock();
        (finder.grid().height(), finder.grid().width())
    }

    /// Like `jailbreak_grid.field`, on this map.
    #[pyo3(signature = (sources, *, door_cost=None, limit=None))]
    fn field<'py>(
        &self,
        sources: &Any<'py>,
        door_cost: Option<&Any<'py>>,
        limit: Option<&Any<'py>>,
    ) -> PyResult<Any<'py>> {
        self.lend(|finder| searches::field(finder, sources, costs(door_cost, limit)?))
    }

    /// Like `jailbreak_grid.route`, on this map.
    #[pyo3(signature = (sources, targets, *, door_cost=None, limit=None))]
    fn route<'py>(
        &self,
        sources: &Any<'py>,
        targets: &Any<'py>,
        door_cost: Option<&Any<'py>>,
        limit: Option<&Any<'py>>,
    ) -> PyResult<Option<Any<'py>>> {
        self.lend(|finder| searches::route(finder, sources, targets, costs(door_cost, limit)?))
    }

    /// The doors and the steps of many routes, found on every core.
    ///
    /// Each row of `pairs` is a row and a column to start from, and a row and a column to go to.
    /// The result is an (N, 2) int32 array, with -1, -1 where there is no way.
    #[pyo3(signature = (pairs, *, door_cost=None, limit=None))]
    fn routes<'py>(
        &self,
        pairs: &Any<'py>,
        door_cost: Option<&Any<'py>>,
        limit: Option<&Any<'py>>,
    ) -> PyResult<Any<'py>> {
        self.lend(|finder| searches::routes(finder, pairs, costs(door_cost, limit)?))
    }

    /// Like `jailbreak_grid.join`, on this map.
    #[pyo3(
        signature = (places=places::every_floor_cell(), *, seconds=None, quick=false),
        text_signature = "($self, places='floor', *, seconds=None, quick=False)"
    )]
    fn join<'py>(
        &self,
        py: Python<'py>,
        places: Py<PyAny>,
        seconds: Option<f64>,
        quick: bool,
    ) -> PyResult<Option<Any<'py>>> {
        self.lend(|finder| searches::join(finder, places.bind(py), Effort::new(seconds, quick)?))
    }

    fn __getitem__(&self, cell: &Any) -> PyResult<Option<i8>> {
        let point = self.point(cell)?;
        Ok(self.lock().grid().get(point).map(cells::number))
    }

    fn __setitem__(&self, cell: &Any, value: &Any) -> PyResult<()> {
        let point = self.point(cell)?;
        let number = match value.extract::<bool>() {
            Ok(is_door) => is_door.into(),
            Err(_) => arrays::whole("the cell", value)?,
        };
        let mut kinds = [Cell::Floor, Cell::Door, Cell::Wall].into_iter();
        let kind =
            kinds.find(|&kind| i64::from(cells::number(kind)) == number).ok_or_else(|| {
                value_error(format!("{point:?} cannot be {number}: {}", cells::MEANINGS))
            })?;
        self.lock().set(point, kind).map_err(value_error)
    }

    /// A copy of the cells, as `int8` unless another type is asked for.
    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Any<'py>>,
        copy: Option<bool>,
    ) -> PyResult<Any<'py>> {
        if copy == Some(false) {
            return Err(value_error("a Map holds its cells as bits, so an array must be a copy"));
        }
        let array = self.lend(|finder| cells::array(py, finder.grid()))?;
        dtype.map_or_else(|| Ok(array.clone()), |dtype| array.call_method1("astype", (dtype,)))
    }

    /// For `copy` and `pickle`.
    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, &'static str)> {
        Ok((self.__array__(py, None, None)?, self.solver))
    }

    fn __repr__(&self) -> String {
        format!("Map(shape={:?}, solver='{}')", self.shape(), self.solver)
    }
}

impl Map {
    /// No Python code runs under this lock, so nobody waits for it long.
    fn lock(&self) -> MutexGuard<'_, Finder> {
        self.finder.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lends out the finder with all that it has loaded. Meanwhile other threads use a clone.
    fn lend<T>(&self, search: impl FnOnce(&mut Finder) -> T) -> T {
        let mut lent = {
            let mut finder = self.lock();
            let clone = finder.clone();
            mem::replace(&mut *finder, clone)
        };
        let answer = search(&mut lent);
        let mut finder = self.lock();
        let was_edited = finder.grid().stamp() != lent.grid().stamp();
        if !was_edited {
            *finder = lent;
        }
        answer
    }

    fn point(&self, cell: &Any) -> PyResult<Point> {
        let [row, column] = cell.extract::<[Any; 2]>().map_err(|_| {
            PyTypeError::new_err("a Map takes [row, column]; for rows and slices, use np.asarray")
        })?;
        let cell = [arrays::whole("the row", &row)?, arrays::whole("the column", &column)?];
        places::on_map(cell, self.lock().grid()).map_err(value_error)
    }
}
