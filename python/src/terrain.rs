//! `Terrain`: a map of costs that threads can share.

use jailbreak::{Costs, Moves, Places, Search, Sources, Step};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::costs::{self, masked_as_walls};
use crate::ground::Ground;
use crate::places::{self, Named};
use crate::selection::Selection;
use crate::shared::Shared;
use crate::signals::interruptible;
use crate::{Any, answers, arrays, value_error, walkers};

/// A map whose cells have costs. It is loaded once, for many questions and edits.
///
/// A cost is a number from 0 up. A wall is -1, NaN, infinity or masked. A step costs its length
/// times the cell that it enters, or with `step="mean"` times the mean of its two cells. A diagonal
/// step needs both cells beside it to be open, unless it may `cut_corners`. `cell_size` is the
/// length of a side, or (width, height).
///
/// It keeps a copy of `costs`. `land[index]` reads or edits cells, and `np.asarray(land)` gives them
/// all. Threads may share it: each search sees the map as it was when that search began.
#[pyclass(frozen, mapping, module = "jailbreak_grid")]
pub(crate) struct Terrain {
    terrain: Shared<jailbreak::Terrain>,
    diagonal: bool,
    cut_corners: bool,
    step: String,
    cell_size: [f64; 2],
}

#[derive(FromPyObject)]
enum CellSize {
    #[pyo3(annotation = "a number")]
    Square(f64),
    #[pyo3(annotation = "(width, height)")]
    Oblong([f64; 2]),
}

