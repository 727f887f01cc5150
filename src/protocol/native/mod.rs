//! The native protocol: the order in which commands take effect while searches run.

mod drops;
mod front_end;
mod game;
mod help;
mod perft;
mod screen;

use std::{
    collections::VecDeque,
    process::ExitCode,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use game::Game;
pub(crate) use help::rules_text;
use screen::Screen;

use super::{Exit, Flow, Message, input::InputLine, link::Link, say, terminal::show};
use crate::{
    engine::Engine,
    error::{Error, Result, quoted},
    search::{Effort, Event, Limits, Line, StopToken},
    wire::native::{Command, Verb, VerbEntry, reply, split_word},
};

/// How often an infinite search that has nothing left to do shows that it is alive.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// A running search or `perft`.
struct Job {
    stop: StopToken,
    started: Instant,
    plays: bool,
    /// An infinite search whose `stop` has not had its turn yet.
    is_open_ended: bool,
    /// The result of an infinite search, held back until then.
    held: Option<Line>,
}

enum Queued {
    Line(InputLine),
    /// A `stop`, which has already acted on every search ahead of it.
    Stop,
    Quit,
}

struct Session {
    game: Game,
    sender: Sender<Message>,
    queue: VecDeque<Queued>,
    stops_queued: usize,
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
            queue: VecDeque::new(),
            stops_queued: 0,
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
            Message::EndOfInput => self.queue.push_back(Queued::Quit),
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

    /// Queues a line. Only stopping cannot wait for its turn.
    fn accept(&mut self, line: InputLine) {
        if line.fault.is_none() && (line.text.is_empty() || line.text.starts_with('#')) {
            return;
        }
        let is_bare = |word: &str| line.fault.is_none() && line.text.eq_ignore_ascii_case(word);
        self.has_shaken_hands |= is_bare("ugi") || is_bare("uci");
        let (is_stop, is_quit) = (is_bare("stop"), is_bare("quit"));
        if is_stop || (is_quit && self.has_shaken_hands) {
            self.job.iter().for_each(|job| job.stop.stop());
            self.stops_queued += 1;
            self.queue.push_back(Queued::Stop);
        }
        if !is_stop {
            self.queue.push_back(if is_quit {
                Queued::Quit
            } else {
                Queued::Line(line)
            });
        }
    }

    /// Runs the queued commands until one has to wait for the search.
    fn run_queue(&mut self) -> Flow {
        while let Some(next) = self.queue.front() {
            match (&mut self.job, next) {
                (Some(job), Queued::Stop | Queued::Quit) if job.is_open_ended => {
                    job.is_open_ended = false;
                    job.stop.stop();
                    job.held
                        .take()
                        .map_or(Ok(()), |best| self.finish_search(best))?;
                    continue;
                }
                (Some(job), Queued::Line(line))
                    if job.is_open_ended || verb_of(line) == Some(Verb::IsReady) => {}
                (Some(_), _) => break,
                (None, _) => {}
            }
            match self.queue.pop_front() {
                Some(Queued::Line(line)) => self.run(&line)?,
                Some(Queued::Stop) => self.stops_queued -= 1,
                Some(Queued::Quit) | None => return Err(Exit(ExitCode::SUCCESS)),
            }
        }
        Ok(())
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

    fn new_job(&self) -> Job {
        let stop = StopToken::new();
        if self.stops_queued > 0 {
            stop.stop();
        }
        Job {
            stop,
            started: Instant::now(),
            plays: false,
            is_open_ended: false,
            held: None,
        }
    }

    fn start_search(&mut self, limits: &Limits, plays: bool) -> Result<()> {
        if plays && limits.infinite {
            return Err(Error::BadArgument(
                "play needs a limit that ends: use go infinite".into(),
            ));
        }
        let (job, sender) = (self.new_job(), self.sender.clone());
        self.game.go(limits, job.stop.clone(), move |event| {
            // The session may have ended, and then nobody is listening.
            let _ = sender.send(Message::Search(event));
        })?;
        if limits.infinite && self.screen.is_some() {
            show("Searching until you press Ctrl-C or type stop.");
        }
        self.job = Some(Job {
            plays,
            is_open_ended: limits.infinite,
            ..job
        });
        Ok(())
    }

    fn finish_search(&mut self, best: Line) -> Flow {
        if let Some(job) = self.job.as_mut().filter(|job| job.is_open_ended) {
            job.held = Some(best);
            return Ok(());
        }
        say(&self.game.spell(format!("bestmove {}", best.moves[0])))?;
        if self.job.take().is_some_and(|job| job.plays) {
            say(&self
                .game
                .play(&best.moves[..1])
                .unwrap_or_else(|error| reply::error(&error)))?;
        }
        Ok(())
    }
}
