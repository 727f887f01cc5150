//! GTP version 2 for Reversi and Gomoku, with the extensions of Quarry and GoGui.

mod clock;

use std::{process::ExitCode, time::Instant};

use clock::Clock;

use super::{
    Exit, Flow,
    link::{Dialect, Link},
    queue::Arrival,
    say,
    terminal::state_in_words,
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    record::setup::{Setup, side_length},
    rules::{GameSpec, Move, Point, Position, Side},
    wire::gtp::{Command, Request, colour, command_names, is_interrupt, reply, vertex},
};

pub(super) struct Gtp {
    position: Position,
    /// The position before each `play` and `genmove`. One `undo` takes back one of those, with
    /// any pass that the host left out before it.
    earlier: Vec<Position>,
    /// Until `--game` or `set_game` has chosen, the board's size does.
    is_game_chosen: bool,
    clocks: [Clock; 2],
}

impl Dialect for Gtp {
    fn knows(&self, line: &str) -> bool {
        Request::parse(line).is_some_and(|request| request.command.is_ok())
    }

    fn on_arrival(&self, line: &str) -> Arrival {
        match is_interrupt(line) {
            true => Arrival::Interrupts,
            false => Arrival::Waits,
        }
    }

    fn handle(&mut self, line: &str, link: &mut Link) -> Flow {
        let Some(Request { id, command }) = Request::parse(line) else {
            return Ok(());
        };
        let quits = command == Ok(Command::Quit);
        let answer = match command {
            Ok(Command::Genmove { side, plays }) => self.genmove(side, plays, link)?,
            _ => command.and_then(|it| self.answer(it, &mut link.engine)),
        };
        say(&reply(&id, &answer))?;
        if quits {
            Err(Exit(ExitCode::SUCCESS))
        } else {
            Ok(())
        }
    }
}

/// As much of a game as GTP has words for: no slides, and no opening rule's decisions.
fn playable(spec: GameSpec) -> Option<GameSpec> {
    match spec {
        GameSpec::Gomoku { rule, size, .. } => Some(GameSpec::gomoku(rule, size)),
        GameSpec::Reversi => Some(spec),
        GameSpec::Chengsan { .. } => None,
    }
}

impl Gtp {
    pub fn new(game: Option<GameSpec>) -> Gtp {
        let game = game.and_then(playable);
        Gtp {
            position: Position::start(game.unwrap_or(GameSpec::GOMOKU)),
            earlier: Vec::new(),
            is_game_chosen: game.is_some(),
            clocks: Default::default(),
        }
    }

    fn answer(&mut self, command: Command, engine: &mut Engine) -> Result<String> {
        let (position, spec) = (&self.position, self.position.spec());
        match command {
            Command::Constant(text) => return Ok(text.into()),
            Command::ListCommands => return Ok(command_names().collect::<Vec<_>>().join("\n")),
            Command::IsKnown(name) => {
                return Ok(command_names().any(|it| it == name).to_string());
            }
            Command::ShowBoard => return Ok(diagram(position)),
            Command::FinalScore => return final_score(position),
            Command::RulesGameId if spec == GameSpec::Reversi => return Ok("Reversi".into()),
            Command::RulesGameId => return Ok("Gomoku".into()),
            Command::RulesBoardSize => return Ok(side_length(spec).to_string()),
            Command::RulesBoard => return Ok(rows_from_highest(position).join("\n")),
            Command::RulesLegalMoves => {
                let moves: Vec<String> = position.legal_moves().into_iter().map(vertex).collect();
                return Ok(moves.join(" "));
            }
            Command::RulesSideToMove => return Ok(colour(position.turn()).into()),
            Command::RulesFinalResult => return Ok(state_in_words(position)),
            Command::SetGame(words) => {
                let named = words.parse().ok().filter(|&it| playable(it) == Some(it));
                let named = named.ok_or(Error::BadArgument("unsupported game".into()))?;
                // A bare name keeps the settings from `--game`.
                let is_same = named.name() == spec.name() && !words.contains(' ');
                self.clear(if is_same { spec } else { named }, engine);
                self.is_game_chosen = true;
            }
            Command::BoardSize(size) => self.clear(self.game_of_size(size)?, engine),
            Command::ClearBoard => self.clear(spec, engine),
            Command::Play(side, written) => self.play(side, written)?,
            Command::Undo => {
                self.position = self
                    .earlier
                    .pop()
                    .ok_or(Error::NoHistory("cannot undo".into()))?;
            }
            Command::TimeSettings { main, overtime } => {
                self.clocks = [Clock::new(main, overtime); 2]
            }
            Command::TimeLeft(side, left) => self.clocks[side.index()].left = Some(left),
            Command::Quit | Command::Genmove { .. } => {}
        }
        Ok(String::new())
    }

