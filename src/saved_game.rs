//! Game records for users of the library.

use std::path::Path;

use crate::{
    error::Result,
    record::{self, Archive},
    rules::{Position, Side},
};

/// A recorded game, with its names, tags, comments and variations.
///
/// ```
/// use tristone::{Position, Record, Side};
///
/// let sgf = b"(;GM[4]SZ[15]PB[Ann];B[hh];W[ig]C[The usual reply.])";
/// let mut record = Record::read(sgf, &Position::new("gomoku")?)?;
/// assert_eq!(record.name(Side::P1), "Ann");
/// assert_eq!(record.comments(), ["", "", "The usual reply."]);
///
/// let mut position = record.position().clone();
/// position.play("g9".parse()?)?;
/// record.follow(&position)?;
/// let (text, lost) = record.write("txt")?;
/// assert_eq!(Record::read(text.as_bytes(), &position)?.position().fen(), position.fen());
/// assert!(lost.is_some_and(|it| it.contains("comments")));
/// # Ok::<(), tristone::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record(record::Record);

impl Record {
    /// A record of the moves that led to a position.
    pub fn new(position: &Position) -> Record {
        Record(record::Record::new(position))
    }

    /// The first game of a file's bytes, in any format that shows itself by its content.
    /// What the file leaves open, such as the rule, is as in the game of `like`.
    pub fn read(bytes: &[u8], like: &Position) -> Result<Record> {
        archive(bytes)?.game(1, like.spec()).map(Record)
    }

    /// As [`Record::read`], for each game of the file.
    pub fn read_all(bytes: &[u8], like: &Position) -> Result<Vec<Result<Record>>> {
        let archive = archive(bytes)?;
        let games = archive.games(like.spec());
        Ok(games.map(|it| it.map(Record)).collect())
    }

    /// The text in the format of a file extension such as `sgf`, and a note on what it leaves out.
    pub fn write(&self, extension: &str) -> Result<(String, Option<String>)> {
        record::to_text(extension, self.0.clone())
    }

    /// Where the main line stands. Its `undo` and `redo` walk that line.
    pub fn position(&self) -> &Position {
        &self.0.position
    }

    /// Makes the moves of `position` the main line, and keeps the old one as a variation.
    /// It must be the same game, from the same first position.
    pub fn follow(&mut self, position: &Position) -> Result<()> {
        let start = |it: &Position| (it.spec(), it.start_fen(), it.is_set_up());
        if start(position) != start(self.position()) {
            let why = "the position does not begin where the record does";
            return Err(crate::Error::BadPosition(why.into()));
        }
        self.0.follow(position);
        Ok(())
    }

    /// A player's name; empty if it is unknown.
    pub fn name(&self, side: Side) -> &str {
        &self.0.names[side.index()]
    }

    /// Names a player.
    pub fn set_name(&mut self, side: Side, name: &str) {
        self.0.names[side.index()] = name.into();
    }

    /// The tags, by PGN's names, and their values.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.tags.iter()
    }

    /// The comment on the first position, and on each move up to [`Record::position`].
    pub fn comments(&self) -> Vec<&str> {
        let path = self.0.path().into_iter();
        path.map(|it| &*self.0.annotation(it).comment).collect()
    }

    /// What was guessed or left out in reading it.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }
}

fn archive(bytes: &[u8]) -> Result<Archive> {
    Archive::of_bytes(bytes.into(), Path::new("the record"))
}
