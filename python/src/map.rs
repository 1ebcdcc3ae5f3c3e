//! `Map`: a [`Finder`] that threads can share.

use jailbreak::{ALGORITHMS, Finder};
use pyo3::prelude::*;

use crate::ground::Ground;
use crate::options::{Effort, costs};
use crate::selection::Selection;
use crate::shared::Shared;
use crate::{Any, arrays, cells, places, searches, value_error, walkers};

/// A map that is loaded once, for many questions and edits.
///
/// It keeps a copy of `cells`. `level[index]` reads or edits cells, and `np.asarray(level)`
/// gives them all. Threads may share it: each search sees the map as it was when that search began.
#[pyclass(frozen, mapping, module = "jailbreak_grid")]
pub(crate) struct Map {
    finder: Shared<Finder>,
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
        Ok(Self { finder: Shared::new(finder), solver: algorithm.name() })
    }

    /// The number of rows, and of columns.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.finder.read(|finder| finder.grid().shape()).into()
    }

    /// Like `jailbreak_grid.field`, on this map.
    #[pyo3(signature = (sources, *, door_cost=None, limit=None, within=None, initial=None))]
    fn field<'py>(
        &self,
        sources: &Any<'py>,
        door_cost: Option<&Any<'py>>,
        limit: Option<&Any<'py>>,
        within: Option<&Any<'py>>,
        initial: Option<&Any<'py>>,
    ) -> PyResult<Any<'py>> {
        let options = costs(door_cost, limit, within)?;
        self.finder.lend(|finder| searches::field(finder, sources, initial, options))
    }

    /// The cells that `field` would reach, as an (N, 2) array with the nearest first, and their values.
    ///
    /// Unlike a field, it takes only the time of the cells that it reaches.
    #[pyo3(signature = (sources, *, door_cost=None, limit=None, within=None))]
    fn reachable<'py>(
        &self,
        sources: &Any<'py>,
        door_cost: Option<&Any<'py>>,
        limit: Option<&Any<'py>>,
        within: Option<&Any<'py>>,
    ) -> PyResult<(Any<'py>, Any<'py>)> {
        let options = costs(door_cost, limit, within)?;
        self.finder.lend(|finder| searches::reachable(finder, sources, options))
    }

    /// Like `jailbreak_grid.route`, on this map.
    #[pyo3(signature = (sources, targets, *, door_cost=None, limit=None, within=None))]
    fn route<'py>(
        &self,
        sources: &Any<'py>,
        targets: &Any<'py>,
        door_cost: Option<&Any<'py>>,
        limit: Option<&Any<'py>>,
        within: Option<&Any<'py>>,
    ) -> PyResult<Option<Any<'py>>> {
        let options = costs(door_cost, limit, within)?;
        self.finder.lend(|finder| searches::route(finder, sources, targets, options))
    }

    /// The doors and the steps of many routes, found on every core.
    ///
    /// Each row of `pairs` is a row and a column to start from, and a row and a column to go to.
    /// The result is an (N, 2) int32 array, with -1, -1 where there is no way.
    #[pyo3(signature = (pairs, *, door_cost=None, limit=None, within=None))]
    fn routes<'py>(
        &self,
        pairs: &Any<'py>,
        door_cost: Option<&Any<'py>>,
        limit: Option<&Any<'py>>,
        within: Option<&Any<'py>>,
    ) -> PyResult<Any<'py>> {
        let options = costs(door_cost, limit, within)?;
        self.finder.lend(|finder| searches::routes(finder, pairs, options))
    }

    /// Like `jailbreak_grid.join`, on this map.
    #[pyo3(
        signature = (places=places::every_floor_cell(), *, seconds=None, quick=false, largest=false),
        text_signature = "($self, places='floor', *, seconds=None, quick=False, largest=False)"
    )]
    fn join<'py>(
        &self,
        py: Python<'py>,
        places: Py<PyAny>,
        seconds: Option<f64>,
        quick: bool,
        largest: bool,
    ) -> PyResult<Option<Any<'py>>> {
        let effort = Effort::new(seconds, quick)?;
        self.finder.lend(|finder| searches::join(finder, places.bind(py), effort, largest))
    }

    /// The cell that each of the (N, 2) `walkers` moves to, on its way down `field` to a source.
    ///
    /// A walker that has arrived, or has no way, stays. `field` may be any array of the map's shape,
    /// in which a cell with no way is -1 among integers, or infinity or NaN among floats. Where the
    /// ground round the field's `sources` is free, name them with any `initial` values that they had,
    /// or the walkers stop at its edge.
    #[pyo3(signature = (field, walkers, *, sources=None, initial=None))]
    fn next_cells<'py>(
        &self,
        field: &Any<'py>,
        walkers: &Any<'py>,
        sources: Option<&Any<'py>>,
        initial: Option<&Any<'py>>,
    ) -> PyResult<Any<'py>> {
        self.finder
            .lend(|finder| walkers::next_cells(finder.grid(), field, walkers, sources, initial))
    }

    /// Every cell from `walker` to the bottom of `field`, by the moves of `next_cells`.
    ///
    /// It is an (N, 2) array, or None if the walker has no way.
    #[pyo3(signature = (field, walker, *, sources=None, initial=None))]
    fn descend<'py>(
        &self,
        field: &Any<'py>,
        walker: &Any<'py>,
        sources: Option<&Any<'py>>,
        initial: Option<&Any<'py>>,
    ) -> PyResult<Option<Any<'py>>> {
        self.finder.lend(|finder| walkers::descend(finder.grid(), field, walker, sources, initial))
    }

    fn __getitem__<'py>(&self, index: &Any<'py>) -> PyResult<Any<'py>> {
        let selection = Selection::new(index, self.shape().into())?;
        let numbers: Vec<i8> = self.finder.read(|finder| {
            selection.cells().flat_map(|at| finder.grid().get(at)).map(cells::number).collect()
        });
        selection.answer(index.py(), numbers)
    }

    fn __setitem__(&self, index: &Any, value: &Any) -> PyResult<()> {
        let selection = Selection::new(index, self.shape().into())?;
        let kind = |(cell, number): (_, f64)| {
            cells::kind(number).ok_or_else(|| {
                value_error(format!("{cell:?} cannot be {number}: {}", cells::MEANINGS))
            })
        };
        let kinds = selection.cells().zip(selection.numbers(value)?).map(kind);
        let kinds = kinds.collect::<PyResult<Vec<_>>>()?;
        let edits = selection.cells().zip(kinds.iter().copied().cycle());
        self.finder.edit(|finder| finder.set_all(edits)).map_err(value_error)
    }

    /// A copy of the cells, as `int8` unless another type is asked for.
    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Any<'py>>,
        copy: Option<bool>,
    ) -> PyResult<Any<'py>> {
        arrays::as_asked(self.finder.lend(|finder| cells::array(py, finder.grid()))?, dtype, copy)
    }

    /// For `copy` and `pickle`.
    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, &'static str)> {
        Ok((self.__array__(py, None, None)?, self.solver))
    }

    fn __repr__(&self) -> String {
        format!("Map(shape={:?}, solver='{}')", self.shape(), self.solver)
    }
}
