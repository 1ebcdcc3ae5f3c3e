//! How much more memory a run may take.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// A run takes no more than this, however much the machine has.
const MOST_BYTES: u64 = 4 << 30;

#[derive(Debug)]
pub(crate) struct Memory {
    /// Nothing where the system cannot be asked.
    system: Option<System>,
    /// What the process held before the run.
    resident_at_start: u64,
}

impl Memory {
    pub(crate) fn new() -> Self {
        let mut memory = Self { system: System::new().ok(), resident_at_start: 0 };
        [memory.resident_at_start, _] = memory.resident_and_reserved();
        memory
    }

    /// The bytes that are left of the run's own limit, the machine, its container and `ulimit -v`.
    pub(crate) fn room(&mut self) -> u64 {
        let [resident, reserved] = self.resident_and_reserved();
        self.system.iter_mut().for_each(System::refresh_memory);
        let system = self.system.as_ref();
        let limits = [
            system.map(System::available_memory).filter(|&bytes| bytes > 0),
            system.and_then(System::cgroup_limits).map(|it| it.total_memory.saturating_sub(it.rss)),
            address_space().map(|bytes| bytes.saturating_sub(reserved)),
        ];
        let own = MOST_BYTES.saturating_sub(resident.saturating_sub(self.resident_at_start));
        limits.into_iter().flatten().fold(own, u64::min)
    }

    fn resident_and_reserved(&mut self) -> [u64; 2] {
        let (Some(system), Ok(id)) = (&mut self.system, sysinfo::get_current_pid()) else {
            return [0, 0];
        };
        let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, only_memory);
        system.process(id).map_or([0, 0], |own| [own.memory(), own.virtual_memory()])
    }
}

#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}
