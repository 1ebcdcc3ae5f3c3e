//! Finds, measures and kills the supervisor's descendants, through Linux's `/proc`.

use std::collections::HashMap;
use std::process::Child;
use std::time::Duration;

use procfs::process::{Process, Stat, StatFlags, Task};
use rustix::process::{Pid, Signal, getpid, kill_process, set_child_subreaper};
use wait4::{ResUse, try_wait4_pid};

use super::messages::Usage;

/// A list of more processes would not be complete before it was out of date.
const MOST_LISTED: usize = 1024;

/// Makes a descendant whose parent dies our own child, so that none gets out of sight.
pub(super) fn adopt_orphans() {
    // Where a sandbox forbids this, the process group still catches most.
    let _ = set_child_subreaper(Some(getpid()));
}

/// The ids of `child` and of all that descend from it.
pub(super) fn processes(child: &Child) -> Vec<i32> {
    let found = descendants();
    // A kernel may be built without lists of children.
    if found.is_empty() { vec![child.id().cast_signed()] } else { found }
}

/// Measures the processes of one run, again and again.
#[derive(Default)]
pub(super) struct Tree {
    last_bytes: u64,
    clock: Clock,
}

impl Tree {
    /// What they use now. They have waited for `gap` unless some thread wants a processor.
    pub(super) fn measure(&mut self, processes: &[i32], gap: Duration) -> Option<Usage> {
        let mut alive = HashMap::new();
        let mut bytes = 0;
        let mut waited = gap;
        let may_share = processes.len() > 1;
        for process in processes.iter().filter_map(|&id| Process::new(id).ok()) {
            let Ok(whole) = process.stat() else { continue };
            let threads: Vec<Stat> = threads(&process).flat_map(|thread| thread.stat()).collect();
            if threads.iter().any(|thread| matches!(thread.state, 'R' | 'D')) {
                waited = Duration::ZERO;
            }
            // A thread that has ended shows no memory, and the first may end before the others.
            if let Some(thread) = threads.iter().find(|thread| thread.rss > 0)
                && !may_be_borrowing(&whole)
            {
                let share = may_share.then(|| share_of_memory(thread.pid)).flatten();
                bytes += share.unwrap_or(thread.rss * procfs::page_size());
            }
            alive.insert(whole.pid, whole);
        }
        // Shares grow when a process ends in the middle of a look, so their sum must be seen twice.
        let last_bytes = std::mem::replace(&mut self.last_bytes, bytes);
        let peak_bytes = if may_share { bytes.min(last_bytes) } else { bytes };
        let cpu = self.clock.read(alive, gap);
        (bytes > 0).then_some(Usage { cpu, waited, peak_bytes })
    }
}

/// Adds up the processor time of a run, from one look to the next.
///
/// The kernel adds a child's time to its parent's when the parent waits for it. If the parent
/// ignores `SIGCHLD`, the kernel drops the child and its time, and only we have seen them.
#[derive(Default)]
struct Clock {
    /// The processes of the last look, by id.
    last: HashMap<i32, Stat>,
    /// What the ended processes had used by themselves when they were last seen.
    ended_ticks: u64,
    /// An estimate of what dropped children used unseen.
    unseen: Duration,
}

impl Clock {
    fn read(&mut self, alive: HashMap<i32, Stat>, gap: Duration) -> Duration {
        let stat_now = |id: i32| Process::new(id).and_then(|process| process.stat()).ok();
        let own = |process: &Stat| process.utime + process.stime;
        let missing = self.last.values().filter(|process| !alive.contains_key(&process.pid));
        for ended in missing.filter(|process| stat_now(process.pid).is_none()) {
            self.ended_ticks += own(ended);
            // Waiting for a child also adds its page faults to its parent's, and each has some.
            let faults_before = self.last.get(&ended.ppid).map(|parent| parent.cminflt);
            let was_dropped =
                stat_now(ended.ppid).is_some_and(|parent| Some(parent.cminflt) == faults_before);
            // Most short children are never seen, so one that is stands for the whole gap.
            if was_dropped && ended.state == 'R' {
                self.unseen += gap;
            }
        }
        let of_children = |process: &Stat| (process.cutime + process.cstime).unsigned_abs();
        let ended_ticks = self.ended_ticks.max(alive.values().map(of_children).sum());
        let ticks = ended_ticks + alive.values().map(own).sum::<u64>();
        self.last = alive;
        self.unseen + Duration::from_millis(1000 * ticks / procfs::ticks_per_second())
    }
}

/// The child of `vfork`, as in `system`, shows its parent's memory until it calls `exec`. It does
/// that at once, so one that has computed or sleeps has memory of its own.
fn may_be_borrowing(process: &Stat) -> bool {
    let is_before_exec = process.flags & StatFlags::PF_FORKNOEXEC.bits() != 0;
    is_before_exec && process.utime + process.stime == 0 && process.state != 'S'
}

/// Resident memory, with each shared page split among its users: a fork copies nothing at first.
fn share_of_memory(thread: i32) -> Option<u64> {
    let totals = Process::new(thread).ok()?.smaps_rollup().ok()?.memory_map_rollup;
    totals.iter().next()?.extension.map.get("Pss").copied()
}

/// Kills every descendant, again until none has forked in between. Returns what they used.
pub(super) fn kill_orphans() -> Vec<ResUse> {
    let mut used = Vec::new();
    for _ in 0..5000 {
        let left = descendants();
        if left.is_empty() {
            break;
        }
        for pid in left.iter().filter_map(|&process| Pid::from_raw(process)) {
            // This fails only if it has just ended.
            let _ = kill_process(pid, Signal::KILL);
        }
        std::thread::sleep(Duration::from_millis(1));
        used.extend(left.iter().filter_map(|process| try_wait4_pid(process.cast_unsigned()).ok()?));
    }
    used
}

/// Parents come before their children.
fn descendants() -> Vec<i32> {
    let mut found = vec![std::process::id().cast_signed()];
    let mut next = 0;
    while let Some(&parent) = found.get(next).filter(|_| found.len() <= MOST_LISTED) {
        if let Ok(parent) = Process::new(parent) {
            let children = threads(&parent).flat_map(|thread| thread.children()).flatten();
            found.extend(children.map(u32::cast_signed));
        }
        next += 1;
    }
    found.split_off(1)
}

fn threads(process: &Process) -> impl Iterator<Item = Task> {
    process.tasks().into_iter().flatten().flatten()
}
