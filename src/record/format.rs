//! The text formats: told by their content for reading, and by the extension for writing.

use std::iter::once;

use super::{
    Record, brackets,
    colours::by_colour,
    draft::{Draft, Drafts},
    ggf, list, native,
    output::unfit,
    pgn, psq, rif, sgf,
    text::Line,
    tree::ROOT,
    yixin,
};
use crate::{
    error::{Error, Result, quoted},
    rules::GameSpec,
};

/// A format that we write, and read.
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
    pub const ALL: [Format; 6] = [
        Format::Native,
        Format::Sgf,
        Format::Ggf,
        Format::Pgn,
        Format::Psq,
        Format::List,
    ];

    pub fn extension(self) -> &'static str {
        ["tristone", "sgf", "ggf", "pgn", "psq", "txt"][self as usize]
    }

    pub fn of_extension(extension: &str) -> Option<Format> {
        Format::ALL
            .into_iter()
            .find(|it| it.extension() == extension)
    }

    /// Whether it has comments, marks and variations.
    pub fn holds_trees(self) -> bool {
        matches!(self, Format::Native | Format::Sgf | Format::Pgn)
    }

    /// Whether it has an opening rule's decisions and offers.
    pub fn holds_openings(self) -> bool {
        matches!(self, Format::Native | Format::List)
    }

    pub fn write(self, records: &[Record]) -> Result<String> {
        let each = |write: fn(&Record) -> Result<String>, gap: &str| {
            let game = |record| match self.holds_openings() {
                true => write(record),
                false => write(&*by_colour(record)?),
            };
            let games: Result<Vec<String>> = records.iter().map(game).collect();
            Ok(games?.join(gap) + "\n")
        };
        match self {
            Format::Native => each(|record| Ok(native::write(record)), "\n\n"),
            Format::Sgf => each(sgf::write, "\n\n"),
            Format::Ggf => each(|record| ggf::write(record, None), "\n"),
            Format::Pgn => each(|record| Ok(pgn::write(record)), "\n\n"),
            Format::Psq if records.len() > 1 => Err(unfit(".psq", "only one game")),
            Format::Psq => each(psq::write, ""),
            Format::List => Ok(list::write(records)),
        }
    }
}

/// What a text file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Text {
    Writable(Format),
    Rif,
    Yixin,
}

impl Text {
    /// The first line that shows a format decides. A title above it gets a note.
    pub fn recognise(text: &str) -> Result<(Text, Option<String>)> {
        let mut lines = Line::all(text).filter(|line| !line.is_comment());
        let first = lines.clone().next();
        let first = first.ok_or_else(|| Error::File("it is empty".into()))?;
        if first.text.starts_with('{') && first.text[1..].trim_start().starts_with('"') {
            let why = "JSON is no format of records; report --export writes a journal's games";
            return Err(Error::File(why.into()));
        }
        while let Some(line) = lines.next() {
            let found = if native::is_header(line.text) {
                Text::Writable(Format::Native)
            } else if pgn::is_tag(line.text) {
                Text::Writable(Format::Pgn)
            } else if line.text == "(" || brackets::opening(line.text).is_some() {
                let is_ggf = brackets::games(text)
                    .next()
                    .is_some_and(|it| it.is_ok_and(ggf::is_ggf));
                Text::Writable(if is_ggf { Format::Ggf } else { Format::Sgf })
            } else if psq::is_header(line.text) {
                Text::Writable(Format::Psq)
            } else if rif::is_opening(line.text) {
                Text::Rif
            } else if yixin::is_header(once(line).chain(lines.clone())) {
                Text::Yixin
            } else if list::is_game(line) {
                break;
            } else {
                continue;
            };
            let skipped = || format!("line {} is skipped: {}", first.number, quoted(first.text));
            return Ok((found, (line.number > first.number).then(skipped)));
        }
        Ok((Text::Writable(Format::List), None))
    }

    /// A list needs the `current` game to tell a wrapped line from a new game.
    pub fn drafts(self, text: &str, current: GameSpec) -> Drafts<'_> {
        match self {
            Text::Writable(Format::Native) => Box::new(native::read(text)),
            Text::Writable(Format::Sgf | Format::Ggf) => {
                Box::new(brackets::games(text).map(|game| read_bracketed(game?)))
            }
            Text::Writable(Format::Pgn) => Box::new(pgn::read(text)),
            Text::Writable(Format::Psq) => Box::new(once(psq::read(text))),
            Text::Writable(Format::List) => Box::new(list::read(text, current)),
            Text::Rif => rif::read(text),
            Text::Yixin => Box::new(once(yixin::read(text))),
        }
    }
}

fn read_bracketed(game: brackets::Game) -> Result<Draft> {
    let mut draft = match ggf::is_ggf(game) {
        true => ggf::read(game)?,
        false => sgf::read(game)?,
    };
    // It may be a remark, or the moves that a stray `)` has cut off.
    if let Some(text) = game.stray_text() {
        draft.tree[ROOT].annotate().add_comment(text);
        let note = format!("{} after the game is read as a comment", quoted(text));
        draft.notes.push(note);
    }
    Ok(draft)
}
