//! Tells when reading is about to wait, so that answers can go out first.

use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;

use crate::input::{self, Source};
use crate::paths::regular_file;

/// Opens an input that calls `on_stall` before each read that has nothing to read yet.
pub(crate) fn open(path: &Path, on_stall: impl Fn() + Send) -> Result<impl Read + Send> {
    Ok(Watched { source: input::open(path)?, may_stall: regular_file(path).is_none(), on_stall })
}

struct Watched<F> {
    source: Source,
    may_stall: bool,
    on_stall: F,
}

impl<F: Fn()> Read for Watched<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.may_stall && !is_ready(&self.source) {
            (self.on_stall)();
        }
        self.source.read(buffer)
    }
}

/// A fast writer gets a moment to fill the pipe again, since a stall makes the threads take turns.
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
