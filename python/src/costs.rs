//! Costs from an array of numbers.

use jailbreak::{Costs, Terrain, Values};
use numpy::prelude::*;
use numpy::{Element, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::arrays::{self, Array, shape_text};
use crate::{Any, find_error, value_error};

pub(crate) fn costs(given: &Any) -> PyResult<Costs> {
    let array = arrays::of_numbers("costs", &masked_as_walls(given)?)?;
    let &[height, width] = array.shape() else {
        let shape = shape_text(array.shape());
        return Err(value_error(format!("costs must have rows and columns, not shape {shape}")));
    };
    let refuse = |cause| value_error(format!("costs: {cause}"));
    Costs::check_size(height, width).map_err(refuse)?;
    Terrain::check_memory(height, width).map_err(find_error)?;
    let values = match (array.dtype().kind(), array.dtype().itemsize()) {
        (b'f', 4) => arrays::read::<f32>(&array)?.as_slice()?.to_vec().into(),
        (b'b' | b'u', 1) => narrowest(&array, |cost: u8| cost.into())?,
        (b'i', ..=4) => narrowest(&array, |cost: i32| cost.into())?,
        (b'i', _) => narrowest(&array, |cost: i64| cost as f64)?,
        _ => narrowest(&array, |cost: f64| cost)?,
    };
    given.py().detach(|| Costs::new(height, width, values)).map_err(refuse)
}

/// A copy of the numbers, as `f32` if that loses nothing. Fresh memory is most of a copy's time.
fn narrowest<T: Element + Copy>(array: &Array, wide: impl Fn(T) -> f64) -> PyResult<Values> {
    let numbers = arrays::read::<T>(array)?;
    let costs = numbers.as_slice()?.iter().map(|&number| wide(number));
    if costs.clone().all(|cost| f64::from(cost as f32) == cost || cost.is_nan()) {
        return Ok(Values::F32(costs.map(|cost| cost as f32).collect()));
    }
    Ok(Values::F64(costs.collect()))
}

/// `given`, with infinity in place of whatever it masks.
pub(crate) fn masked_as_walls<'py>(given: &Any<'py>) -> PyResult<Any<'py>> {
    static WHERE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let may_be_masked =
        given.is_instance_of::<PyUntypedArray>() && !given.is_exact_instance_of::<PyUntypedArray>();
    if !may_be_masked || !arrays::is_masked(given)? {
        return Ok(given.clone());
    }
    let choices = (given.getattr("mask")?, f64::INFINITY, given.getattr("data")?);
    WHERE.import(given.py(), "numpy", "where")?.call1(choices)
}
