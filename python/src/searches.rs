//! The questions. Other Python threads run during each, and the long ones listen for Ctrl-C.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use jailbreak::{Finder, JoinOptions, Options};
use pyo3::prelude::*;

use crate::options::Effort;
use crate::places::{self, places};
use crate::{Any, answers, arrays, value_error};

/// Fewer routes than this are not worth a thread of their own.
const PAIRS_PER_THREAD: usize = 64;

pub(crate) fn field<'py>(
    finder: &mut Finder,
    sources: &Any<'py>,
    options: Options,
) -> PyResult<Any<'py>> {
    let (py, sources) = (sources.py(), places("sources", sources, finder.grid())?);
    let numbers = py.detach(|| finder.field(sources, options).map(|field| field.into_vec()));
    arrays::table(py, numbers.map_err(value_error)?, finder.grid().width())
}

pub(crate) fn route<'py>(
    finder: &mut Finder,
    sources: &Any<'py>,
    targets: &Any<'py>,
    options: Options,
) -> PyResult<Option<Any<'py>>> {
    let (py, sources) = (sources.py(), places("sources", sources, finder.grid())?);
    let targets = places("targets", targets, finder.grid())?;
    let route = py.detach(|| finder.route(sources, targets, options)).map_err(value_error)?;
    route.map(|route| answers::route(py, &route)).transpose()
}

pub(crate) fn join<'py>(
    finder: &mut Finder,
    given: &Any<'py>,
    Effort { time_limit, quick }: Effort,
) -> PyResult<Option<Any<'py>>> {
    let (py, places) = (given.py(), places("places", given, finder.grid())?);
    let (mut signals, mut interruption) = (Signals::new(), Ok(()));
    let tree = py.detach(|| {
        let options = JoinOptions::new().time_limit(time_limit).quick(quick).watch(|_| {
            interruption = signals.check();
            if interruption.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        finder.join(places, options)
    });
    interruption?;
    tree.map_err(value_error)?.map(|tree| answers::tree(py, &tree, finder.grid())).transpose()
}

/// The threads are its own, since a pool that outlives the call would hang in a forked process.
pub(crate) fn routes<'py>(
    finder: &mut Finder,
    given: &Any<'py>,
    options: Options,
) -> PyResult<Any<'py>> {
    let (py, pairs) = (given.py(), places::pairs(given, finder.grid())?);
    let mut lengths = vec![[-1; 2]; pairs.len()];
    let (left, has_failed) = (Mutex::new(pairs.iter().zip(&mut lengths)), AtomicBool::new(false));
    let next = || left.lock().ok()?.next().filter(|_| !has_failed.load(Ordering::Relaxed));
    let work = |finder: &mut Finder, mut signals: Option<Signals>| {
        let outcome = std::iter::from_fn(next).try_for_each(|(&[from, to], length)| {
            if let Some((doors, steps)) = finder.measure(from, to, options).map_err(value_error)? {
                *length = [doors as i32, steps as i32];
            }
            signals.as_mut().map_or(Ok(()), Signals::check)
        });
        outcome.inspect_err(|_| has_failed.store(true, Ordering::Relaxed))
    };
    let threads = match pairs.len() / PAIRS_PER_THREAD {
        0 | 1 => 1,
        wanted => wanted.min(thread::available_parallelism().map_or(1, NonZero::get)),
    };
    py.detach(|| {
        thread::scope(|scope| {
            let clones = (1..threads).map(|_| finder.clone());
            let helpers: Vec<_> =
                clones.map(|mut clone| scope.spawn(move || work(&mut clone, None))).collect();
            work(finder, Some(Signals::new()))?;
            helpers.into_iter().try_for_each(|helper| helper.join().expect("no search panics"))
        })
    })?;
    arrays::table(py, lengths.into_flattened(), 2)
}

/// Runs Python's signal handlers now and then, since each time may mean a wait for another thread.
struct Signals {
    last_check: Instant,
}

impl Signals {
    const PAUSE: Duration = Duration::from_millis(50);

    fn new() -> Self {
        Self { last_check: Instant::now() }
    }

    fn check(&mut self) -> PyResult<()> {
        if self.last_check.elapsed() >= Self::PAUSE {
            Python::attach(|py| py.check_signals())?;
            self.last_check = Instant::now();
        }
        Ok(())
    }
}
