//! Runs a child that may hang, flood its output or leave children of its own.

use std::io::{self, ErrorKind, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use process_wrap::std::CommandWrap;

use crate::Error;

const MAX_STDOUT: usize = 1 << 20;
const STDERR_TAIL: usize = 1 << 16;
/// Every descendant inherits this variable, even one that leaves the process group.
const TAG_VARIABLE: &str = "JAILBREAK_STRESS_TAG";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes the running child end, and its stress test return [`Error::Interrupted`].
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub(crate) enum End {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

pub(crate) struct Run {
    pub(crate) end: End,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) time: Duration,
}

pub(crate) fn run(
    mut command: Command,
    stdin: Stdio,
    limit: Duration,
    tag: &str,
) -> Result<Run, Error> {
    let name = command.get_program().display().to_string();
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env("ONLINE_JUDGE", "1").env(TAG_VARIABLE, tag);
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let mut child = command.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            Error::Setup(format!("{name} was not found: it is not installed, or not on the PATH"))
        }
        ErrorKind::PermissionDenied => Error::Setup(format!(
            "{name} is not executable; to test a source file, leave out the --"
        )),
        _ => Error::Setup(format!("cannot start {name}: {error}")),
    })?;

    let started = Instant::now();
    let (pipe_open, pipes) = mpsc::channel();
    let stdout = drain(child.stdout().take(), pipe_open.clone(), |text| text.truncate(MAX_STDOUT));
    let stderr = drain(child.stderr().take(), pipe_open, |text| {
        text.drain(..text.len().saturating_sub(STDERR_TAIL));
    });
    let flooded = || stdout.lock().is_ok_and(|text| text.len() == MAX_STDOUT);
    let end = loop {
        match child.inner_mut().try_wait() {
            _ if INTERRUPTED.load(Ordering::Relaxed) => break Err(Error::Interrupted),
            Err(error) => break Err(error.into()),
            Ok(Some(status)) => break Ok(End::Exited(status)),
            Ok(None) if flooded() => break Ok(End::Flooded),
            Ok(None) if started.elapsed() > limit => break Ok(End::TimedOut),
            // Most runs take a millisecond, so look often at first.
            Ok(None) => std::thread::sleep((started.elapsed() / 8).min(Duration::from_millis(5))),
        }
    };
    let time = started.elapsed();

    // These fail only where there is nothing left to kill.
    let _ = child.start_kill();
    let _ = child.inner_mut().kill();
    let still_open = |wait: Duration| pipes.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if still_open(Duration::from_millis(5)) {
        kill_tagged(tag);
        still_open(Duration::from_secs(1));
    }
    let end = if flooded() { end.and(Ok(End::Flooded)) } else { end }?;
    let [stdout, stderr] = [stdout, stderr].map(|text| {
        text.lock().map(|text| String::from_utf8_lossy(&text).into_owned()).unwrap_or_default()
    });
    Ok(Run { end, stdout, stderr, time })
}

/// Empties a pipe on its own thread, which drops `open` when the pipe closes.
fn drain(
    pipe: Option<impl Read + Send + 'static>,
    open: Sender<()>,
    trim: fn(&mut Vec<u8>),
) -> Arc<Mutex<Vec<u8>>> {
    let text = Arc::new(Mutex::new(Vec::new()));
    let shared = Arc::clone(&text);
    std::thread::spawn(move || {
        let (_open, mut pipe, mut block) = (open, pipe?, vec![0; 1 << 16]);
        loop {
            match pipe.read(&mut block) {
                Ok(count @ 1..) => {
                    let mut text = shared.lock().ok()?;
                    text.extend_from_slice(&block[..count]);
                    trim(&mut text);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return Some(()),
            }
        }
    });
    text
}

/// Kills descendants that left the process group, again until none has forked in between.
#[cfg(target_os = "linux")]
pub(crate) fn kill_tagged(tag: &str) {
    use rustix::process::{Pid, Signal, kill_process};

    let variable = format!("{TAG_VARIABLE}={tag}");
    let tagged = |entry: io::Result<std::fs::DirEntry>| {
        let entry = entry.ok()?;
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let environment = std::fs::read(entry.path().join("environ")).ok()?;
        environment.split(|&byte| byte == 0).any(|pair| pair == variable.as_bytes()).then_some(pid)
    };
    for _ in 0..100 {
        let found = std::fs::read_dir("/proc").into_iter().flatten().filter_map(tagged);
        if found.filter(|&pid| kill_process(pid, Signal::KILL).is_ok()).count() == 0 {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn kill_tagged(_tag: &str) {}
