//! What the dialects share: the engine, the host's lines in order, and a search that some can stop.

use std::{
    collections::VecDeque,
    process::ExitCode,
    sync::mpsc::{Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use super::{Exit, Flow, Message, input::InputLine};
use crate::{
    engine::{Engine, Setting},
    error::Result,
    rules::Position,
    search::{Event, Limits, Line, StopToken},
};

/// What a line does by coming during a search. It is handled in its turn all the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    Waits,
    /// Asks for a later search, so the time limits after it are that one's.
    Asks,
    /// Lets the search last this long at most.
    Hurries(Duration),
    /// Stops the searches ahead of it, which still give their moves.
    Interrupts,
    /// Ends the session, with no more output.
    Ends,
}

/// Another program's protocol, mapped onto the engine.
pub(super) trait Dialect {
    /// Whether the line is one of its commands, and not just a person's try at a native one.
    fn knows(&self, line: &str) -> bool;

    fn on_arrival(&self, line: &str) -> Arrival;

    fn handle(&mut self, line: &str, link: &mut Link) -> Flow;
}

pub(super) struct Link {
    pub engine: Engine,
    pub sender: Sender<Message>,
    pub receiver: Receiver<Message>,
    /// Lines that came during a search.
    queue: VecDeque<(InputLine, Arrival)>,
    requests_queued: usize,
    interrupts_queued: usize,
    /// The time for the line being handled, if a later one has cut it.
    allowance: Option<Duration>,
    handled_since: Instant,
    has_ended: bool,
}

impl Link {
    pub fn new(engine: Engine, sender: Sender<Message>, receiver: Receiver<Message>) -> Link {
        Link {
            engine,
            sender,
            receiver,
            queue: VecDeque::new(),
            requests_queued: 0,
            interrupts_queued: 0,
            allowance: None,
            handled_since: Instant::now(),
            has_ended: false,
        }
    }

    /// Waits for a line. The end of input ends the session.
    pub fn next_line(&mut self) -> Result<InputLine, Exit> {
        let line = match self.queue.pop_front() {
            Some((line, arrival)) => {
                self.requests_queued -= usize::from(arrival == Arrival::Asks);
                self.interrupts_queued -= usize::from(arrival == Arrival::Interrupts);
                line
            }
            None => match (!self.has_ended).then(|| self.receiver.recv()) {
                Some(Ok(Message::Line(line))) => line,
                _ => return Err(Exit(ExitCode::SUCCESS)),
            },
        };
        (self.allowance, self.handled_since) = (None, Instant::now());
        Ok(line)
    }

    /// Whether a line that ends searches is waiting for its turn.
    pub fn is_interrupted(&self) -> bool {
        self.interrupts_queued > 0
    }

    /// Searches for so many `lines`, and shows each new one to `report`. The inner error is the
    /// engine's refusal.
    pub fn search(
        &mut self,
        dialect: &dyn Dialect,
        position: &Position,
        lines: usize,
        limits: &Limits,
        report: impl Fn(&Line) -> std::io::Result<()>,
    ) -> Result<Result<Line>, Exit> {
        let (stop, sender) = (StopToken::new(), self.sender.clone());
        let forward = move |event| drop(sender.send(Message::Search(event)));
        self.engine.position_mut().clone_from(position);
        let prepared = self.engine.apply(Setting::MultiPv(lines));
        if let Err(refusal) = prepared.and_then(|()| self.engine.go(limits, stop.clone(), forward))
        {
            return Ok(Err(refusal));
        }
        loop {
            let left = self
                .allowance
                .map(|it| it.saturating_sub(self.handled_since.elapsed()));
            if self.is_interrupted() || left == Some(Duration::ZERO) {
                stop.stop();
            }
            let patience = left.filter(|it| !it.is_zero()).unwrap_or(Duration::MAX);
            match self.receiver.recv_timeout(patience) {
                Ok(Message::Search(Event::Done(best))) => return Ok(Ok(best)),
                Ok(Message::Search(Event::Line(line))) => report(&line)?,
                Ok(Message::Line(line)) => self.enqueue(dialect.on_arrival(&line.text), line)?,
                Ok(Message::EndOfInput) => self.has_ended = true,
                Ok(Message::OutputClosed) | Err(RecvTimeoutError::Disconnected) => {
                    return Err(Exit(ExitCode::SUCCESS));
                }
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn enqueue(&mut self, arrival: Arrival, line: InputLine) -> Flow {
        match arrival {
            Arrival::Asks => self.requests_queued += 1,
            Arrival::Hurries(most) if self.requests_queued == 0 => {
                self.allowance = Some(self.allowance.map_or(most, |it| it.min(most)));
            }
            Arrival::Interrupts => self.interrupts_queued += 1,
            Arrival::Ends => return Err(Exit(ExitCode::SUCCESS)),
            Arrival::Waits | Arrival::Hurries(_) => {}
        }
        self.queue.push_back((line, arrival));
        Ok(())
    }
}
