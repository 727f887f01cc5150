//! Reading a list: sorting its lines into games, positions and titles.

use std::iter::Peekable;

use super::{GAME_COMMENT, game::Game, obf, row::Row};
use crate::{
    error::{Error, Result, quoted},
    record::{
        draft::{Declared, Draft},
        text::Line,
    },
    rules::{GameSpec, notation::parse_moves},
};

/// Whether a line could only be part of a list.
pub(in crate::record) fn is_game(line: Line) -> bool {
    let row = || line.read(|it| Ok(Row::parse(it, false))).ok().flatten();
    let is_clean = |row: Row| row.fault.is_none() && row.note.is_none() && row.moves().count() > 0;
    obf::is_position(line.text) || row().is_some_and(is_clean)
}

pub(in crate::record) fn read(
    text: &str,
    current: GameSpec,
) -> impl Iterator<Item = Result<Draft>> {
    let mut reader = Reader {
        lines: Line::all(text).peekable(),
        current,
        declared: Declared::Nothing,
        game: None,
        prose: Draft::default(),
    };
    let first = reader
        .next_game()
        .unwrap_or_else(|| Err(unknown_format(text)));
    std::iter::once(first).chain(std::iter::from_fn(move || reader.next_game()))
}

fn unknown_format(text: &str) -> Error {
    let unknown = "it is not a list of moves, nor a record in a format that we read";
    let first = Line::all(text).find(|line| !line.is_comment());
    match first.map(|line| line.read(parse_moves)) {
        Some(Err(error)) => error.at(unknown),
        _ => Error::File(unknown.into()),
    }
}

struct Reader<L: Iterator> {
    lines: Peekable<L>,
    current: GameSpec,
    declared: Declared,
    game: Option<Game>,
    /// Titles and comments, with their note, that wait for the next moves.
    prose: Draft,
}

impl<'a, L: Iterator<Item = Line<'a>>> Reader<L> {
    fn next_game(&mut self) -> Option<Result<Draft>> {
        while let Some(line) = self.lines.next() {
            if let Some(finished) = self.read_line(line) {
                return Some(finished.finish());
            }
        }
        let mut game = self.game.take()?;
        game.add_prose(&mut self.prose);
        Some(game.finish())
    }

    /// Gives the game that the line ends, if it ends one.
    fn read_line(&mut self, line: Line) -> Option<Game> {
        if let Some(spec) = declared_game(line.text) {
            self.declared = Declared::Exactly(spec);
            return self.game.take();
        } else if line.text.starts_with(['#', '%']) {
            self.prose.annotate().add_comment(&line.text[1..]);
            return None;
        } else if obf::is_position(line.text) {
            let game = self.read_position(line);
            return self.game.replace(game);
        }
        let faulty = |fault| Row {
            fault: Some(fault),
            ..Row::default()
        };
        let has_opening = match self.declared {
            Declared::Exactly(spec) => spec.opening().is_some(),
            _ => self.current.opening().is_some(),
        };
        let row = line.read(|it| Ok(Row::parse(it, has_opening).map(|row| row.at(line))));
        let is_idle =
            |row: &Row| self.game.is_none() && row.fault.is_none() && row.moves().count() == 0;
        let Some(row) = row
            .unwrap_or_else(|it| Some(faulty(it)))
            .filter(|it| !is_idle(it))
        else {
            self.read_title(line);
            return None;
        };
        let current = self.current;
        let finished = self
            .game
            .take_if(|game| !game.goes_on_with(&row, line, current));
        let game = self
            .game
            .get_or_insert_with(|| Game::new(Draft::of(self.declared)));
        game.add_prose(&mut self.prose);
        game.add(row, line);
        finished
    }

    fn read_title(&mut self, line: Line) {
        self.prose.annotate().add_comment(line.text);
        if self.prose.notes.is_empty() {
            let note = format!(
                "line {} is read as a comment: {}",
                line.number,
                quoted(line.text)
            );
            self.prose.notes.push(note);
        }
    }

    fn read_position(&mut self, line: Line) -> Game {
        let mut game = Game::new(Draft::reversi());
        game.add_prose(&mut self.prose);
        game.draft.lines.push((game.draft.at, line.number));
        let lines = &mut self.lines;
        let next_side = || obf::side_in(lines.next_if(|it| obf::side_in(it.text).is_some())?.text);
        match line.read(|it| obf::parse(it, next_side)) {
            Ok((fen, rest)) => {
                game.draft.fen = Some(fen);
                // Scores, as in `A2:+38;`, are no moves of the game.
                match Row::parse(rest, false).filter(|_| !rest.contains(':')) {
                    Some(row) => game.add(row.at(line), Line { text: rest, ..line }),
                    None => game.draft.annotate().add_comment(rest),
                }
            }
            Err(error) => game.fault = Some(error),
        }
        game
    }
}

fn declared_game(line: &str) -> Option<GameSpec> {
    let (start, spec) = line.split_at_checked(GAME_COMMENT.len())?;
    start
        .eq_ignore_ascii_case(GAME_COMMENT)
        .then(|| spec.parse().ok())?
}
