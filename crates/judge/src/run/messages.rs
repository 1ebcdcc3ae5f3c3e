//! What a supervisor is asked, and what it reports.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    /// The executable and its arguments.
    pub(crate) argv: Vec<OsString>,
    /// Where it runs, if not where we do.
    pub(crate) folder: Option<OsString>,
    pub(crate) variables: Vec<(OsString, OsString)>,
    /// Whether it also gets our own environment.
    pub(crate) inherits_variables: bool,
    /// `None` gives it all our rights.
    pub(crate) confinement: Option<Confinement>,
    pub(crate) stdin: Stdin,
    pub(crate) timeouts: Timeouts,
    pub(crate) memory_bytes: u64,
    /// `None` leaves the stack as it is.
    pub(crate) stack_bytes: Option<u64>,
    pub(crate) stdout_bytes: usize,
    /// A compiler's first words matter most, and a crashed program's last.
    pub(crate) stderr_keep: Keep,
}

/// The files that a confined process may use.
#[derive(Serialize, Deserialize)]
pub(crate) struct Confinement {
    /// Files and folders that it may read and execute.
    pub(crate) readable: Vec<OsString>,
    /// Files and folders among those that it may not read after all.
    pub(crate) hidden: Vec<OsString>,
    /// The one folder in which it may write.
    pub(crate) writable: OsString,
    /// The most that its files there may hold together.
    pub(crate) file_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Stdin {
    Nothing,
    /// The file at this path, as on a judge.
    File(OsString),
    /// A pipe that holds these few bytes, to see whether any are taken.
    Pipe(Vec<u8>),
}

/// Which end of a long output is kept.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Keep {
    Start,
    End,
}

/// When a run is stopped.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Timeouts {
    pub(crate) cpu: Duration,
    pub(crate) waiting: Duration,
}

/// What a process and all its descendants used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// Processor time.
    pub cpu: Duration,
    /// The time in which it wanted no processor: it slept, or was blocked.
    pub waited: Duration,
    /// Peak resident memory, or 0 if the platform does not tell.
    pub peak_bytes: u64,
}

impl Usage {
    /// The peak in MiB.
    pub fn peak_mib(&self) -> f64 {
        self.peak_bytes as f64 / f64::from(1 << 20)
    }

    /// The greater of each figure.
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            waited: self.waited.max(other.waited),
            peak_bytes: self.peak_bytes.max(other.peak_bytes),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) enum End {
    Fine,
    /// Its executable is missing or cannot be run. With a sentence on that.
    Unstarted(String),
    /// With its signal, its exit status or the bound that it broke, in words.
    Crashed(String),
    OverTime,
    Hung,
    OverMemory,
    Flooded,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) end: End,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) usage: Usage,
    /// Whether it was seen to read. A file can also be read unseen, through `mmap` or `/dev/stdin`.
    pub(crate) has_read: bool,
}

impl Run {
    /// A run of which nothing is known but its end.
    pub(crate) fn ended(end: End) -> Self {
        let usage = Usage::default();
        Self { end, stdout: String::new(), stderr: String::new(), usage, has_read: true }
    }
}

/// The supervisor's report: the run, or why it could not be made.
pub(super) type Report = Result<Run, String>;
