//! Lines to and from one engine process. No call waits past the deadline or takes unbounded memory.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, Read, Write},
    process::Command,
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use super::{child::Child, fault::Fault, watch::Watch};

/// More than this for one request is a flood.
const MOST_OUTPUT: usize = 8 << 20;
const CHUNK: usize = 8 << 10;
const CHUNKS_IN_FLIGHT: usize = 512;
const STDERR_KEPT: usize = 2000;
/// How often a wait looks up to see whether the run is stopping or the engine has gone.
const GLANCE: Duration = Duration::from_millis(50);
/// The time that an engine gets to exit, and that its last words get to arrive.
const GRACE: Duration = Duration::from_millis(500);
/// A wait that oversleeps by this much was suspended, as by Ctrl-Z, and cannot time an answer.
const SUSPENSION: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
enum Stream {
    Stdout,
    Stderr,
}

/// Stamped by the thread that read it, so that the referee's own delays are not the engine's.
struct Chunk {
    stream: Stream,
    /// Empty at the end of the stream.
    bytes: Vec<u8>,
    arrived: Instant,
}

pub(super) struct Link {
    child: Child,
    chunks: Receiver<Chunk>,
    watch: Arc<Watch>,
    label: String,
    line_end: &'static str,
    lines: VecDeque<(String, Instant)>,
    /// The line that each stream has begun.
    unfinished: [Vec<u8>; 2],
    stdout_closed: bool,
    stderr: VecDeque<u8>,
    asked: Instant,
    allowed: Duration,
    answered: Instant,
    received: usize,
}

impl Link {
    pub fn open(command: Command, name: &str, watch: Arc<Watch>) -> io::Result<Link> {
        let mut child = Child::spawn(command)?;
        let (sender, chunks) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
        forward(child.process.stdout.take(), Stream::Stdout, sender.clone())?;
        forward(child.process.stderr.take(), Stream::Stderr, sender)?;
        let now = Instant::now();
        Ok(Link {
            label: format!("{name}[{}]", child.process.id()),
            line_end: "\n",
            child,
            chunks,
            watch,
            lines: VecDeque::new(),
            unfinished: Default::default(),
            stdout_closed: false,
            stderr: VecDeque::new(),
            asked: now,
            allowed: Duration::ZERO,
            answered: now,
            received: 0,
        })
    }

    pub fn label(&self) -> &str {
        &self.label
    }

    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    pub fn end_lines_with(&mut self, line_end: &'static str) {
        self.line_end = line_end;
    }

    /// Begins a request that may take `allowed`.
    pub fn allow(&mut self, allowed: Duration) {
        self.asked = Instant::now();
        (self.allowed, self.answered, self.received) = (allowed, self.asked, 0);
    }

    /// From the start of the request to the last line that was read.
    pub fn elapsed(&self) -> Duration {
        self.answered.saturating_duration_since(self.asked)
    }

