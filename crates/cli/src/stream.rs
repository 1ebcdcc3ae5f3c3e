//! Answers the questions of a file as they come, in order and on every core.
//!
//! Whoever writes to a pipe may be waiting for an answer. So before a read that would wait, all
//! questions so far are answered.

use std::io::{self, IsTerminal, Read, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use crate::crew::{Crew, Worker};
use crate::stall;

/// Takes a question, and about how many cells it may search.
pub(crate) type Ask<'a, Q> = &'a mut dyn FnMut(Q, usize) -> Result<()>;

/// `read` asks the questions that it finds in `file`. `append` words each answer, which is printed.
/// The answers before a fault still count.
pub(crate) fn answer_each<'a, Q: Send + 'a, A: Send + 'a>(
    file: &Path,
    threads: Option<NonZeroUsize>,
    read: impl FnOnce(&mut (dyn Read + Send), Ask<Q>) -> Result<()>,
    hire: &(dyn Fn() -> Worker<'a, Q, A> + Sync),
    mut append: impl FnMut(&mut Vec<u8>, A) -> Result<()> + Send,
) -> Result<()> {
    // On a terminal each answer shows at once. Elsewhere, fewer and larger writes are faster.
    let block = if io::stdout().is_terminal() { 0 } else { 1 << 16 };
    let mut text = Vec::new();
    let sink = |answer: Option<A>| {
        let least = if answer.is_some() { block } else { 0 };
        let appended = answer.map_or(Ok(()), |answer| append(&mut text, answer));
        if text.len() >= least || appended.is_err() {
            // The text ends with a line, so standard output keeps none of it back.
            io::stdout().write_all(text.drain(..).as_slice())?;
        }
        appended
    };

    let hire = || -> Worker<Q, A> { hire() };
    std::thread::scope(|scope| {
        // Only this thread takes the lock. A reader must be `Send`, and so must what it calls back.
        let crew = Mutex::new(Crew::new(scope, threads, &hire, sink));
        let locked = || crew.lock().unwrap_or_else(PoisonError::into_inner);
        let mut source = stall::open(file, || locked().catch_up())?;
        let read = read(&mut source, &mut |question, cells| locked().push(question, cells));
        drop(source);
        crew.into_inner().unwrap_or_else(PoisonError::into_inner).finish().and(read)
    })
}
