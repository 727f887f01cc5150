//! What the dialects share: the engine, the host's lines in order, and a search that some can stop.

use std::{
    collections::VecDeque,
    process::ExitCode,
    sync::mpsc::{Receiver, Sender},
};

use super::{Exit, Flow, Message, input::InputLine};
use crate::{
    engine::Engine,
    error::Result,
    search::{Event, Limits, Line, StopToken},
};

/// Another program's protocol, mapped onto the engine.
pub(super) trait Dialect {
    /// Whether the line is one of its commands, and not just a person's try at a native one.
    fn knows(&self, line: &str) -> bool;

    /// Whether the line, on arrival, ends the searches ahead of it.
    fn interrupts(&self, line: &str) -> bool;

    fn handle(&mut self, line: &str, link: &mut Link) -> Flow;
}

pub(super) struct Link {
    pub engine: Engine,
    pub sender: Sender<Message>,
    pub receiver: Receiver<Message>,
    /// Lines that came during a search, each with whether it interrupts.
    queue: VecDeque<(InputLine, bool)>,
    interrupts_queued: usize,
    has_ended: bool,
}

impl Link {
    pub fn new(engine: Engine, sender: Sender<Message>, receiver: Receiver<Message>) -> Link {
        Link {
            engine,
            sender,
            receiver,
            queue: VecDeque::new(),
            interrupts_queued: 0,
            has_ended: false,
        }
    }

    /// Waits for a line. The end of input ends the session.
    pub fn next_line(&mut self) -> Result<InputLine, Exit> {
        if let Some((line, interrupts)) = self.queue.pop_front() {
            self.interrupts_queued -= usize::from(interrupts);
            return Ok(line);
        }
        match (!self.has_ended).then(|| self.receiver.recv()) {
            Some(Ok(Message::Line(line))) => Ok(line),
            _ => Err(Exit(ExitCode::SUCCESS)),
        }
    }

    /// Whether a line that ends searches is waiting for its turn.
    pub fn is_interrupted(&self) -> bool {
        self.interrupts_queued > 0
    }

    /// Searches the engine's position, and shows each new line to `report`. The inner error is
    /// the engine's refusal.
    pub fn search(
        &mut self,
        dialect: &dyn Dialect,
        limits: &Limits,
        report: impl Fn(&Line) -> std::io::Result<()>,
    ) -> Result<Result<Line>, Exit> {
        let (stop, sender) = (StopToken::new(), self.sender.clone());
        let forward = move |event| drop(sender.send(Message::Search(event)));
        if let Err(refusal) = self.engine.go(limits, stop.clone(), forward) {
            return Ok(Err(refusal));
        }
        loop {
            if self.is_interrupted() {
                stop.stop();
            }
            match self.receiver.recv() {
                Ok(Message::Search(Event::Done(best))) => return Ok(Ok(best)),
                Ok(Message::Search(Event::Line(line))) => report(&line)?,
                Ok(Message::Line(line)) => {
                    let interrupts = dialect.interrupts(&line.text);
                    self.interrupts_queued += usize::from(interrupts);
                    self.queue.push_back((line, interrupts));
                }
                Ok(Message::EndOfInput) => self.has_ended = true,
                Ok(Message::OutputClosed) | Err(_) => return Err(Exit(ExitCode::SUCCESS)),
                Ok(_) => {}
            }
        }
    }
}
