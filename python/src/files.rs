//! Map files and contest inputs.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use jailbreak::{Flags, ReadError, Values};
use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMapping, PyString};

use crate::{Any, arrays, cells, value_error, warn};

/// The cells of a map file, as an int8 array: 0 for floor, 1 for a door and -1 for a wall.
///
/// It reads rows of text, CSV, JSON, Moving AI, NumPy, TIFF, Esri ASCII, PNG and PNM, and refuses a
/// file that has two readings. The keywords are the flags of the `jailbreak` command. `floor`,
/// `door` and `wall` name characters, as in `floor="SE"`. The other three name values, as in
/// `door_values="11,41..42"` or `wall_values=[-9999, "nodata"]`.
#[pyfunction]
#[pyo3(signature = (
    path, *, floor=None, door=None, wall=None, floor_values=None, door_values=None, wall_values=None
))]
#[expect(clippy::too_many_arguments, reason = "six of them are keywords")]
pub(crate) fn read_map<'py>(
    py: Python<'py>,
    path: PathBuf,
    floor: Option<String>,
    door: Option<String>,
    wall: Option<String>,
    floor_values: Option<&Any<'py>>,
    door_values: Option<&Any<'py>>,
    wall_values: Option<&Any<'py>>,
) -> PyResult<Any<'py>> {
    let flags = Flags {
        characters: [floor, door, wall].map(Vec::from_iter),
        values: [values(floor_values)?, values(door_values)?, values(wall_values)?],
    };
    let legend = flags.legend().map_err(|cause| refusal(&path, cause))?;
    let map = py.detach(|| legend.open(&path)).map_err(|error| read_error(&path, &error))?;
    flags.check_use_on(&map).map_err(|cause| refusal(&path, cause))?;
    pass_on(py, &path, map.notes())?;
    cells::array(py, map.grid())
}

/// The costs of a map file, as a float64 array with infinity for a wall.
///
/// Without `cost`, the file's numbers are the costs. `cost` gives them to characters, values, ranges
/// or colours instead, as in `cost={"~": 5, "41..42": 8, "#0000ff": "wall"}`. -1, NaN and a raster's
/// no-data are walls, and so is what `wall_values` names.
#[pyfunction]
#[pyo3(signature = (path, *, cost=None, wall_values=None))]
pub(crate) fn read_costs<'py>(
    py: Python<'py>,
    path: PathBuf,
    cost: Option<&Any<'py>>,
    wall_values: Option<&Any<'py>>,
) -> PyResult<Any<'py>> {
    let flags =
        Flags { values: [Vec::new(), Vec::new(), values(wall_values)?], ..Flags::default() };
    let mut legend = flags.legend().map_err(|cause| refusal(&path, cause))?;
    for rule in cost_rules(cost)? {
        legend = legend.cost(&rule).map_err(|cause| refusal(&path, cause))?;
    }
    let map = py.detach(|| legend.open_costs(&path)).map_err(|error| read_error(&path, &error))?;
    flags.check_use_on(&map).map_err(|cause| refusal(&path, cause))?;
    pass_on(py, &path, map.notes())?;
    let width = map.costs().width();
    let costs = match map.into_costs().into_values() {
        Values::F32(costs) => costs.into_iter().map(f64::from).collect(),
        Values::F64(costs) => costs,
    };
    arrays::table(py, costs, width)
}

/// What `--cost` would be given: `LABEL=COST` for each item of a mapping, or each text as it is.
fn cost_rules(given: Option<&Any>) -> PyResult<Vec<String>> {
    let Some(mapping) = given.and_then(|given| given.cast::<PyMapping>().ok()) else {
        return values(given);
    };
    let rule = |item: Any| {
        let (label, cost): (Any, Any) = item.extract()?;
        Ok(format!("{}={}", text(&label)?, text(&cost)?))
    };
    mapping.items()?.iter().map(rule).collect()
}

fn pass_on(py: Python, path: &Path, notes: &[String]) -> PyResult<()> {
    notes.iter().try_for_each(|note| warn(py, format!("{}: {note}", shown(path))))
}

/// What a flag would be given: each number or text of `given`.
fn values(given: Option<&Any>) -> PyResult<Vec<String>> {
    let Some(given) = given else { return Ok(Vec::new()) };
    let items = match given.try_iter() {
        Ok(items) if !given.is_instance_of::<PyString>() => items.collect::<PyResult<_>>()?,
        _ => vec![given.clone()],
    };
    items.iter().map(text).collect()
}

fn text(item: &Any) -> PyResult<String> {
    if item.is_instance_of::<PyString>() || item.extract::<f64>().is_ok() {
        return Ok(item.to_string());
    }
    Err(PyTypeError::new_err(format!("a value is a number or a str, not {item:?}")))
}

/// A name may hold characters that a terminal would obey.
fn shown(path: &Path) -> String {
    let escaped =
        |it: char| if it.is_control() { it.escape_debug().collect() } else { String::from(it) };
    path.to_string_lossy().chars().map(escaped).collect()
}

fn read_error(path: &Path, error: &ReadError) -> PyErr {
    error.io_error().and_then(|cause| os_error(path, cause)).unwrap_or_else(|| refusal(path, error))
}

fn refusal(path: &Path, cause: impl Display) -> PyErr {
    let cause = cause.to_string();
    let hint = if cause.contains("--cost") {
        " (here a flag is a keyword: --cost ~=5 is read_costs(path, cost={\"~\": 5}))"
    } else if ["--floor", "--door", "--wall"].iter().any(|flag| cause.contains(flag)) {
        " (here a flag is a keyword: --door-values 2.. is door_values=\"2..\")"
    } else {
        ""
    };
    value_error(format!("{}: {cause}{hint}", shown(path)))
}

/// Python picks the subclass, such as `FileNotFoundError`, by the number.
fn os_error(path: &Path, error: &io::Error) -> Option<PyErr> {
    let number = error.raw_os_error()?;
    let cause = error.to_string().replace(&format!(" (os error {number})"), "");
    Some(PyOSError::new_err((number, cause, shown(path))))
}

/// The answers to an input of Jailbreak (BOJ 9376) or Algospot (BOJ 1261), one for each case.
///
/// The answer is -1 where a prisoner cannot get out.
#[pyfunction]
pub(crate) fn solve(text: &Any) -> PyResult<Vec<i64>> {
    let bytes = if let Ok(bytes) = text.cast::<PyBytes>() {
        bytes.as_bytes()
    } else {
        text.cast::<PyString>()?.to_str()?.as_bytes()
    };
    text.py().detach(|| {
        let mut solver = jailbreak::DEFAULT.solver();
        let cases = jailbreak::parse(bytes).map_err(value_error)?;
        Ok(cases.iter().map(|case| solver.solve(case).map_or(-1, i64::from)).collect())
    })
}
