//! The native protocol: the order in which commands take effect while searches run.

mod drops;
mod front_end;
mod game;
mod help;
mod perft;
mod screen;

use std::{
    process::ExitCode,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use game::Game;
pub(crate) use help::rules_text;
use screen::Screen;

use super::{
    Exit, Flow, Message,
    input::InputLine,
    link::Link,
    queue::{Arrival, Queue},
    say,
    terminal::show,
};
use crate::{
    engine::Engine,
    error::{Error, Result, quoted},
    search::{Effort, Event, Limits, Line, StopToken},
    wire::native::{Command, Verb, VerbEntry, reply, split_word},
};

/// How often a search that waits for `stop` or `ponderhit` with nothing left to do shows that it is alive.
const HEARTBEAT: Duration = Duration::from_millis(500);

const UNPROVEN: &str = "info string the search has ended without a proof";

/// A running search or `perft`.
struct Job {
    stop: StopToken,
    started: Instant,
    plays: bool,
    wants_proof: bool,
    /// An infinite search whose `stop` has not had its turn yet.
    is_open_ended: bool,
    /// A search that has had no `ponderhit` or `stop` yet.
    is_pondering: bool,
    /// The result of either, held back until then.
    held: Option<Line>,
}

struct Session {
    game: Game,
    sender: Sender<Message>,
    queue: Queue,
    job: Option<Job>,
    has_shaken_hands: bool,
    is_strict: bool,
    screen: Option<Screen>,
}

/// Serves stdin and stdout, from the line `first` on, until `quit` or the end of input.
pub(super) fn serve(link: Link, first: InputLine, is_strict: bool) -> Flow {
    let mut session = Session::new(link.engine, link.sender);
    session.is_strict = is_strict;
    session.accept(first);
    session.serve(&link.receiver)
}

/// Serves a person at a terminal.
pub(super) fn converse(engine: Engine) -> Result<Flow> {
    let (sender, receiver) = mpsc::channel();
    let mut session = Session::new(engine, sender);
    session.screen = Some(Screen::open()?);
    Ok(session.serve(&receiver))
}

/// Whether the line is a native command, arguments and all.
pub(super) fn accepts(line: &str) -> bool {
    let (first, arguments) = split_word(line);
    VerbEntry::find(first).is_ok_and(|entry| Command::parse(entry, arguments).is_ok())
}

pub(super) fn has_verb(line: &str) -> bool {
    VerbEntry::find(split_word(line).0).is_ok()
}

/// The error for a line that starts with no native command.
pub(super) fn unknown_command(line: &InputLine) -> Option<Error> {
    let unknown = VerbEntry::find(split_word(&line.text).0).err()?;
    Some(line.fault.clone().unwrap_or(unknown))
}

fn verb_of(line: &InputLine) -> Option<Verb> {
    VerbEntry::find(split_word(&line.text).0)
        .ok()
        .map(|entry| entry.verb)
}

impl Session {
    fn new(engine: Engine, sender: Sender<Message>) -> Session {
        Session {
            game: Game::new(engine),
            sender,
            queue: Queue::default(),
            job: None,
            has_shaken_hands: false,
            is_strict: false,
            screen: None,
        }
    }

    fn serve(&mut self, receiver: &Receiver<Message>) -> Flow {
        loop {
            self.run_queue()?;
            let message = match &mut self.screen {
                Some(screen) if self.job.is_some() => screen.watch(receiver),
                Some(screen) => screen.prompt(&self.game),
                None => self.wait(receiver),
            };
            self.receive(message)?;
        }
    }

    fn wait(&self, receiver: &Receiver<Message>) -> Message {
        let message = match &self.job {
            Some(Job {
                held: Some(best),
                started,
                ..
            }) => match receiver.recv_timeout(HEARTBEAT) {
                Err(RecvTimeoutError::Timeout) => Ok(Message::Search(Event::Progress(Effort {
                    time: started.elapsed(),
                    ..best.effort
                }))),
                received => received.map_err(drop),
            },
            _ => receiver.recv().map_err(drop),
        };
        message.unwrap_or(Message::OutputClosed)
    }

    fn receive(&mut self, message: Message) -> Flow {
        if let (Some(screen), Message::Search(event)) = (&mut self.screen, &message) {
            screen.show_search(event, &self.game);
        }
        match message {
            Message::Line(line) => self.accept(line),
            Message::EndOfInput => self
                .queue
                .push(InputLine::typed("quit".into()), Arrival::Ends),
            Message::OutputClosed => return Err(Exit(ExitCode::SUCCESS)),
            Message::Search(Event::Line(_) | Event::Progress(_)) if self.screen.is_some() => {}
            Message::Search(Event::Line(line)) => say(&self.game.spell(reply::info(&line)))?,
            Message::Search(Event::Progress(effort)) => say(&reply::progress(&effort))?,
            Message::Search(Event::Fault(error)) => {
                say(&reply::error(&error))?;
                if self.is_strict {
                    return Err(Exit(ExitCode::FAILURE));
                }
            }
            Message::Search(Event::Done(best)) => self.finish_search(best)?,
            Message::Perft(line, is_last) => {
                self.job.take_if(|_| is_last);
                say(&line)?;
            }
        }
        Ok(())
    }

    /// Queues a line. Only `stop` and `ponderhit` cannot wait for their turn.
    fn accept(&mut self, line: InputLine) {
        if line.fault.is_none() && (line.text.is_empty() || line.text.starts_with('#')) {
            return;
        }
        let is_bare = |word: &str| line.fault.is_none() && line.text.eq_ignore_ascii_case(word);
        self.has_shaken_hands |= is_bare("ugi") || is_bare("uci");
        let arrival = match () {
            () if is_bare("stop") => Arrival::Interrupts,
            () if is_bare("ponderhit") => Arrival::Hits,
            () if is_bare("quit") => Arrival::Ends,
            () => Arrival::Waits,
        };
        if arrival == Arrival::Ends && self.has_shaken_hands {
            let stop = InputLine::typed("stop".into());
            self.queue.push(stop, Arrival::Interrupts);
        }
        self.queue.push(line, arrival);
    }

    /// Runs the queued commands until one has to wait for the search.
    fn run_queue(&mut self) -> Flow {
        loop {
            self.release()?;
            let Some((line, arrival)) = self.queue.front() else {
                return Ok(());
            };
            let verb = verb_of(line);
            let waits = self.job.as_ref().is_some_and(|job| {
                let is_answered = verb == Some(Verb::IsReady)
                    || (job.is_pondering && verb.is_some_and(Verb::only_reads));
                !(job.is_open_ended || is_answered || *arrival == Arrival::Hits)
            });
            match (!waits).then(|| self.queue.pop()).flatten() {
                None => return Ok(()),
                Some((_, Arrival::Ends)) => return Err(Exit(ExitCode::SUCCESS)),
                Some((line, Arrival::Waits)) => self.run(&line)?,
                // It has already acted on every search ahead of it.
                Some(_) => {}
            }
        }
    }

    /// Lets an infinite or a pondering search end, once the line has come that it waits for.
    fn release(&mut self) -> Flow {
        let Some(job) = &mut self.job else {
            return Ok(());
        };
        let next = self.queue.front().map(|it| it.1);
        let is_its_end = match job.is_open_ended {
            true => matches!(next, Some(Arrival::Interrupts | Arrival::Ends)),
            false => job.is_pondering && job.stop.hit_at().is_none() && self.queue.is_ending(),
        };
        if is_its_end {
            job.is_open_ended = false;
            job.stop.stop();
        }
        job.is_pondering &= job.stop.hit_at().is_none() && !job.stop.is_stopped();
        let best = job.held.take();
        best.map_or(Ok(()), |best| self.finish_search(best))
    }

    fn run(&mut self, line: &InputLine) -> Flow {
        match self.execute(line) {
            Ok(reply) => Ok(reply.map_or(Ok(()), |reply| say(&reply))?),
            Err(error) => self.refuse(line, error),
        }
    }

    fn execute(&mut self, line: &InputLine) -> Result<Option<String>> {
        line.fault.clone().map_or(Ok(()), Err)?;
        let (first, arguments) = split_word(&line.text);
        let entry = VerbEntry::find(first)?;
        if self.job.is_some() && !entry.verb.only_reads() {
            return Err(Error::Busy(format!(
                "an infinite search is running: send stop before {}",
                entry.names[0]
            )));
        }
        let has_drops = self.game.uses_drops
            && matches!(
                entry.verb,
                Verb::Position | Verb::Move | Verb::Go | Verb::Play
            );
        let plain = has_drops.then(|| drops::without_drops(arguments));
        match Command::parse(entry, plain.as_deref().unwrap_or(arguments))? {
            Command::Search { limits, plays } => self.start_search(&limits, plays).map(|()| None),
            Command::Perft(depth) => {
                let job = self.new_job();
                perft::start(
                    self.game.position().clone(),
                    depth,
                    job.stop.clone(),
                    self.sender.clone(),
                )?;
                self.job = Some(job);
                Ok(None)
            }
            Command::Board if self.screen.is_some() => {
                Ok(self.screen.as_mut().map(|screen| screen.board(&self.game)))
            }
            command => self.game.answer(command),
        }
    }

    /// Prints the error, and whatever a host would otherwise wait for.
    fn refuse(&mut self, line: &InputLine, error: Error) -> Flow {
        let error = if self.is_strict {
            error.at(format_args!("line {}", line.number))
        } else {
            error
        };
        say(&reply::error(&error))?;
        let verb = verb_of(line);
        if verb == Some(Verb::Position) {
            self.game.distrust_position();
        }
        if matches!(verb, Some(Verb::Go | Verb::Play)) && self.job.is_none() {
            say("bestmove none")?;
        }
        if verb == Some(Verb::Play) {
            say(&reply::status(self.game.position()))?;
        }
        if self.is_strict {
            eprintln!(
                "tristone: stopped at line {}: {}",
                line.number,
                quoted(&line.text)
            );
            return Err(Exit(ExitCode::FAILURE));
        }
        Ok(())
    }

    fn new_job(&mut self) -> Job {
        Job {
            stop: self.queue.new_token(),
            started: Instant::now(),
            plays: false,
            wants_proof: false,
            is_open_ended: false,
            is_pondering: false,
            held: None,
        }
    }

    fn start_search(&mut self, limits: &Limits, plays: bool) -> Result<()> {
        if plays && (limits.infinite || limits.ponder) {
            let word = if limits.ponder { "ponder" } else { "infinite" };
            return Err(Error::BadArgument(format!(
                "play needs a limit that ends: use go {word}"
            )));
        }
        let (job, sender) = (self.new_job(), self.sender.clone());
        self.game.go(limits, job.stop.clone(), move |event| {
            // The session may have ended, and then nobody is listening.
            let _ = sender.send(Message::Search(event));
        })?;
        if limits.infinite && self.screen.is_some() {
            show("Searching until you press Ctrl-C or type stop.");
        } else if limits.ponder && self.screen.is_some() {
            show("Pondering until you type ponderhit or stop.");
        }
        self.job = Some(Job {
            plays,
            wants_proof: limits.exact,
            is_open_ended: limits.infinite,
            is_pondering: limits.ponder,
            ..job
        });
        Ok(())
    }

    fn finish_search(&mut self, best: Line) -> Flow {
        if let Some(job) = (self.job.as_mut()).filter(|job| job.is_open_ended || job.is_pondering) {
            job.held = Some(best);
            return Ok(());
        }
        if best.proven.is_none() && self.job.as_ref().is_some_and(|job| job.wants_proof) {
            say(UNPROVEN)?;
        }
        say(&self.game.best_move(&best))?;
        if self.job.take().is_some_and(|job| job.plays) {
            say(&self
                .game
                .play(&best.moves[..1])
                .unwrap_or_else(|error| reply::error(&error)))?;
        }
        Ok(())
    }
}
