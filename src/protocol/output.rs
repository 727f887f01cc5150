//! Writes whole lines to stdout, and notices when nobody is reading.

use std::{
    io::{self, Write},
    sync::mpsc::Sender,
};

use super::Message;

/// Writes one or more lines in a single piece.
pub(crate) fn say(lines: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(format!("{lines}\n").as_bytes())?;
    stdout.flush()
}

/// An idle engine writes nothing, so it would otherwise outlive a host that has gone.
#[cfg(unix)]
pub(super) fn watch_for_close(sender: Sender<Message>) -> io::Result<()> {
    let watch = move || {
        // With no events asked for, `poll` sleeps until an error or a hang-up.
        let mut stdout = libc::pollfd {
            fd: libc::STDOUT_FILENO,
            events: 0,
            revents: 0,
        };
        // SAFETY: the pointer is to one live `pollfd`, and the count says one.
        while unsafe { libc::poll(&mut stdout, 1, -1) } < 0
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
        if stdout.revents & (libc::POLLERR | libc::POLLHUP) != 0 {
            let _ = sender.send(Message::OutputClosed);
        }
    };
    std::thread::Builder::new()
        .name("output".into())
        .spawn(watch)
        .map(drop)
}

/// Elsewhere the next write finds out.
#[cfg(not(unix))]
pub(super) fn watch_for_close(_sender: Sender<Message>) -> io::Result<()> {
    Ok(())
}
