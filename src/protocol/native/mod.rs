//! The native protocol: the order in which commands take effect while searches run.

mod game;
mod help;
mod perft;

use std::{
    collections::VecDeque,
    io,
    process::ExitCode,
    sync::mpsc::{Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use game::Game;

use super::{Message, connect, input::InputLine, output::say};
use crate::{
    engine::Engine,
    error::{Error, Result, quoted},
    search::{Effort, Event, Limits, Line, StopToken},
    wire::native::{Command, Verb, VerbEntry, reply, split_word},
};

/// How often an infinite search that has nothing left to do shows that it is alive.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// Ends the session with this exit code.
struct Exit(ExitCode);

impl From<io::Error> for Exit {
    /// A host that has closed stdout wants no complaint.
    fn from(_: io::Error) -> Exit {
        Exit(ExitCode::SUCCESS)
    }
}

type Flow = Result<(), Exit>;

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
}

/// Serves stdin and stdout until `quit` or the end of input.
pub(crate) fn serve(engine: Engine, is_strict: bool) -> io::Result<ExitCode> {
    let (sender, receiver) = connect()?;
    let mut session = Session {
        game: Game::new(engine),
        sender,
        queue: VecDeque::new(),
        stops_queued: 0,
        job: None,
        has_shaken_hands: false,
        is_strict,
    };
    loop {
        if let Err(Exit(code)) = session.wait(&receiver).and_then(|()| session.run_queue()) {
            return Ok(code);
        }
    }
}

fn verb_of(line: &InputLine) -> Option<Verb> {
    VerbEntry::find(split_word(&line.text).0)
        .ok()
        .map(|entry| entry.verb)
}

impl Session {
    fn wait(&mut self, receiver: &Receiver<Message>) -> Flow {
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
        match message.unwrap_or(Message::OutputClosed) {
            Message::Line(line) => self.accept(line),
            Message::EndOfInput => self.queue.push_back(Queued::Quit),
            Message::OutputClosed => return Err(Exit(ExitCode::SUCCESS)),
            Message::Search(Event::Line(line)) => say(&reply::info(&line))?,
            Message::Search(Event::Progress(effort)) => say(&reply::progress(&effort))?,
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
        match Command::parse(entry, arguments)? {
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
        say(&format!("bestmove {}", best.moves[0]))?;
        if self.job.take().is_some_and(|job| job.plays) {
            say(&self
                .game
                .play(&best.moves[..1])
                .unwrap_or_else(|error| reply::error(&error)))?;
        }
        Ok(())
    }
}
