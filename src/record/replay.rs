//! Playing the moves of a record, with the liberties that records take.

use super::{Loaded, Record};
use crate::{
    error::{Error, Result},
    rules::{Move, Position, Side},
};

/// Far beyond the longest game; it keeps a hostile record small.
const MOST_MOVES: usize = 100_000;
const LONGEST_LINE: usize = 1 << 20;

pub(super) struct Replay {
    pub record: Record,
    /// How many of the record's moves were read.
    pub count: usize,
    /// A forbidden Renju move. It loses, so a record may end with it.
    foul: Option<Error>,
}

impl Replay {
    pub fn new(start: Position) -> Replay {
        Replay {
            record: Record::new(start),
            count: 0,
            foul: None,
        }
    }

    /// Plays the next move. `mover` is given if the record names it.
    pub fn play(&mut self, mover: Option<Side>, written: Move) -> Result<()> {
        self.count += 1;
        check_count(self.count)?;
        let position = &mut self.record.position;
        let has_ended = self.foul.is_some() || position.outcome().is_some();
        if has_ended && written == Move::PASS {
            return Ok(());
        }
        if let Some(foul) = self.foul.take() {
            return Err(foul);
        }
        let at = |error: Error| error.at(format_args!("move {} ({written})", self.count));
        position.check_running().map_err(at)?;
        if position.must_pass() && written != Move::PASS {
            position.play(Move::PASS)?;
        }
        if mover.is_some_and(|side| side != position.turn()) {
            let name = position.spec().side_name(position.turn());
            return Err(at(Error::IllegalMove(format!("it is {name}'s turn"))));
        }
        match position.play(written).map_err(at) {
            Err(error) if is_foul(position, written) => self.foul = Some(error),
            played => played?,
        }
        Ok(())
    }

    pub fn play_all(&mut self, moves: &[Move]) -> Result<()> {
        moves.iter().try_for_each(|&it| self.play(None, it))
    }

    pub fn finish(self) -> Loaded {
        let note = |foul| format!("the record ends with {foul}; it is loaded up to that move");
        Loaded {
            record: self.record,
            note: self.foul.map(note),
        }
    }
}

fn is_foul(position: &Position, written: Move) -> bool {
    let mut forbidden = position.forbidden_points().into_iter();
    position.turn() == Side::P1 && forbidden.any(|(point, _)| Move::place(point) == written)
}

pub(super) fn check_count(moves: usize) -> Result<()> {
    if moves > MOST_MOVES {
        return Err(Error::Limit(format!("a game has over {MOST_MOVES} moves")));
    }
    Ok(())
}

/// A line of a record, trimmed.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// The lines that are not blank.
    pub fn all(text: &'a str) -> impl Iterator<Item = Line<'a>> {
        let lines = (1..).zip(text.lines().map(str::trim));
        lines
            .filter(|(_, text)| !text.is_empty())
            .map(|(number, text)| Line { number, text })
    }

    /// Runs `read` on the text, and names the line in any error.
    pub fn read<T>(self, read: impl FnOnce(&'a str) -> Result<T>) -> Result<T> {
        let result = match self.text.len() {
            ..=LONGEST_LINE => read(self.text),
            _ => Err(Error::Limit("it is longer than 1 MiB".into())),
        };
        result.map_err(|error| error.at(format_args!("line {}", self.number)))
    }
}

/// The error for a game past the last of a file's `count`.
pub(super) fn no_such_game(wanted: usize, count: usize) -> Error {
    Error::BadArgument(format!("there is no game {wanted}; the last is {count}"))
}

/// The game numbered `wanted`, from 1.
pub(super) fn pick<T>(games: impl Iterator<Item = Result<T>>, wanted: usize) -> Result<T> {
    let mut count = 0;
    for game in games {
        count += 1;
        let game = game?;
        if count == wanted {
            return Ok(game);
        }
    }
    Err(no_such_game(wanted, count))
}
