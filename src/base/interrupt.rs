//! Turns Ctrl-C, SIGTERM and SIGHUP into an ordinary error, so that runs are stopped and temporary
//! files removed on the way out.
//!
//! The signal handler only sets a flag. Long loops call [`check`], and code that waits in `poll`
//! also watches [`poll_fd`].
#![allow(unsafe_code)]

use crate::base::error::{Error, Result, ResultExt};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

/// The exit code that shells give to a process that Ctrl-C killed: 128 + SIGINT.
const INTERRUPTED_EXIT_CODE: i32 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// Whether the first SIGTERM starts draining instead of interrupting. To drain is to finish the
/// work in hand and take no more.
static SIGTERM_DRAINS: AtomicBool = AtomicBool::new(false);
static IS_DRAINING: AtomicBool = AtomicBool::new(false);
/// The read end of a self-pipe. Nothing ever reads it, so from the first interrupt on it stays
/// readable, and wakes every thread that polls it.
static SELF_PIPE: OnceLock<UnixStream> = OnceLock::new();

/// Installs the signal handlers. The first signal interrupts, and a second one exits at once.
pub fn install() -> Result<()> {
    register_handlers().trying("handle Ctrl-C")
}

fn register_handlers() -> std::io::Result<()> {
    let (read_end, write_end) = UnixStream::pair()?;
    let write_end = Arc::new(write_end);
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // `nohup` ignores SIGHUP, so that the command survives its terminal.
        if signal == SIGHUP && is_ignored(signal) {
            continue;
        }
        let write_end = Arc::clone(&write_end);
        let handler = move || handle_signal(signal, &write_end);
        // SAFETY: the handler uses only atomics, `write` and `_exit`, which are async-signal-safe.
        unsafe { signal_hook::low_level::register(signal, handler) }?;
    }
    let _ = SELF_PIPE.set(read_end);
    Ok(())
}

/// Runs inside a signal handler, so it must neither allocate nor lock.
fn handle_signal(signal: i32, self_pipe: &UnixStream) {
    if signal == SIGTERM && SIGTERM_DRAINS.load(SeqCst) {
        let was_draining = IS_DRAINING.swap(true, SeqCst);
        if !was_draining {
            return;
        }
    }
    let was_interrupted = IS_INTERRUPTED.swap(true, SeqCst);
    if was_interrupted {
        signal_hook::low_level::exit(INTERRUPTED_EXIT_CODE);
    }
    let _ = rustix::io::write(self_pipe, b"!");
}

/// Makes the first SIGTERM set [`is_draining`] instead of interrupting, so that a worker can finish
/// its jobs.
#[cfg(feature = "cluster")]
pub fn drain_on_sigterm() {
    SIGTERM_DRAINS.store(true, SeqCst);
}

/// Whether a SIGTERM has asked that no new work be started.
#[cfg(feature = "cluster")]
pub fn is_draining() -> bool {
    IS_DRAINING.load(SeqCst)
}

/// Whether this process's action for `signal` is `SIG_IGN`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and without a new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Fails with [`Error::interrupted`] once a signal has arrived.
pub fn check() -> Result<()> {
    if IS_INTERRUPTED.load(SeqCst) {
        Err(Error::interrupted())
    } else {
        Ok(())
    }
}

/// A descriptor that becomes readable on an interrupt, to add to a `poll`. `None` before
/// [`install`].
pub fn poll_fd() -> Option<BorrowedFd<'static>> {
    SELF_PIPE.get().map(AsFd::as_fd)
}
