//! Works through a stream of cases on several threads, in bounded memory, keeping their order.
//!
//! There is no reader thread. Each worker in turn reads a batch, solves it while it is still in
//! that core's cache, and hands in the results, so no core waits on another's part of the job.
//!
//! The input may stall in mid-batch, because whoever writes it is waiting for an answer. Its
//! reader then calls [`InOrder::catch_up`], which finishes the batch as far as it has come.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::{Algorithm, Case, Solver};

/// A batch is about half a millisecond of work. An input of less never starts a thread.
const BATCH_CELLS: usize = 1 << 19;

/// How many finished batches may wait behind a slow one, for each thread.
const EARLY_BATCHES: usize = 4;

/// What a sink is told.
#[derive(Debug)]
pub enum Event<T> {
    /// The result of the next case.
    Result(T),
    /// The input has stalled, so the results so far should not wait for more.
    Stall,
}

/// Hands a sink the result of a job on each case, in order, up to the first error of either.
pub struct InOrder<J, S, T, E> {
    algorithm: Algorithm,
    job: J,
    /// The batch that is being read.
    batch: Mutex<Batch<E>>,
    /// For `catch_up`, once it has been needed.
    spare: Mutex<Option<Box<dyn Solver>>>,
    output: Mutex<Output<S, T, E>>,
    progress: Condvar,
    stop: AtomicBool,
}

impl<J, S, T, E> fmt::Debug for InOrder<J, S, T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InOrder").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}

struct Batch<E> {
    number: u64,
    cases: Vec<Result<Case, E>>,
    cells: usize,
}

struct Output<S, T, E> {
    sink: S,
    /// The number of the batch that goes out next.
    due: u64,
    /// The input last stalled after the batches below this number.
    stalled_at: u64,
    /// Batches that were finished before their turn.
    early: BTreeMap<u64, Vec<Result<T, E>>>,
    most_early: usize,
    result: Result<(), E>,
}

