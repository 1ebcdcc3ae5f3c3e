//! Long searches, during which other Python threads run and Ctrl-C is heard.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use jailbreak::FindError;
use pyo3::prelude::*;

use crate::find_error;

/// The time between two runs of Python's signal handlers. Each may mean a wait for another thread.
const PAUSE: Duration = Duration::from_millis(50);

/// Runs `search`, which must call its argument often, and give up when that breaks.
pub(crate) fn interruptible<T: Send>(
    py: Python,
    search: impl FnOnce(&mut dyn FnMut() -> ControlFlow<()>) -> Result<T, FindError> + Send,
) -> PyResult<T> {
    let mut last_check = Instant::now();
    let mut interruption = Ok(());
    let answer = py.detach(|| {
        search(&mut || {
            if interruption.is_ok() && last_check.elapsed() >= PAUSE {
                interruption = Python::attach(|py| py.check_signals());
                last_check = Instant::now();
            }
            if interruption.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    });
    interruption.and(answer.map_err(find_error))
}