    fn game_of_size(&self, size: u32) -> Result<GameSpec> {
        let (spec, fits_reversi) = (
            self.position.spec(),
            size == u32::from(side_length(GameSpec::Reversi)),
        );
        let game = match spec {
            _ if fits_reversi && !self.is_game_chosen => "reversi".into(),
            GameSpec::Reversi if fits_reversi => "reversi".into(),
            GameSpec::Reversi if !self.is_game_chosen => format!("gomoku size {size}"),
            _ => format!("{spec} size {size}"),
        };
        game.parse()
            .map_err(|_| Error::BadArgument("unacceptable size".into()))
    }

    fn clear(&mut self, spec: GameSpec, engine: &mut Engine) {
        self.position = Position::start(spec);
        self.earlier.clear();
        self.clocks = self.clocks.map(Clock::wound);
        engine.new_game(self.position.clone());
    }

    /// The position with `side` to move. Quarry never sends a pass, and GoGui sets up Gomoku
    /// positions by playing one colour several times.
    fn turned_to(&self, side: Side) -> Result<Position> {
        let mut position = self.position.clone();
        if position.turn() == side || position.outcome().is_some() {
            Ok(position)
        } else if position.must_pass() {
            position.play(Move::PASS).map(|()| position)
        } else if position.gomoku().is_some() {
            let mut setup = Setup::of(&position);
            setup.turn = side.first_colour();
            setup.position()
        } else {
            Err(Error::IllegalMove(format!(
                "it is {}'s turn",
                colour(side.other())
            )))
        }
    }

    fn play(&mut self, side: Side, written: Move) -> Result<()> {
        let played = self.turned_to(side).and_then(|mut position| {
            // Some hosts stop only after two passes.
            if written != Move::PASS || position.outcome().is_none() {
                position.play(written)?;
            }
            Ok(position)
        });
        // The standard fixes the words of this error.
        let after = played.map_err(|_| Error::IllegalMove("illegal move".into()))?;
        self.earlier
            .push(std::mem::replace(&mut self.position, after));
        Ok(())
    }

    fn genmove(
        &mut self,
        side: Side,
        plays: bool,
        link: &mut Link,
    ) -> Result<Result<String>, Exit> {
        let started = Instant::now();
        let chosen = match self.turned_to(side) {
            Ok(position) if position.outcome().is_some() || position.must_pass() => Ok(Move::PASS),
            Ok(position) => {
                let limits = self.clocks[side.index()].limits();
                link.search(self, &position, 1, &limits, |_| Ok(()))?
                    .map(|best| best.moves[0])
            }
            Err(error) => Err(error),
        };
        Ok(chosen.and_then(|chosen| {
            if plays {
                self.play(side, chosen)?;
                self.clocks[side.index()].spend(started.elapsed());
            }
            Ok(vertex(chosen))
        }))
    }
}

fn final_score(position: &Position) -> Result<String> {
    let outcome = position
        .outcome()
        .ok_or(Error::BadPosition("cannot score".into()))?;
    Ok(outcome.winner.map_or("0".into(), |side| {
        let margin = position.reversi().map_or(1, |board| board.margin(side));
        format!("{}+{margin}", ["B", "W"][side.index()])
    }))
}

/// GoGui draws row 1 at the bottom in every game.
fn rows_from_highest(position: &Position) -> Vec<String> {
    let mut rows = Setup::of(position).rows(["X ", "O ", ". "]);
    if position.spec() == GameSpec::Reversi {
        rows.reverse();
    }
    rows.iter().map(|row| row.trim_end().into()).collect()
}

/// The native diagram would letter the columns wrongly, since GTP has no `I`.
fn diagram(position: &Position) -> String {
    let size = side_length(position.spec());
    let letter = |column| vertex(Move::place(Point::new(column, 0))).replace('1', "");
    let letters: Vec<String> = (0..size).map(letter).collect();
    let numbered = (1..=size).rev().zip(rows_from_highest(position));
    let mut rows: Vec<String> = numbered
        .map(|(row, text)| format!("{row:>2} {text}"))
        .collect();
    if position.spec() == GameSpec::Reversi {
        rows.reverse();
    }
    format!("\n   {}\n{}", letters.join(" "), rows.join("\n"))
}