impl<J, S, T: Send, E: Send> InOrder<J, S, T, E>
where
    J: Fn(&mut dyn Solver, &Case) -> T + Sync,
    S: FnMut(Event<T>) -> Result<(), E> + Send,
{
    /// Prepares to run `job` with solvers of `algorithm`.
    pub fn new(algorithm: Algorithm, job: J, sink: S) -> Self {
        let early = BTreeMap::new();
        Self {
            algorithm,
            job,
            batch: Mutex::new(Batch { number: 0, cases: Vec::new(), cells: 0 }),
            spare: Mutex::new(None),
            output: Mutex::new(Output {
                sink,
                due: 0,
                stalled_at: 0,
                early,
                most_early: 0,
                result: Ok(()),
            }),
            progress: Condvar::new(),
            stop: AtomicBool::new(false),
        }
    }

    /// Works through `cases`. With `threads` unset, there is one for each core.
    pub fn run(
        &self,
        cases: impl Iterator<Item = Result<Case, E>> + Send,
        threads: Option<NonZeroUsize>,
    ) -> Result<(), E> {
        let (mut cases, mut solver) = (cases.peekable(), self.algorithm.solver());
        let mut alone = |cases: &mut std::iter::Peekable<_>, mut budget: usize| {
            while let Some(case) = cases.next_if(|case| weight(case) < budget) {
                budget -= weight(&case);
                let result = (self.job)(&mut *solver, &case?);
                let mut output = lock(&self.output);
                std::mem::replace(&mut output.result, Ok(()))?;
                (output.sink)(Event::Result(result))?;
            }
            Ok(())
        };
        alone(&mut cases, BATCH_CELLS)?;
        if cases.peek().is_some() {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let threads = threads.map_or(cores, |threads| threads.get().min(4 * cores));
            let pool =
                (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
            if let Some(Ok(pool)) = pool {
                lock(&self.output).most_early = EARLY_BATCHES * threads;
                let cases = Mutex::new(cases.fuse());
                pool.broadcast(|_| self.work(&cases));
            } else {
                alone(&mut cases, usize::MAX)?;
            }
        }
        std::mem::replace(&mut lock(&self.output).result, Ok(()))
    }

    /// Sees to it that the sink gets the result of every case read so far, and then a stall.
    pub fn catch_up(&self) {
        let batch = self.take_batch();
        lock(&self.output).stalled_at = batch.number + 1;
        self.solve(batch, &mut **lock(&self.spare).get_or_insert_with(|| self.algorithm.solver()));
    }

    fn work(&self, cases: &Mutex<impl Iterator<Item = Result<Case, E>>>) {
        let _guard = OnDrop(|| {
            // The others must not wait for the batch of a solver that panicked.
            if std::thread::panicking() {
                let _output = lock(&self.output);
                self.stop.store(true, Ordering::Relaxed);
                self.progress.notify_all();
            }
        });
        let (mut solver, mut is_last) = (self.algorithm.solver(), false);
        while !is_last {
            let mut cases = lock(cases);
            is_last = !self.fill_batch(&mut *cases);
            let batch = self.take_batch();
            drop(cases);
            self.solve(batch, &mut *solver);
        }
    }

    /// Returns whether there may be more to read.
    fn fill_batch(&self, cases: &mut impl Iterator<Item = Result<Case, E>>) -> bool {
        while !self.stop.load(Ordering::Relaxed)
            && let Some(case) = cases.next()
        {
            if case.is_err() {
                self.stop.store(true, Ordering::Relaxed);
            }
            let mut batch = lock(&self.batch);
            batch.cells += weight(&case);
            batch.cases.push(case);
            if batch.cells >= BATCH_CELLS {
                return true;
            }
        }
        false
    }

    fn take_batch(&self) -> Batch<E> {
        let mut batch = lock(&self.batch);
        let next = Batch { number: batch.number + 1, cases: Vec::new(), cells: 0 };
        std::mem::replace(&mut batch, next)
    }

    /// Hands in the results of `batch`, and waits while too many lie behind a slow one.
    fn solve(&self, batch: Batch<E>, solver: &mut dyn Solver) {
        let results = batch.cases.into_iter().map(|case| Ok((self.job)(solver, &case?))).collect();
        let mut output = lock(&self.output);
        output.hand_in(batch.number, results);
        self.stop.fetch_or(output.result.is_err(), Ordering::Relaxed);
        self.progress.notify_all();
        let is_crowded = |output: &mut Output<S, T, E>| {
            output.early.len() > output.most_early && !self.stop.load(Ordering::Relaxed)
        };
        drop(self.progress.wait_while(output, is_crowded));
    }
}

impl<S: FnMut(Event<T>) -> Result<(), E>, T, E> Output<S, T, E> {
    fn hand_in(&mut self, number: u64, results: Vec<Result<T, E>>) {
        self.early.insert(number, results);
        while self.result.is_ok()
            && let Some(results) = self.early.remove(&self.due)
        {
            let events = results.into_iter().map(|result| result.map(Event::Result));
            let stall = (self.due < self.stalled_at).then_some(Ok(Event::Stall));
            self.result = events.chain(stall).try_for_each(|event| (self.sink)(event?));
            self.due += 1;
        }
    }
}

/// A case's cells, plus what it costs to have a case at all.
fn weight<E>(case: &Result<Case, E>) -> usize {
    case.as_ref().map_or(0, |case| case.grid().area() + 512)
}

/// A worker's panic reaches the caller through the pool, so the others need not repeat it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;
    use crate::{Cell, DEFAULT, Grid, Maze};

    const THREADS: usize = 3;

    fn maze(height: usize, width: usize) -> Case {
        Maze::new(Grid::from_fn(height, width, |_| Cell::Floor).unwrap()).unwrap().into()
    }

    #[test]
    fn results_do_not_pile_up_behind_a_slow_case() {
        let (slow, quick) = (maze(1, BATCH_CELLS), maze(2, BATCH_CELLS / 2));
        let (read, most_behind) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let cases = [slow].into_iter().chain(vec![quick; 200]).map(Ok::<_, ()>).inspect(|_| {
            read.fetch_add(1, Ordering::SeqCst);
        });
        let job = |_: &mut dyn Solver, case: &Case| {
            if case.grid().height() == 1 {
                // Let the others fill the room that they have, and give them every chance to go on.
                while read.load(Ordering::SeqCst) <= EARLY_BATCHES * THREADS {
                    std::thread::yield_now();
                }
                (0..10_000).for_each(|_| std::thread::yield_now());
                most_behind.store(read.load(Ordering::SeqCst), Ordering::SeqCst);
            }
        };
        InOrder::new(DEFAULT, job, |_| Ok(())).run(cases, NonZeroUsize::new(THREADS)).unwrap();
        assert!(most_behind.into_inner() <= (EARLY_BATCHES + 1) * THREADS);
        assert_eq!(read.into_inner(), 201);
    }

    #[test]
    #[should_panic(expected = "a broken solver")]
    fn a_panic_reaches_the_caller_and_leaves_nobody_waiting() {
        let cases = [maze(1, BATCH_CELLS)].into_iter().chain(vec![maze(2, BATCH_CELLS / 2); 50]);
        let job =
            |_: &mut dyn Solver, case: &Case| assert!(case.grid().height() > 1, "a broken solver");
        let in_order = InOrder::new(DEFAULT, job, |_| Ok(()));
        let _ = in_order.run(cases.map(Ok::<_, ()>), NonZeroUsize::new(THREADS));
    }
}
