//! The clock of all measurements. It stands still while other programs have the processor.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// Whose time counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Clock {
    /// Only that in which this thread runs.
    Thread,
    /// All that passes, for a contender that has other threads work for it.
    Wall,
}

/// Some sandboxes advance a thread's clock only every few milliseconds.
static IS_FINE: LazyLock<bool> = LazyLock::new(|| {
    let advances = |_| {
        let (before, start) = (processor_time(Whose::Thread), Instant::now());
        while start.elapsed() < Duration::from_micros(20) {}
        processor_time(Whose::Thread) > before
    };
    (0..4).all(advances)
});

impl Clock {
    /// The best that this system has for one thread.
    pub(crate) fn for_one_thread() -> Self {
        if *IS_FINE { Self::Thread } else { Self::Wall }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Thread => "the thread's processor time",
            Self::Wall => "wall time",
        }
    }

    pub(crate) fn time<T>(self, work: impl FnOnce() -> T) -> (T, Duration) {
        let before = processor_time(Whose::Thread);
        let start = Instant::now();
        let result = work();
        let wall = start.elapsed();
        // Reading the thread's clock takes a microsecond, which it counts too. So where the thread
        // ran throughout, the wall time is the smaller, and the same thing measured more finely.
        let thread = processor_time(Whose::Thread) - before;
        (result, if self == Self::Thread { wall.min(thread) } else { wall })
    }
}

/// Watches how a stretch of work uses the processors.
#[derive(Debug)]
pub(crate) struct Usage {
    start: Instant,
    thread: Duration,
    process: Duration,
}

impl Usage {
    pub(crate) fn start() -> Self {
        let [thread, process] = [Whose::Thread, Whose::Process].map(processor_time);
        Self { start: Instant::now(), thread, process }
    }

    /// The share of the time in which this process ran, if that is known. It is 1 at most.
    pub(crate) fn share(&self) -> Option<f64> {
        let ran = processor_time(Whose::Process) - self.process;
        IS_FINE.then(|| ran.div_duration_f64(self.start.elapsed()).min(1.0))
    }

    /// The processor time of the other threads.
    pub(crate) fn time_of_helpers(&self) -> Duration {
        let process = processor_time(Whose::Process) - self.process;
        let thread = processor_time(Whose::Thread) - self.thread;
        process.saturating_sub(thread)
    }
}

enum Whose {
    Thread,
    Process,
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn processor_time(whose: Whose) -> Duration {
    use rustix::time::{ClockId, clock_gettime};
    let time = clock_gettime(match whose {
        Whose::Thread => ClockId::ThreadCPUTime,
        Whose::Process => ClockId::ProcessCPUTime,
    });
    Duration::try_from(time).unwrap_or_default()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn processor_time(_: Whose) -> Duration {
    Duration::ZERO
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threads_clock_leaves_out_the_time_in_which_it_did_not_run() {
        let nap = Duration::from_millis(30);
        let clock = Clock::for_one_thread();
        let (((), by_thread), by_wall) =
            Clock::Wall.time(|| clock.time(|| std::thread::sleep(nap)));
        assert!(by_wall >= nap);
        assert_eq!(by_thread < nap / 2, clock == Clock::Thread);
    }
}
