//! Runs a process that may hang, eat memory, flood its output or leave children of its own.
//!
//! Each run gets a supervisor: a fresh copy of our own executable, which starts the process,
//! watches it and reports back. That costs a few milliseconds, and has three gains.
//!
//! - A child's peak memory starts at its parent's. The supervisor is small, and we are not.
//! - The supervisor can set limits for its child to inherit, and adopt that child's orphans,
//!   without touching other runs.
//! - It cleans up when its standard input closes, so also if we are killed outright.

mod interrupt;
mod pipes;
mod supervisor;
#[cfg_attr(not(target_os = "linux"), path = "no_tree.rs")]
mod tree;

use std::ffi::OsString;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use process_wrap::std::CommandWrap;
use serde::{Deserialize, Serialize};

pub use self::interrupt::catch_interrupts;
use self::interrupt::is_interrupted;
pub use self::supervisor::supervise;
use crate::Error;

/// The executable must call [`supervise`] when this is its one argument.
pub const SUPERVISE: &str = "supervise-one-run";

/// What this platform cannot measure or enforce, if anything.
pub const PLATFORM_NOTE: Option<&str> = if cfg!(target_os = "linux") {
    None
} else if cfg!(unix) {
    Some(
        "on this platform, memory is measured only after a run, so a program is not stopped at \
         the memory limit, and children that it does not wait for are not measured",
    )
} else {
    Some(
        "on this platform, time and memory are measured only after a run and leave out a \
         program's children; a program is stopped only by the clock, and its stack is not enlarged",
    )
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    /// The executable and its arguments.
    pub(crate) words: Vec<OsString>,
    /// Where it runs, if not where we do.
    pub(crate) folder: Option<OsString>,
    pub(crate) variables: Vec<(String, String)>,
    pub(crate) stdin: Stdin,
    pub(crate) patience: Patience,
    pub(crate) memory_bytes: u64,
    /// `None` leaves the stack as it is.
    pub(crate) stack_bytes: Option<u64>,
    pub(crate) stdout_bytes: usize,
    /// A compiler's first words matter most, and a crashed program's last.
    pub(crate) stderr_part: Part,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Stdin {
    Nothing,
    /// The file at this path, as on a judge.
    File(OsString),
    /// A pipe that holds these few bytes, to see whether any are taken.
    Pipe(Vec<u8>),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Part {
    Start,
    End,
}

/// When a run is stopped.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Patience {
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
    /// With its signal or exit status, in words.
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
    pub(crate) fn crashed(cause: String) -> Self {
        let (stdout, stderr, usage) = Default::default();
        Self { end: End::Crashed(cause), stdout, stderr, usage, has_read: true }
    }
}

/// The supervisor's report: the run, or why it could not be made.
type Report = Result<Run, String>;

pub(crate) fn run(request: &Request) -> Result<Run, Error> {
    if is_interrupted() {
        return Err(Error::Interrupted);
    }
    // Linux's name for our executable holds even if the file is replaced meanwhile.
    let executable =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(executable);
    command.arg(SUPERVISE).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut command = CommandWrap::from(command);
    // In a group of its own, it survives a Ctrl-C long enough to clean up.
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let mut supervisor = command.spawn()?;

    let mut lifeline = supervisor.stdin().take();
    if let Some(pipe) = &mut lifeline {
        let line = serde_json::to_string(request).map_err(std::io::Error::from)? + "\n";
        pipe.write_all(line.as_bytes())?;
    }
    let (sender, receiver) = mpsc::channel();
    let mut stdout = supervisor.stdout().take().expect("it is piped");
    std::thread::spawn(move || {
        let mut report = Vec::new();
        sender.send(stdout.read_to_end(&mut report).map(|_| report))
    });
    let report = loop {
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Err(RecvTimeoutError::Timeout) => drop(lifeline.take_if(|_| is_interrupted())),
            result => break result.map_err(std::io::Error::other)??,
        }
    };
    // On Windows this ends what the process left behind. It fails only if nothing is left.
    let _ = supervisor.start_kill();
    supervisor.wait()?;

    match serde_json::from_slice::<Report>(&report) {
        _ if is_interrupted() => Err(Error::Interrupted),
        Ok(report) => report.map_err(Error::Setup),
        Err(_) => Ok(Run::crashed("the process that watched it was killed".to_owned())),
    }
}
