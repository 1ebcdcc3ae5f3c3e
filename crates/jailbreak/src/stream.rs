//! Works through a stream of cases on several threads, in bounded memory, keeping their order.
//!
//! There is no reader thread. Each worker in turn reads a batch, solves it while it is still in
//! that core's cache, and hands in the results, so no core waits on another's part of the job.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Algorithm, Case, Solver};

/// A batch is about half a millisecond of work. An input of less never starts a thread.
const BATCH_CELLS: usize = 1 << 19;

/// Hands `sink` the result of `job` on each case, in order, up to the first error of either.
///
/// With `threads` unset, there is one for each core.
pub fn run_in_order<T: Send, E: Send>(
    cases: impl Iterator<Item = Result<Case, E>> + Send,
    algorithm: Algorithm,
    threads: Option<NonZeroUsize>,
    job: impl Fn(&mut dyn Solver, &Case) -> T + Sync,
    mut sink: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let mut cases = cases.peekable();
    let mut solver = algorithm.solver();
    let mut alone = |cases: &mut std::iter::Peekable<_>, mut budget: usize| {
        while let Some(case) = cases.next_if(|case| weight(case) < budget) {
            budget -= weight(&case);
            sink(job(&mut *solver, &case?))?;
        }
        Ok(())
    };
    alone(&mut cases, BATCH_CELLS)?;
    if cases.peek().is_none() {
        return Ok(());
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = threads.map_or(cores, |threads| threads.get().min(4 * cores));
    let pool = (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
    let Some(Ok(pool)) = pool else { return alone(&mut cases, usize::MAX) };

    let input = Mutex::new((0_u64, cases));
    let output = Mutex::new(Output { sink, due: 0, early: BTreeMap::new(), result: Ok(()) });
    let stop = AtomicBool::new(false);
    pool.broadcast(|_| {
        let mut solver = algorithm.solver();
        loop {
            let (number, batch) = {
                let (batches, cases) = &mut *input.lock().expect("no worker panics");
                *batches += 1;
                (*batches - 1, next_batch(cases, &stop))
            };
            if batch.is_empty() {
                break;
            }
            let results = batch.into_iter().map(|case| Ok(job(&mut *solver, &case?))).collect();
            let mut output = output.lock().expect("no worker panics");
            output.hand_in(number, results);
            stop.fetch_or(output.result.is_err(), Ordering::Relaxed);
        }
    });
    output.into_inner().expect("no worker panics").result
}

/// A case's cells, plus what it costs to have a case at all.
fn weight<E>(case: &Result<Case, E>) -> usize {
    case.as_ref().map_or(0, |case| case.grid().area() + 512)
}

fn next_batch<E>(
    cases: &mut impl Iterator<Item = Result<Case, E>>,
    stop: &AtomicBool,
) -> Vec<Result<Case, E>> {
    let (mut batch, mut cells) = (Vec::new(), 0);
    while cells < BATCH_CELLS && !stop.load(Ordering::Relaxed) {
        let Some(case) = cases.next() else { break };
        stop.fetch_or(case.is_err(), Ordering::Relaxed);
        cells += weight(&case);
        batch.push(case);
    }
    batch
}

struct Output<F, T, E> {
    sink: F,
    /// The number of the batch that goes out next.
    due: u64,
    /// Batches that were finished before their turn.
    early: BTreeMap<u64, Vec<Result<T, E>>>,
    result: Result<(), E>,
}

impl<F: FnMut(T) -> Result<(), E>, T, E> Output<F, T, E> {
    fn hand_in(&mut self, number: u64, results: Vec<Result<T, E>>) {
        self.early.insert(number, results);
        while self.result.is_ok()
            && let Some(results) = self.early.remove(&self.due)
        {
            self.result = results.into_iter().try_for_each(|result| (self.sink)(result?));
            self.due += 1;
        }
    }
}
