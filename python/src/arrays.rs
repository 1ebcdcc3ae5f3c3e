//! Brings whatever a caller gives as an array into a form that Rust can read as a slice.

use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyList, PyTuple};

use crate::{Any, value_error};

pub(crate) type Array<'py> = Bound<'py, PyUntypedArray>;

/// `given` as an array of booleans, integers or floats. Errors call it by its `name`.
pub(crate) fn of_numbers<'py>(name: &str, given: &Any<'py>) -> PyResult<Array<'py>> {
    let array = match given.cast_exact::<PyUntypedArray>() {
        Ok(array) => array.clone(),
        Err(_) => convert(name, given)?,
    };
    if b"biuf".contains(&array.dtype().kind()) {
        return Ok(array);
    }
    let fault = first_fault(name, given, 2)?;
    let cause = format!("{name} must hold booleans or real numbers, not {}", array.dtype());
    Err(fault.unwrap_or_else(|| PyTypeError::new_err(cause)))
}

fn convert<'py>(name: &str, given: &Any<'py>) -> PyResult<Array<'py>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = given.py();
    // NumPy would drop the mask, and leave the values under it.
    if given.is_instance_of::<PyUntypedArray>() && is_masked(given)? {
        return Err(value_error(format!("{name} has masked values; replace them with .filled()")));
    }
    match AS_ARRAY.import(py, "numpy", "asarray")?.call1((given,)) {
        Ok(array) => Ok(array.cast_into()?),
        Err(error) if error.is_instance_of::<PyValueError>(py) => {
            Err(uneven_rows(name, given).unwrap_or(error))
        }
        Err(error) => Err(error),
    }
}

pub(crate) fn is_masked(given: &Any) -> PyResult<bool> {
    static IS_MASKED: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    IS_MASKED.import(given.py(), "numpy.ma", "is_masked")?.call1((given,))?.is_truthy()
}

fn uneven_rows(name: &str, given: &Any) -> Option<PyErr> {
    let mut lengths = given.try_iter().ok()?.map(|row| row.and_then(|row| row.len()).unwrap_or(1));
    let first = lengths.next()?;
    let (row, length) = (1..).zip(lengths).find(|&(_, length)| length != first)?;
    Some(value_error(format!("{name}[{row}] has length {length}, but {name}[0] has {first}")))
}

/// Names the first item of nested lists that is no number, or too large for NumPy.
fn first_fault(name: &str, given: &Any, depth: usize) -> PyResult<Option<PyErr>> {
    if depth > 0 && (given.is_instance_of::<PyList>() || given.is_instance_of::<PyTuple>()) {
        for (index, item) in given.try_iter()?.enumerate() {
            if let Some(fault) = first_fault(&format!("{name}[{index}]"), &item?, depth - 1)? {
                return Ok(Some(fault));
            }
        }
        return Ok(None);
    }
    if given.is_instance_of::<PyUntypedArray>() || given.is_instance_of::<PyFloat>() {
        return Ok(None);
    }
    Ok(integer(name, given, "numbers").err())
}

/// One whole number.
pub(crate) fn whole(name: &str, given: &Any) -> PyResult<i64> {
    integer(name, given, "integers")
}

/// A value that is too large is a wrong value, where Python would say overflow.
fn integer(name: &str, given: &Any, wanted: &str) -> PyResult<i64> {
    given.extract().or_else(|error: PyErr| {
        if !error.is_instance_of::<PyTypeError>(given.py()) {
            return Err(value_error(format!("{name} is out of range")));
        }
        let kind = given.get_type().name()?;
        Err(PyTypeError::new_err(format!("{name} is of type {kind}, where {wanted} are wanted")))
    })
}

/// `array` in C order and this machine's bytes, as `T`. It is copied only where it must be.
pub(crate) fn read<'py, T: Element>(array: &Array<'py>) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    let dtype = numpy::dtype::<T>(array.py());
    let fits = array.is_c_contiguous() && array.is_aligned() && array.dtype().is_equiv_to(&dtype);
    let packed =
        if fits { array.clone().into_any() } else { array.call_method1("astype", (dtype, "C"))? };
    Ok(packed.cast_into::<PyArrayDyn<T>>()?.try_readonly()?)
}

/// The bytes of a boolean array. A true value can be any byte but 0, which a Rust `bool` cannot.
pub(crate) fn bytes_of<'py>(booleans: &Array<'py>) -> PyResult<Array<'py>> {
    Ok(booleans.call_method1("view", (numpy::dtype::<u8>(booleans.py()),))?.cast_into()?)
}

/// What `__array__` returns, given a fresh copy of a map's cells.
pub(crate) fn as_asked<'py>(
    array: Any<'py>,
    dtype: Option<&Any<'py>>,
    copy: Option<bool>,
) -> PyResult<Any<'py>> {
    if copy == Some(false) {
        return Err(value_error("the map holds its cells packed, so an array must be a copy"));
    }
    dtype.map_or_else(|| Ok(array.clone()), |dtype| array.call_method1("astype", (dtype,)))
}

/// The shape as Python prints it.
pub(crate) fn shape_text(shape: &[usize]) -> String {
    let sides: Vec<String> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", sides.join(", "), if sides.len() == 1 { "," } else { "" })
}

/// An array with rows of this `width`, which takes over the memory of `numbers`.
pub(crate) fn table<T: Element>(
    py: Python<'_>,
    numbers: Vec<T>,
    width: usize,
) -> PyResult<Any<'_>> {
    let shape = (numbers.len() / width, width);
    let array = numpy::ndarray::Array2::from_shape_vec(shape, numbers).map_err(value_error)?;
    Ok(array.into_pyarray(py).into_any())
}
