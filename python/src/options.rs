//! The keywords of the searches.

use std::time::Duration;

use jailbreak::Options;
use pyo3::prelude::*;

use crate::{Any, arrays, value_error};

pub(crate) fn costs(
    door_cost: Option<&Any>,
    limit: Option<&Any>,
    within: Option<&Any>,
) -> PyResult<Options> {
    let options = Options::new().door_cost(count("door_cost", door_cost)?);
    Ok(options.limit(count("limit", limit)?).within(within.map(total).transpose()?))
}

/// Sums on a grid are whole, so a fraction of `within` reaches nothing more.
fn total(within: &Any) -> PyResult<u64> {
    match within.extract::<f64>()? {
        total @ 0.0.. => Ok(total as u64),
        total => Err(value_error(format!("within is {total}, but must be a number from 0"))),
    }
}

fn count(name: &str, given: Option<&Any>) -> PyResult<Option<u32>> {
    let Some(given) = given else { return Ok(None) };
    let number = arrays::whole(name, given)?;
    let refuse = |_| value_error(format!("{name} is {number}, but must be 0 to {}", u32::MAX));
    number.try_into().map(Some).map_err(refuse)
}

/// How hard a join tries.
pub(crate) struct Effort {
    pub(crate) time_limit: Option<Duration>,
    pub(crate) quick: bool,
}

impl Effort {
    pub(crate) fn new(seconds: Option<f64>, quick: bool) -> PyResult<Self> {
        let Some(seconds) = seconds else { return Ok(Self { time_limit: None, quick }) };
        if quick {
            return Err(value_error("a quick join takes no seconds; give one of the two"));
        }
        let refuse =
            |_| value_error(format!("seconds is {seconds}, but must be finite and from 0"));
        Ok(Self { time_limit: Some(Duration::try_from_secs_f64(seconds).map_err(refuse)?), quick })
    }
}
