//! Game records: reading and writing the formats that people keep games in.

mod format;
pub(crate) mod ggf;
mod list;
mod native;
mod pgn;
mod psq;
mod setup;
mod sgf;
pub(crate) mod text;

use std::path::Path;

use crate::{
    error::Result,
    rules::{Position, Side},
};
use format::Format;

/// One game, with who played it.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub position: Position,
    /// The names of `p1` and `p2`; empty when unknown.
    pub names: [String; 2],
    /// A result that the board does not show.
    pub verdict: Option<Verdict>,
}

/// A referee's decision, such as a loss on time.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    /// `None` in a draw.
    pub winner: Option<Side>,
    pub reason: String,
}

impl Record {
    pub fn new(position: Position) -> Record {
        Record {
            position,
            names: Default::default(),
            verdict: None,
        }
    }

    /// How the game ended, on the board or by a verdict.
    fn result(&self) -> Option<Verdict> {
        let shown = self.position.outcome().map(|outcome| Verdict {
            winner: outcome.winner,
            reason: outcome.reason.to_string(),
        });
        shown.or_else(|| self.verdict.clone())
    }

    /// Black's lead in discs, if this is a game of Reversi that was played out.
    fn final_margin(&self) -> Option<i32> {
        self.position.outcome()?;
        Some(self.position.reversi()?.margin(Side::P1))
    }

    /// Each side that has a name, with the name on one line.
    fn named_sides(&self) -> impl Iterator<Item = (Side, String)> {
        Side::BOTH
            .into_iter()
            .map(|side| (side, text::one_line(&self.names[side.index()])))
            .filter(|(_, name)| !name.is_empty())
    }
}

/// Writes the games in the format that the extension names. A failure leaves the old file whole.
pub(crate) fn save(path: &Path, records: &[Record]) -> Result<()> {
    text::write_atomically(path, Format::of_path(path).write(records)?.as_bytes())
}
