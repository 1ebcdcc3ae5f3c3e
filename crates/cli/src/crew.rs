//! Shares a stream of jobs among threads, in bounded memory, and keeps their order.
//!
//! The calling thread deals batches to the workers in turn, and collects their results in the same
//! turn. So nothing has to be sorted, and the workers share nothing but their two channels.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// The weight of a batch, in cells to search. That is about half a millisecond of work.
const BATCH_CELLS: usize = 1 << 19;

/// How many batches a worker may have before it, or have finished too early.
const BATCHES_PER_WORKER: usize = 4;

/// Light work that is over this soon is not worth a thread.
const PATIENCE: Duration = Duration::from_millis(10);

/// Does jobs, with whatever memory it keeps between them.
pub(crate) type Worker<'a, J, R> = Box<dyn FnMut(J) -> R + Send + 'a>;

/// Batches of jobs to one thread, and of results from it.
type Channels<J, R> = (Sender<Vec<J>>, Receiver<Vec<R>>);

pub(crate) struct Crew<'scope, 'env, J, R, S> {
    scope: &'scope Scope<'scope, 'env>,
    hire: &'env (dyn Fn() -> Worker<'env, J, R> + Sync),
    /// It gets each result, and `None` when the crew has caught up.
    sink: S,
    /// The sink's first error. Nothing more goes to it after that.
    outcome: Result<()>,
    size: usize,
    /// It works on the calling thread, until it moves to the first thread of the crew.
    alone: Option<Worker<'env, J, R>>,
    start: Option<Instant>,
    threads: Vec<Channels<J, R>>,
    batch: Vec<J>,
    cells: usize,
    /// Who has each batch that is under way, the earliest first.
    dealt: VecDeque<usize>,
    turn: usize,
}

impl<'scope, 'env, J: Send + 'env, R: Send + 'env, S> Crew<'scope, 'env, J, R, S>
where
    S: FnMut(Option<R>) -> Result<()>,
{
    /// With `threads` unset, there is one for each core.
    pub(crate) fn new(
        scope: &'scope Scope<'scope, 'env>,
        threads: Option<NonZeroUsize>,
        hire: &'env (dyn Fn() -> Worker<'env, J, R> + Sync),
        sink: S,
    ) -> Self {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let size = match threads.map(usize::from) {
            Some(1) => 1,
            wanted => wanted.map_or_else(cores, |wanted| wanted.min(4 * cores())),
        };
        let (start, threads, batch, cells, dealt, turn) = Default::default();
        Self {
            scope,
            hire,
            sink,
            outcome: Ok(()),
            size,
            alone: Some(hire()),
            start,
            threads,
            batch,
            cells,
            dealt,
            turn,
        }
    }

    /// Takes a job that may search about so many cells. It fails once the sink has.
    pub(crate) fn push(&mut self, job: J, cells: usize) -> Result<()> {
        ensure!(self.outcome.is_ok(), "the results cannot be delivered");
        let mut is_light = || {
            cells < BATCH_CELLS && self.start.get_or_insert_with(Instant::now).elapsed() < PATIENCE
        };
        if self.batch.is_empty()
            && let Some(work) = &mut self.alone
            && (self.size == 1 || is_light())
        {
            self.outcome = (self.sink)(Some(work(job)));
            return Ok(());
        }
        self.batch.push(job);
        self.cells += cells;
        if self.cells >= BATCH_CELLS {
            self.deal();
        }
        self.outcome = self.collect_down_to(BATCHES_PER_WORKER * self.size - 1);
        Ok(())
    }

    /// Waits until the sink has had the result of every job so far.
    pub(crate) fn catch_up(&mut self) {
        if self.outcome.is_ok() {
            if !self.batch.is_empty() {
                self.deal();
            }
            self.outcome = self.collect_down_to(0).and_then(|()| (self.sink)(None));
        }
    }

    /// Catches up, and returns the sink's error if it had one.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.catch_up();
        self.outcome
    }

    fn deal(&mut self) {
        if self.turn == self.threads.len() {
            let ((jobs, inbox), (outbox, results)) = (channel::<Vec<J>>(), channel());
            let mut work = self.alone.take().unwrap_or_else(self.hire);
            self.scope.spawn(move || {
                inbox
                    .iter()
                    .try_for_each(|batch| outbox.send(batch.into_iter().map(&mut work).collect()))
            });
            self.threads.push((jobs, results));
        }
        // A worker that is gone is noticed when its results are due.
        _ = self.threads[self.turn].0.send(std::mem::take(&mut self.batch));
        self.dealt.push_back(self.turn);
        (self.cells, self.turn) = (0, (self.turn + 1) % self.size);
    }

    fn collect_down_to(&mut self, batches: usize) -> Result<()> {
        let due = self.dealt.len().saturating_sub(batches);
        for worker in self.dealt.drain(..due) {
            // The scope passes the worker's panic on.
            let results = self.threads[worker].1.recv().context("a worker has stopped")?;
            results.into_iter().map(Some).try_for_each(&mut self.sink)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    const THREADS: usize = 3;

    #[test]
    fn results_keep_their_order_and_few_are_under_way() {
        for (threads, cells) in
            [(1, BATCH_CELLS), (THREADS, BATCH_CELLS), (THREADS, 9), (2, BATCH_CELLS / 3)]
        {
            let (done, hire) =
                (Cell::new(0), || -> Worker<usize, usize> { Box::new(|job| 2 * job) });
            let sink = |result: Option<usize>| {
                result.inspect(|&result| assert_eq!(result, 2 * done.replace(done.get() + 1)));
                Ok(())
            };
            thread::scope(|scope| {
                let mut crew = Crew::new(scope, NonZeroUsize::new(threads), &hire, sink);
                for job in 0..500 {
                    crew.push(job, cells).unwrap();
                    assert!(
                        job + 1 - done.get()
                            <= BATCHES_PER_WORKER * threads * BATCH_CELLS.div_ceil(cells)
                    );
                    if job % 170 == 169 {
                        crew.catch_up();
                        assert_eq!(done.get(), job + 1);
                    }
                }
                crew.finish().unwrap();
            });
            assert_eq!(done.get(), 500);
        }
    }

    #[test]
    #[should_panic(expected = "a scoped thread panicked")]
    fn a_panic_reaches_the_caller_and_leaves_nobody_waiting() {
        let hire = || -> Worker<usize, ()> { Box::new(|job| assert_ne!(job, 7)) };
        thread::scope(|scope| {
            let mut crew = Crew::new(scope, NonZeroUsize::new(THREADS), &hire, |_| Ok(()));
            _ = (0..50).try_for_each(|job| crew.push(job, BATCH_CELLS));
        });
    }
}
