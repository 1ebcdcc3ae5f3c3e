//! Turns Ctrl-C and its kin into an orderly end, which removes the temporary folders.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, a signal to end makes every run return [`Error::Interrupted`](crate::Error).
pub fn take_signals() -> io::Result<()> {
    // If our caller ignores this signal, ended children vanish before we can wait for them.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGCHLD, Arc::default())?;
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    Ok(())
}

pub(super) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The signal of a closed terminal, unless we were started with it ignored, as `nohup` does.
#[cfg(target_os = "linux")]
fn hang_up() -> Option<i32> {
    use signal_hook::consts::SIGHUP;

    let ignored = procfs::process::Process::myself().ok()?.status().ok()?.sigign;
    (ignored >> (SIGHUP - 1) & 1 == 0).then_some(SIGHUP)
}

/// Elsewhere we cannot tell whether it is ignored, so it is left as it is.
#[cfg(not(target_os = "linux"))]
fn hang_up() -> Option<i32> {
    None
}
