//! The keyboard while a search runs and no prompt is shown: Ctrl-C, and whole lines.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

/// How often a waiting loop should look at the keyboard.
pub(crate) const GLANCE: Duration = Duration::from_millis(20);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C was pressed since the last call.
pub(crate) fn take_interrupt() -> bool {
    INTERRUPTED.swap(false, Ordering::Relaxed)
}

/// Keeps Ctrl-C from ending the process. The `ctrlc` crate would swallow `kill` as well.
#[cfg(unix)]
pub(crate) fn catch_interrupts() {
    extern "C" fn note(_signal: libc::c_int) {
        INTERRUPTED.store(true, Ordering::Relaxed);
    }
    // SAFETY: the handler has the signature that `signal` expects, and only stores to an atomic.
    unsafe { libc::signal(libc::SIGINT, note as *const () as libc::sighandler_t) };
}

#[cfg(not(unix))]
pub(crate) fn catch_interrupts() {
    // Without the handler Ctrl-C ends the process, as it does by default.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
}

/// A line that has been typed in full, without waiting for one. It is empty at the end of input.
#[cfg(unix)]
pub(crate) fn typed_line() -> Option<String> {
    let mut watched = libc::pollfd {
        fd: libc::STDIN_FILENO,
        events: libc::POLLIN,
        revents: 0,
    };
    // SAFETY: the pointer is to one live `pollfd`, and the count is 1.
    let is_ready = unsafe { libc::poll(&mut watched, 1, 0) } > 0;
    // A terminal hands over one line for each read, so none is left in the buffer.
    is_ready.then(|| match std::io::stdin().lines().next() {
        Some(line) => line.unwrap_or_default() + "\n",
        None => String::new(),
    })
}

/// Lines that are typed during a search wait for the next prompt.
#[cfg(not(unix))]
pub(crate) fn typed_line() -> Option<String> {
    None
}
