//! The system calls that a confined process may make.
//!
//! All others fail as if the kernel did not have them, which makes libraries fall back on older
//! ones. That covers sockets, `ptrace`, io_uring, shared memory, mounts, the x32 calls, and whatever
//! later kernels add. A 32-bit call ends the process.

use std::collections::BTreeMap;

use landlock::ABI;
use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// These touch only the process itself, what it has open, or paths that Landlock checks.
#[rustfmt::skip]
const FREE: &[c_long] = &[
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_munlock, SYS_membarrier,
    // Open files
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64,
    SYS_pwritev, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_fstat,
    SYS_fstatfs, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_flock, SYS_getdents64, SYS_splice,
    SYS_copy_file_range, SYS_pipe2, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg,
    SYS_shutdown, SYS_getsockname, SYS_getsockopt,
    // Paths
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_execve,
    SYS_execveat,
    // Waiting, and time
    SYS_futex, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_eventfd2, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres,
    SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_sched_yield,
    SYS_wait4, SYS_waitid, SYS_restart_syscall,
    // Its own signals and threads
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_set_tid_address, SYS_set_robust_list,
    SYS_rseq, SYS_exit, SYS_exit_group,
    // Questions
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getresuid, SYS_getgid, SYS_getegid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getrusage,
    SYS_getpriority, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_min, SYS_sched_get_priority_max, SYS_getcpu, SYS_getrandom, SYS_uname,
    SYS_sysinfo,
];

/// The same under older names.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const FREE_ON_THIS_PROCESSOR: &[c_long] = &[
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_creat, SYS_unlink, SYS_rmdir, SYS_rename,
    SYS_renameat, SYS_link, SYS_getdents, SYS_dup2, SYS_pipe, SYS_sendfile, SYS_poll, SYS_select,
    SYS_epoll_create, SYS_epoll_wait, SYS_time, SYS_alarm, SYS_pause, SYS_fork, SYS_vfork,
    SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl,
];

/// `renameat`, `sendfile`, `getrlimit` and `setrlimit`, which the `libc` crate does not name here.
#[cfg(target_arch = "aarch64")]
const FREE_ON_THIS_PROCESSOR: &[c_long] = &[38, 71, 163, 164];

/// These report success and do nothing. Copying a file also copies its mode, owner, times and
/// attributes, and Landlock cannot keep such calls to the process's own folder.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_listxattr,
    SYS_llistxattr, SYS_flistxattr,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
    #[cfg(target_arch = "x86_64")] SYS_chown,
];

/// The `libc` crate does not name it.
const F_SETOWN_EX: c_int = 15;

/// The number of an argument, and how it must compare with a value.
type Test = (u8, SeccompCmpOp, c_int);

/// A call, and tests that allow it if all hold. A call may have several rules.
type Rule = (c_long, Vec<Test>);

fn rules(abi: ABI) -> Vec<Rule> {
    let free = FREE.iter().chain(FREE_ON_THIS_PROCESSOR).chain(IGNORED);
    let mut rules: Vec<Rule> = free.map(|&call| (call, Vec::new())).collect();
    let namespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET;
    // With these a file would signal another process, or hold it up.
    let harmless_fcntl = [F_SETOWN, F_SETOWN_EX, F_SETLEASE].map(|command| (1, Ne, command));
    rules.extend([
        (SYS_clone, vec![bits(0, namespaces, 0)]),
        (SYS_fcntl, harmless_fcntl.into()),
        // That would hide its memory and its open files from the supervisor.
        (SYS_prctl, vec![(0, Ne, PR_SET_DUMPABLE)]),
        // Only on itself.
        (SYS_prlimit64, vec![(0, Eq, 0)]),
        (SYS_sched_setaffinity, vec![(0, Eq, 0)]),
        // Other modes take room without making the file longer.
        (SYS_fallocate, vec![(1, Eq, 0)]),
        // We must be able to count and remove what is in its folders.
        (SYS_umask, vec![bits(0, 0o700, 0)]),
        (SYS_mkdirat, vec![bits(2, 0o700, 0o700)]),
        #[cfg(target_arch = "x86_64")]
        (SYS_mkdir, vec![bits(1, 0o700, 0o700)]),
    ]);
    let requests = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    rules.extend(requests.map(|request| (SYS_ioctl, vec![(1, Eq, request as c_int)])));
    // rustc needs a pair. One for datagrams could also send to others.
    let kinds = [SOCK_STREAM, SOCK_SEQPACKET];
    rules.extend(kinds.map(|kind| (SYS_socketpair, vec![(0, Eq, AF_UNIX), bits(1, 0xf, kind)])));
    rules.extend(opening(SYS_openat, 2));
    #[cfg(target_arch = "x86_64")]
    rules.extend(opening(SYS_open, 1));
    rules.extend(signalling(abi));
    rules
}

/// Before version 3, Landlock lets a file be emptied by opening it only to read.
fn opening(call: c_long, flags: u8) -> [Rule; 3] {
    [bits(flags, O_TRUNC, 0), bits(flags, 3, O_WRONLY), bits(flags, 3, O_RDWR)]
        .map(|test| (call, vec![test]))
}

/// From version 6 on, Landlock keeps signals inside. Before, only the first process and its group
/// can be named. No process can leave that group, since `setsid` and `setpgid` are not allowed.
fn signalling(abi: ABI) -> Vec<Rule> {
    let calls = [SYS_kill, SYS_tkill, SYS_tgkill];
    if abi >= ABI::V6 {
        return calls.map(|call| (call, Vec::new())).into();
    }
    let first = std::process::id().cast_signed();
    let targets = calls.map(|call| (call, first)).into_iter().chain([(SYS_kill, 0)]);
    targets.map(|(call, target)| (call, vec![(0, Eq, target)])).collect()
}

fn bits(argument: u8, mask: c_int, value: c_int) -> Test {
    (argument, MaskedEq(mask.cast_unsigned().into()), value)
}

pub(super) fn restrict(abi: ABI) -> Result<(), seccompiler::Error> {
    // A filter has only two outcomes. Of several filters, the strictest outcome holds.
    let ignored = IGNORED.iter().map(|&call| (call, Vec::new())).collect();
    seccompiler::apply_filter(&compile(ignored, SeccompAction::Errno(0), SeccompAction::Allow)?)?;
    let refuse = SeccompAction::Errno(ENOSYS.cast_unsigned());
    seccompiler::apply_filter(&compile(rules(abi), SeccompAction::Allow, refuse)?)
}

fn compile(rules: Vec<Rule>, on_match: SeccompAction, otherwise: SeccompAction) -> Result<BpfProgram, BackendError> {
    let mut calls: BTreeMap<c_long, Vec<SeccompRule>> = BTreeMap::new();
    for (call, tests) in rules {
        // The kernel reads only the lower half of each of these arguments.
        let condition = |(argument, comparison, value): Test| {
            let value = value.cast_unsigned().into();
            SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)
        };
        let conditions: Vec<_> = tests.into_iter().map(condition).collect::<Result<_, _>>()?;
        let allowed = calls.entry(call).or_default();
        if !conditions.is_empty() {
            allowed.push(SeccompRule::new(conditions)?);
        }
    }
    let processor = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(calls, otherwise, on_match, processor)?.try_into()
}
