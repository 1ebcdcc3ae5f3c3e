//! Map files and contest inputs.

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use jailbreak_core::words::shown;
use jailbreak_format::Flags;
use pyo3::exceptions::{PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::{Any, cells, value_error};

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
    let file = py.detach(|| File::open(&path)).map_err(|error| os_error(&path, &error))?;
    let map = py.detach(|| legend.read_file(&file)).map_err(|error| match error.io_error() {
        Some(cause) if cause.raw_os_error().is_some() => os_error(&path, cause),
        _ => refusal(&path, error),
    })?;
    flags.check_use_on(&map).map_err(|cause| refusal(&path, cause))?;
    for note in map.notes() {
        py.import("warnings")?.call_method1("warn", (format!("{}: {note}", shown(&path)),))?;
    }
    cells::array(py, map.grid())
}

/// What a flag would be given: each number or text of `given`.
fn values(given: Option<&Any>) -> PyResult<Vec<String>> {
    let Some(given) = given else { return Ok(Vec::new()) };
    let items = match given.try_iter() {
        Ok(items) if !given.is_instance_of::<PyString>() => items.collect::<PyResult<_>>()?,
        _ => vec![given.clone()],
    };
    let text = |item: &Any| match item.is_instance_of::<PyString>() || item.extract::<f64>().is_ok()
    {
        true => Ok(item.to_string()),
        false => Err(PyTypeError::new_err(format!("a value is a number or a str, not {item:?}"))),
    };
    items.iter().map(text).collect()
}

fn refusal(path: &Path, cause: impl Display) -> PyErr {
    let cause = cause.to_string();
    let names_a_flag = ["--floor", "--door", "--wall"].iter().any(|flag| cause.contains(flag));
    let hint = " (here a flag is a keyword: --door-values 2.. is door_values=\"2..\")";
    value_error(format!("{}: {cause}{}", shown(path), if names_a_flag { hint } else { "" }))
}

/// Python picks the subclass, such as `FileNotFoundError`, by the number.
fn os_error(path: &Path, error: &io::Error) -> PyErr {
    let Some(number) = error.raw_os_error() else { return refusal(path, error) };
    let cause = error.to_string().replace(&format!(" (os error {number})"), "");
    PyOSError::new_err((number, cause, shown(path)))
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
