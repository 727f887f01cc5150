//! What the dialects share: the engine, the host's lines, and a search that they wait for.

use std::{
    process::ExitCode,
    sync::mpsc::{Receiver, Sender},
};

use super::{
    Exit, Flow, Message,
    input::InputLine,
    queue::{Arrival, Queue},
};
use crate::{
    engine::{Engine, Setting},
    error::Result,
    rules::Position,
    search::{Event, Limits, Line, StopToken},
};

/// Another program's protocol, mapped onto the engine.
pub(super) trait Dialect {
    /// Whether the line is one of its commands, and not just a person's try at a native one.
    fn knows(&self, line: &str) -> bool;

    /// In a dialect, a line that ends the session does so at once, with no more output.
    fn on_arrival(&self, line: &str) -> Arrival;

    fn handle(&mut self, line: &str, link: &mut Link) -> Flow;
}

pub(super) struct Link {
    pub engine: Engine,
    pub sender: Sender<Message>,
    pub receiver: Receiver<Message>,
    /// Lines that came during a search.
    pub queue: Queue,
    /// For the searches of the line being handled.
    stop: StopToken,
    has_ended: bool,
}

impl Link {
    pub fn new(engine: Engine, sender: Sender<Message>, receiver: Receiver<Message>) -> Link {
        Link {
            engine,
            sender,
            receiver,
            queue: Queue::default(),
            stop: StopToken::new(),
            has_ended: false,
        }
    }

    /// Waits for a line, which ends any pondering. The end of input ends the session.
    pub fn next_line(&mut self) -> Result<InputLine, Exit> {
        let line = match self.queue.pop() {
            Some((line, _)) => line,
            None => match (!self.has_ended).then(|| self.receiver.recv()) {
                Some(Ok(Message::Line(line))) => line,
                _ => return Err(Exit(ExitCode::SUCCESS)),
            },
        };
        self.stop = self.queue.new_token();
        self.engine.rest();
        Ok(line)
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
        let (stop, sender) = (self.stop.clone(), self.sender.clone());
        let forward = move |event| drop(sender.send(Message::Search(event)));
        self.engine.position_mut().clone_from(position);
        let prepared = self.engine.apply(Setting::MultiPv(lines));
        if let Err(refusal) = prepared.and_then(|()| self.engine.go(limits, stop, forward)) {
            return Ok(Err(refusal));
        }
        while !self.queue.is_ending() {
            match self.receiver.recv() {
                Ok(Message::Search(Event::Done(best))) => return Ok(Ok(best)),
                Ok(Message::Search(Event::Line(line))) => report(&line)?,
                Ok(Message::Line(line)) => {
                    let arrival = dialect.on_arrival(&line.text);
                    self.queue.push(line, arrival);
                }
                Ok(Message::EndOfInput) => self.has_ended = true,
                Ok(Message::OutputClosed) | Err(_) => break,
                Ok(_) => {}
            }
        }
        Err(Exit(ExitCode::SUCCESS))
    }
}
