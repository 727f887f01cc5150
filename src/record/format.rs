//! Choosing a format: by extension for writing, and by content for reading.

use std::path::Path;

use super::{
    Loaded, Record, ggf, list, native, obf, pgn, psq,
    replay::{Line, pick},
    sgf, tree,
};
use crate::{
    error::{Error, Result},
    rules::{GameSpec, notation::parse_moves},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Native,
    Sgf,
    Ggf,
    Pgn,
    Psq,
    List,
}

impl Format {
    pub fn of_path(path: &Path) -> Format {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("sgf") => Format::Sgf,
            Some("ggf") => Format::Ggf,
            Some("pgn") => Format::Pgn,
            Some("psq") => Format::Psq,
            Some("txt") => Format::List,
            _ => Format::Native,
        }
    }

    pub fn write(self, records: &[Record]) -> Result<String> {
        let each = |write: fn(&Record) -> Result<String>, gap: &str| {
            let games: Result<Vec<String>> = records.iter().map(write).collect();
            Ok(games?.join(gap) + "\n")
        };
        match self {
            Format::Sgf => each(sgf::write, "\n\n"),
            Format::Ggf => each(ggf::write, "\n"),
            Format::Pgn => each(pgn::write, "\n\n"),
            Format::Psq if records.len() > 1 => Err(unfit("a .psq file holds only one game")),
            Format::Psq => each(psq::write, ""),
            Format::List if records.iter().all(list::fits) => Ok(list::write(records)),
            // Our own format is plain text too, so it stands in for a list that would lose the game.
            Format::Native | Format::List => each(|record| Ok(native::write(record)), "\n\n"),
        }
    }
}

/// The error of a format that cannot hold a game.
pub(super) fn unfit(why: &str) -> Error {
    Error::File(format!("{why}; a .tristone file holds every game"))
}

/// Reads the game numbered `wanted`. The first line that shows a format decides; a title may come before it.
pub(super) fn read(text: &str, wanted: usize, current: GameSpec) -> Result<Loaded> {
    for Line { text: line, .. } in Line::all(text).filter(|it| !it.text.starts_with('#')) {
        if native::is_header(line) {
            return native::read(text, wanted);
        } else if pgn::is_tag(line) {
            return pgn::read(text, wanted);
        } else if line == "(" || tree::opening(line).is_some() {
            let game = pick(tree::games(text), wanted)?;
            return match ggf::describes(&game) {
                true => ggf::read(&game),
                false => sgf::read(&game, current),
            };
        } else if psq::is_header(line) {
            return psq::read(text, wanted, current);
        } else if obf::is_position(line) {
            return obf::read(text, wanted);
        } else if list::holds_moves(line) {
            return list::read(text, wanted, current);
        }
    }
    let Some(first) = Line::all(text).find(|line| !line.text.starts_with('#')) else {
        return Err(Error::File("it is empty".into()));
    };
    let unknown = "it is not Tristone's format, SGF, PSQ, GGF, PGN, OBF or a list of moves";
    Err(match first.read(parse_moves) {
        Err(error) => error.at(unknown),
        Ok(_) => Error::File(unknown.into()),
    })
}