    /// Sends one line, or several in one write.
    pub fn send(&mut self, text: &str) -> Result<(), Fault> {
        self.watch.log(&self.label, '>', text, Instant::now());
        let lines = text.replace('\n', self.line_end) + self.line_end;
        let mut rest = lines.as_bytes();
        while !rest.is_empty() {
            let stdin = self.child.input.as_mut();
            match stdin.map_or(Ok(0), |stdin| stdin.write(rest)) {
                Ok(count @ 1..) => rest = &rest[count..],
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    self.check_time(Instant::now())?;
                    self.receive(Duration::from_millis(1))?;
                }
                _ => return Err(self.death()),
            }
        }
        Ok(())
    }

    /// Skips lines until `read` accepts one.
    pub fn wait_for<T>(&mut self, mut read: impl FnMut(&str) -> Option<T>) -> Result<T, Fault> {
        loop {
            if let Some(found) = read(&self.line()?) {
                return Ok(found);
            }
        }
    }

    pub fn line(&mut self) -> Result<String, Fault> {
        loop {
            if let Some(line) = self.line_before(Instant::now() + GLANCE)? {
                return Ok(line);
            }
        }
    }

    /// The next line, trimmed; `None` if there is none by `moment`, which is no fault.
    pub fn line_before(&mut self, moment: Instant) -> Result<Option<String>, Fault> {
        loop {
            if let Some((line, arrived)) = self.lines.pop_front() {
                self.check_time(arrived)?;
                self.answered = arrived;
                return Ok(Some(line));
            }
            if self.stdout_closed {
                return Err(self.death());
            }
            let now = Instant::now();
            let wait = (moment.min(self.asked + self.allowed)).saturating_duration_since(now);
            match self.receive(wait.min(GLANCE))? {
                Some(arrived) => self.check_time(arrived)?,
                None => {
                    self.check_time(now)?;
                    // Something that the engine started may hold its stdout open after it.
                    if self.child.exit_by(now).is_some() && self.receive(GLANCE)?.is_none() {
                        return Err(self.death());
                    }
                }
            }
            if self.lines.is_empty() && now >= moment {
                return Ok(None);
            }
        }
    }

    fn check_time(&self, moment: Instant) -> Result<(), Fault> {
        if self.watch.is_stopping() {
            Err(Fault::Stopped)
        } else if moment > self.asked + self.allowed {
            let allowed = self.allowed.as_secs_f64() * 1000.0;
            Err(Fault::Timeout(format!("no answer in {allowed:.1} ms")))
        } else {
            Ok(())
        }
    }

    /// Takes in one chunk if it comes within `wait`, and gives its time of arrival.
    fn receive(&mut self, wait: Duration) -> Result<Option<Instant>, Fault> {
        let due = Instant::now() + wait;
        let received = self.chunks.recv_timeout(wait);
        if due.elapsed() > SUSPENSION {
            self.asked += due.elapsed();
            self.watch
                .warn("the referee was suspended, and charged no engine for that time".into());
        }
        let chunk = match received {
            Ok(chunk) => chunk,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                self.stdout_closed = true;
                return Ok(None);
            }
        };
        self.received += chunk.bytes.len();
        if self.received > MOST_OUTPUT {
            let mebibytes = MOST_OUTPUT >> 20;
            return Err(Fault::Crash(format!(
                "flooded its output with over {mebibytes} MiB"
            )));
        }
        self.split_lines(&chunk);
        Ok(Some(chunk.arrived))
    }

    fn split_lines(&mut self, chunk: &Chunk) {
        let is_last = chunk.bytes.is_empty();
        match chunk.stream {
            Stream::Stdout => self.stdout_closed |= is_last,
            Stream::Stderr => {
                self.stderr.extend(&chunk.bytes);
                self.stderr
                    .drain(..self.stderr.len().saturating_sub(STDERR_KEPT));
            }
        }
        let bytes: &[u8] = if is_last { b"\n" } else { &chunk.bytes };
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let unfinished = &mut self.unfinished[chunk.stream as usize];
        for piece in bytes.split_inclusive(is_break) {
            unfinished.extend_from_slice(piece);
            if !piece.last().is_some_and(is_break) && unfinished.len() < MOST_OUTPUT {
                continue;
            }
            let text = String::from_utf8_lossy(unfinished);
            let line = text.trim_start_matches('\u{feff}').trim();
            match chunk.stream {
                _ if line.is_empty() => {}
                Stream::Stderr => self.watch.log(&self.label, '!', line, chunk.arrived),
                Stream::Stdout => {
                    self.watch.log(&self.label, '<', line, chunk.arrived);
                    self.lines.push_back((line.into(), chunk.arrived));
                }
            }
            unfinished.clear();
        }
    }

    fn death(&mut self) -> Fault {
        let how = match self.wait_for_exit() {
            Some(status) => format!("ended with {status}"),
            None => "closed its input or output".into(),
        };
        let stderr = self.stderr();
        // Whatever stops the run may have reached the engine first.
        match stderr.lines().next_back() {
            _ if self.watch.is_stopping() => Fault::Stopped,
            Some(last_words) => Fault::Crash(format!("{how}: {last_words}")),
            None => Fault::Crash(how),
        }
    }

    fn wait_for_exit(&mut self) -> Option<std::process::ExitStatus> {
        let deadline = Instant::now() + GRACE;
        while Instant::now() < deadline && matches!(self.receive(GLANCE), Ok(Some(_))) {}
        self.child.exit_by(deadline)
    }

    /// The end of what the engine has written to stderr.
    pub fn stderr(&mut self) -> String {
        String::from_utf8_lossy(self.stderr.make_contiguous())
            .trim()
            .into()
    }

    /// Asks the engine to exit, and gives it a moment to.
    pub fn close(mut self, farewell: &str) {
        self.allow(GRACE);
        if self.send(farewell).is_ok() {
            self.child.input = None;
            self.wait_for_exit();
        }
    }
}

fn forward(
    source: Option<impl Read + Send + 'static>,
    stream: Stream,
    sender: SyncSender<Chunk>,
) -> io::Result<()> {
    let mut source = source.ok_or(ErrorKind::BrokenPipe)?;
    let pump = move || {
        let mut buffer = [0; CHUNK];
        loop {
            let count = match source.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => read.unwrap_or(0),
            };
            let chunk = Chunk {
                stream,
                arrived: Instant::now(),
                bytes: buffer[..count].into(),
            };
            if sender.send(chunk).is_err() || count == 0 {
                return;
            }
        }
    };
    thread::Builder::new().spawn(pump).map(drop)
}
