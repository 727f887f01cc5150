//! The formats, and choosing one for a file.

use std::path::Path;

use super::{Record, ggf, list, native, pgn, psq, sgf};
use crate::error::{Error, Result};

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
