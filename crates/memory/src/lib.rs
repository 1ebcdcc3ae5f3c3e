//! How much more memory the process may take.
//!
//! This crate is internal to `jailbreak` and makes no promise of a stable interface.
#![doc(hidden)]

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The least of what the machine, the process's cgroup, `ulimit -v` and `ulimit -d` have left, or
/// `None` where the system cannot be asked.
///
/// It reads several files, so ask only before a large allocation.
pub fn bytes_left() -> Option<u64> {
    let mut system = System::new().ok();
    let on_machine = system.as_mut().and_then(left_on_machine);
    let in_cgroup = system.as_mut().and_then(left_in_cgroup);
    [on_machine, in_cgroup, left_by_ulimit()].into_iter().flatten().min()
}

fn left_on_machine(system: &mut System) -> Option<u64> {
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// Cached files give way to the process, so they count as free.
fn left_in_cgroup(system: &mut System) -> Option<u64> {
    let id = sysinfo::get_current_pid().ok()?;
    let no_details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, no_details);
    let limits = system.process(id)?.cgroup_limits()?;
    Some(limits.total_memory.saturating_sub(limits.rss))
}

#[cfg(target_os = "linux")]
fn left_by_ulimit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    let left = |resource: Resource, usage: &str| {
        let limit = getrlimit(resource).current?;
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| line.strip_prefix(usage));
        let used = kilobytes.and_then(|it| it.trim_end_matches("kB").trim().parse::<u64>().ok());
        Some(limit.saturating_sub(1024 * used.unwrap_or(0)))
    };
    [left(Resource::As, "VmSize:"), left(Resource::Data, "VmData:")].into_iter().flatten().min()
}

#[cfg(not(target_os = "linux"))]
fn left_by_ulimit() -> Option<u64> {
    None
}
