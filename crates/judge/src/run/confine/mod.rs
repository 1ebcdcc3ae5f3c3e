//! Confines a process and all that it starts, with no need for root. docs/confinement.md says what
//! that stops.
//!
//! The supervisor starts our own executable once more. That gives up its rights for good, and then
//! becomes the program through `exec`.
//!
//! - `files` says which files it may open, through Landlock.
//! - `calls` says which system calls it may make, through seccomp.
//! - `bounds` says how many files and processes it may have.

mod bounds;
mod calls;
mod files;

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use landlock::ABI;
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};
use serde::{Deserialize, Serialize};

pub(super) use self::bounds::broken_bound;
use super::messages::Confinement;

/// The first argument of the start that calls [`enter`].
pub(super) const ENTER: &str = "confine-and-run";

/// Fails, with the reason, unless this system can confine a process.
pub fn can_confine() -> io::Result<()> {
    // Rights belong to a thread, so one that ends at once can try it.
    let attempt = std::thread::spawn(|| give_up_rights(files::newest_abi()?, None));
    attempt.join().expect("the attempt does not panic")
}

/// Why the program was never started.
#[derive(Serialize, Deserialize)]
enum Failure {
    Unconfined(String),
    /// With the system's error number.
    Exec(i32),
}

/// The pipe for a [`Failure`]. It closes at `exec`, so a program cannot pass its own off as ours.
pub(super) struct ErrorPipe {
    reader: PipeReader,
    writer: PipeWriter,
}

/// A command that confines itself, and then runs the words that are added to it.
pub(super) fn command(confinement: &Confinement) -> io::Result<(Command, ErrorPipe)> {
    let (reader, writer) = io::pipe()?;
    let pipe = format!("/proc/{}/fd/{}", std::process::id(), writer.as_raw_fd());
    let abi = files::newest_abi()? as i32;
    let mut command = Command::new("/proc/self/exe");
    command.args([ENTER, &pipe, &serde_json::to_string(&(abi, confinement))?]);
    Ok((command, ErrorPipe { reader, writer }))
}

impl ErrorPipe {
    /// Call this once the command has ended. It fails if the command could not confine itself.
    pub(super) fn error_of_exec(mut self) -> io::Result<Option<io::Error>> {
        drop(self.writer);
        let mut failure = Vec::new();
        if self.reader.read_to_end(&mut failure)? == 0 {
            return Ok(None);
        }
        match serde_json::from_slice(&failure)? {
            Failure::Unconfined(cause) => Err(io::Error::other(format!("cannot confine: {cause}"))),
            Failure::Exec(number) => Ok(Some(io::Error::from_raw_os_error(number))),
        }
    }
}

/// Carries out a [`command`]. It returns only if the program was not started.
pub(super) fn enter() -> io::Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(2).collect();
    let [pipe, terms, program, words @ ..] = &arguments[..] else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let mut pipe = File::options().write(true).open(pipe)?;
    let confine = || {
        let (abi, confinement): (i32, Confinement) =
            serde_json::from_slice(terms.as_encoded_bytes())?;
        // Landlock checks a file when it is opened, so none that is open already may be handed on.
        close_fds::set_fds_cloexec(3, &[]);
        bounds::set(&confinement)?;
        give_up_rights(abi.into(), Some(&confinement))
    };
    let failure = match confine() {
        Ok(()) => {
            Failure::Exec(Command::new(program).args(words).exec().raw_os_error().unwrap_or(0))
        }
        Err(error) => Failure::Unconfined(error.to_string()),
    };
    pipe.write_all(&serde_json::to_vec(&failure)?)
}

/// Without a `confinement`, no file at all is allowed.
fn give_up_rights(abi: ABI, confinement: Option<&Confinement>) -> io::Result<()> {
    files::restrict(abi, confinement)?;
    // Root keeps only what it needs to find a toolchain in somebody's home. Landlock binds it too.
    let kept = capabilities(None)?.effective & CapabilitySet::DAC_READ_SEARCH;
    let inheritable = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable })?;
    calls::restrict(abi).map_err(io::Error::other)
}
