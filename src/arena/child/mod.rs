//! A child process that cannot outlive this one, nor can anything that it starts.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::{
    io::{self, Write},
    process::{self, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use platform::Warden;

pub(super) struct Child {
    pub process: process::Child,
    /// Its stdin. A write that the child is not reading fails with `WouldBlock`, and never waits.
    pub input: Option<Box<dyn Write + Send>>,
    /// Dropping it kills whatever the child has started.
    warden: Option<Warden>,
}

impl Child {
    /// Starts `command` with all three streams piped.
    pub fn spawn(mut command: Command) -> io::Result<Child> {
        (command.stdin(Stdio::piped()).stdout(Stdio::piped())).stderr(Stdio::piped());
        let (process, warden) = Warden::spawn(command)?;
        let mut child = Child {
            process,
            input: None,
            warden: Some(warden),
        };
        if let Some(stdin) = child.process.stdin.take() {
            child.input = Some(Box::new(platform::never_blocking(stdin)?));
        }
        Ok(child)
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
        drop(self.warden.take());
        let _ = self.process.wait();
    }
}
