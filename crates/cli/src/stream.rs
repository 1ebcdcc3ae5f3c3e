//! Answers the questions of a file as they come.
//!
//! Questions are gathered, so that threads can share them. But whoever writes to a pipe may be
//! waiting for an answer. So before a read that would wait, all questions so far are answered.

use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};

use crate::input::{self, Source};
use crate::paths::regular_file;

/// Takes questions, and prints their answers in the same order.
pub(crate) trait Answerer: Send {
    type Question;

    /// It may hold the answer back.
    fn ask(&mut self, question: Self::Question) -> Result<()>;

    /// Prints every answer that it has held back.
    fn catch_up(&mut self) -> Result<()>;
}

/// Takes the next question of a file.
pub(crate) type Ask<'a, Q> = &'a mut dyn FnMut(Q) -> Result<()>;

/// `read` asks the questions that it finds in `file`. The answers before a fault are still printed.
pub(crate) fn answer_each<A: Answerer>(
    file: &Path,
    answerer: &mut A,
    read: impl FnOnce(&mut (dyn Read + Send), Ask<A::Question>) -> Result<()>,
) -> Result<()> {
    // Only this thread takes the lock. A reader must be `Send`, and so must what it calls back.
    let state = Mutex::new((answerer, Ok(())));
    // Keeps the answerer's first error, and calls it no more after that.
    let attempt = |step: &mut dyn FnMut(&mut A) -> Result<()>| {
        let (answerer, outcome) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        if outcome.is_ok() {
            *outcome = step(answerer);
        }
        outcome.is_ok()
    };
    let catch_up = || attempt(&mut A::catch_up);
    let mut source =
        Watched { source: input::open(file)?, may_wait: regular_file(file).is_none(), catch_up };
    let read = read(&mut source, &mut |question| {
        let mut question = Some(question);
        ensure!(attempt(&mut |it| question.take().map_or(Ok(()), |one| it.ask(one))), STOPPED);
        Ok(())
    });
    catch_up();
    state.into_inner().unwrap_or_else(PoisonError::into_inner).1.and(read)
}

/// It ends the reading. Nobody sees it, since the answerer's own error comes first.
const STOPPED: &str = "the answers have stopped";

/// An input that calls `catch_up` before each read that has nothing to read yet.
struct Watched<F> {
    source: Source,
    may_wait: bool,
    /// It tells whether that went well.
    catch_up: F,
}

impl<F: Fn() -> bool> Read for Watched<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.may_wait && !is_ready(&self.source) && !(self.catch_up)() {
            return Err(io::Error::other(STOPPED));
        }
        self.source.read(buffer)
    }
}

/// A fast writer gets a moment to fill the pipe again, since catching up leaves threads idle.
#[cfg(unix)]
fn is_ready(source: &Source) -> bool {
    use std::os::fd::AsFd;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let descriptor = match source {
        Source::Stdin(stdin) => stdin.as_fd(),
        Source::File(file) => file.as_fd(),
    };
    let moment = Timespec { tv_sec: 0, tv_nsec: 100_000 };
    let mut wanted = [PollFd::from_borrowed_fd(descriptor, PollFlags::IN)];
    poll(&mut wanted, Some(&moment)).is_ok() && wanted[0].revents().contains(PollFlags::IN)
}

#[cfg(not(unix))]
fn is_ready(_: &Source) -> bool {
    false
}
