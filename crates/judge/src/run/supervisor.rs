//! The supervisor's side of a run: it starts one process, watches it, and ends all that is left.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use jailbreak_words::printable;
use wait4::{ResUse, Wait4};

use super::pipes::Capture;
use super::{End, Part, Report, Request, Run, Stdin, Usage, tree};

const STDERR_BYTES: usize = 1 << 16;
/// In this time a program can take only some tens of MiB more.
const LOOK_EVERY: Duration = Duration::from_millis(10);
/// Whatever else is measured, the clock ends a run at this many times its processor time.
const GREATEST_SLOWDOWN: u32 = if cfg!(target_os = "linux") { 50 } else { 10 };

/// Reads a request from standard input, carries it out, and reports on standard output.
pub fn supervise() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let request: Request = serde_json::from_str(&line)?;
    // This thread ends when whoever started us closes the pipe, or dies.
    let lifeline = thread::spawn(|| drop(io::copy(&mut io::stdin(), &mut io::sink())));
    let report: Report = carry_out(&request, &lifeline).map_err(|error| {
        let name = printable(request.words[0].display());
        match error.kind() {
            ErrorKind::NotFound => {
                format!("{name} was not found: it is not installed, or not on the PATH")
            }
            ErrorKind::PermissionDenied => {
                format!("{name} is not executable; to test a source file, leave out the --")
            }
            _ => format!("cannot run {name}: {error}"),
        }
    });
    io::stdout().write_all(&serde_json::to_vec(&report)?)?;
    io::stdout().flush()
}

fn carry_out(request: &Request, lifeline: &JoinHandle<()>) -> io::Result<Run> {
    let (stdin, has_read) = open(&request.stdin)?;
    let mut child = start(request, stdin)?;
    let stdout = Capture::new(child.stdout.take(), Part::Start, request.stdout_bytes);
    let stderr = Capture::new(child.stderr.take(), request.stderr_part, STDERR_BYTES);

    let mut usage = Usage::default();
    let must_stop = || lifeline.is_finished() || stdout.is_full();
    let exit = watch(&mut child, request, &mut usage, must_stop);
    kill_group(&child);
    let (was_stopped, exit) = match exit? {
        Some(exit) => (false, exit),
        None => (true, child.kill().and_then(|()| child.wait4())?),
    };
    let all: Vec<ResUse> = [exit].into_iter().chain(tree::kill_orphans()).collect();
    let usage = usage.max(Usage {
        cpu: all.iter().map(|each| each.rusage.utime + each.rusage.stime).sum(),
        waited: Duration::ZERO,
        peak_bytes: all.iter().map(|each| each.rusage.maxrss).max().unwrap_or(0),
    });

    let texts = (stdout.finish(), stderr.finish());
    let end = if usage.peak_bytes > request.memory_bytes {
        End::OverMemory
    } else if stdout.is_full() {
        End::Flooded
    } else if usage.cpu > request.patience.cpu {
        End::OverTime
    } else if was_stopped {
        End::Hung
    } else if exit.status.success() {
        End::Fine
    } else {
        End::Crashed(exit.status.to_string())
    };
    Ok(Run { end, stdout: texts.0, stderr: texts.1, usage, has_read: has_read()? })
}

/// Tells afterwards whether the child took anything from its standard input.
type HasRead = Box<dyn FnOnce() -> io::Result<bool>>;

fn open(stdin: &Stdin) -> io::Result<(Stdio, HasRead)> {
    Ok(match stdin {
        Stdin::Nothing => (Stdio::null(), Box::new(|| Ok(false))),
        Stdin::File(path) => {
            // Both handles share one position.
            let mut file = File::open(path)?;
            (file.try_clone()?.into(), Box::new(move || Ok(file.stream_position()? > 0)))
        }
        Stdin::Pipe(bytes) => {
            let ((mut reader, mut writer), given) = (io::pipe()?, bytes.len());
            writer.write_all(bytes)?;
            let stdin = reader.try_clone()?.into();
            (stdin, Box::new(move || Ok(reader.read_to_end(&mut Vec::new())? < given)))
        }
    })
}

fn start(request: &Request, stdin: Stdio) -> io::Result<Child> {
    let mut command = Command::new(&request.words[0]);
    command.args(&request.words[1..]).envs(request.variables.iter().cloned());
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(folder) = &request.folder {
        command.current_dir(folder);
    }
    #[cfg(unix)]
    {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        set_limits(request)?;
    }
    tree::adopt_orphans();
    command.spawn()
}

/// Sets our own limits, which the child inherits.
#[cfg(unix)]
fn set_limits(request: &Request) -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    // `watch` stops a busy program sooner, where it can see one.
    let seconds = request.patience.cpu.as_secs() + 2;
    let stack = request.stack_bytes.map(|bytes| (Resource::Stack, bytes));
    for (resource, wanted) in
        [(Resource::Cpu, seconds), (Resource::Core, 0)].into_iter().chain(stack)
    {
        let maximum = getrlimit(resource).maximum;
        let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
        setrlimit(resource, Rlimit { current, maximum })?;
    }
    Ok(())
}

/// Waits until the child exits, or returns `None` as soon as it should be stopped.
fn watch(
    child: &mut Child,
    request: &Request,
    usage: &mut Usage,
    must_stop: impl Fn() -> bool,
) -> io::Result<Option<ResUse>> {
    let patience = request.patience;
    let (mut wall, mut last_look) = (Duration::ZERO, Instant::now());
    loop {
        if let Some(exit) = child.try_wait4()? {
            return Ok(Some(exit));
        }
        if last_look.elapsed() >= LOOK_EVERY {
            // A long gap means that we were suspended too, which is not the program's doing.
            let gap = last_look.elapsed().min(10 * LOOK_EVERY);
            (wall, last_look) = (wall + gap, Instant::now());
            if let Some(now) = tree::look(child.id()) {
                let waited = usage.waited + if now.is_busy { Duration::ZERO } else { gap };
                *usage = usage.max(Usage { cpu: now.cpu, waited, peak_bytes: now.bytes });
            }
        }
        if must_stop()
            || usage.peak_bytes > request.memory_bytes
            || usage.cpu > patience.cpu
            || usage.waited > patience.waiting
            || wall > patience.waiting + GREATEST_SLOWDOWN * patience.cpu
        {
            return Ok(None);
        }
        // Most runs take a millisecond, so ask often at first.
        let age = wall + last_look.elapsed();
        thread::sleep((age / 8).clamp(Duration::from_micros(100), LOOK_EVERY / 2));
    }
}

#[cfg(unix)]
fn kill_group(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process_group};

    // This fails only if nothing is left to kill.
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

/// On Windows the supervisor is in a job, which is killed as a whole.
#[cfg(not(unix))]
fn kill_group(_child: &Child) {}

/// What a process and its descendants are using at one moment.
#[derive(Default)]
pub(super) struct Snapshot {
    pub(super) cpu: Duration,
    pub(super) bytes: u64,
    /// Whether some thread is running, or is ready to run and waits only for a free processor.
    pub(super) is_busy: bool,
}
