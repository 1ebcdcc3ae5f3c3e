//! The supervisor's side of a run: it starts one process, watches it, and ends all that is left.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use jailbreak_core::words::printable;
use wait4::{ResUse, Wait4};

use super::messages::{End, Keep, Report, Request, Run, Stdin, Usage};
use super::pipes::Capture;
use super::tree::{self, Tree};
use super::{confine, limits};

const STDERR_BYTES: usize = 1 << 16;
/// In this time a program can take only some tens of MiB more.
const LOOK_EVERY: Duration = Duration::from_millis(10);
/// Whatever else is measured, the clock ends a run at this many times its processor time.
const GREATEST_SLOWDOWN: u32 = if cfg!(target_os = "linux") { 50 } else { 10 };

/// Reads a request from standard input, carries it out, and reports on standard output.
pub(super) fn supervise() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let request: Request = serde_json::from_str(&line)?;
    // This thread ends when whoever started us closes the pipe, or dies.
    let parent_pipe = thread::spawn(|| drop(io::copy(&mut io::stdin(), &mut io::sink())));
    let report: Report = carry_out(&request, &parent_pipe)
        .map_err(|error| format!("cannot run {}: {error}", printable(request.argv[0].display())));
    io::stdout().write_all(&serde_json::to_vec(&report)?)?;
    io::stdout().flush()
}

fn carry_out(request: &Request, parent_pipe: &JoinHandle<()>) -> io::Result<Run> {
    let (stdin, has_read) = open(&request.stdin)?;
    let (command, error_pipe) = match &request.confinement {
        Some(confinement) => {
            let (command, error_pipe) = confine::command(confinement)?;
            (command, Some(error_pipe))
        }
        None => (Command::new(&request.argv[0]), None),
    };
    let mut child = match start(command, request, stdin) {
        Ok(child) => child,
        Err(error) => return unstarted(request, error),
    };
    let stdout = Capture::new(child.stdout.take(), Keep::Start, request.stdout_bytes);
    let stderr = Capture::new(child.stderr.take(), request.stderr_keep, STDERR_BYTES);

    let mut watch = Watch { request, usage: Usage::default(), broken_bound: None };
    let exit = watch.until_exit(&mut child, || parent_pipe.is_finished() || stdout.is_full());
    kill_group(&child);
    let (was_stopped, exit) = match exit? {
        Some(exit) => (false, exit),
        None => (true, child.kill().and_then(|()| child.wait4())?),
    };
    let all: Vec<ResUse> = [exit].into_iter().chain(tree::kill_orphans()).collect();
    if let Some(error_pipe) = error_pipe
        && let Some(error) = error_pipe.error_of_exec()?
    {
        return unstarted(request, error);
    }
    let usage = watch.usage.max(Usage {
        cpu: all.iter().map(|each| each.rusage.utime + each.rusage.stime).sum(),
        waited: Duration::ZERO,
        peak_bytes: all.iter().map(|each| each.rusage.maxrss).max().unwrap_or(0),
    });

    let texts = (stdout.finish(), stderr.finish());
    let end = if let Some(bound) = watch.broken_bound.or_else(|| broken_bound(request, &[])) {
        End::Crashed(bound)
    } else if usage.peak_bytes > request.memory_bytes {
        End::OverMemory
    } else if stdout.is_full() {
        End::Flooded
    } else if usage.cpu > request.timeouts.cpu {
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

/// Tells an executable that cannot be run from a machine that is short of something.
fn unstarted(request: &Request, error: io::Error) -> io::Result<Run> {
    let name = printable(request.argv[0].display());
    let sentence = match error.kind() {
        ErrorKind::NotFound => {
            format!("{name} was not found: it is not installed, or not on the PATH")
        }
        ErrorKind::PermissionDenied => format!("{name} is not executable"),
        _ if limits::is_shortage(&error) => return Err(error),
        _ => format!("cannot run {name}: {error}"),
    };
    Ok(Run::ended(End::Unstarted(sentence)))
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

fn start(mut command: Command, request: &Request, stdin: Stdio) -> io::Result<Child> {
    // The command that confines takes the executable as one more argument.
    command.args(&request.argv[usize::from(request.confinement.is_none())..]);
    if !request.inherits_variables {
        command.env_clear();
    }
    command.envs(request.variables.iter().cloned());
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(folder) = &request.folder {
        command.current_dir(folder);
    }
    tree::adopt_orphans();
    limits::spawn(command, request)
}

/// The bound on the threads or files of a confined run that `processes` have broken, in words.
fn broken_bound(request: &Request, processes: &[i32]) -> Option<String> {
    confine::broken_bound(request.confinement.as_ref()?, processes)
}

/// What has been seen of a run so far.
struct Watch<'a> {
    request: &'a Request,
    usage: Usage,
    broken_bound: Option<String>,
}

impl Watch<'_> {
    /// Waits until the child exits, or returns `None` as soon as it should be stopped.
    fn until_exit(
        &mut self,
        child: &mut Child,
        must_stop: impl Fn() -> bool,
    ) -> io::Result<Option<ResUse>> {
        let timeouts = self.request.timeouts;
        let mut tree = Tree::default();
        let mut wall = Duration::ZERO;
        let mut last_look = Instant::now();
        loop {
            if let Some(exit) = child.try_wait4()? {
                return Ok(Some(exit));
            }
            if last_look.elapsed() >= LOOK_EVERY {
                // A long gap means that we were suspended too, which is not the program's doing.
                let gap = last_look.elapsed().min(10 * LOOK_EVERY);
                (wall, last_look) = (wall + gap, Instant::now());
                self.look(&mut tree, child, gap);
            }
            if must_stop()
                || self.broken_bound.is_some()
                || self.usage.peak_bytes > self.request.memory_bytes
                || self.usage.cpu > timeouts.cpu
                || self.usage.waited > timeouts.waiting
                || wall > timeouts.waiting + GREATEST_SLOWDOWN * timeouts.cpu
            {
                return Ok(None);
            }
            // Most runs take a millisecond, so ask often at first.
            let age = wall + last_look.elapsed();
            thread::sleep((age / 8).clamp(Duration::from_micros(100), LOOK_EVERY / 2));
        }
    }

    fn look(&mut self, tree: &mut Tree, child: &Child, gap: Duration) {
        let processes = tree::processes(child);
        self.broken_bound = broken_bound(self.request, &processes);
        if self.broken_bound.is_none()
            && let Some(mut now) = tree.measure(&processes, gap)
        {
            now.waited += self.usage.waited;
            self.usage = self.usage.max(now);
        }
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
