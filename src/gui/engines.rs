//! The engine processes of the open pages. A page sends lines and gets what has been printed.

use std::{
    collections::HashMap,
    ffi::OsString,
    io::{self, BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, ChildStdin, Command, Stdio},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use super::Refusal;

/// A page uses two.
const MOST_ENGINES: usize = 16;
/// How long an exchange gathers lines, unless the engine finishes sooner.
const GATHERING: Duration = Duration::from_millis(100);
/// An open page is heard from more often than this, and starts a new engine if it was not.
const ABANDONED_AFTER: Duration = Duration::from_secs(6);

pub(super) struct Engines {
    program: PathBuf,
    arguments: Vec<OsString>,
    running: Mutex<HashMap<String, Lease>>,
}

struct Lease {
    process: Arc<Mutex<Process>>,
    last_used: Instant,
}

struct Process {
    child: Child,
    input: ChildStdin,
    output: Receiver<String>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Engines {
    pub fn new(program: PathBuf, arguments: Vec<OsString>) -> Engines {
        Engines {
            program,
            arguments,
            running: Mutex::default(),
        }
    }

    /// Starts an engine, and gives its id.
    pub fn start(&self) -> Result<String, Refusal> {
        let mut running = lock(&self.running);
        if running.len() >= MOST_ENGINES {
            return Err(Refusal::TooManyEngines(MOST_ENGINES));
        }
        let mut command = Command::new(&self.program);
        command.args(["--protocol", "native"]).args(&self.arguments);
        let process = Process::spawn(command).map_err(|it| Refusal::EngineDied(it.to_string()))?;
        let id = format!("{:x}", fastrand::u64(..));
        let lease = Lease {
            process: Arc::new(Mutex::new(process)),
            last_used: Instant::now(),
        };
        running.insert(id.clone(), lease);
        Ok(id)
    }

    /// Sends `commands`, and gives the lines up to a `readyok` or a `bestmove`, or those so far.
    pub fn exchange(&self, id: &str, commands: &str) -> Result<String, Refusal> {
        let process = {
            let mut running = lock(&self.running);
            let lease = running.get_mut(id).ok_or(Refusal::EngineEnded)?;
            lease.last_used = Instant::now();
            Arc::clone(&lease.process)
        };
        let mut process = lock(&process);
        process.exchange(commands).ok_or_else(|| {
            lock(&self.running).remove(id);
            Refusal::EngineDied(process.end())
        })
    }

    pub fn end(&self, id: &str) -> Result<(), Refusal> {
        let lease = lock(&self.running).remove(id);
        lease.map(drop).ok_or(Refusal::EngineEnded)
    }

    pub fn end_abandoned(&self) {
        lock(&self.running).retain(|_, lease| lease.last_used.elapsed() < ABANDONED_AFTER);
    }
}

impl Process {
    /// The engine exits when its pipes close, so it cannot outlive this program.
    fn spawn(mut command: Command) -> io::Result<Process> {
        let mut child = (command.stdin(Stdio::piped()).stdout(Stdio::piped())).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, output) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut lines = BufReader::new(stdout).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        })?;
        Ok(Process {
            child,
            input,
            output,
        })
    }

    /// `None` if the process has gone.
    fn exchange(&mut self, commands: &str) -> Option<String> {
        self.input.write_all(commands.as_bytes()).ok()?;
        let (started, mut printed) = (Instant::now(), String::new());
        loop {
            let line = match (self.output).recv_timeout(GATHERING.saturating_sub(started.elapsed()))
            {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => return Some(printed),
                Err(RecvTimeoutError::Disconnected) => return None,
            };
            printed.extend([&line, "\n"]);
            if line == "readyok" || line.starts_with("bestmove") {
                return Some(printed);
            }
        }
    }

    /// Says how it ended.
    fn end(&mut self) -> String {
        // This fails only if the process has already gone.
        let _ = self.child.kill();
        (self.child.wait()).map_or_else(|cause| cause.to_string(), |status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
