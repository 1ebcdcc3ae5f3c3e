//! How many files and processes a confined process may have.
//!
//! The kernel bounds only one file's size, and the processes of a whole user. So the supervisor
//! counts as well, and ends a run long before it is in the way of another.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;

use procfs::process::Process;
use procfs::{Current, LoadAverage};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use walkdir::WalkDir;

use crate::run::messages::Confinement;

const MOST_THREADS: i64 = 256;
/// Go's cache alone has 256 folders.
const MOST_FILES: usize = 2000;
const MOST_OPEN_FILES: u64 = 1024;
/// How many more than there are now the kernel allows, should the supervisor be late.
const SPARE_THREADS: u64 = 4096;

/// Sets the kernel's bounds for good.
pub(super) fn set(confinement: &Confinement) -> io::Result<()> {
    let threads_now = LoadAverage::current().map_err(io::Error::other)?.max;
    for (resource, most) in [
        (Resource::Fsize, confinement.file_bytes),
        (Resource::Nofile, MOST_OPEN_FILES),
        (Resource::Nproc, u64::from(threads_now) + SPARE_THREADS),
        (Resource::Core, 0),
    ] {
        let most = Some(most.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    Ok(())
}

/// The bound that a run of these `processes` has broken, in words.
pub(in crate::run) fn broken_bound(confinement: &Confinement, processes: &[i32]) -> Option<String> {
    let threads = |&id: &i32| Some(Process::new(id).ok()?.stat().ok()?.num_threads);
    let is_crowded = processes.len() as i64 > MOST_THREADS
        || processes.iter().filter_map(threads).sum::<i64>() > MOST_THREADS;
    if is_crowded {
        return Some(format!("stopped: it had over {MOST_THREADS} processes and threads"));
    }

    let too_many = || Some(format!("stopped: it made over {MOST_FILES} files, or too deep a tree"));
    let mut files: Vec<Metadata> = processes.iter().flat_map(|&id| deleted_but_open(id)).collect();
    files.sort_by_key(Metadata::ino);
    files.dedup_by_key(|file| file.ino());
    for entry in WalkDir::new(&confinement.writable).min_depth(1) {
        match entry.and_then(|entry| entry.metadata()) {
            Ok(file) if files.len() < MOST_FILES => files.push(file),
            Err(error) if error.io_error().is_some_and(|it| it.kind() == ErrorKind::NotFound) => {}
            _ => return too_many(),
        }
    }
    let bytes: u64 = files.iter().map(Metadata::len).sum();
    let mib = confinement.file_bytes >> 20;
    (bytes >= confinement.file_bytes).then(|| format!("stopped: it wrote {mib} MiB of files"))
}

/// Such files take room, but are in no folder.
fn deleted_but_open(process: i32) -> impl Iterator<Item = Metadata> {
    let open = fs::read_dir(format!("/proc/{process}/fd")).into_iter().flatten().flatten();
    open.flat_map(|link| fs::metadata(link.path())).filter(|file| file.nlink() == 0)
}
