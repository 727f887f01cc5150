//! The NBoard protocol, version 2, for Reversi.

mod learning;

use std::{io, process::ExitCode, time::Duration};

use super::{
    Exit, Flow,
    link::{Dialect, Link},
    queue::Arrival,
    say,
    scores::discs,
};
use crate::{
    error::{Error, Result},
    record::ggf::{GameClock, TimedMove, read_with_clocks},
    rules::{GameSpec, Move, Passes, Position, Side},
    search::{Limits, Line, Score},
    wire::nboard::{Command, square},
};

pub(super) struct Nboard {
    /// After a game or a move that was refused, the host's position is unknown. It must get no
    /// move for the old one.
    position: Result<Position>,
    clocks: [Option<GameClock>; 2],
    depth: Option<u32>,
}

impl Default for Nboard {
    fn default() -> Nboard {
        Nboard {
            position: Ok(Position::start(GameSpec::Reversi)),
            clocks: [None; 2],
            depth: None,
        }
    }
}

impl Dialect for Nboard {
    fn knows(&self, line: &str) -> bool {
        Command::parse(line).is_some()
    }

    fn on_arrival(&self, line: &str) -> Arrival {
        match Command::parse(line) {
            Some(Command::Ping(_) | Command::Quit) => Arrival::Interrupts,
            _ => Arrival::Waits,
        }
    }

    fn handle(&mut self, line: &str, link: &mut Link) -> Flow {
        match Command::parse(line) {
            Some(Command::Hello) => {
                say("set myname Tristone")?;
                learning::recall(&mut link.engine).or_else(|it| complain(&it))?;
            }
            Some(Command::SetDepth(depth)) => self.depth = Some(depth),
            Some(Command::SetGame(text)) => {
                let game = read_with_clocks(&text);
                self.clocks = game.as_ref().map_or([None; 2], |game| game.1);
                self.set_position(game.map(|game| game.0))?;
            }
            Some(Command::Move(text)) => {
                let after = self.after_move(&text);
                self.set_position(after)?;
            }
            Some(Command::Go) => self.go(link)?,
            Some(Command::Hint(count)) => {
                let best = self.search(link, count.max(1) as usize, &self.depth_limit())?;
                best.map_or(Ok(()), |_| say("status"))?;
            }
            Some(Command::Ping(number)) => say(&format!("pong {number}"))?,
            Some(Command::Learn) => {
                self.learn(link)?.or_else(|it| complain(&it))?;
                say("learned")?;
            }
            Some(Command::Analyze) => self.analyze(link)?,
            Some(Command::Quit) => return Err(Exit(ExitCode::SUCCESS)),
            None => {}
        }
        Ok(())
    }
}

impl Nboard {
    fn set_position(&mut self, position: Result<Position>) -> io::Result<()> {
        self.position = position;
        self.position.as_ref().map_or_else(complain, |_| Ok(()))
    }

    fn after_move(&mut self, text: &str) -> Result<Position> {
        let (mut position, timed) = (self.position.clone()?, TimedMove::parse(text)?);
        if timed.written != Move::PASS || position.outcome().is_none() {
            position.play_all(&[timed.written], Passes::Implied)?;
            if let Some(clock) = &mut self.clocks[position.turn().other().index()] {
                clock.spend(timed.seconds);
            }
        }
        Ok(position)
    }

    fn depth_limit(&self) -> Limits {
        Limits {
            depth: self.depth,
            ..Limits::default()
        }
    }

    fn go(&self, link: &mut Link) -> Flow {
        if self
            .position
            .as_ref()
            .is_ok_and(|it| it.outcome().is_some())
        {
            return Ok(say("=== PA")?);
        }
        let duration =
            |seconds: f64| Duration::from_secs_f64(seconds.max(0.0).min(u32::MAX.into()));
        let limits = Limits {
            time_left: self.clocks.map(|clock| Some(duration(clock?.left))),
            increment: self
                .clocks
                .map(|it| it.map_or(Duration::ZERO, |it| duration(it.increment))),
            ..self.depth_limit()
        };
        if let Some(best) = self.search(link, 1, &limits)? {
            let (chosen, seconds) = (square(best.moves[0]), best.effort.time.as_secs_f64());
            say(&format!(
                "=== {chosen}/{:.2}/{seconds:.3}",
                discs(best.score)
            ))?;
        }
        Ok(())
    }

    /// `None` if there is nothing to search, which the status line then says.
    fn search(&self, link: &mut Link, lines: usize, limits: &Limits) -> Result<Option<Line>, Exit> {
        let report = |line: &Line| say(&search_line(line));
        let best = match &self.position {
            Ok(position) => link.search(self, position, lines, limits, report)?,
            Err(error) => Err(error.clone()),
        };
        match &best {
            Ok(Line { effort, .. }) => {
                say(&format!(
                    "nodestats {} {:.3}",
                    effort.nodes,
                    effort.time.as_secs_f64()
                ))?;
            }
            Err(error) => complain(error)?,
        }
        Ok(best.ok())
    }

    /// Scores each position of the game, the last one first. NBoard's graph is Black's view.
    fn analyze(&self, link: &mut Link) -> Flow {
        let mut position = match self.position.clone() {
            Ok(position) => position,
            Err(error) => return Ok(complain(&error)?),
        };
        loop {
            let score = match link.search(self, &position, 1, &self.depth_limit(), |_| Ok(()))? {
                _ if link.queue.is_interrupted() => break,
                Ok(best) if position.turn() == Side::P1 => discs(best.score),
                // A negated zero would print with its sign.
                Ok(best) => 0.0 - discs(best.score),
                Err(_) => position
                    .reversi()
                    .map_or(0, |it| it.margin(Side::P1))
                    .into(),
            };
            say(&format!("analysis {} {score:.2}", position.ply()))?;
            if position.undo(1).is_err() {
                break;
            }
        }
        Ok(say("status")?)
    }
}

/// The protocol has no errors, but the host shows its status line.
fn complain(error: &Error) -> io::Result<()> {
    say(&format!("status {error}"))
}

fn search_line(line: &Line) -> String {
    let moves: String = line.moves.iter().map(|&it| square(it)).collect();
    let depth = match line.score {
        Score::Exact(_) => "100%".into(),
        _ => line.depth.to_string(),
    };
    let source = if line.is_from_book { " book" } else { "" };
    format!("search {moves} {:.2} 0 {depth}{source}", discs(line.score))
}
