//! Solves batches of cases on a rayon pool, while the next cases are read.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::mem::take;
use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use jailbreak::{Algorithm, Case, Driver};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::stream::Answerer;

/// A batch is full at so many cells, which are about half a millisecond of work.
const BATCH_CELLS: usize = 1 << 19;

/// Having a case at all costs about as much as so many cells.
const CELLS_PER_CASE: usize = 512;

/// How many batches may be under way for each thread. This bounds the memory.
const BATCHES_PER_THREAD: usize = 4;

/// Small cases that are done this soon are not worth a thread.
const PATIENCE: Duration = Duration::from_millis(10);

/// Appends the line for a case, which has a number in its file.
pub(super) type Line = fn(&mut Vec<u8>, &mut Driver, u64, &Case);

pub(super) struct Batches {
    solvers: Arc<Solvers>,
    threads: usize,
    pool: Option<ThreadPool>,
    start: Option<Instant>,
    batch: Vec<(u64, Case)>,
    cells: usize,
    /// The lines of each batch that is under way, the earliest first.
    under_way: VecDeque<Receiver<Vec<u8>>>,
    /// Lines that wait to be printed.
    text: Vec<u8>,
    /// So many bytes are printed at once. A terminal gets each line.
    block: usize,
}

/// The solvers that are not at work, which keep their memory for the next batch.
struct Solvers {
    idle: Mutex<Vec<Driver>>,
    algorithm: Algorithm,
    line: Line,
}

impl Solvers {
    fn append_lines(&self, text: &mut Vec<u8>, cases: &[(u64, Case)]) {
        let idle = || self.idle.lock().expect("nothing panics under this lock");
        let solver = idle().pop();
        let mut solver = solver.unwrap_or_else(|| self.algorithm.solver());
        cases.iter().for_each(|(number, case)| (self.line)(text, &mut solver, *number, case));
        idle().push(solver);
    }
}

impl Batches {
    /// With `threads` unset, there is one for each core.
    pub(super) fn new(algorithm: Algorithm, line: Line, threads: Option<NonZeroUsize>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = match threads.map(usize::from) {
            None => cores(),
            Some(1) => 1,
            Some(wanted) => wanted.min(4 * cores()),
        };
        Self {
            solvers: Arc::new(Solvers { idle: Mutex::default(), algorithm, line }),
            threads,
            pool: None,
            start: None,
            batch: Vec::new(),
            cells: 0,
            under_way: VecDeque::new(),
            text: Vec::new(),
            block: if io::stdout().is_terminal() { 0 } else { 1 << 16 },
        }
    }

    fn needs_no_pool(&mut self) -> bool {
        let mut is_early = || self.start.get_or_insert_with(Instant::now).elapsed() < PATIENCE;
        self.threads == 1 || (self.pool.is_none() && self.cells < BATCH_CELLS && is_early())
    }

    fn solve_here(&mut self) {
        self.solvers.append_lines(&mut self.text, &self.batch);
        self.batch.clear();
        self.cells = 0;
    }

    fn solve_on_the_pool(&mut self) -> Result<()> {
        let pool = match &self.pool {
            Some(pool) => pool,
            None => self.pool.insert(ThreadPoolBuilder::new().num_threads(self.threads).build()?),
        };
        let (sender, receiver) = channel();
        let solvers = self.solvers.clone();
        let batch = take(&mut self.batch);
        pool.spawn_fifo(move || {
            let mut text = Vec::new();
            solvers.append_lines(&mut text, &batch);
            _ = sender.send(text);
        });
        self.under_way.push_back(receiver);
        self.cells = 0;
        Ok(())
    }

    fn wait_until_at_most(&mut self, batches: usize) -> Result<()> {
        for lines in self.under_way.drain(..self.under_way.len().saturating_sub(batches)) {
            self.text.extend(lines.recv()?);
        }
        Ok(())
    }

    fn print_from(&mut self, bytes: usize) -> Result<()> {
        if self.text.len() >= bytes {
            // The text ends with a line, so standard output keeps none of it back.
            io::stdout().write_all(self.text.drain(..).as_slice())?;
        }
        Ok(())
    }
}

impl Answerer for Batches {
    type Question = (u64, Case);

    fn ask(&mut self, (number, case): (u64, Case)) -> Result<()> {
        self.cells += case.grid().area() + CELLS_PER_CASE;
        self.batch.push((number, case));
        if self.needs_no_pool() {
            self.solve_here();
        } else if self.cells >= BATCH_CELLS {
            self.solve_on_the_pool()?;
            self.wait_until_at_most(BATCHES_PER_THREAD * self.threads - 1)?;
        }
        self.print_from(self.block)
    }

    fn catch_up(&mut self) -> Result<()> {
        self.wait_until_at_most(0)?;
        self.solve_here();
        self.print_from(0)
    }
}
