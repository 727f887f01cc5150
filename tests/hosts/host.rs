//! A host's end of the pipes.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

pub const TRISTONE: &str = env!("CARGO_BIN_EXE_tristone");
/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Host {
    child: Child,
    lines: Receiver<String>,
}

impl Host {
    pub fn start(arguments: &[&str]) -> Host {
        Host::of(Command::new(TRISTONE).args(arguments))
    }

    /// Hosts merge stderr into stdout, so anything on it shows up as a stray line.
    pub fn of(command: &mut Command) -> Host {
        let (reader, writer) = std::io::pipe().unwrap();
        command.env_remove("RUST_LOG").stdin(Stdio::piped());
        let child = command
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        // The command keeps its ends of the pipe open until they are replaced.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            for line in BufReader::new(reader).lines().map_while(Result::ok) {
                let _ = sender.send(line);
            }
        });
        Host { child, lines }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, lines: &str) {
        self.write(format!("{lines}\n").as_bytes());
    }

    /// `None` once the program has ended.
    pub fn read(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("no answer"),
            received => received.ok(),
        }
    }

    pub fn ask(&mut self, lines: &str) -> String {
        self.send(lines);
        self.read().expect(lines)
    }

    pub fn read_until(&mut self, pattern: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.read());
        lines.find(|line| matches(pattern, line)).expect(pattern)
    }

    /// Waits for the exit, with stdin still open, and gives the code and the remaining lines.
    pub fn wait(mut self) -> (i32, Vec<String>) {
        let rest = std::iter::from_fn(|| self.read()).collect();
        (self.child.wait().unwrap().code().unwrap(), rest)
    }

    pub fn finish(mut self) -> (i32, Vec<String>) {
        self.child.stdin.take();
        self.wait()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// In a pattern, `...` stands for any text.
pub fn matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once("...") {
        None => pattern == line.trim_end(),
        Some((head, tail)) => line.strip_prefix(head).is_some_and(|rest| {
            (0..=rest.len())
                .filter_map(|at| rest.get(at..))
                .any(|it| matches(tail, it))
        }),
    }
}

/// Everything that a successful run prints.
pub fn output(arguments: &[&str], input: &str) -> String {
    let mut host = Host::start(arguments);
    host.write(input.as_bytes());
    let (code, lines) = host.finish();
    assert_eq!(code, 0, "{lines:?}");
    lines.join("\n")
}
