//! The limits that a Unix process hands down: those that we set, and those that we were given.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::messages::Request;

/// Starts `command` in a process group of its own. It inherits its limits, so they become ours too.
pub(super) fn spawn(mut command: Command, request: &Request) -> io::Result<Child> {
    let lifted = [Resource::As, Resource::Data, Resource::Fsize].map(|each| (each, u64::MAX));
    let stack = request.stack_bytes.map(|bytes| (Resource::Stack, bytes));
    for (resource, wanted) in lifted.into_iter().chain(stack).chain([(Resource::Core, 0)]) {
        setrlimit(resource, as_near_as_allowed(resource, wanted))?;
    }
    // The supervisor stops a busy program sooner, where it can see one. That takes processor time,
    // so there this limit must not be its own.
    let time = as_near_as_allowed(Resource::Cpu, request.timeouts.cpu.as_secs() + 2);
    #[cfg(not(target_os = "linux"))]
    setrlimit(Resource::Cpu, time)?;
    let child = command.process_group(0).spawn()?;
    // This fails only for a program that has changed its user.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::prlimit(
        Some(rustix::process::Pid::from_child(&child)),
        Resource::Cpu,
        time,
    );
    Ok(child)
}

fn as_near_as_allowed(resource: Resource, wanted: u64) -> Rlimit {
    let maximum = getrlimit(resource).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX))).filter(|&limit| limit < u64::MAX);
    Rlimit { current, maximum }
}

/// Whether a start failed for want of processes, memory or open files.
pub(super) fn is_shortage(error: &io::Error) -> bool {
    let shortages = [Errno::AGAIN, Errno::NOMEM, Errno::MFILE, Errno::NFILE, Errno::IO];
    Errno::from_io_error(error).is_none_or(|errno| shortages.contains(&errno))
}

/// The room that is left on the disk of `folder`.
pub(crate) fn free_bytes(folder: &Path) -> Option<u64> {
    rustix::fs::statvfs(folder).ok().map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// A sentence for each limit of the user's shell that may fail a right program.
pub fn notes_on_inherited_limits(memory_mib: u64) -> Vec<String> {
    let limits = [
        (Resource::Stack, memory_mib, "the stack", "-s", "deep recursion may crash"),
        (Resource::As, u64::MAX, "the address space", "-v", "a right program may crash"),
        (Resource::Data, u64::MAX, "data", "-d", "a right program may crash"),
    ];
    let notes = limits.into_iter().filter_map(|(resource, needed_mib, what, flag, harm)| {
        let mib = Some(getrlimit(resource).maximum? >> 20).filter(|&mib| mib < needed_mib)?;
        Some(format!("this shell limits {what} to {mib} MiB (ulimit {flag}), so {harm}"))
    });
    notes.collect()
}
