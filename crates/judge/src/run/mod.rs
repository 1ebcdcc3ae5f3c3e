//! Runs a process that may hang, eat memory, flood its output or leave children of its own.
//!
//! Each run gets a supervisor: a fresh copy of our own executable, which starts the process,
//! watches it and reports back. That costs a few milliseconds, and has three gains.
//!
//! - A child's peak memory starts at its parent's. The supervisor is small, and we are not.
//! - The supervisor can set limits for its child to inherit, and adopt that child's orphans,
//!   without touching other runs.
//! - It cleans up when its standard input closes, so also if we are killed outright.
//!
//! To confine the process, the supervisor starts it through `confine`, and itself stays outside.

std::cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        mod confine;
    }
    _ => {
        #[path = "no_confine.rs"]
        mod confine;
    }
}
mod interrupt;
#[cfg_attr(not(unix), path = "no_limits.rs")]
mod limits;
mod messages;
mod pipes;
mod supervisor;
#[cfg_attr(not(target_os = "linux"), path = "no_tree.rs")]
mod tree;

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use process_wrap::std::CommandWrap;

pub use self::confine::can_confine;
use self::interrupt::{is_interrupted, take_signals};

pub(crate) use self::limits::free_bytes;
use self::limits::notes_on_inherited_limits;
use self::messages::Report;
pub use self::messages::Usage;
pub(crate) use self::messages::{Confinement, End, Keep, Request, Run, Stdin, Timeouts};
use crate::{Error, Messages};

const SUPERVISE: &str = "supervise-one-run";

/// What this platform cannot measure or enforce, if anything.
const PLATFORM_NOTE: Option<&str> = if cfg!(target_os = "linux") {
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

/// The executable must call this first. If it was started to supervise or confine a run, this does
/// that, and the executable must then end.
pub fn run_as_helper() -> Option<io::Result<()>> {
    match std::env::args_os().nth(1)? {
        role if role == SUPERVISE => Some(supervisor::supervise()),
        role if role == confine::ENTER => Some(confine::enter()),
        _ => None,
    }
}

/// Says what this platform and this shell may spoil, and takes over Ctrl-C. Call it before any run.
pub(crate) fn get_ready(memory_mib: u64, messages: &impl Messages) -> io::Result<()> {
    let notes = notes_on_inherited_limits(memory_mib);
    for text in PLATFORM_NOTE.into_iter().chain(notes.iter().map(String::as_str)) {
        messages.note(text);
    }
    take_signals()
}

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

    let mut parent_pipe = supervisor.stdin().take();
    if let Some(pipe) = &mut parent_pipe {
        let line = serde_json::to_string(request).map_err(io::Error::from)? + "\n";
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
            Err(RecvTimeoutError::Timeout) => drop(parent_pipe.take_if(|_| is_interrupted())),
            result => break result.map_err(io::Error::other)??,
        }
    };
    // On Windows this ends what the process left behind. It fails only if nothing is left.
    let _ = supervisor.start_kill();
    supervisor.wait()?;

    match serde_json::from_slice::<Report>(&report) {
        _ if is_interrupted() => Err(Error::Interrupted),
        Ok(report) => report.map_err(Error::Setup),
        // A confined process cannot have done this.
        Err(_) if request.confinement.is_some() => {
            Err(Error::Setup("the process that watched a run was killed".to_owned()))
        }
        Err(_) => Ok(Run::ended(End::Crashed("the process that watched it was killed".to_owned()))),
    }
}
