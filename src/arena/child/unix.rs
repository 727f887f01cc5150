//! Children on Unix: a process group for each.

use std::{
    io,
    os::{fd::AsRawFd, unix::process::CommandExt},
    process::{Child, ChildStdin, Command, Stdio},
};

/// A shell that leads the child's process group, and kills the group when its input closes. The
/// system closes that input however this process ends, SIGKILL included. The group also keeps a
/// terminal's Ctrl-C from the engine, where it would look like a crash.
pub(super) struct Warden(Option<Child>);

impl Warden {
    pub fn spawn(mut command: Command) -> io::Result<(Child, Warden)> {
        let shell = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read line; kill -9 0"])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        let warden = Warden(shell.ok());
        command.process_group(warden.0.as_ref().map_or(0, |shell| shell.id() as i32));
        Ok((command.spawn()?, warden))
    }
}

impl Drop for Warden {
    /// Waiting closes the shell's input, which is its signal.
    fn drop(&mut self) {
        if let Some(shell) = &mut self.0 {
            let _ = shell.wait();
        }
    }
}

pub(super) fn never_blocking(stdin: ChildStdin) -> io::Result<ChildStdin> {
    // SAFETY: the descriptor is open for as long as `stdin` lives, and no memory is passed.
    match unsafe { libc::fcntl(stdin.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(stdin),
    }
}
