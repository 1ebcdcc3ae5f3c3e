//! Finds, measures and kills the supervisor's descendants, through Linux's `/proc`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, Signal, getpid, kill_process, set_child_subreaper};
use wait4::{ResUse, try_wait4_pid};

use super::supervisor::Snapshot;

// Fields of a `stat` file, numbered as in `man 5 proc`.
const STATE: usize = 3;
/// User and system time, first of the process and then of the children that it has waited for.
const TIMES: [usize; 4] = [14, 15, 16, 17];
const RESIDENT_PAGES: usize = 24;

/// Makes a descendant whose parent dies our own child, so that none gets out of sight.
pub(super) fn adopt_orphans() {
    // Where a sandbox forbids this, the process group still catches most.
    let _ = set_child_subreaper(Some(getpid()));
}

pub(super) fn look(child: u32) -> Option<Snapshot> {
    let mut processes = descendants();
    if processes.is_empty() {
        // The kernel was built without lists of children.
        processes.push(child);
    }
    let mut now = Snapshot::default();
    for &process in &processes {
        let Some(stat) = Stat::of(&folder(process)) else { continue };
        let ticks: u64 = TIMES.iter().map(|&field| stat.number(field)).sum();
        now.cpu += Duration::from_millis(1000 * ticks / clock_ticks_per_second());
        let share = (processes.len() > 1).then(|| share_of_memory(process)).flatten();
        now.bytes += share.unwrap_or(stat.number(RESIDENT_PAGES) * page_size() as u64);
        let is_busy = |thread: PathBuf| Stat::of(&thread).is_some_and(|stat| stat.is_busy());
        now.is_busy = now.is_busy || threads(process).any(is_busy);
    }
    (now.bytes > 0).then_some(now)
}

/// Kills every descendant, again until none has forked in between. Returns what they used.
pub(super) fn kill_orphans() -> Vec<ResUse> {
    let mut used = Vec::new();
    for _ in 0..5000 {
        let left = descendants();
        if left.is_empty() {
            break;
        }
        for pid in left.iter().filter_map(|&process| Pid::from_raw(process.cast_signed())) {
            // This fails only if it has just ended.
            let _ = kill_process(pid, Signal::KILL);
        }
        std::thread::sleep(Duration::from_millis(1));
        used.extend(left.into_iter().filter_map(|process| try_wait4_pid(process).ok()?));
    }
    used
}

/// Parents come before their children.
fn descendants() -> Vec<u32> {
    let (mut found, mut next) = (vec![std::process::id()], 0);
    while let Some(&parent) = found.get(next) {
        for thread in threads(parent) {
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            found.extend(children.split(' ').filter_map(|child| child.parse::<u32>().ok()));
        }
        next += 1;
    }
    found.split_off(1)
}

/// Resident memory, with each shared page split among its users: a fork copies nothing at first.
fn share_of_memory(process: u32) -> Option<u64> {
    let totals = fs::read_to_string(folder(process).join("smaps_rollup")).ok()?;
    let share = totals.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(1024 * share.trim_end_matches("kB").trim().parse::<u64>().ok()?)
}

fn folder(process: u32) -> PathBuf {
    format!("/proc/{process}").into()
}

fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder(process).join("task")).into_iter().flatten();
    entries.filter_map(|entry| Some(entry.ok()?.path()))
}

/// The fields from `STATE` on.
struct Stat(String);

impl Stat {
    fn of(folder: &Path) -> Option<Self> {
        // The field before is the program's name, in brackets, and may hold anything.
        let line = fs::read(folder.join("stat")).ok()?;
        Some(Self(String::from_utf8_lossy(&line).rsplit_once(") ")?.1.to_owned()))
    }

    fn number(&self, field: usize) -> u64 {
        self.0.split(' ').nth(field - STATE).and_then(|word| word.parse().ok()).unwrap_or(0)
    }

    /// Running or ready to run, or waiting for the disk.
    fn is_busy(&self) -> bool {
        self.0.starts_with(['R', 'D'])
    }
}