#[pymethods]
impl Terrain {
    #[new]
    #[pyo3(
        signature = (costs, *, diagonal=false, cut_corners=false, step="entered", cell_size=CellSize::Square(1.0)),
        text_signature = "(costs, *, diagonal=False, cut_corners=False, step='entered', cell_size=1.0)"
    )]
    fn new(
        costs: &Any,
        diagonal: bool,
        cut_corners: bool,
        step: &str,
        cell_size: CellSize,
    ) -> PyResult<Self> {
        if cut_corners && !diagonal {
            return Err(value_error("only a diagonal step cuts a corner; add diagonal=True"));
        }
        let rule = match step {
            "entered" => Step::Entered,
            "mean" => Step::Mean,
            _ => return Err(value_error(format!("step is {step:?}, not \"entered\" or \"mean\""))),
        };
        let cell_size @ [width, height] = match cell_size {
            CellSize::Square(side) => [side; 2],
            CellSize::Oblong(sides) => sides,
        };
        let moves = Moves::new().diagonal(diagonal).cut_corners(cut_corners).step(rule);
        let cells = costs::costs(costs)?;
        let terrain =
            costs.py().detach(|| jailbreak::Terrain::new(cells, moves.cell_size(width, height)));
        let terrain = Shared::new(terrain.map_err(value_error)?);
        Ok(Self { terrain, diagonal, cut_corners, step: step.to_owned(), cell_size })
    }

    /// The number of rows, and of columns.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.terrain.read(Ground::shape).into()
    }

    /// For every cell, the least cost of a way from any source.
    ///
    /// It is a float64 array, with infinity where there is no way, or none that costs at most
    /// `within`. `initial` gives each source a starting value, which may be negative.
    #[pyo3(signature = (sources, *, within=None, initial=None))]
    fn field<'py>(
        &self,
        sources: &Any<'py>,
        within: Option<f64>,
        initial: Option<&Any<'py>>,
    ) -> PyResult<Any<'py>> {
        let py = sources.py();
        self.terrain.lend(|terrain| {
            let named = Named::new("sources", sources, terrain)?;
            let sources = match initial {
                Some(_) => numbered(&named, initial, terrain)?,
                None => Places::from(named).into(),
            };
            let costs = interruptible(py, |go_on| {
                let search = Search::new().within(within).watch(|_| go_on());
                Ok(terrain.field(sources, search)?.into_vec())
            })?;
            arrays::table(py, costs, terrain.width())
        })
    }

    /// The field, and for every cell the source that is cheapest to come from.
    ///
    /// The second array holds int32 indices into the sources, or -1 where there is no way. The cells
    /// of a mask count in the order of `np.argwhere`.
    #[pyo3(signature = (sources, *, within=None, initial=None))]
    fn nearest<'py>(
        &self,
        sources: &Any<'py>,
        within: Option<f64>,
        initial: Option<&Any<'py>>,
    ) -> PyResult<(Any<'py>, Any<'py>)> {
        let py = sources.py();
        self.terrain.lend(|terrain| {
            let sources = numbered(&Named::new("sources", sources, terrain)?, initial, terrain)?;
            let (costs, indices) = interruptible(py, |go_on| {
                let search = Search::new().within(within).watch(|_| go_on());
                let (field, nearest) = terrain.nearest(sources, search)?;
                let mut indices = nearest.into_vec();
                indices.iter_mut().for_each(|number| *number -= 1);
                Ok((field.into_vec(), indices))
            })?;
            let width = terrain.width();
            Ok((arrays::table(py, costs, width)?, arrays::table(py, indices, width)?))
        })
    }

    /// The cells that cost at most `within`, as an (N, 2) array with the nearest first, and their costs.
    ///
    /// Unlike a field, it takes only the time of the cells that it reaches.
    #[pyo3(signature = (sources, *, within=None))]
    fn reachable<'py>(
        &self,
        sources: &Any<'py>,
        within: Option<f64>,
    ) -> PyResult<(Any<'py>, Any<'py>)> {
        let py = sources.py();
        self.terrain.lend(|terrain| {
            let sources = Places::from(Named::new("sources", sources, terrain)?);
            let reached = interruptible(py, |go_on| {
                let search = Search::new().within(within).watch(|_| go_on());
                let mut reached: Vec<_> = terrain.field(sources, search)?.reached().collect();
                reached.sort_by(|one, other| one.1.total_cmp(&other.1));
                Ok(reached)
            })?;
            answers::reached(py, reached.iter().copied())
        })
    }

    /// The cheapest way from any source to any target.
    ///
    /// It is a `CostRoute`, or None if there is no way, or none that costs at most `within`.
    #[pyo3(signature = (sources, targets, *, within=None))]
    fn route<'py>(
        &self,
        sources: &Any<'py>,
        targets: &Any<'py>,
        within: Option<f64>,
    ) -> PyResult<Option<Any<'py>>> {
        let py = sources.py();
        self.terrain.lend(|terrain| {
            let sources = Places::from(Named::new("sources", sources, terrain)?);
            let targets = Named::new("targets", targets, terrain)?;
            let route = interruptible(py, |go_on| {
                terrain.route(sources, targets, Search::new().within(within).watch(|_| go_on()))
            })?;
            route.map(|route| answers::cost_route(py, &route)).transpose()
        })
    }

    /// The costs of many routes, found on every core.
    ///
    /// Each row of `pairs` is a row and a column to start from, and a row and a column to go to.
    /// The result is an (N,) float64 array, with infinity where there is no way.
    #[pyo3(signature = (pairs, *, within=None))]
    fn routes<'py>(&self, pairs: &Any<'py>, within: Option<f64>) -> PyResult<Any<'py>> {
        let py = pairs.py();
        self.terrain.lend(|terrain| {
            let pairs = places::pairs(pairs, terrain)?;
            let costs = interruptible(py, |go_on| {
                terrain.routes(&pairs, Search::new().within(within).watch(|_| go_on()))
            })?;
            let costs = costs.into_iter().map(|cost| cost.unwrap_or(f64::INFINITY));
            Ok(PyArray1::from_iter(py, costs).into_any())
        })
    }

    /// Like `Map.next_cells`, by the moves of this terrain.
    #[pyo3(signature = (field, walkers, *, sources=None, initial=None))]
    fn next_cells<'py>(
        &self,
        field: &Any<'py>,
        walkers: &Any<'py>,
        sources: Option<&Any<'py>>,
        initial: Option<&Any<'py>>,
    ) -> PyResult<Any<'py>> {
        self.terrain.lend(|terrain| walkers::next_cells(terrain, field, walkers, sources, initial))
    }

    /// Like `Map.descend`, by the moves of this terrain.
    #[pyo3(signature = (field, walker, *, sources=None, initial=None))]
    fn descend<'py>(
        &self,
        field: &Any<'py>,
        walker: &Any<'py>,
        sources: Option<&Any<'py>>,
        initial: Option<&Any<'py>>,
    ) -> PyResult<Option<Any<'py>>> {
        self.terrain.lend(|terrain| walkers::descend(terrain, field, walker, sources, initial))
    }

    fn __getitem__<'py>(&self, index: &Any<'py>) -> PyResult<Any<'py>> {
        let selection = Selection::new(index, self.shape().into())?;
        let costs: Vec<f64> =
            self.terrain.read(|terrain| selection.cells().flat_map(|at| terrain.get(at)).collect());
        selection.answer(index.py(), costs)
    }

    fn __setitem__(&self, index: &Any, value: &Any) -> PyResult<()> {
        let selection = Selection::new(index, self.shape().into())?;
        let costs = selection.numbers(&masked_as_walls(value)?)?;
        let mut edits = selection.cells().zip(costs.iter().copied().cycle());
        if let Some((cell, cost)) = edits.clone().find(|&(_, cost)| !Costs::is_valid(cost)) {
            return Err(value_error(format!(
                "{cell:?} cannot be {cost}: a cost is a number from 0 up, and a wall is -1, NaN or \
                 infinity"
            )));
        }
        self.terrain
            .edit(|terrain| edits.try_for_each(|(cell, cost)| terrain.set(cell, cost)))
            .map_err(value_error)
    }

    /// A copy of the costs, as `float64` unless another type is asked for. A wall is infinity.
    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Any<'py>>,
        copy: Option<bool>,
    ) -> PyResult<Any<'py>> {
        let (height, width) = self.shape();
        let mut costs = vec![0.0; height * width];
        self.terrain.read(|terrain| {
            let rows = costs.chunks_exact_mut(width).enumerate();
            rows.for_each(|(row, costs)| terrain.read_row(row, costs));
        });
        arrays::as_asked(arrays::table(py, costs, width)?, dtype, copy)
    }

    /// For `copy` and `pickle`.
    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<((Any<'py>,), Bound<'py, PyDict>)> {
        let keywords =
            [("diagonal", self.diagonal), ("cut_corners", self.cut_corners)].into_py_dict(py)?;
        keywords.set_item("step", &self.step)?;
        keywords.set_item("cell_size", <(f64, f64)>::from(self.cell_size))?;
        Ok(((self.__array__(py, None, None)?,), keywords))
    }

    fn __repr__(&self) -> String {
        let spelled = |is_set| if is_set { "True" } else { "False" };
        format!(
            "Terrain(shape={:?}, diagonal={}, cut_corners={}, step='{}', cell_size={:?})",
            self.shape(),
            spelled(self.diagonal),
            spelled(self.cut_corners),
            self.step,
            <(f64, f64)>::from(self.cell_size)
        )
    }
}

/// Each source with its number from 1, and its starting value.
fn numbered(named: &Named, initial: Option<&Any>, ground: &impl Ground) -> PyResult<Sources> {
    let mut sources = Sources::new();
    let starts = match initial {
        Some(initial) => named.with_values(initial, ground)?,
        None => named.iter().map(|place| (place, 0.0)).collect(),
    };
    for (number, (place, value)) in (1..).zip(starts) {
        sources.push(place, number, value);
    }
    Ok(sources)
}
