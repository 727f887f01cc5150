//! A child process that cannot outlive this one, nor can anything that it starts.

use std::{
    io,
    process::{self, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

pub(super) struct Child {
    pub process: process::Child,
    warden: Option<process::Child>,
}

impl Child {
    /// Starts `command` with all three streams piped.
    pub fn spawn(mut command: Command) -> io::Result<Child> {
        let mut warden = post_warden(&mut command);
        let spawned = (command.stdin(Stdio::piped()).stdout(Stdio::piped()))
            .stderr(Stdio::piped())
            .spawn();
        match spawned {
            Ok(process) => {
                process.stdin.iter().for_each(never_block);
                Ok(Child { process, warden })
            }
            Err(error) => {
                dismiss(&mut warden);
                Err(error)
            }
        }
    }

    /// How the process ended, if it does so by `deadline`.
    pub fn exit_by(&mut self, deadline: Instant) -> Option<ExitStatus> {
        loop {
            match self.process.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
                ended => return ended.ok().flatten(),
            }
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Both fail only if the process has already gone.
        let _ = self.process.kill();
        dismiss(&mut self.warden);
        let _ = self.process.wait();
    }
}

/// Waiting closes the warden's input, which is its signal.
fn dismiss(warden: &mut Option<process::Child>) {
    if let Some(warden) = warden {
        let _ = warden.wait();
    }
}

/// Puts `command` in a new process group, led by a shell that kills the group when its input
/// closes. The system closes that input however this process ends, SIGKILL included. The group
/// also keeps a terminal's Ctrl-C from the engine, where it would look like a crash.
#[cfg(unix)]
fn post_warden(command: &mut Command) -> Option<process::Child> {
    use std::os::unix::process::CommandExt;

    let warden = Command::new("/bin/sh")
        .args(["-c", "trap '' HUP INT TERM; read line; kill -9 0"])
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .ok();
    command.process_group(warden.as_ref().map_or(0, |warden| warden.id() as i32));
    warden
}

/// Lets a write to an engine that has stopped reading fail instead of waiting for ever.
#[cfg(unix)]
fn never_block(stdin: &process::ChildStdin) {
    use std::os::fd::AsRawFd;

    // SAFETY: the descriptor is open for as long as `stdin` is borrowed, and no memory is passed.
    unsafe { libc::fcntl(stdin.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
}

#[cfg(not(unix))]
fn post_warden(_: &mut Command) -> Option<process::Child> {
    None
}

#[cfg(not(unix))]
fn never_block(_: &process::ChildStdin) {}
